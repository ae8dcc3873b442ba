"""The part of a kit that says what a picture shows, however it is drawn."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from dicespec.core.checks import listed, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.game import Action, State
from dicespec.core.wording import joined
from dicespec.engine.text import printable

# Dark text must be legible on each of these.
PAINTS = ("#ff8f80", "#74b9ff", "#ffd54f", "#7ddc8c", "#ffab5e", "#5fdcd4", "#bfc5cc", "#d2a6ff")
WHITE_PAINT = "#ffffff"

_LONGEST_NAME = 40
_LEFT_TO_RIGHT = "\u200e"


class Place(NamedTuple):
    """A casino with its bills, or a square with its colour and that colour's letter."""

    label: str
    bills: tuple[str, ...] = ()
    letter: str = ""
    paint: str = ""


class Row(NamedTuple):
    """What one colour has on each place (or ``""``), and what it has off the board."""

    name: str
    paint: str
    pieces: Sequence[str]
    facts: Mapping[str, str]
    marked: bool = False


class Face(NamedTuple):
    """A die that has been rolled, and the mark of its kind."""

    pips: int
    paint: str
    mark: str = ""


class Sketch(NamedTuple):
    """Places across, colours down. The ``roll`` finishes the sentence that ``status`` begins."""

    title: str
    aside: str
    places: Sequence[Place]
    rows: Sequence[Row]
    notes: Sequence[str]
    status: str
    roll: Sequence[Face]


class Picture(NamedTuple):
    """How a table and its choices are shown to a person, given the seats' names."""

    sketch: Callable[[Any, Sequence[str]], Sketch]
    #: Says in a few words what a choice would do, where its text does not.
    effect: Callable[[Any, Any, Sequence[str]], str]
    #: The numbers that always mean one action in a menu, whether it is legal or not.
    shortcuts: Mapping[int, Action] = {}


def seat_names(names: Sequence[str], players: int) -> tuple[str, ...]:
    """Return a name for each seat that is safe to show."""
    given = listed(names, "names")
    if given and len(given) != players:
        raise InputError(f"{players} players need {players} names, not {len(given)}")
    return tuple(map(_safe, given)) or tuple(f"Seat {seat}" for seat in range(players))


def _safe(name: object) -> str:
    if not isinstance(name, str):
        raise wrong_type(name, "a player's name", "a text")
    safe = printable(name)
    if len(safe) > _LONGEST_NAME:
        safe = safe[: _LONGEST_NAME - 3].rstrip() + "..."
    # Without the mark, a name in Arabic or Hebrew would reverse the numbers that follow it.
    backwards = any(unicodedata.bidirectional(letter) in {"R", "AL"} for letter in safe)
    return safe + _LEFT_TO_RIGHT * backwards


def seat_label(seat: int, name: str) -> str:
    """Put its number before a seat's name, since actions and records use it."""
    return name if name.split(" (", 1)[0] == f"Seat {seat}" else f"{seat} {name}"


def is_marked(state: State, seat: int) -> bool:
    """Point at the seat on turn, or at the winners."""
    return seat in state.winners if state.is_over else seat == state.turn


def who_won(leaders: Sequence[str]) -> str:
    """Say who has won."""
    return f"{joined(leaders)} {'wins' if len(leaders) == 1 else 'share the win'}."
