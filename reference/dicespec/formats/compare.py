"""Compare fields that somebody wrote with the fields of a real table."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from dicespec.core.wording import thousands_hint
from dicespec.formats.fields import Fields

_LONGEST = 200


class Difference(NamedTuple):
    """One field, such as ``casinos.3.dice``, that is not as it was written."""

    field: str
    written: Any
    actual: Any

    def __str__(self) -> str:
        hint = thousands_hint(_numbers(self.written), set(_numbers(self.actual)))
        return f"{self.field} is {_brief(self.actual)}, not {_brief(self.written)}{hint}"


def _numbers(value: object) -> Iterator[int]:
    if isinstance(value, int):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _numbers(item)


def _brief(value: object) -> str:
    text = json.dumps("none" if value is None else value)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."


def differences(written: Any, actual: Any, path: str = "") -> Iterator[Difference]:
    """Compare what a shape has read with the real thing. What was not written is not compared."""
    if is_numbered(actual):
        if isinstance(written, list) and len(written) != len(actual):
            yield Difference(f"the number of {path}", len(written), len(actual))
            return
        written, actual = numbered(written), numbered(actual)
    if isinstance(written, dict) and isinstance(actual, dict):
        for key, value in written.items():
            yield from differences(value, actual[key], f"{path}.{key}" if path else key)
    elif written != actual:
        yield Difference(path, written, actual)


def left_out(written: Any, actual: Any, path: str = "") -> Iterator[str]:
    """Name each field of the real thing that was not written."""
    written, actual = numbered(written), numbered(actual)
    if isinstance(written, dict) and isinstance(actual, dict):
        for key, value in actual.items():
            inner = f"{path}.{key}" if path else key
            if key not in written:
                yield inner
            elif is_numbered(value) or isinstance(value, dict):
                yield from left_out(written[key], value, inner)


def is_numbered(value: object) -> bool:
    """Whether a field is a list of tables, such as the casinos. Those are numbered from 1."""
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def numbered(entries: list[Any] | Fields) -> Fields:
    """Key such a list by its numbers."""
    if isinstance(entries, list):
        return {str(number): entry for number, entry in enumerate(entries, 1)}
    return entries
