"""Checks on values that come from outside, and the switches that a set-up declares."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from operator import index
from reprlib import Repr
from typing import Any, get_args

from attrs import Attribute, field, fields

from dicespec.core.errors import InputError, WrongType

LARGEST = 10**12
_MOST_LISTED = 30

_brief = Repr()
_brief.maxstring = _brief.maxother = 70


def shown(value: object) -> str:
    """Quote a value on one short line, with control characters escaped."""
    if isinstance(value, int) and abs(value) > LARGEST**2:
        return "a huge number"
    return _brief.repr(value)


def wrong_type(value: object, name: str, wanted: str) -> WrongType:
    """Make the error for a value of the wrong type."""
    return WrongType(f"{name} must be {wanted}, not {shown(value)}")


def whole(value: object, name: str, low: int = -LARGEST, high: int = LARGEST) -> int:
    """Return a whole number from ``low`` to ``high``. ``True`` is not one, but NumPy's are."""
    given = value if type(value) is int else integer(value, name)
    if not low <= given <= high:
        bound = f"least {low:,}" if given < low else f"most {high:,}"
        raise InputError(f"{name} must be at {bound}, not {shown(given)}")
    return given


def integer(value: Any, name: str) -> int:
    """Return a whole number of any size."""
    # True passes for 1, and so does NumPy's True in its older versions.
    if type(value).__name__ not in {"bool", "bool_"}:
        with suppress(TypeError):
            return index(value)
    raise wrong_type(value, name, "a whole number")


def listed(value: object, name: str) -> tuple[Any, ...]:
    """Return the items of a list. A text or a table is not one."""
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise wrong_type(value, name, "a list")
    return tuple(value)


def one_of(value: object, known: Collection[str], what: str) -> str:
    """Return one of the ``known`` names, or refuse and suggest the nearest."""
    if not isinstance(value, str):
        raise wrong_type(value, f"the {what}", "a name")
    if value not in known:
        raise unknown(value, known, what)
    return value


def unknown(name: str, known: Collection[str], what: str) -> InputError:
    """Make the error for a name that is not ``known``."""
    from difflib import get_close_matches  # noqa: PLC0415 (only errors pay for the import)

    if near := get_close_matches(name[:100].lower(), known):
        hint = f"did you mean {near[0]!r}?"
    elif len(known) > _MOST_LISTED:
        hint = "none has a name like it"
    else:
        hint = f"choose from {', '.join(map(repr, known))}" if known else "there are none"
    return InputError(f"unknown {what} {shown(name)}; {hint}")


def switches(setup: type[Any]) -> "dict[str, Attribute[Any]]":
    """Map each switch's name, as the spec writes it, to its field of a ``Setup`` class."""
    return {
        each.name.replace("_", "-"): each
        for each in fields(setup)
        if each.init and each.name not in ("players", "variants", "first")
    }


def readings(switch: "Attribute[Any]") -> tuple[str, ...]:
    """List a switch's named values, the default first. A lane, a deck or a number has none."""
    return tuple(value for value in get_args(switch.type) if isinstance(value, str))


def a_number_of_players(players: int) -> int:
    """Accept any whole number. How many may play is for a game's rules to say."""
    return whole(players, "players")


def a_first_seat(seat: int | None) -> int | None:
    """Accept a starting seat, or none."""
    return None if seat is None else whole(seat, "first")


def reading(default: str) -> Any:
    """Declare a switch that takes one of the values of its ``Literal`` type."""

    def check(_setup: object, switch: "Attribute[Any]", value: object) -> None:
        one_of(value, readings(switch), f"{switch.name.replace('_', '-')} value")

    return field(default=default, validator=check, kw_only=True)


def number(name: str, default: int, low: int, high: int) -> Any:
    """Declare a switch that takes a number from ``low`` to ``high``."""

    def accept(value: object) -> int:
        if not low <= (given := integer(value, name)) <= high:
            raise InputError(f"{name} must be from {low} to {high}, not {shown(given)}")
        return given

    return field(default=default, converter=accept, kw_only=True)
