"""Read a record as a person typed it."""

from functools import partial

from dicespec.core.checks import listed, shown, whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.switches import switches
from dicespec.engine.fields import Fields, Reader, is_null, required, row, table
from dicespec.engine.text import player_names, seat_of, slug
from dicespec.formats.files import Source, decoded, read_bytes
from dicespec.formats.notation import Notation
from dicespec.formats.records import Record
from dicespec.formats.setups import find_game
from dicespec.formats.toml_reader import read_toml
from dicespec.formats.versions import check_format
from dicespec.games import GAMES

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
