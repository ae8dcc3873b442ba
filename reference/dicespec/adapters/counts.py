"""The stuff that observations are made of."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple


class Part(NamedTuple):
    """One named part of an observation: a flat array, each value from 0 to ``most``."""

    values: Sequence[float]
    shape: tuple[int, ...]
    most: float


def row(values: Sequence[float], most: float) -> Part:
    """Take numbers as they are."""
    return Part(values, (len(values),), most)


def flags(chosen: Iterable[object], among: Sequence[object]) -> Part:
    """Mark the chosen with 1, and the others with 0."""
    return counts(((item,) for item in chosen), among, most=1)


def counts(items: Iterable[tuple[object, ...]], *axes: Sequence[object], most: int) -> Part:
    """Count the items in each cell of a grid. An item has one coordinate for each axis."""
    found = Counter(items)
    return Part([found.get(cell, 0) for cell in product(*axes)], tuple(map(len, axes)), most)
