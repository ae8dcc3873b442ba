"""A strict reader for tables that come from JSON or TOML."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

from dicespec.core.checks import listed, one_of, shown, whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.formats.text import slug

T = TypeVar("T")

MOST = 1_000
"""No count on a table comes near this, and so a wild one costs no memory."""


def table(value: object, name: str, known: Collection[str]) -> dict[str, Any]:
    """Return a table with its keys spelt as ``known`` spells them. Refuse any other key."""
    if not isinstance(value, Mapping):
        raise wrong_type(value, name, "a table")
    spellings = {slug(key, "a key"): key for key in known}
    fields: dict[str, Any] = {}
    for key, item in value.items():
        spelt = one_of(
            spellings.get(slug(key, f"a key of {name}")) or key, known, f"key in {name}:"
        )
        if spelt in fields:
            raise InputError(f"{name} gives {shown(spelt)} twice")
        fields[spelt] = item
    return fields


def required(fields: Mapping[str, T], key: str, name: str) -> T:
    """Return a field that cannot be left out."""
    if key not in fields:
        raise InputError(f"{name} needs {key!r}")
    return fields[key]


def count(value: object, name: str) -> int:
    """Read a count of dice or chips."""
    return whole(value, name, 0, MOST)


def each(
    fields: Mapping[str, Any], key: str, read: Callable[[Any, str], T], default: list[T]
) -> list[T]:
    """Read a list with an entry for each seat, as ``default`` has."""
    if key not in fields:
        return default
    items = listed(fields[key], repr(key))
    if len(items) != len(default):
        raise InputError(f"{key!r} must have {len(default)} entries, not {len(items)}")
    return [read(item, f"an entry of {key!r}") for item in items]


def is_null(value: object) -> bool:
    """TOML has no null, so ``"none"`` stands for it."""
    return value is None or (isinstance(value, str) and slug(value, "a value") == "none")
