"""The part of a kit that writes a game as numbers, for the adapters."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

from attrs import frozen

from dicespec.core.chance import FACES, Distribution
from dicespec.core.game import Action


class Feature(NamedTuple):
    """One named part of an observation: a flat array, each value from 0 to ``most``."""

    values: Sequence[float]
    shape: tuple[int, ...]
    most: float


@frozen
class Observations:
    """A set-up's choices, outcomes of chance and tables, each in a fixed order."""

    #: List every choice that a set-up could offer, and every outcome of one of its chance nodes.
    choice_names: Callable[[Any], list[str]]
    chance_names: Callable[[Any], list[str]]
    #: Writes the whole table.
    features: Callable[[Any], Iterator[tuple[str, Feature]]]
    #: Finds an action in its list.
    name: Callable[[Action], str]
    #: Splits what chance does next into independent nodes, if it can be too large for one.
    factors: Callable[[Any], Sequence[Distribution[Action]]] = lambda _: ()
    #: Puts the outcomes of those nodes together.
    joined: Callable[[Sequence[Action]], Action] = lambda outcomes: outcomes[0]


def roll_name(faces: Iterable[int]) -> str:
    """Name a roll by its faces alone."""
    return " ".join(["roll", *map(str, faces)])


def roll_names(dice: int) -> list[str]:
    """Name every roll of so many like dice."""
    return list(map(roll_name, combinations_with_replacement(FACES, dice)))


def vector(values: Sequence[float], most: float) -> Feature:
    """Take numbers as they are."""
    return Feature(values, (len(values),), most)


def flags(chosen: Iterable[object], among: Sequence[object]) -> Feature:
    """Mark the chosen with 1, and the others with 0."""
    return grid(((item,) for item in chosen), among, most=1)


def grid(items: Iterable[tuple[object, ...]], *axes: Sequence[object], most: int) -> Feature:
    """Count the items in each cell of a grid. An item has one coordinate for each axis."""
    found = Counter(items)
    return Feature([found.get(cell, 0) for cell in product(*axes)], tuple(map(len, axes)), most)
