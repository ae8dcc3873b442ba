"""Set-ups, written with the spec's names for games, variants and switches."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from attrs import fields

from dicespec.core.checks import listed, one_of, shown, wrong_type
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Game, Setup
from dicespec.core.switches import switches
from dicespec.formats.text import amount, folded, slug
from dicespec.games import GAMES, game_named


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
    kind = find_game(game).Setup
    if not isinstance(rulings, Mapping | None):
        raise wrong_type(rulings, "the rulings", "a table")
    known = switches(kind)
    options: dict[str, Any] = {} if first is None else {"first": first}
    for name, value in (rulings or {}).items():
        switch = one_of(slug(name, "a switch"), known, "switch")
        if known[switch].name in options:
            raise InputError(f"the switch {shown(switch)} is set twice")
        options[known[switch].name] = _setting(switch, value)
    names = [slug(variant, "a variant") for variant in listed(variants, "the variants")]
    setup: Setup = kind(players, names, **options)
    return setup


def some_setup(
    game: Game, players: int | None, variants: Iterable[str], rulings: Mapping[str, Any] | None
) -> Setup:
    """Make a set-up. With no number of players, seat one if the variants allow it, or else two."""
    if players is None:
        with suppress(RuleViolation):
            return make_setup(game, 1, variants, rulings)
    return make_setup(game, 2 if players is None else players, variants, rulings)


def _setting(switch: str, value: object) -> object:
    if switch == "lane":
        return folded(value, "the lane").upper().replace(" ", "")
    if not switch.endswith("deck"):
        return slug(value, f"the value of {switch}")
    if not isinstance(value, Mapping):
        raise wrong_type(value, switch, "a table of counts")
    deck = {amount(key) if switch == "deck" else slug(key, "a card"): n for key, n in value.items()}
    if len(deck) < len(value):
        raise InputError(f"{switch} names one entry twice")
    return deck


def rulings_of(setup: Setup) -> dict[str, Any]:
    """Return the switches that differ from their defaults, ready for JSON or TOML."""
    rulings = {}
    for name, switch in switches(type(setup)).items():
        if (value := getattr(setup, switch.name)) != switch.default:
            rulings[name] = {str(key): n for key, n in value} if isinstance(value, tuple) else value
    return rulings


def first_of(setup: Setup) -> int | None:
    """Return the starting seat, unless it is the game's default."""
    kind: type[Any] = type(setup)
    return None if setup.first == fields(kind).first.default else setup.first
