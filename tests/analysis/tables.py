"""Tables to analyse."""

from random import Random

from dicespec import las_vegas
from dicespec.formats import from_position
from dicespec.sampling.games import fair, walk

PILES = ([50_000], [60_000], [70_000], [80_000], [90_000], [30_000, 20_000])


def dealt(*dice, players=2, variants=(), **fields):
    """The piles whose values are known, with these dice on the first casinos."""
    casinos = [{"bills": bills} for bills in PILES]
    for casino, counts in zip(casinos, dice, strict=False):
        casino["dice"] = counts
    return from_position(las_vegas.Setup(players, variants), {"casinos": casinos, **fields})


def late_in_a_round(setup, dice, seed, expects="roll"):
    """Play at random until no more than so many dice are left in all the hands."""
    while True:
        for step in walk(las_vegas.start(setup), fair, Random(seed)):
            if step.after.expects == expects and sum(map(len, step.after.hands)) <= dice:
                return step.after
        seed += 1000
