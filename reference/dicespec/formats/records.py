"""Records: how a game began and what was played, as TOML."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from os import PathLike
from typing import Any, Self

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
from dicespec.formats.files import Source, decoded, read_bytes, read_toml, write_safely, write_toml
from dicespec.formats.notation import Notation
from dicespec.formats.tables import (
    FORMAT,
    brief_position,
    check_format,
    find_game,
    from_position,
    make_setup,
    parse_action,
    setup_fields,
)
from dicespec.games import GAMES, game_at, game_of


def _texts(actions: Iterable[Action | str]) -> tuple[str, ...]:
    given = listed(actions, "the actions")
    for action in given:
        if not isinstance(action, Action | str):
            raise wrong_type(action, "each of the actions", "an action or its text")
    return tuple(map(str, given))


def _variants(names: Iterable[str]) -> tuple[str, ...]:
    return listed(names, "the variants")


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
        opening = game_at(start).start(start.setup)
        position = None if start == opening else brief_position(start)
        return cls(**setup_fields(start.setup), actions=actions, names=names, position=position)

    def setup(self) -> Setup:
        """Return the set-up, or raise for one that cannot be played."""
        return make_setup(self.game, self.players, self.variants, self.rulings, self.first)

    def start(self) -> State:
        """Return the state before the first action, or raise for an impossible one."""
        setup = self.setup()
        if self.position is None:
            return game_of(setup).start(setup)
        return from_position(setup, self.position)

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
            "format": FORMAT,
            "game": self.game,
            "players": self.names or self.players,
            "variants": self.variants or None,
            "first": self.first,
            "actions": self.actions,
            "rulings": self.rulings or None,
            "position": self.position,
            "expect": self.expect or None,
        }
        return write_toml({key: value for key, value in fields.items() if value is not None})


def a_record(value: Record) -> Record:
    """Accept a record, and not its path or its text."""
    if not isinstance(value, Record):
        raise wrong_type(value, "the record", "a Record, such as load_record gives")
    return value


def save_record(record: Record, path: str | PathLike[str]) -> None:
    """Write a record to a file. If that fails, with ``OSError``, an earlier file is unharmed."""
    write_safely(path, a_record(record).text())


_parsed = lru_cache(maxsize=4096)(parse_action)


def actions_of(record: Record) -> list[Action]:
    """Read a record's actions, without the players' names."""
    return [_parsed(record.game, text.rpartition(":")[2]) for text in record.actions]


def steps_of(record: Record) -> Iterator[Step[State]]:
    """Play a record, going on past refusals. One that cannot start raises as ``start`` does."""
    state = record.start()
    for action in actions_of(record):
        yield (step := attempt(state, action))
        state = step.after


_PLAIN_KEYS = ("format", "game", "players", "variants", "first", "actions")
_TABLES = ("rulings", "position", "expect")


def load_record(source: Source) -> Record:
    """Read a record from a path, or from a file that is open for bytes."""
    return parse_record(read_bytes(source))


def parse_record(text: str | bytes) -> Record:
    """Read a record from TOML. What its actions and tables mean is for ``replay`` to check."""
    document, lines = read_toml(decoded(text, "the record"))
    if not document:
        raise InputError("the record is empty")
    check_format(document)
    _check_places(document)
    fields = table(document, "the record", _PLAIN_KEYS + _TABLES)
    game, players, actions = (
        required(fields, key, "the record") for key in ("game", "players", "actions")
    )
    names = player_names(players) if isinstance(players, list) else ()
    if not isinstance(players, int | list):
        raise wrong_type(players, "'players'", "a number or a list of names")
    count = len(names) if isinstance(players, list) else whole(players, "'players'")
    first, position = fields.get("first"), fields.get("position")
    variants = listed(fields.get("variants", ()), "'variants'")
    notation = Notation.of(find_game(game), ())
    seat, keys = partial(_seat, names=names, players=count), notation.seat_fields
    return Record(
        game=notation.game.NAME,
        players=count,
        actions=_actions(actions),
        names=names,
        variants=tuple(slug(variant, "a variant") for variant in variants),
        rulings=fields.get("rulings", {}),
        first=None if first is None else seat(first, "'first'"),
        position=None if position is None else _with_seats(position, keys, seat),
        expect=_with_seats(fields.get("expect", {}), keys, seat),
        lines=lines,
    )


def _check_places(document: Fields) -> None:
    """In TOML a key belongs to the header above it, which is easy to forget."""
    known_switches = {name for game in GAMES.values() for name in switches(game.Setup)}
    for key, value in document.items():
        name = slug(key, "a key")
        if name in known_switches:
            raise InputError(f"the switch {shown(key)} belongs under a [rulings] header")
        if name not in _TABLES:
            continue
        if not isinstance(value, dict):
            raise wrong_type(value, repr(name), f"a table, under a [{name}] header")
        for inner in value:
            if slug(inner, "a key") in _PLAIN_KEYS:
                raise InputError(
                    f"{shown(inner)} has slipped under [{name}]; move it above the first header"
                )


def _actions(value: object) -> tuple[str, ...]:
    actions = listed(value, "'actions'")
    for number, action in enumerate(actions, 1):
        if not isinstance(action, str):
            raise wrong_type(action, f"action {number}", "a text in quotes")
    return actions


def _seat(value: object, name: str, names: tuple[str, ...], players: int) -> int:
    if not isinstance(value, str):
        return whole(value, name)
    try:
        return seat_of(value, names, players)
    except InputError as error:
        raise InputError(f"{name} must be a seat's number or a player's name: {error}") from None


def _with_seats(fields: Fields, keys: tuple[str, ...], seat: Reader) -> Fields:
    """Turn the names in ``turn = "Bo"`` and ``winners = ["Ann"]`` into seats."""
    seated = dict(fields)
    for key, value in fields.items():
        if slug(key, "a key") in keys and not is_null(value):
            seated[key] = (row(seat) if isinstance(value, list) else seat)(value, repr(key))
    return seated
