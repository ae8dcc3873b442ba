"""Read a log a line at a time, as loggers write it. ``spec/logs.md`` has the format."""

import json
import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, suppress
from functools import lru_cache
from io import TextIOWrapper
from pathlib import Path
from typing import IO, Any, NamedTuple

from dicespec.conformance.server import LONGEST_LINE
from dicespec.core.checks import shown, whole, wrong_type
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action
from dicespec.engine.fields import is_numbered, once_each, required
from dicespec.engine.protocol import Message
from dicespec.formats import Record, parse_action, view
from dicespec.formats.tables import Rules, find_game, shape, variants_named
from dicespec.games import game_of

_SETUP = ("game", "players", "variants", "rulings", "first", "position")
_KEYS = {*_SETUP, "seat", "action", "view"}
#: The fields by which a view of a finished game differs from any before the first action.
_RESULT = ("round", "won", "money", "winners", "chips", "reserve")
_MOST_STRANGERS = 20


class Entry(NamedTuple):
    """One thing to judge. A line's ``seat`` is a view of the turn before its action."""

    action: Action | None
    view: Message
    is_seat: bool = False


class Reader:
    """Reads one log. ``strangers`` gathers the first few keys that it has passed over."""

    def __init__(self, house_rules: Rules) -> None:
        self._rules, self.strangers = house_rules, set[str]()
        self._given: Message = {}
        self._setup: Any = None
        self._labelled = self._decided = False

    def read(self, line: str, *, is_over: bool) -> Iterator[Record | Entry]:
        """Yield any game that a line starts, and its entries. The last game may be over.

        A set-up may be one that the rules forbid, and then no entry follows.
        """
        if (keys := _decoded(line)) is None:
            return
        keys = self._known(keys, _KEYS)
        if "game" in keys and not self._goes_on(keys, is_over=is_over):
            yield self._start({key: keys[key] for key in _SETUP if key in keys})
        self._labelled = "game" in keys
        if not self._given:
            raise InputError("a log begins with a line that has 'game' and 'players'")
        if not keys.keys() & {"game", "action", "view"}:
            raise InputError("a line needs 'game', 'action' or 'view'")
        if not isinstance(text := keys.get("action", ""), str):
            raise wrong_type(text, "'action'", "a text")
        action = _action(self._given["game"], text) if "action" in keys else None
        if self._setup is None:
            return
        fields, seats = self._view(keys), range(self._setup.players)
        if "seat" in keys and (seat := whole(keys["seat"], "'seat'")) not in seats:
            raise InputError(f"there is no seat {seat}: seats count from 0 to {seats[-1]}")
        if action and "seat" in keys:
            yield Entry(None, {"turn": seat}, is_seat=True)
        if action or fields:
            yield Entry(action, fields)
        self._decided |= bool(fields.get("winners"))

    def _goes_on(self, keys: Message, *, is_over: bool) -> bool:
        """Whether a line with ``game`` only repeats it, as some loggers do on every line."""
        same = all(keys[key] == self._given.get(key) for key in _SETUP if key in keys)
        if not (same and self._labelled and keys.keys() & {"action", "view"}):
            return False
        if self._setup is None or not (self._decided or is_over):
            return True
        fields, opening = self._view(keys), _opening(self._setup)
        return any(fields[name] != opening[name] for name in _RESULT if name in fields)

    def _start(self, given: Message) -> Record:
        if "position" in given:
            raise InputError("a logged game starts from the opening, so it takes no 'position'")
        players = whole(required(given, "players", "a line with 'game'"), "'players'")
        fields: Message = given | {"game": find_game(given["game"]).NAME, "players": players}
        fields["variants"] = variants_named(given.get("variants", ()), self._rules)
        header = Record(**fields)
        self._given, self._setup, self._decided = given, None, False
        with suppress(RuleViolation):
            self._setup = header.setup()
        return header

    def _view(self, keys: Message) -> Message:
        """Write a line's view as the reference would, with its heaps in order."""
        if not isinstance(table := keys.get("view", {}), dict):
            raise wrong_type(table, "'view'", "an object")
        opening, readers = _opening(self._setup), _readers(self._setup)
        fields = self._known(table, opening)
        fields.pop("roll", None)  # It only repeats the last action.
        for name, value in fields.items():
            if is_numbered(opening[name]):
                if not (isinstance(value, list) and all(isinstance(v, dict) for v in value)):
                    raise wrong_type(value, f"{name!r}", "a list of objects")
                models = [*opening[name], *opening[name][:1] * len(value)]
                fields[name] = [*map(self._known, value, models)]
        return {name: _read(readers[name], value, repr(name)) for name, value in fields.items()}

    def _known(self, fields: Message, known: Collection[str]) -> Message:
        """Keep the fields that are known, in any case, and are not null."""
        kept = []
        for key, value in fields.items():
            meant = key if key in known else re.sub("[ -]", "_", key.strip().lower())
            if meant in known and value is not None:
                kept.append((meant, value))
            elif value is not None and len(self.strangers) < _MOST_STRANGERS:
                self.strangers.add(key[:40])
        return once_each(kept, "the line")


def lines_of(log: str | os.PathLike[str] | IO[str] | IO[bytes]) -> Iterator[str]:
    """Yield each line with its end, or as much as shows that it is too long."""
    with ExitStack() as stack:
        file: Any = log
        if isinstance(log, str | os.PathLike):
            file = stack.enter_context(Path(log).open("rb"))
        elif not hasattr(log, "readline"):
            raise wrong_type(log, "the log", "a path or an open file")
        if isinstance(file.read(0), bytes):
            file = TextIOWrapper(file, "utf-8", "replace")
            stack.callback(file.detach)  # It would close the caller's file.
        yield from iter(lambda: file.readline(LONGEST_LINE + 1), "")


def _decoded(line: str) -> Message | None:
    if len(line) > LONGEST_LINE:
        raise InputError(f"a line may take at most {LONGEST_LINE:,} characters")
    # Files that were joined end to end each bring their own byte-order mark.
    if not (text := line.strip("\ufeff \t\r\n")):
        return None
    with suppress(json.JSONDecodeError, RecursionError):
        if isinstance(message := _JSON.decode(text), dict):
            return message
    if "\0" in text or text.startswith("\ufffd"):
        raise InputError("this is not UTF-8 text; if the log is UTF-16, save it as UTF-8")
    if text.startswith("[") or text == "{":
        raise InputError("a log has one whole JSON object on each line, with no list around them")
    if text.startswith("{") and not text.endswith("}") and not line.endswith("\n"):
        raise InputError("the last line is cut off; delete it to check the rest")
    raise InputError(f"{shown(text)} is not a JSON object; write each line with a JSON library")


def _number(text: str) -> float:
    """Read ``10000.0`` as 10000, since many languages write any number so."""
    return int(number) if (number := float(text)).is_integer() and number < 2**53 else number


_JSON = json.JSONDecoder(
    parse_int=_number,
    parse_float=_number,
    object_pairs_hook=lambda pairs: once_each(pairs, "the line"),
)


def _read(read: Callable[[Any, str], Any], value: object, name: str) -> Any:
    """Read a field. A number that is too low is no slip of the pen, but a wrong table."""
    try:
        return read(value, name)
    except InputError:
        with suppress(InputError, RecursionError):
            read(_positive(value), name)
            return value
        raise


def _positive(value: object) -> object:
    if isinstance(value, list):
        return [*map(_positive, value)]
    if isinstance(value, dict):
        return {key: _positive(item) for key, item in value.items()}
    return max(value, 1) if type(value) is int else None


@lru_cache(maxsize=1024)
def _action(game: str, text: str) -> Action:
    return parse_action(game, re.sub(r"(?<=\d)\.0(?!\d)", "", text))


_readers = lru_cache(maxsize=16)(shape)


@lru_cache(maxsize=16)
def _opening(setup: Any) -> Message:
    return view(game_of(setup).start(setup))
