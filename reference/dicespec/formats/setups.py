"""Set-ups, written with the spec's names for games, variants and switches."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from attrs import fields

from dicespec.core.checks import listed, one_of, shown, wrong_type
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Game, Setup
from dicespec.core.switches import switches
from dicespec.engine.text import slug
from dicespec.formats.notation import Notation
from dicespec.games import GAMES, game_named, game_of

#: Every number of players that some game seats.
SEATS = range(1, 9)


def find_game(game: Game | str) -> Game:
    """Accept a game's module, or its name however it is spelt."""
    if not isinstance(game, str) and game in GAMES.values():
        return game
    return game_named(slug(game, "the game"))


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
