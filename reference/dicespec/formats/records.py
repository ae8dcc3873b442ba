"""Games in files: records as TOML and saved states as JSON, read within limits, written safely."""

import errno
import json
import os
import re
import shutil
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import islice
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, Self, overload
from uuid import uuid4

from attrs import field, frozen

from dicespec import las_vegas, ricochet
from dicespec.core import checks
from dicespec.core.checks import listed, shown, switches, whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.game import Action, Game, Setup, State
from dicespec.engine import fields as read
from dicespec.engine.fields import Fields, Reader
from dicespec.engine.step import Step, attempt
from dicespec.engine.text import MAX_BYTES, decoded, player_names, seat_of, slug
from dicespec.formats import tables
from dicespec.formats.tables import LasVegas, Ricochet, Rules
from dicespec.games import GAMES, game_at, game_of
from dicespec.kits import kit_of

FORMAT = 1
WIDTH = 100

_NEEDED = ("game", "players", "actions")
_PLAIN_KEYS = (*_NEEDED, "format", "variants", "first")
_TABLES = ("rulings", "position", "expect")
_AnyGame = Game | str | None


def _texts(actions: Iterable[Action | str]) -> tuple[str, ...]:
    given = listed(actions, "the actions")
    for number, action in enumerate(given, 1):
        if not isinstance(action, Action | str):
            raise wrong_type(action, f"action {number}", "a text in quotes, or an Action")
    return tuple(map(str, given))


@frozen(kw_only=True)
class Record:
    """A game as it was written down. It may break the rules; ``replay`` finds out.

    ``lines`` holds the line of each action in the text that the record was read from, if any.
    """

    game: str
    players: int = field(converter=checks.a_number_of_players)
    actions: tuple[str, ...] = field(default=(), converter=_texts)
    names: tuple[str, ...] = field(default=(), converter=player_names)
    variants: tuple[str, ...] = field(default=(), converter=tables.variants_named)
    rulings: Mapping[str, Any] = field(factory=dict)
    first: int | None = field(default=None, converter=checks.a_first_seat)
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
        """Write ``action 3 (line 8)``. Number 0 is the start."""
        line = f" (line {self.line(number)})" if self.line(number) else ""
        return f"action {number}{line}" if number else "the start"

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
        return _write_toml({key: value for key, value in fields.items() if value is not None})


def a_record(value: Record) -> Record:
    """Accept a record, and not its path or its text."""
    if not isinstance(value, Record):
        raise wrong_type(value, "the record", "a Record, such as load_record gives")
    return value


def save_record(record: Record, path: str | PathLike[str]) -> None:
    """Write a record to a file. If that fails, with ``OSError``, an earlier file is unharmed."""
    write_safely(path, a_record(record).text())


def load_record(source: str | PathLike[str] | BinaryIO, house_rules: Rules = ()) -> Record:
    """Read a record from a path, or from a file that is open for bytes."""
    return parse_record(read_bytes(source), house_rules)


def parse_record(text: str | bytes, house_rules: Rules = ()) -> Record:
    """Read a record from TOML. What its actions and tables mean is for ``replay`` to check.

    A record only names its house rules, so they must be given.
    """
    name = "the record"
    document = _read_toml(text := decoded(text, name))
    if not document:
        raise InputError("the record is empty")
    _check_format(document)
    _check_places(document)
    fields = read.table(document, name, _PLAIN_KEYS + _TABLES)
    game, players, actions = (read.required(fields, key, name) for key in _NEEDED)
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
        variants=tables.variants_named(fields.get("variants", ()), house_rules),
        rulings=fields.get("rulings", {}),
        first=seat(fields["first"], "'first'") if "first" in fields else None,
        position=seated(fields["position"]) if "position" in fields else None,
        expect=seated(fields.get("expect", {})),
        lines=tuple(islice(_lines_of_texts(text, "actions"), len(_texts(actions)))),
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
        if slug(key, "a key") in keys and not read.is_null(value):
            seated[key] = (read.row(seat) if isinstance(value, list) else seat)(value, repr(key))
    return seated


@lru_cache(maxsize=4096)
def _entry(text: str, game: str, names: tuple[str, ...], players: int) -> tuple[int | None, Action]:
    # A name may hold a colon, but an action never does.
    name, colon, action = (part.strip() for part in text.replace("\uff1a", ":").rpartition(":"))
    return seat_of(name, names, players) if colon else None, tables.parse_action(game, action)


def entries_of(record: Record) -> Iterator[tuple[int | None, Action]]:
    """Read each action, with the seat that it names."""
    for number, text in enumerate(record.actions, 1):
        try:
            yield _entry(text, record.game, record.names, record.players)
        except InputError as error:
            raise InputError(f"{record.place(number)}: {error}") from None


def actions_of(record: Record) -> list[Action]:
    """Read a record's actions, without the players' names."""
    return [action for _, action in entries_of(record)]


def steps_of(record: Record) -> Iterator[Step[State]]:
    """Play a record, going on past refusals. One that cannot start raises as ``start`` does."""
    state = record.start()
    for action in actions_of(record):
        yield (step := attempt(state, action))
        state = step.after


def _check_format(document: object) -> None:
    """Refuse a newer format first: its other keys may be unknown here, and are not the cause."""
    for key, value in document.items() if isinstance(document, dict) else ():
        if slug(key, "a key") == "format" and whole(value, "'format'", 1) > FORMAT:
            raise InputError(f"format {value} is newer than this dicespec reads; upgrade dicespec")


def dumps(state: State) -> str:
    """Save any state as JSON."""
    position = tables.position(state)
    return json.dumps({"format": FORMAT, **tables.setup_fields(state.setup), "position": position})


@overload
def loads(text: str | bytes, house_rules: Rules = (), *, game: LasVegas) -> las_vegas.State: ...
@overload
def loads(text: str | bytes, house_rules: Rules = (), *, game: Ricochet) -> ricochet.State: ...
@overload
def loads(text: str | bytes, house_rules: Rules = (), *, game: _AnyGame = None) -> State: ...
def loads(text: str | bytes, house_rules: Rules = (), *, game: Any = None) -> State:
    """Load a saved state. An impossible one raises ``RuleViolation`` with the clause it breaks.

    Given a ``game``, the result is typed as its state, and another game's is an ``InputError``.
    """
    name = "the saved state"
    keys = ("format", "game", "players", "variants", "rulings", "first", "position")
    _check_format(document := read.read_json(decoded(text, name), name))
    saved = read.table(document, name, keys)
    _, own, players, names, rulings, first, given = (read.required(saved, k, name) for k in keys)
    variants = tables.variants_named(names, house_rules)
    setup: Setup = tables.make_setup(own, players, variants, rulings, first)
    if game is not None and (wanted := tables.find_game(game)) is not game_of(setup):
        raise InputError(f"{name} is a game of {game_of(setup).NAME}, not {wanted.NAME}")
    fields = read.some_of(tables.shape(setup))(given, "the position")
    # The opening's fields first, or a table that has lost one might be called impossible.
    _check_whole(fields, tables.position(game_of(setup).start(setup)))
    _check_whole(fields, tables.position(state := tables.from_position(setup, fields)))
    return state


def _check_whole(fields: Any, like: Any, path: str = "") -> None:
    """A position may leave fields out, but a saved state that lacks one has been damaged."""
    fields, like = read.numbered(fields), read.numbered(like)
    for key, value in like.items() if isinstance(fields, dict) else ():
        if key not in fields:
            raise InputError(f"the saved state has lost {path + key!r} from its position")
        if read.is_numbered(value) or isinstance(value, dict):
            _check_whole(fields[key], value, f"{path}{key}.")


def read_bytes(source: str | PathLike[str] | BinaryIO) -> bytes:
    """Read just enough of a file to tell whether it is over the limit. It may be endless."""
    if source == "":
        raise InputError("the file's name is empty")
    if isinstance(source, str | PathLike):
        with Path(source).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    if not hasattr(source, "read"):
        raise wrong_type(source, "the file", "a path or an open file")
    return source.read(MAX_BYTES + 1)


def write_safely(path: str | PathLike[str], text: str) -> None:
    """Write a whole file or nothing: an earlier one stays as it is until the new one is on disk."""
    if not isinstance(path, str | PathLike):
        raise wrong_type(path, "the file", "a path")
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(text.encode())  # A device or a pipe must not become a file.
        else:
            _replace(Path(os.path.realpath(path)), text.encode())
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


def _replace(target: Path, data: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.with_name(f".dicespec-{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


# A comment, or a text in any of TOML's quotes. It need not be closed, so a match never backtracks.
_PROSE = (
    r'#.*|"{3}(?:[^"\\]|\\[\s\S]|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?'
    r"|'{3}(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*'?"
)
_SLIPS = {
    "`": "remove the Markdown fence around the record",
    "[\u2018-\u201f]": 'use straight quotes ("), not curly ones',
    "[^\t\n -~]": "retype the line, which may hold an odd character such as a no-break space",
    r'"\s+"': "is a comma missing between two texts?",
    r"=[\s\[]*[A-Za-z]|\$|\d[kK] *[,\]]": 'a text needs quotes, and so does an amount like "50k"',
}


def _read_toml(text: str) -> dict[str, Any]:
    """Read a record's TOML, or say where it is wrong and what the likely slip is."""
    bare = re.sub(_PROSE, lambda found: "" if found[0].startswith("#") else '"', text)
    # tomllib takes quadratic time over a dotted key, and a kilobyte for each table.
    if re.search(r'(?:\.[\w" \t-]*){16}', bare) or len(re.findall(r"\w+|[=.\[{]", bare)) > 10**5:
        raise InputError("the record has more keys or numbers than any game needs")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hints = (hint for slip, hint in _SLIPS.items() if re.search(slip, bare))
        hint = next(hints, "are all quotes straight and closed, and is each key given once?")
        raise InputError(f"the record is not valid TOML: {str(error)[-150:]}; {hint}") from None
    except (ValueError, RecursionError):
        raise InputError("the record has an overlong number, or is nested too deep") from None


def _lines_of_texts(text: str, key: str) -> Iterator[int]:
    """Yield the line of each text that follows a key in valid TOML, since tomllib keeps none."""
    line, at, after_key = 1, 0, False
    for found in re.finditer(rf"""(?im)(^[ \t]*["']?{key}["']?[ \t]*=)|{_PROSE}""", text):
        line, at = line + text.count("\n", at, found.start()), found.start()
        if found[1]:
            after_key = True
        elif after_key and not found[0].startswith("#"):
            yield line


def _write_toml(document: Mapping[str, Any]) -> str:
    """Write the plain keys, then each table. A long list breaks before each roll or table."""
    headed = {key: value for key, value in document.items() if isinstance(value, Mapping)}
    lines = [*_pairs({key: value for key, value in document.items() if key not in headed})]
    for name, fields in headed.items():
        lines += ["", f"[{name}]", *_pairs(fields)]
    return "\n".join(lines) + "\n"


def _pairs(fields: Mapping[str, Any]) -> Iterator[str]:
    for key, value in fields.items():
        line = f"{_key(key)} = {_inline(value)}"
        if len(line) > WIDTH and isinstance(value, list | tuple):
            yield from (f"{_key(key)} = [", *_rows(value), "]")
        elif len(line) > WIDTH and isinstance(value, Mapping):
            yield from (f"{_key(key)}.{_key(k)} = {_inline(item)}" for k, item in value.items())
        else:
            yield line


def _rows(items: Iterable[object]) -> list[str]:
    rows: list[str] = []
    for item in items:
        text = f" {_inline(item)},"
        if not rows or isinstance(item, Mapping) or "roll " in text or len(rows[-1] + text) > WIDTH:
            rows.append("   ")
        rows[-1] += text
    return rows


def _key(key: object) -> str:
    return str(key) if re.fullmatch("[A-Za-z0-9_-]+", str(key)) else _inline(str(key))


def _inline(value: object) -> str:
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{_key(key)} = {_inline(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    if isinstance(value, Real) and not isinstance(value, bool):
        return str(value if isinstance(value, Integral) else float(value))  # JSON has no inf.
    # A JSON text is a TOML one too, once DEL is escaped. TOML has no null.
    text = json.dumps("none" if value is None else value, ensure_ascii=False, default=str)
    return text.replace("\x7f", r"\u007f")
