"""The parts of a kit that say what a table is worth: to the greedy bot, and to an analysis."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, Literal, NamedTuple, Protocol

from attrs import frozen

from dicespec.core.game import Action

Unit = Literal["chance", "dollars"]

#: Each seat's value, and then each seat's figure for each of the other measures in turn.
Payoffs = list[float]


class Node(NamedTuple):
    """A table, and how many turns are left, in a game whose value has a limit on those."""

    state: Any
    turns: int


class Solver(Protocol):
    """Gives what the general search would, for one table and for all that can follow it."""

    def values(self, node: Node) -> Payoffs:
        """Return each seat's value under best play."""

    def payoffs(self, node: Node) -> Payoffs:
        """Return the other measures too, which may take longer."""


@frozen(kw_only=True)
class Values:
    """What the players play for."""

    unit: Unit
    #: What the value is, in words that can follow a player's name and ``'s``.
    meaning: Callable[[Node], str]
    #: What else is worth knowing of each seat in a set-up.
    measures: Callable[[Any], dict[str, Unit]]
    #: The node from which a table is analysed, looking so many turns ahead.
    root: Callable[[Any, int], Node]
    #: The node after an action, or the payoffs if they are now settled.
    step: Callable[[Node, Any], Node | Payoffs]
    #: How many actions a search needs at least, so that a hopeless one never starts.
    forecast: Callable[[Node], int]
    #: A fast solver, if one can take this table.
    solver: Callable[[Node], Solver | None]
    #: What the expert bot makes of a choice, where the value leaves out part of the game.
    merit: Callable[[Node, Any], float] | None = None


@frozen(kw_only=True)
class Bots:
    """How good a choice looks to the greedy bot, and how well each player has done."""

    #: A score for each of these choices at a table, for the seat on turn.
    worths: Callable[[Any, Sequence[Any]], list[float]]
    #: What each seat has at a table, and then each rival without a seat.
    scores: Callable[[Any], tuple[int, ...]]
    #: No score in a set-up can be higher than this.
    most_score: Callable[[Any], int]

    def choose(self, state: Any, choices: Sequence[Action], rng: Random) -> Action:
        """Return the choice that is worth most, or any of several that are."""
        if len(choices) == 1:
            return choices[0]
        worths = self.worths(state, choices)
        best = max(worths)
        return rng.choice([c for c, worth in zip(choices, worths, strict=True) if worth == best])
