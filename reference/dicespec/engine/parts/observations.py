"""The part of a kit that writes a game as numbers, for the adapters."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

from dicespec.core.chance import FACES, Distribution
from dicespec.core.game import Action
from dicespec.kit import Part


class Feature(NamedTuple):
    """One named part of an observation: a flat array, each value from 0 to ``most``."""

    values: Sequence[float]
    shape: tuple[int, ...]
    most: float


class Observations(Part):
    """A set-up's choices, outcomes of chance and tables, each in a fixed order."""

    module = "observations"

    @abstractmethod
    def choice_names(self, setup: Any) -> list[str]:
        """List every choice that the set-up could offer."""

    @abstractmethod
    def chance_names(self, setup: Any) -> list[str]:
        """List every outcome that a node of chance could have."""

    def name(self, action: Action) -> str:
        """Find an action in its list."""
        return str(action)

    @abstractmethod
    def features(self, state: Any) -> Iterator[tuple[str, Feature]]:
        """Write the whole table."""

    def factors(self, state: Any) -> Sequence[Distribution[Action]]:
        """Split what chance does next into independent nodes, if it can be too large for one."""
        return ()

    def joined(self, outcomes: Sequence[Action]) -> Action:
        """Put the outcomes of those nodes together."""
        return outcomes[0]


def roll_name(faces: Iterable[int]) -> str:
    """Name a roll by its faces alone."""
    return " ".join(["roll", *map(str, faces)])


def roll_names(dice: int) -> list[str]:
    """Name every roll of so many like dice."""
    return list(map(roll_name, combinations_with_replacement(FACES, dice)))


def row(values: Sequence[float], most: float) -> Feature:
    """Take numbers as they are."""
    return Feature(values, (len(values),), most)


def flags(chosen: Iterable[object], among: Sequence[object]) -> Feature:
    """Mark the chosen with 1, and the others with 0."""
    return counts(((item,) for item in chosen), among, most=1)


def counts(items: Iterable[tuple[object, ...]], *axes: Sequence[object], most: int) -> Feature:
    """Count the items in each cell of a grid. An item has one coordinate for each axis."""
    found = Counter(items)
    return Feature([found.get(cell, 0) for cell in product(*axes)], tuple(map(len, axes)), most)
