"""Rolls and placings of plain dice, over whole arrays of tables.

A spread is how many dice lie on each casino. ``leads`` has one array for each of the ``placings``
of a hand, which holds the lead that the placing would give at each table.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, reduce
from itertools import combinations, product
from operator import and_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicespec.core.chance import FACES, throws

Array = NDArray[Any]
Spread = tuple[int, ...]


@cache
def spreads(dice: int) -> dict[Spread, int]:
    """Give a row to each spread of so many dice."""
    return {tuple(map(faces.count, FACES)): row for row, faces in enumerate(throws(dice))}


def placings(dice: int) -> list[tuple[int, int]]:
    """Pair each casino's index with each number of these dice that could go on it."""
    return list(product(range(len(FACES)), range(1, dice + 1)))


@cache
def rows_after(placed: int, casino: int, more: int) -> Array:
    """For each spread of so many dice, find its row once more have gone on one casino."""
    grown = ((*old[:casino], old[casino] + more, *old[casino + 1 :]) for old in spreads(placed))
    return np.array([spreads(placed + more)[spread] for spread in grown])


@cache
def _rolls(dice: int) -> list[tuple[int, list[list[int]]]]:
    """List each pattern, such as two pairs, with the ways to throw a roll of it, and its rolls.

    A roll is the indexes of the placings that it offers.
    """
    index = {placing: at for at, placing in enumerate(placings(dice))}
    patterns = defaultdict(list)
    for spread, ways in zip(spreads(dice), throws(dice).values(), strict=True):
        offered = [index[each] for each in enumerate(spread) if each in index]
        patterns[ways, *sorted(spread)].append(offered)
    return [(pattern[0], rolls) for pattern, rolls in patterns.items()]


def mean_of_best(leads: Sequence[Array], dice: int) -> Array:
    """Return the lead to expect from rolling so many dice and making the best placing."""
    mean = np.zeros_like(leads[0])
    for ways, rolls in _rolls(dice):
        total = np.zeros_like(mean)
        for offered in rolls:
            total += reduce(np.maximum, [leads[placing] for placing in offered])
        total *= ways / len(FACES) ** dice
        mean += total
    return mean


def ways_made(leads: Sequence[Array], dice: int, rounding: float) -> list[Array]:
    """Count the ways to throw a roll of which each placing is the best.

    Of two leads that are within ``rounding`` of each other, the lower casino's is the better.
    """
    favoured = [lead + rounding for lead in leads]
    beats: dict[tuple[int, int], Array] = {}
    for (one, (casino, some)), (other, (later, more)) in combinations(enumerate(placings(dice)), 2):
        if casino < later and some + more <= dice:  # One roll can offer both.
            beats[one, other] = (favoured[one] >= leads[other]).view(np.uint8)
            beats[other, one] = beats[one, other] ^ 1
    # Small types are much faster. At most 120 rolls of a pattern offer any one placing.
    count = np.min_scalar_type(len(FACES) ** dice)
    made = [np.zeros_like(lead, count) for lead in leads]
    for ways, rolls in _rolls(dice):
        won: dict[int, Array] = defaultdict(lambda: np.zeros_like(leads[0], np.uint8))
        for offered in rolls:
            for placing in offered:
                wins = [beats[placing, other] for other in offered if other != placing]
                won[placing] += reduce(and_, wins) if wins else 1
        for placing, times in won.items():
            made[placing] += times.astype(count) * ways
    return made
