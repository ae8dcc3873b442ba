"""Compare fields that somebody wrote with the fields of a real table."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from dicespec.core.checks import listed, whole
from dicespec.formats.fields import is_null, table
from dicespec.formats.text import amount, folded, slug
from dicespec.formats.verbs import words

_HEAPS = {"bills", "deck", "returned", "winners", "targets", "legal"}
_HEAP_EACH = {"won", "rival_won", "chips"}
_MONEY = {"bills", "deck", "returned", "won", "money", "bonus", "bonus_cards"}
_DICE = {"roll", "faces", "white_faces"}


class Difference(NamedTuple):
    """One field, such as ``casinos.3.dice``, that is not as it was written."""

    field: str
    written: Any
    actual: Any

    def __str__(self) -> str:
        written, actual = (json.dumps(value, default=str) for value in self[1:])
        return f"{self.field} is {actual}, not {written}"


def differences(
    written: object, actual: Mapping[str, Any], name: str, path: str = ""
) -> Iterator[Difference]:
    """Compare the fields that were written. Bills, chips and dice may come in any order."""
    for key, value in table(written, name, actual).items():
        real = actual[key]
        if key == "casinos":
            yield from _casinos(value, real)
        elif isinstance(real, dict) and not is_null(value):
            yield from differences(value, real, repr(key), f"{key}.")
        elif _ordered(key, _plain(key, value)) != _ordered(key, _plain(key, real)):
            yield Difference(path + key, value, real)


def _casinos(written: object, actual: list[dict[str, Any]]) -> Iterator[Difference]:
    numbered = {str(number): casino for number, casino in enumerate(actual, 1)}
    if not isinstance(written, Mapping):
        casinos = listed(written, "'casinos'")
        if len(casinos) != len(actual):
            yield Difference("the number of casinos", len(casinos), len(actual))
        written = dict(zip(numbered, casinos, strict=False))
    for number, casino in table(written, "'casinos'", numbered).items():
        yield from differences(casino, numbered[number], f"casino {number}", f"casinos.{number}.")


def _plain(key: str, value: object) -> Any:
    if is_null(value):
        return None
    if isinstance(value, list | tuple):
        return [_plain(key, item) for item in value]
    if key.removeprefix("rival_") in _MONEY:
        return amount(value, f"an amount in {key!r}", low=0)
    if key in _DICE:
        dice = sorted(words(folded(value, repr(key)).replace("-", " ")))
        return " ".join(sorted(die.removesuffix("w") for die in dice) if "white" in key else dice)
    if isinstance(value, Mapping):
        return value
    return slug(value, repr(key)) if isinstance(value, str) else whole(value, f"a value in {key!r}")


def _ordered(key: str, value: Any) -> Any:
    if not isinstance(value, list):
        return value
    if key in _HEAP_EACH:
        return [_ordered("bills", heap) for heap in value]
    return sorted(value, key=repr) if key in _HEAPS else value
