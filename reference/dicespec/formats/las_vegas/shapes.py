"""The fields of a Las Vegas position, and the forms in which each may be written."""

from collections.abc import Mapping
from functools import partial

from dicespec.core.checks import listed, whole
from dicespec.core.errors import InputError
from dicespec.formats.compare import numbered
from dicespec.formats.fields import (
    Fields,
    Reader,
    Shape,
    count,
    heap,
    nullable,
    row,
    some_of,
    spaced,
    table,
    word,
)
from dicespec.formats.las_vegas.actions import read_dice, read_kick, target
from dicespec.formats.las_vegas.views import position
from dicespec.formats.text import amount
from dicespec.las_vegas import PLAIN, WHITE_DIE, Die, Setup, start
from dicespec.las_vegas.boulevard.action_cards import REROLL, TAKE_BACK, USED
from dicespec.las_vegas.events import faces

# No count of pieces comes near the bound, and so a wild one costs no memory.
_pieces = partial(whole, low=0, high=1_000)
_money = partial(amount, low=0)
_bills = heap(amount, reverse=True)


def _faces(value: object, name: str) -> str:
    return faces(tuple(sorted(read_dice(spaced(value, name), name))))


def _white_faces(value: object, name: str) -> str:
    dice = read_dice(spaced(value, name), name)
    if any(die.kind not in {PLAIN, WHITE_DIE} for die in dice):
        raise InputError(f"{name} can hold only white dice")
    return faces(tuple(sorted(Die(die.face, WHITE_DIE) for die in dice)))


def _targets(value: object, name: str) -> list[str]:
    kicks = [read_kick(spaced([item], name)) for item in listed(value, name)]
    return [target(*die) for die in sorted((kick.colour, kick.kind) for kick in kicks)]


def _action_card(value: object, name: str) -> object:
    return word(REROLL, TAKE_BACK, USED, "none")("none" if value is None else value, name)


_CASINO: Shape = {
    "bills": _bills,
    "dice": row(_pieces),
    "white": _pieces,
    "large": row(_pieces),
    "rainbows": _pieces,
    "rivals": row(_pieces),
    "faces": row(_faces),
    "white_faces": _white_faces,
}
_KICK: Shape = {"casino": partial(whole, low=1, high=6), "kickers": count, "targets": _targets}
_TABLE: Shape = {
    "round": whole,
    "turn": nullable(whole),
    "expects": nullable(word("deal", "roll", "choice")),
    "roll": nullable(_faces),
    "hands": row(_pieces),
    "white": row(_pieces),
    "won": row(_bills),
    "money": row(_money),
    "winners": heap(count),
    "large": row(_pieces),
    "kickers": row(_pieces),
    "kick": nullable(some_of(_KICK)),
    "bonus_cards": row(_money),
    "bonus": row(_money),
    "action_cards": row(_action_card),
    "rival": nullable(whole),
    "rival_hands": row(_pieces),
    "rival_won": row(_bills),
    "rival_money": row(_money),
    "deck": _bills,
    "returned": _bills,
    "rainbows_gone": _pieces,
}


def shape(setup: Setup) -> Shape:
    """Return the fields that this set-up's positions have."""
    blank = position(start(setup))
    readers = {
        number: some_of({key: _CASINO[key] for key in casino})
        for number, casino in numbered(blank["casinos"]).items()
    }
    return {key: partial(_casinos, readers) if key == "casinos" else _TABLE[key] for key in blank}


def _casinos(readers: Mapping[str, Reader], value: object, name: str) -> Fields | list[Fields]:
    """Read a list of all the casinos, or a table of some by their numbers."""
    if isinstance(value, Mapping):
        given = table(value, name, readers)
        return {n: readers[n](casino, f"casino {n}") for n, casino in given.items()}
    # A list of the wrong length breaks a rule, which is for the caller to say.
    return [
        readers.get(n, some_of(_CASINO))(casino, f"casino {n}")
        for n, casino in numbered(list(listed(value, name))).items()
    ]
