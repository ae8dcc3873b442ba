"""Ricochet positions in a line.

The default lane: 0 START, 4 and 5 BLUE, 6 RED, 9, 10 and 14 PURPLE, 12 ORANGE, 16 GREEN.
"""

from dicespec.ricochet import Section, Setup, State
from dicespec.ricochet.game import check_position
from dicespec.ricochet.state import ROLLING


def board(*chips, greens=None, reserve=None, pot=0, turn=0, **switches):
    """Each seat's squares; a lone seat faces one chip on START. Seat 0 has paid for the POT."""
    chips = [*chips, [0]] if len(chips) == 1 else list(chips)
    greens = greens or [0] * len(chips)
    if reserve is None:
        reserve = [20 - len(own) - filled for own, filled in zip(chips, greens, strict=True)]
        reserve[0] -= pot
    sections = tuple(map(Section, [tuple(sorted(own)) for own in chips], greens, reserve))
    state = State(Setup(len(chips), **switches), turn, ROLLING, sections, pot)
    check_position(state)
    return state
