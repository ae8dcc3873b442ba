"""The part of a kit that the greedy bot plays by, and that simulations score by."""

from collections.abc import Sequence
from random import Random
from typing import Any

from dicespec.core.game import Action
from dicespec.kit import Part


class Bots(Part):
    """How good a choice looks, and how well each player has done."""

    module = "bots"

    def worth(self, state: Any, choice: Any) -> float:
        """Score the table that a choice leaves, for its player. By default, only winning counts."""
        after, _ = self.game.apply(state, choice)
        return (1 if state.turn in after.winners else -1) * after.is_over

    def worths(self, state: Any, choices: Sequence[Any]) -> list[float]:
        """Give the ``worth`` of each choice. A kit may have a quicker way to the same numbers."""
        return [self.worth(state, choice) for choice in choices]

    def choose(self, state: Any, choices: Sequence[Action], rng: Random) -> Action:
        """Return the choice that is worth most, or any of several that are."""
        if len(choices) == 1:
            return choices[0]
        scores = self.worths(state, choices)
        best = max(scores)
        return rng.choice([c for c, score in zip(choices, scores, strict=True) if score == best])

    def scores(self, state: Any) -> tuple[int, ...]:
        """Count what each seat has, and then each rival without one. By default a win counts 1."""
        return tuple(int(seat in state.winners) for seat in range(state.setup.players))
