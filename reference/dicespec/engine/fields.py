"""Strict readers for data that comes from JSON or TOML.

A reader takes a value and what to call it in an error. It returns the value as a view would
write it, so that the two can be compared.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeVar

from dicespec.core.checks import listed, one_of, shown, unknown, whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.game import Action
from dicespec.core.wording import thousands_hint
from dicespec.engine.text import folded, number, slug

#: Twice the largest deck.
MOST_VALUES = 2_000

T = TypeVar("T")

Fields = dict[str, Any]
Reader = Callable[[Any, str], Any]
Shape = Mapping[str, Reader]
Verbs = Mapping[str, Callable[[str], Action]]


def read_json(text: str, name: str) -> Any:
    """Read JSON, in which no key may come twice."""
    try:
        return json.loads(text, object_pairs_hook=partial(once_each, name=name))
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"{name} is not JSON: {error}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{name} has an overlong number, or is nested too deep") from None


def once_each(pairs: Iterable[tuple[str, Any]], name: str) -> Fields:
    """Make a table, and refuse a key that comes twice."""
    fields: Fields = {}
    for key, value in pairs:
        if key in fields:
            raise InputError(f"{name} gives {shown(key)} twice")
        fields[key] = value
    return fields


def table(value: object, name: str, known: Collection[str]) -> Fields:
    """Return a table with its keys spelt as ``known`` spells them. Refuse any other key."""
    if not isinstance(value, Mapping):
        raise wrong_type(value, name, "a table")
    spellings = {key.replace("_", "-"): key for key in known}

    def spelt(key: str) -> str:
        meant = key if key in known else spellings.get(slug(key, f"a key in {name}"), key)
        return one_of(meant, known, f"key in {name}:")

    return once_each(((spelt(key), item) for key, item in value.items()), name)


def required(fields: Mapping[str, T], key: str, name: str) -> T:
    """Return a field that cannot be left out."""
    if key not in fields:
        raise InputError(f"{name} needs {key!r}")
    return fields[key]


def each(fields: Fields, key: str, default: list[T]) -> list[T]:
    """Return a list that has an entry for each seat or rival, as ``default`` has."""
    items: list[T] = fields.get(key, default)
    if len(items) != len(default):
        raise InputError(f"{key!r} must have {len(default)} entries, not {len(items)}")
    return items


def bounded(value: T, name: str) -> T:
    """Refuse what no table could hold, before any work is spent on it."""
    parts: list[object] = [value]
    for part in parts:
        if isinstance(part, list | tuple | dict):
            parts += part.values() if isinstance(part, dict) else part
            if len(parts) > MOST_VALUES + 1:
                raise InputError(f"{name} has over {MOST_VALUES:,} values, more than any game has")
    return value


def is_null(value: object) -> bool:
    """TOML has no null, so ``"none"`` stands for it."""
    return value is None or (isinstance(value, str) and slug(value, "a value") == "none")


def count(value: object, name: str) -> int:
    """Read a number that cannot be negative."""
    return whole(value, name, 0)


def word(*known: str) -> Reader:
    """Read one of these words."""
    return lambda value, name: one_of(slug(value, name), known, f"value for {name}:")


def nullable(read: Reader) -> Reader:
    """Read a value that may be null."""
    return lambda value, name: None if is_null(value) else read(value, name)


def row(read: Reader) -> Reader:
    """Read a list whose order matters."""
    return lambda value, name: [
        read(item, f"an entry of {name}") for item in bounded(listed(value, name), name)
    ]


def heap(read: Reader, *, reverse: bool = False) -> Reader:
    """Read a list that may come in any order."""
    return lambda value, name: sorted(row(read)(value, name), reverse=reverse)


def some_of(shape: Shape) -> Reader:
    """Read a table that has any of these fields."""
    return lambda value, name: {
        key: shape[key](bounded(item, f"{key!r} in {name}"), f"{key!r} in {name}")
        for key, item in table(value, name, shape).items()
    }


def spaced(value: object, name: str) -> object:
    """Let ``[3, 4]`` stand for the dice ``"3 4"``."""
    if not isinstance(value, list | tuple):
        return value
    return " ".join(d if isinstance(d, str) else str(whole(d, name)) for d in bounded(value, name))


def counts(value: object, name: str, read_key: Callable[[Any], T]) -> dict[T, Any]:
    """Read a table that counts the cards of a deck."""
    if not isinstance(value, Mapping):
        raise wrong_type(value, name, "a table of counts")
    deck = {read_key(key): copies for key, copies in bounded(value, name).items()}
    if len(deck) < len(value):
        raise InputError(f"{name} names one entry twice")
    return deck


def counts_in_text(entries: Iterable[str], name: str) -> Fields:
    """Make such a table of entries like ``10k:9``."""
    parts = [[part.strip() for part in entry.partition(":")] for entry in entries]
    for key, colon, _ in parts:
        if not colon:
            raise InputError(f"{shown(key)} in {name} has no count; write each entry as 10k:9")
    return once_each(((key, number(n, f"the count of {shown(key)}")) for key, _, n in parts), name)


def parse(verbs: Verbs, text: str, offered: Collection[str] = ()) -> Action:
    """Find the verb, and let it read the rest. With none, suggest one, or a word ``offered``."""
    clean = folded(text, "an action")
    for verb, read in verbs.items():
        if found := re.match(verb.replace("-", "[-_ ]?") + "(?![a-z-]) ?", clean):
            try:
                return read(clean[found.end() :])
            except InputError as error:
                raise InputError(f"cannot read {shown(text)}: {error}") from None
    raise unknown(re.split("[ ,]", clean)[0], offered or verbs, "action")


def verb_of(action: Action) -> str:
    """Return the first word of an action's text."""
    return str(action).partition(" ")[0]


def alone(kind: Callable[[], Action]) -> Callable[[str], Action]:
    """Read a verb that takes no arguments."""

    def read(rest: str) -> Action:
        if rest:
            raise InputError(f"nothing may follow '{kind()}'")
        return kind()

    return read


def words(text: str) -> list[str]:
    """Split at spaces and commas."""
    return text.replace(",", " ").split()


def dice_words(text: str, marks: Collection[str] = ()) -> list[str]:
    """Split into single dice, even if they are run together: ``66w5`` is ``6 6w 5``."""
    die = rf"\d(?:{'|'.join(sorted(marks, key=len, reverse=True))})"
    dice: list[str] = []
    for word in words(text):
        found = re.findall(die, word)
        # Any other word stays whole, to be refused as it was typed. No die shows 0: ``03`` is 3.
        dice += found if "".join(found) == word and not word.startswith("0") else [word]
    return dice


class Difference(NamedTuple):
    """One field, such as ``casinos.3.dice``, that is not as it was written."""

    field: str
    written: Any
    actual: Any

    def __str__(self) -> str:
        texts = [json.dumps("none" if v is None else v) for v in (self.written, self.actual)]
        meant, found = ([int(digits) for digits in re.findall(r"\d+", text)] for text in texts)
        written, actual = (text if len(text) <= 200 else f"{text[:200]}..." for text in texts)
        return f"{self.field} is {actual}, not {written}{thousands_hint(meant, found)}"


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


def is_numbered(value: object) -> bool:
    """Whether a field is a list of tables, such as the casinos. Those are numbered from 1."""
    return isinstance(value, list) and set(map(type, value)) == {dict}


def numbered(entries: list[Any] | Fields) -> Fields:
    """Key such a list by its numbers."""
    if isinstance(entries, list):
        return {str(number): entry for number, entry in enumerate(entries, 1)}
    return entries
