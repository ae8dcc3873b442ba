"""Actions, views and positions of any game."""

# mypy: disable-error-code="overload-overlap"
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, Literal, Protocol, TypeVar, overload

from attrs import fields

from dicespec import las_vegas, ricochet
from dicespec.core.checks import listed, one_of, shown, switches, whole, wrong_type
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action, Game, Setup, State
from dicespec.engine.fields import (
    Fields,
    Shape,
    Verbs,
    differences,
    is_numbered,
    left_out,
    parse,
    read_json,
    required,
    some_of,
    table,
)
from dicespec.engine.text import slug
from dicespec.formats.files import decoded
from dicespec.formats.notation import Notation
from dicespec.games import GAMES, game_at, game_named, game_of

SetupT_co = TypeVar("SetupT_co", covariant=True)


class GameOf(Protocol[SetupT_co]):
    """The module of the game that has such set-ups."""

    @property
    def Setup(self) -> type[SetupT_co]: ...  # noqa: D102, N802


LasVegas = Literal["las-vegas"] | GameOf[las_vegas.Setup]
Ricochet = Literal["ricochet"] | GameOf[ricochet.Setup]
Rulings = Mapping[str, Any] | None

#: Every number of players that some game seats.
SEATS = range(1, 9)


def find_game(game: Game | str) -> Game:
    """Accept a game's module, or its name however it is spelt."""
    if not isinstance(game, str) and game in GAMES.values():
        return game
    return game_named(slug(game, "the game"))


@overload
def make_setup(
    game: LasVegas,
    players: int,
    variants: Iterable[str] = (),
    rulings: Rulings = None,
    first: int | None = None,
) -> las_vegas.Setup: ...
@overload
def make_setup(
    game: Ricochet,
    players: int,
    variants: Iterable[str] = (),
    rulings: Rulings = None,
    first: int | None = None,
) -> ricochet.Setup: ...
@overload
def make_setup(
    game: Game | str,
    players: int,
    variants: Iterable[str] = (),
    rulings: Rulings = None,
    first: int | None = None,
) -> Setup: ...
def make_setup(
    game: Game | str,
    players: int,
    variants: Iterable[str] = (),
    rulings: Mapping[str, Any] | None = None,
    first: int | None = None,
) -> Setup:
    """Make a set-up from names as the spec writes them: ``rulings={"match-pot": "to-winner"}``."""
    game = find_game(game)
    if not isinstance(rulings, Mapping | None):
        raise wrong_type(rulings, "the rulings", "a table")
    known = switches(game.Setup)
    options: dict[str, Any] = {} if first is None else {"first": first}
    for name, value in (rulings or {}).items():
        switch = one_of(slug(name, "a switch"), known, "switch")
        if known[switch].name in options:
            raise InputError(f"the switch {shown(switch)} is set twice")
        options[known[switch].name] = Notation.of(game).setting(switch, value)
    names = [slug(variant, "a variant") for variant in listed(variants, "the variants")]
    setup: Setup = game.Setup(players, names, **options)
    return setup


def doubts(rulings: Mapping[str, Any]) -> Iterator[str]:
    """Say what looks like a slip in the switches of any game. ``make_setup`` does the refusing."""
    for game in GAMES.values() if rulings else ():
        notation, known = Notation.of(game), switches(game.Setup)
        with suppress(InputError):
            given = {slug(name, "a switch"): value for name, value in rulings.items()}
            own = {name: notation.setting(name, given[name]) for name in given if name in known}
            yield from notation.doubts(own)


def some_setup(
    game: Game, players: int | None, variants: Iterable[str], rulings: Mapping[str, Any] | None
) -> Setup:
    """Make a set-up. With no number of players, seat the fewest who can play it."""
    for count in SEATS if players is None else ():
        with suppress(RuleViolation):
            return make_setup(game, count, variants, rulings)
    return make_setup(game, 2 if players is None else players, variants, rulings)


def usual_players(game: Game | str, variants: Iterable[str]) -> int:
    """Return a number of seats that these variants can be played with: three, if they allow it."""
    for players in (3, *SEATS):
        with suppress(RuleViolation):
            return make_setup(game, players, variants).players
    return 3


def rulings_of(setup: Setup) -> dict[str, Any]:
    """Return the switches that differ from their defaults, ready for JSON or TOML."""
    return {
        name: written(value)
        for name, switch in switches(type(setup)).items()
        if (value := getattr(setup, switch.name)) != switch.default
    }


def written(value: object) -> object:
    """Write the value of a switch as a record does."""
    if isinstance(value, tuple | Mapping):
        return {str(key): count for key, count in dict(value).items() if count}
    return value


def setup_fields(setup: Setup) -> dict[str, Any]:
    """Return what ``make_setup`` takes to make this set-up. A usual ``first`` is ``None``."""
    game = game_of(setup)
    return {
        "game": game.NAME,
        "players": setup.players,
        "variants": setup.variants,
        "rulings": rulings_of(setup),
        "first": None if setup.first == fields(game.Setup).first.default else setup.first,
    }


@overload
def parse_action(game: LasVegas, text: str) -> las_vegas.Action: ...
@overload
def parse_action(game: Ricochet, text: str) -> ricochet.Action: ...
@overload
def parse_action(game: Game | str, text: str) -> Action: ...
def parse_action(game: Game | str, text: str) -> Action:
    """Read an action of a game, given as its module or its name. ``str(action)`` writes one."""
    return parse(_verbs(find_game(game)), text)


@cache
def _verbs(game: Game) -> Verbs:
    return Notation.of(game).verbs()


def view(state: State) -> Fields:
    """Return what the players see, ready for JSON."""
    return _notation(state).view(state)


def position(state: State) -> Fields:
    """Return the whole table, ready for JSON: the view, and what it does not show."""
    return _notation(state).position(state)


def shape(setup: Setup) -> Shape:
    """Return the fields that a set-up's positions have, each with its reader."""
    return Notation.at(setup).shape(setup)


@overload
def from_position(setup: las_vegas.Setup, fields: Mapping[str, Any]) -> las_vegas.State: ...
@overload
def from_position(setup: ricochet.Setup, fields: Mapping[str, Any]) -> ricochet.State: ...
@overload
def from_position(setup: Setup, fields: Mapping[str, Any]) -> State: ...
def from_position(setup: Setup, fields: Mapping[str, Any]) -> State:
    """Lay out a table from the fields of a position, working out those that are left out.

    An impossible table raises ``RuleViolation``, and a malformed one ``InputError``.
    """
    notation = Notation.at(setup)
    given = some_of(notation.shape(setup))(fields, "the position")
    state = notation.lay_out(setup, given)
    # Fields that follow from the others were not used, so they must agree with the result.
    for difference in differences(given, notation.position(state)):
        raise RuleViolation(
            notation.defined_by().get(difference.field, state.phase.clause),
            f"by the rest of the position, {difference}",
        )
    return state


def brief_position(state: State) -> Fields:
    """Return a position without the fields that ``from_position`` would work out the same."""
    notation, fields = _notation(state), _without_blanks(position(state))
    # From the last field back, because the later ones tend to follow from the earlier.
    for key in reversed([key for key in fields if key not in notation.basics]):
        fewer = {other: value for other, value in fields.items() if other != key}
        with suppress(InputError, RuleViolation):
            if notation.lay_out(state.setup, fewer) == state:
                fields = fewer
    return fields


def _without_blanks(fields: Fields) -> Fields:
    kept = {
        key: list(map(_without_zeros, value)) if is_numbered(value) else value
        for key, value in fields.items()
        if value is not None
    }
    return {**kept, "expects": fields["expects"] or "none"}


def _without_zeros(entry: Fields) -> Fields:
    return {key: v for key, v in entry.items() if (any(v) if isinstance(v, list) else v)}


def _notation(state: State) -> Notation:
    return Notation.of(game_at(state), state.setup.variants)


FORMAT = 1


def check_format(document: object) -> None:
    """Refuse a newer format first: its other keys may be unknown here, and are not the cause."""
    fields = document if isinstance(document, dict) else {}
    for key, value in fields.items():
        if slug(key, "a key") == "format" and whole(value, "'format'", 1) > FORMAT:
            raise InputError(
                f"format {value} is newer than this dicespec, which reads format {FORMAT}; "
                "upgrade dicespec"
            )


_NAME = "the saved state"
_KEYS = ("format", "game", "players", "variants", "rulings", "first", "position")


def dumps(state: State) -> str:
    """Save any state as JSON."""
    whole_table = position(state)
    return json.dumps({"format": FORMAT, **setup_fields(state.setup), "position": whole_table})


def loads(text: str | bytes) -> State:
    """Load a saved state. An impossible one raises ``RuleViolation`` with the clause it breaks."""
    document = read_json(decoded(text, _NAME), _NAME)
    check_format(document)
    saved = table(document, _NAME, _KEYS)
    _, game, players, variants, rulings, first, written = (
        required(saved, key, _NAME) for key in _KEYS
    )
    setup = make_setup(game, players, variants, rulings, first)
    # A position may leave fields out, but a saved state that lacks one has been damaged.
    fields = some_of(shape(setup))(written, "the position")
    _check_whole(fields, game_of(setup).start(setup))
    state = from_position(setup, fields)
    _check_whole(fields, state)
    return state


def _check_whole(fields: Fields, like: State) -> None:
    for field in left_out(fields, position(like)):
        raise InputError(f"{_NAME} has lost {field!r} from its position")
