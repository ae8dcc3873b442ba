"""How a kit shows a table: as a picture for people, and as numbers for programs."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

from attrs import frozen

from dicespec.core.chance import FACES, Distribution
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


# Pictures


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
    return f"{joined(leaders or ['Nobody'])} {'share the win' if leaders[1:] else 'wins'}."


# Observations


class Feature(NamedTuple):
    """One named part of an observation: a flat array, each value from 0 to ``most``."""

    values: Sequence[float]
    shape: tuple[int, ...]
    most: float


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


@frozen
class Views:
    """How a table and its choices are shown to a person, and numbered for a program."""

    #: Says what the picture of a table shows, given the seats' names.
    sketch: Callable[[Any, Sequence[str]], Sketch]
    #: Says in a few words what a choice would do, where its text does not.
    effect: Callable[[Any, Any, Sequence[str]], str]
    #: Writes the whole table.
    features: Callable[[Any], Iterator[tuple[str, Feature]]]
    #: List every choice that a set-up could offer, and every outcome of one of its chance nodes.
    choice_names: Callable[[Any], list[str]]
    chance_names: Callable[[Any], list[str]]
    #: Finds an action in its list.
    name: Callable[[Action], str]
    #: Splits what chance does next into independent nodes, if it can be too large for one.
    factors: Callable[[Any], Sequence[Distribution[Action]]] = lambda _: ()
    #: Puts the outcomes of those nodes together.
    joined: Callable[[Sequence[Action]], Action] = lambda outcomes: outcomes[0]
    #: Gives the numbers that always mean one action in a menu, whether it is legal or not.
    shortcuts: Callable[[], Mapping[int, Action]] = dict
