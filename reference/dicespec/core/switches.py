"""Switches: the fields of a set-up that choose between readings of the rules."""

from typing import Any, get_args

from attrs import Attribute, fields

from dicespec.core.checks import integer, one_of, shown, whole
from dicespec.core.errors import InputError

_NOT_SWITCHES = ("players", "variants", "first")


def switches(setup: type[Any]) -> "dict[str, Attribute[Any]]":
    """Map each switch's name, as the spec writes it, to its field of a ``Setup`` class."""
    return {
        field.name.replace("_", "-"): field
        for field in fields(setup)
        if field.init and field.name not in _NOT_SWITCHES
    }


def readings(switch: "Attribute[Any]") -> tuple[str, ...]:
    """List a switch's named values, the default first. A lane, a deck or a number has none."""
    return tuple(value for value in get_args(switch.type) if isinstance(value, str))


def is_reading(_setup: object, switch: "Attribute[Any]", value: object) -> None:
    """Validate a switch against its ``Literal`` type."""
    one_of(value, readings(switch), f"{switch.name.replace('_', '-')} value")


def a_number_of_players(players: int) -> int:
    """Accept any whole number. How many may play is for a game's rules to say."""
    return whole(players, "players")


def a_first_seat(seat: int | None) -> int | None:
    """Accept a starting seat, or none."""
    return None if seat is None else whole(seat, "first")


def within(value: object, switch: str, low: int, high: int) -> int:
    """Accept a number for a switch, or refuse it and give the range."""
    number = integer(value, switch)
    if not low <= number <= high:
        raise InputError(f"{switch} must be from {low} to {high}, not {shown(number)}")
    return number
