"""What the lines of a log say: a set-up, or a seat, an action and a view."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from dicespec.conformance.comparison import is_numbered
from dicespec.core.checks import whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.game import Action, Game, Setup
from dicespec.engine.fields import required
from dicespec.engine.protocol import Message
from dicespec.formats import Record, parse_action, view
from dicespec.formats.tables import find_game, shape
from dicespec.games import game_of

_KEYS = {"seat", "action", "view"}
_HEADER_KEYS = {"game", "players", "variants", "rulings", "first"}
_MOST_STRANGERS = 20

_parsed = lru_cache(maxsize=1024)(parse_action)


class Entry(NamedTuple):
    """One thing to judge. A line's ``seat`` is a view of the turn before its action."""

    line: int
    action: Action | None
    view: Message
    is_seat: bool = False


def header(message: Message) -> Record:
    """Read a line that starts a game. Whether the set-up can be played is not yet asked."""
    given = {key: value for key, value in message.items() if value is not None}
    if "position" in given:
        raise InputError("a logged game starts from the opening, so it takes no 'position'")
    return Record(
        game=find_game(message["game"]).NAME,
        players=whole(required(given, "players", "a line with 'game'"), "'players'"),
        variants=given.get("variants", ()),
        rulings=given.get("rulings", {}),
        first=given.get("first"),
    )


class Reader:
    """Reads lines of play. ``strangers`` gathers the first few keys that it has passed over."""

    def __init__(self) -> None:
        self.strangers: set[str] = set()

    def entries(
        self, line: int, message: Message, game: Game, setup: Setup | None
    ) -> Iterator[Entry]:
        """Read one line. Without a set-up, as after an impossible one, only check its form."""
        self._known(message, _KEYS | _HEADER_KEYS if "game" in message else _KEYS)
        seat, text, table = (message.get(key) for key in ("seat", "action", "view"))
        if text is None and table is None and "game" not in message:
            raise InputError("a line needs 'game', 'action' or 'view'")
        if not isinstance(text, str | None):
            raise wrong_type(text, "'action'", "a text")
        if not isinstance(table, dict | None):
            raise wrong_type(table, "'view'", "an object")
        action = None if text is None else _parsed(game, text)
        if setup is None:
            return
        if seat is not None and whole(seat, "'seat'") not in range(setup.players):
            raise InputError(f"there is no seat {seat}: seats count from 0 to {setup.players - 1}")
        fields = self._view(table, setup) if table else {}
        if action and seat is not None:
            yield Entry(line, None, {"turn": seat}, is_seat=True)
        if action or fields:
            yield Entry(line, action, fields)

    def _view(self, table: Message, setup: Any) -> Message:
        """Write a view as the reference would, with its heaps in order."""
        model, readers = _model(setup)
        fields = self._known(table, model.keys())
        fields.pop("roll", None)  # It only repeats the last action.
        for name, value in fields.items():
            if is_numbered(model[name]):
                if not (isinstance(value, list) and all(isinstance(v, dict) for v in value)):
                    raise wrong_type(value, f"{name!r}", "a list of objects")
                inner = {key for item in model[name] for key in item}
                items = zip(value, [*model[name], *[inner] * len(value)], strict=False)
                value = [self._known(item, keys) for item, keys in items]  # noqa: PLW2901
            fields[name] = _read(readers[name], value, repr(name))
        return fields

    def _known(self, fields: Message, known: Any) -> Message:
        for key in fields:
            if key not in known and len(self.strangers) < _MOST_STRANGERS:
                self.strangers.add(key[:40])
        return {key: value for key, value in fields.items() if key in known}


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


@lru_cache(maxsize=16)
def _model(setup: Any) -> tuple[Message, Any]:
    return view(game_of(setup).start(setup)), shape(setup)
