"""Set-ups, actions and tables of either game, in the spec's own names."""

# mypy: disable-error-code="overload-overlap"
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, Literal, Protocol, TypeVar, overload

import attrs

from dicespec import las_vegas, ricochet
from dicespec.core.checks import one_of, shown, switches, wrong_type
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action, Game, Setup, State
from dicespec.core.house import HouseRule, house_rules
from dicespec.engine import fields as read
from dicespec.engine.fields import Fields, Shape
from dicespec.engine.text import slug
from dicespec.formats.views import LasVegasView, RicochetView
from dicespec.games import GAMES, game_at, game_named, game_of
from dicespec.kits import kit_for, kit_of

#: Every number of players that some game seats.
SEATS = range(1, 9)

SetupT_co = TypeVar("SetupT_co", covariant=True)


class GameOf(Protocol[SetupT_co]):
    """The module of the game that has such set-ups."""

    @property
    def Setup(self) -> type[SetupT_co]: ...  # noqa: D102, N802


LasVegas = Literal["las-vegas"] | GameOf[las_vegas.Setup]
Ricochet = Literal["ricochet"] | GameOf[ricochet.Setup]
Names = Iterable[str]
Rulings = Mapping[str, Any] | None
Rules = Iterable[str]
Seat = int | None


def variants_named(names: Names, given: Rules = ()) -> tuple[str, ...]:
    """Read a list of variants, and put each house rule that is given in the place of its name."""
    rules: dict[str, str] = {rule.name: rule for rule in house_rules(given)}

    def variant(name: object, what: str) -> str:
        return name if isinstance(name, HouseRule) else rules.get(key := slug(name, what), key)

    return tuple(read.row(variant)(names, "the variants"))


def find_game(game: Game | str) -> Game:
    """Accept a game's module, or its name however it is spelt."""
    if not isinstance(game, str) and game in GAMES.values():
        return game
    return game_named(slug(game, "the game"))


@overload
def make_setup(
    game: LasVegas, players: int, variants: Names = (), rulings: Rulings = None, first: Seat = None
) -> las_vegas.Setup: ...
@overload
def make_setup(
    game: Ricochet, players: int, variants: Names = (), rulings: Rulings = None, first: Seat = None
) -> ricochet.Setup: ...
@overload
def make_setup(
    game: Game | str, players: int, variants: Names = (), rulings: Rulings = None, first: Seat = ...
) -> Setup: ...
def make_setup(
    game: Any, players: int, variants: Names = (), rulings: Rulings = None, first: Seat = None
) -> Setup:
    """Make a set-up from names as the spec writes them: ``rulings={"match-pot": "to-winner"}``."""
    game = find_game(game)
    if not isinstance(rulings, Mapping | None):
        raise wrong_type(rulings, "the rulings", "a table")
    known = switches(game.Setup)
    options: Fields = {} if first is None else {"first": first}
    for name, value in (rulings or {}).items():
        switch = one_of(slug(name, "a switch"), known, "switch")
        if known[switch].name in options:
            raise InputError(f"the switch {shown(switch)} is set twice")
        options[known[switch].name] = kit_of(game).setting(switch, value)
    setup: Setup = game.Setup(players, variants_named(variants), **options)
    return setup


def doubts(rulings: Mapping[str, Any]) -> Iterator[str]:
    """Say what looks like a slip in the switches of any game. ``make_setup`` does the refusing."""
    for game in GAMES.values() if rulings else ():
        kit = kit_of(game)
        with suppress(InputError):
            given = {slug(name, "a switch"): value for name, value in rulings.items()}
            own = {name: kit.setting(name, given[name]) for name in given if name in kit.switches}
            yield from kit.notation.doubts(own)


def some_setup(game: Game, players: int | None, variants: Names, rulings: Rulings) -> Setup:
    """Make a set-up. With no number of players, seat the fewest who can play it."""
    for count in SEATS if players is None else ():
        with suppress(RuleViolation):
            return make_setup(game, count, variants, rulings)
    return make_setup(game, 2 if players is None else players, variants, rulings)


def usual_players(game: Game, variants: Names) -> int:
    """Return three, unless these variants make a game for one."""
    return 1 if some_setup(game, None, variants, None).players == 1 else 3


def rulings_of(setup: Setup) -> Fields:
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


def setup_fields(setup: Setup) -> Fields:
    """Return what ``make_setup`` takes to make this set-up. A usual ``first`` is ``None``."""
    game = game_of(setup)
    return {
        "game": game.NAME,
        "players": setup.players,
        "variants": setup.variants,
        "rulings": rulings_of(setup),
        "first": None if setup.first == attrs.fields(game.Setup).first.default else setup.first,
    }


@overload
def parse_action(game: LasVegas, text: str) -> las_vegas.Action: ...
@overload
def parse_action(game: Ricochet, text: str) -> ricochet.Action: ...
@overload
def parse_action(game: Game | str, text: str) -> Action: ...
def parse_action(game: Any, text: str) -> Action:
    """Read an action of a game, given as its module or its name. ``str(action)`` writes one."""
    return read.parse(kit_of(find_game(game)).notation.verbs(), text)


@overload
def view(state: las_vegas.State) -> LasVegasView: ...
@overload
def view(state: ricochet.State) -> RicochetView: ...
@overload
def view(state: State) -> Fields: ...
def view(state: State) -> Mapping[str, Any]:
    """Return what the players see, ready for JSON."""
    return kit_of(game_at(state)).notation.view(state)


def position(state: State) -> Fields:
    """Return the whole table, ready for JSON: the view, and what it does not show."""
    return kit_of(game_at(state)).notation.position(state)


def shape(setup: Setup) -> Shape:
    """Return the fields that a set-up's positions have, each with its reader."""
    return kit_for(setup).notation.shape(setup)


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
    notation, given = kit_for(setup).notation, read.some_of(shape(setup))(fields, "the position")
    state = notation.lay_out(setup, given)
    # Fields that follow from the others were not used, so they must agree with the result.
    for difference in read.differences(given, position(state)):
        clause = notation.defined_by(setup).get(difference.field, state.phase.clause)
        raise RuleViolation(clause, f"by the rest of the position, {difference}")
    return state


def brief_position(state: State) -> Fields:
    """Return a position without the fields that ``from_position`` would work out the same."""
    full, notation = position(state), kit_for(state.setup).notation
    fields = {key: v for key, v in full.items() if v is not None}
    fields["expects"] = state.expects or "none"
    if "casinos" in fields:
        fields["casinos"] = [
            {key: v for key, v in casino.items() if (any(v) if isinstance(v, list) else v)}
            for casino in fields["casinos"]
        ]
    # From the last field back, because the later ones tend to follow from the earlier.
    for key in reversed([key for key in fields if key not in notation.basics]):
        fewer = {other: value for other, value in fields.items() if other != key}
        with suppress(InputError, RuleViolation):
            if notation.lay_out(state.setup, fewer) == state:
                fields = fewer
    return fields
