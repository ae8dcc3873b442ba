"""The fields of a Ricochet position, and the forms in which each may be written."""

from functools import partial

from dicespec.core.checks import whole
from dicespec.formats.fields import Shape, count, heap, nullable, row, some_of, spaced, word
from dicespec.formats.ricochet.actions import read_roll
from dicespec.formats.ricochet.views import pair
from dicespec.ricochet import Setup

_ROLL_OFF: Shape = {"contenders": row(count), "totals": row(partial(whole, low=2, high=12))}
_BOARD: Shape = {
    "turn": nullable(whole),
    "expects": nullable(word("roll", "choice")),
    "roll": nullable(lambda value, name: pair(read_roll(spaced(value, name)))),
    "chips": row(heap(count)),
    "greens": row(count),
    "reserve": row(count),
    "pot": count,
    "finisher": nullable(count),
    "winners": heap(count),
    "roll_off": nullable(some_of(_ROLL_OFF)),
}


def shape(_setup: Setup) -> Shape:
    """Return the fields that a position has. They are the same for every set-up."""
    return _BOARD
