"""The part of a kit that the greedy bot plays by."""

from collections.abc import Sequence
from random import Random
from typing import Any

from dicespec.core.game import Action
from dicespec.kit import Part


class Bots(Part):
    """How good a choice looks."""

    module = "bots"

    def worth(self, state: Any, choice: Any) -> float:
        """Score the table that a choice leaves, for its player. By default, only winning counts."""
        after, _ = self.game.apply(state, choice)
        return (1 if state.turn in after.winners else -1) * after.is_over

    def choose(self, state: Any, choices: Sequence[Action], rng: Random) -> Action:
        """Return the choice that is worth most, or any of several that are."""
        if len(choices) == 1:
            return choices[0]
        scores = [self.worth(state, choice) for choice in choices]
        best = max(scores)
        return rng.choice([c for c, score in zip(choices, scores, strict=True) if score == best])
