"""Seeded games to test the formats on."""

from functools import cache
from random import Random

from dicespec import las_vegas, ricochet
from dicespec.games import game_of
from dicespec.sampling.games import fair, walk
from tests.tables import EVERY_MODULE

SETUPS = {
    "las-vegas": las_vegas.Setup(2, first=1, tie_break="shared"),
    "phantom": las_vegas.Setup(3, ["phantom"]),
    "boulevard": las_vegas.Setup(3, EVERY_MODULE),
    "small-deck": las_vegas.Setup(2, ["rainbow-bills", "kickers"], deck={20_000: 4, 50_000: 5}),
    "solo": las_vegas.Setup(1, ["solo"], openers=2, own_dice=5, rounds=2),
    "own-numbers": las_vegas.Setup(2, rounds=2, dice=7, minimum=60_000, deck="2018"),
    "other-order": las_vegas.Setup(2, rounds=2, first_player="fixed", deal_order="one-each"),
    "solitaire": las_vegas.Setup(1, ["solitaire", "big-bills"]),
    "ricochet": ricochet.Setup(3, chips=6, overshoot="optional"),
    "house-rules": ricochet.Setup(2, first=1, lane="SWWBWWRWPWOWWG", match_pot="to-winner"),
}


@cache
def played(name):
    """Return every state of one whole game, and the actions between them."""
    start = game_of(SETUPS[name]).start(SETUPS[name])
    steps = list(walk(start, fair, Random(1)))
    return [start, *(step.after for step in steps)], [step.action for step in steps]


def samples(name):
    """Return the last state of each phase that the game went through, and a middle one."""
    states = played(name)[0]
    return [*{type(state.phase): state for state in states}.values(), states[len(states) // 2]]


def toml(*actions, game="ricochet", players='["Ann", "Bo"]', rest="first = 0"):
    """Write a record whose first action is on line 4."""
    lines = "".join(f'"{action}",\n' for action in actions)
    return f'game = "{game}"\nplayers = {players}\nactions = [\n{lines}]\n{rest}\n'


def vegas(*actions, rest=""):
    return toml(*actions, game="las-vegas", rest=rest)


def board(*actions, chips, rest=""):
    return toml(*actions, rest=f"[position]\nchips = {chips}\n{rest}")
