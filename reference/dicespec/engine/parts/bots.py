"""The part of a kit that the greedy bot plays by."""

from typing import Any

from dicespec.kit import Part


class Bots(Part):
    """How good a choice looks."""

    module = "bots"

    def worth(self, state: Any, choice: Any) -> float:
        """Score the table that a choice leaves, for its player. By default, only winning counts."""
        after, _ = self.game.apply(state, choice)
        return (1 if state.turn in after.winners else -1) * after.is_over
