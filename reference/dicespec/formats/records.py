"""Records: a game, or the start of one, in TOML."""

import tomllib
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

import tomli_w
from attrs import field, frozen

from dicespec.core.checks import listed, whole
from dicespec.core.errors import InputError
from dicespec.core.game import Action, Setup, State
from dicespec.formats import tables
from dicespec.formats.fields import required, table
from dicespec.formats.setups import find_game, first_of, make_setup, rulings_of
from dicespec.formats.versions import FORMAT, check_format
from dicespec.games import game_of

_KEYS = (
    *("format", "game", "players", "variants", "first", "actions"),
    *("rulings", "position", "expect"),
)


@frozen(kw_only=True)
class Record:
    """A game as it was written down. It may break the rules; ``replay`` finds out."""

    game: str
    players: int
    actions: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    variants: tuple[str, ...] = ()
    rulings: Mapping[str, Any] = field(factory=dict)
    first: int | None = None
    position: Mapping[str, Any] | None = None
    expect: Mapping[str, Any] = field(factory=dict)

    @classmethod
    def of(cls, start: State, actions: Iterable[Action | str], names: Iterable[str] = ()) -> Self:
        """Write down the actions that were played from a state, the opening or any other."""
        setup, game = start.setup, game_of(start.setup)
        return cls(
            game=game.NAME,
            players=setup.players,
            actions=tuple(map(str, actions)),
            names=tuple(names),
            variants=setup.variants,
            rulings=rulings_of(setup),
            first=first_of(setup),
            position=None if start == game.start(setup) else _toml_ready(tables.position(start)),
        )

    def setup(self) -> Setup:
        """Return the set-up, or raise for one that cannot be played."""
        return make_setup(self.game, self.players, self.variants, self.rulings, self.first)

    def start(self) -> State:
        """Return the state before the first action, or raise for an impossible one."""
        setup = self.setup()
        if self.position is None:
            return game_of(setup).start(setup)
        return tables.from_position(setup, self.position)

    def text(self) -> str:
        """Write the record as TOML."""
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
        return tomli_w.dumps({key: value for key, value in fields.items() if value is not None})


def _toml_ready(position: dict[str, Any]) -> dict[str, Any]:
    fields = {key: value for key, value in position.items() if value is not None}
    return {**fields, "expects": position["expects"] or "none"}


def parse_record(text: str) -> Record:
    """Read a record from TOML text."""
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"the record is not valid TOML: {error}") from None
    check_format(document)
    fields = table(document, "the record", _KEYS)
    game, players, actions = (
        required(fields, key, "the record") for key in ("game", "players", "actions")
    )
    names = tuple(players) if isinstance(players, list) else ()
    return Record(
        game=find_game(game).NAME,
        players=len(names) if isinstance(players, list) else whole(players, "'players'"),
        actions=listed(actions, "'actions'"),
        names=names,
        variants=listed(fields.get("variants", ()), "'variants'"),
        rulings=fields.get("rulings", {}),
        first=fields.get("first"),
        position=fields.get("position"),
        expect=fields.get("expect", {}),
    )


def load_record(path: str | PathLike[str]) -> Record:
    """Read a record from a file."""
    return parse_record(Path(path).read_text(encoding="utf-8"))
