"""Set-ups and states for the tests of pictures, bots, odds and adapters."""

from itertools import count
from random import Random

from dicespec import las_vegas, ricochet
from dicespec.formats import from_position
from dicespec.games import game_of
from dicespec.sampling.games import fair, walk

EVERY_MODULE = [variant for variant in las_vegas.VARIANTS if variant not in {"solitaire", "solo"}]
LONGEST_LANE = "S" + "WWBWRWPWWO" * 2 + "W" * 9 + "G"
PILES = ([50_000], [60_000], [70_000], [80_000], [90_000], [30_000, 20_000])

SETUPS = {
    "las-vegas": las_vegas.Setup(3),
    **{variant: las_vegas.Setup(3, [variant]) for variant in EVERY_MODULE},
    "solo": las_vegas.Setup(1, ["solo"], openers=2, own_dice=5),
    "house-rules": las_vegas.Setup(
        3, rounds=5, dice=10, minimum=60_000, first_player="fixed", deck="2018"
    ),
    "many-chips": ricochet.Setup(2, chips=100, overshoot="optional"),
    "solitaire": las_vegas.Setup(1, ["solitaire", "big-bills"]),
    "every-module": las_vegas.Setup(5, EVERY_MODULE),
    "eight-players": las_vegas.Setup(8, ["extra-dice", "slot-machine"], first=7),
    "odd-deck": las_vegas.Setup(2, deck={1: 3, 2_500: 60, 10**12: 1}),
    "ricochet": ricochet.Setup(2),
    "longest-lane": ricochet.Setup(4, lane=LONGEST_LANE, passing="allowed", first=2),
    "shortest-lane": ricochet.Setup(3, lane="SWBRPOWWWWWWG", lone_seven="use-total"),
}
#: For slow tests, in which "every-module" stands for each module.
KINDS = [name for name in SETUPS if name not in EVERY_MODULE]


def random_game(setup, seed=0):
    """Yield each state of a random game."""
    yield (state := game_of(setup).start(setup))
    yield from (step.after for step in walk(state, fair, Random(seed)))


def choosing(setup, seed=0):
    """List the states of a random game at which a choice is next."""
    return [state for state in random_game(setup, seed) if state.expects == "choice"]


def dealt(*dice, players=2, **fields):
    """The piles whose values are known, with these dice on the first casinos."""
    casinos = [{"bills": bills} for bills in PILES]
    for casino, counts in zip(casinos, dice, strict=False):
        casino["dice"] = counts
    return from_position(las_vegas.Setup(players), {"casinos": casinos, **fields})


def late_in_a_round(setup, dice, seed, expects="roll"):
    """Play at random until no more than so many dice are left in all the hands."""
    states = (state for each in count(seed, 1000) for state in random_game(setup, each))
    return next(at for at in states if at.expects == expects and sum(map(len, at.hands)) <= dice)
