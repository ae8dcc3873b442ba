"""Records: how a game began and what was played, as TOML."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import islice
from os import PathLike
from typing import Any, BinaryIO, Self

from attrs import field, frozen

from dicespec.core.checks import (
    a_first_seat,
    a_number_of_players,
    listed,
    shown,
    switches,
    whole,
    wrong_type,
)
from dicespec.core.errors import InputError
from dicespec.core.game import Action, Setup, State
from dicespec.engine.fields import Fields, Reader, is_null, required, row, table
from dicespec.engine.step import Step, attempt
from dicespec.engine.text import player_names, seat_of, slug
from dicespec.formats import files, tables
from dicespec.games import GAMES, game_at, game_of
from dicespec.kits import kit_of

_PLAIN_KEYS = ("format", "game", "players", "variants", "first", "actions")
_TABLES = ("rulings", "position", "expect")


def _texts(actions: Iterable[Action | str]) -> tuple[str, ...]:
    given = listed(actions, "the actions")
    for number, action in enumerate(given, 1):
        if not isinstance(action, Action | str):
            raise wrong_type(action, f"action {number}", "a text in quotes, or an Action")
    return tuple(map(str, given))


def _variants(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(row(slug)(names, "the variants"))


@frozen(kw_only=True)
class Record:
    """A game as it was written down. It may break the rules; ``replay`` finds out.

    ``lines`` holds the line of each action in the text that the record was read from, if any.
    """

    game: str
    players: int = field(converter=a_number_of_players)
    actions: tuple[str, ...] = field(default=(), converter=_texts)
    names: tuple[str, ...] = field(default=(), converter=player_names)
    variants: tuple[str, ...] = field(default=(), converter=_variants)
    rulings: Mapping[str, Any] = field(factory=dict)
    first: int | None = field(default=None, converter=a_first_seat)
    position: Mapping[str, Any] | None = None
    expect: Mapping[str, Any] = field(factory=dict)
    lines: tuple[int, ...] = field(default=(), eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        if self.names and len(self.names) != self.players:
            raise InputError(f"{self.players} players need as many names, not {len(self.names)}")

    @classmethod
    def of(cls, start: State, actions: Iterable[Action | str], names: Iterable[str] = ()) -> Self:
        """Write down the actions that were played from a state, the opening or any other."""
        opening, setup = game_at(start).start(start.setup), tables.setup_fields(start.setup)
        position = None if start == opening else tables.brief_position(start)
        return cls(**setup, actions=actions, names=names, position=position)

    def setup(self) -> Setup:
        """Return the set-up, or raise for one that cannot be played."""
        return tables.make_setup(self.game, self.players, self.variants, self.rulings, self.first)

    def start(self) -> State:
        """Return the state before the first action, or raise for an impossible one."""
        setup = self.setup()
        if self.position is None:
            return game_of(setup).start(setup)
        return tables.from_position(setup, self.position)

    def line(self, number: int) -> int | None:
        """Return the line of an action, counted from 1, if the record was read from text."""
        return self.lines[number - 1] if 0 < number <= len(self.lines) else None

    def place(self, number: int) -> str:
        """Write ``action 3 (line 8)``."""
        line = self.line(number)
        return f"action {number} (line {line})" if line else f"action {number}"

    def text(self) -> str:
        """Write the record as TOML, with a line for each turn, and for each table in a list."""
        fields = {
            "format": tables.FORMAT,
            "game": self.game,
            "players": self.names or self.players,
            "variants": self.variants or None,
            "first": self.first,
            "actions": self.actions,
            "rulings": self.rulings or None,
            "position": self.position,
            "expect": self.expect or None,
        }
        return files.write_toml({key: value for key, value in fields.items() if value is not None})


def a_record(value: Record) -> Record:
    """Accept a record, and not its path or its text."""
    if not isinstance(value, Record):
        raise wrong_type(value, "the record", "a Record, such as load_record gives")
    return value


def save_record(record: Record, path: str | PathLike[str]) -> None:
    """Write a record to a file. If that fails, with ``OSError``, an earlier file is unharmed."""
    files.write_safely(path, a_record(record).text())


def load_record(source: str | PathLike[str] | BinaryIO) -> Record:
    """Read a record from a path, or from a file that is open for bytes."""
    return parse_record(files.read_bytes(source))


def parse_record(text: str | bytes) -> Record:
    """Read a record from TOML. What its actions and tables mean is for ``replay`` to check."""
    name = "the record"
    document = files.read_toml(text := files.decoded(text, name))
    if not document:
        raise InputError("the record is empty")
    tables.check_format(document)
    _check_places(document)
    fields = table(document, name, _PLAIN_KEYS + _TABLES)
    game, players, actions = (required(fields, key, name) for key in ("game", "players", "actions"))
    if not isinstance(players, int | list):
        raise wrong_type(players, "'players'", "a number or a list of names")
    names = player_names(players) if isinstance(players, list) else ()
    count = len(names) if isinstance(players, list) else whole(players, "'players'")
    game, seat = tables.find_game(game), partial(_seat, names=names, players=count)
    seated = partial(_with_seats, keys=kit_of(game).notation.seat_fields, seat=seat)
    return Record(
        game=game.NAME,
        players=count,
        actions=actions,
        names=names,
        variants=fields.get("variants", ()),
        rulings=fields.get("rulings", {}),
        first=seat(fields["first"], "'first'") if "first" in fields else None,
        position=seated(fields["position"]) if "position" in fields else None,
        expect=seated(fields.get("expect", {})),
        lines=tuple(islice(files.lines_of_texts(text, "actions"), len(_texts(actions)))),
    )


def _check_places(document: Fields) -> None:
    """In TOML a key belongs to the header above it, which is easy to forget."""
    for key, value in document.items():
        name = slug(key, "a key")
        if any(name in switches(game.Setup) for game in GAMES.values()):
            raise InputError(f"the switch {shown(key)} belongs under a [rulings] header")
        if name in _TABLES and not isinstance(value, dict):
            raise wrong_type(value, repr(name), f"a table, under a [{name}] header")
        for inner in value if name in _TABLES else ():
            if (plain := slug(inner, "a key")) in _PLAIN_KEYS:
                raise InputError(f"{plain!r} has slipped under [{name}]; move it above all headers")


def _seat(value: object, name: str, names: tuple[str, ...], players: int) -> int:
    try:
        return seat_of(value, names, players) if isinstance(value, str) else whole(value, "it")
    except InputError as error:
        raise InputError(f"{name} must be a seat's number or a player's name: {error}") from None


def _with_seats(fields: Fields, keys: tuple[str, ...], seat: Reader) -> Fields:
    """Turn the names in ``turn = "Bo"`` and ``winners = ["Ann"]`` into seats."""
    seated = dict(fields)
    for key, value in fields.items():
        if slug(key, "a key") in keys and not is_null(value):
            seated[key] = (row(seat) if isinstance(value, list) else seat)(value, repr(key))
    return seated


_parsed = lru_cache(maxsize=4096)(tables.parse_action)


def actions_of(record: Record) -> list[Action]:
    """Read a record's actions, without the players' names."""
    return [_parsed(record.game, text.rpartition(":")[2]) for text in record.actions]


def steps_of(record: Record) -> Iterator[Step[State]]:
    """Play a record, going on past refusals. One that cannot start raises as ``start`` does."""
    state = record.start()
    for action in actions_of(record):
        yield (step := attempt(state, action))
        state = step.after
