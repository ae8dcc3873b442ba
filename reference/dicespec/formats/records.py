"""Records: how a game began and what was played, as TOML."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Self

from attrs import field, frozen

from dicespec.core.checks import listed, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.game import Action, Setup, State
from dicespec.core.switches import a_first_seat, a_number_of_players
from dicespec.engine.text import player_names
from dicespec.formats import tables
from dicespec.formats.files import write_safely
from dicespec.formats.setups import make_setup, setup_fields
from dicespec.formats.toml_writer import write_toml
from dicespec.formats.versions import FORMAT
from dicespec.games import game_at, game_of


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
        position = None if start == opening else tables.brief_position(start)
        return cls(**setup_fields(start.setup), actions=actions, names=names, position=position)

    def setup(self) -> Setup:
        """Return the set-up, or raise for one that cannot be played."""
        return make_setup(self.game, self.players, self.variants, self.rulings, self.first)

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
