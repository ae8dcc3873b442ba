"""Chance as numbered nodes that are small enough to list.

A hand of mixed dice can fall in millions of ways, so a kit may split a roll into several nodes.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from dicespec.core.chance import Distribution
from dicespec.core.game import Action, Setup, State
from dicespec.engine.parts.observations import Observations


class Node(NamedTuple):
    """What chance can do at one node, and how likely each is, by ascending number."""

    actions: dict[int, Action]
    odds: list[tuple[int, float]]


class ChanceNodes:
    """One set-up's chance nodes. An outcome has the same number at every node."""

    def __init__(self, setup: Setup) -> None:
        self._own = Observations.at(setup)
        self.names = tuple(self._own.chance_names(setup))
        self._numbers = dict(zip(self.names, count()))
        self._rolls: dict[Distribution[Action] | None, Node] = {}

    def node(self, state: State, done: tuple[Action, ...]) -> Node:
        """Return the next node, when so much of a roll has been made."""
        factors = self._own.factors(state)
        step = factors[len(done)] if factors else None
        outcomes = step.outcomes() if step else self._own.game.chance_outcomes(state)
        if state.expects != "roll":
            return self._numbered(outcomes)
        if step not in self._rolls:
            self._rolls[step] = self._numbered(outcomes)
        return self._rolls[step]

    def _numbered(self, outcomes: Iterable[tuple[Action, Fraction]]) -> Node:
        found = {self._numbers[self._own.name(action)]: (action, odds) for action, odds in outcomes}
        return Node(
            {number: action for number, (action, _) in found.items()},
            [(number, float(found[number][1])) for number in sorted(found)],
        )


def completed(state: State, done: tuple[Action, ...]) -> Action | None:
    """Put the outcomes of a state's nodes together as one action, once all are known."""
    own = Observations.at(state.setup)
    return None if len(done) < len(own.factors(state)) else own.joined(done)
