"""The part of a kit that makes up tables and actions to test with."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from dicespec.core.game import Action, State
from dicespec.kit import Part

Edge = Callable[[Any, Random], State]
"""Lays out one kind of table for a set-up."""


class Positions(Part):
    """Tables that play seldom reaches, and actions that are nearly legal."""

    module = "positions"
    #: How many whole games ``verify`` plays, and how many positions of each kind it starts from.
    sample: ClassVar[tuple[int, int]] = (16, 100)

    @abstractmethod
    def edge_positions(self) -> Mapping[str, Edge]:
        """Name each kind of table that is worth starting from, the plainest first."""

    @abstractmethod
    def near_misses(self, state: Any) -> Sequence[Action]:
        """List actions that a careless implementation might allow here. Some may be legal."""

    def is_foreign(self, setup: Any, action: Action) -> bool:
        """Whether an action has a verb or a piece of a variant that is not in play."""
        return False

    def impossible(self, state: Any) -> Iterator[tuple[str, State, str]]:
        """Spoil a table in several ways. Yield what was done, the table, and the clause broken."""
        return iter(())

    def hasten(self, state: Any, action: Action, rng: Random) -> Action:
        """Replace a legal action by one that brings the end of the game nearer."""
        return action

    def stage(self, state: Any) -> int:
        """Number the rounds or matches of a game."""
        return 0

    def refit(self, wanted: Action, possible: Action) -> Action:
        """Make an outcome of chance as like one that can no longer happen as it can be."""
        return possible
