"""A set-up as OpenSpiel's parameters, which are numbers and texts without commas."""

import re
from collections.abc import Mapping
from typing import Any

from dicespec.core.checks import one_of, shown, switches, whole
from dicespec.core.errors import InputError
from dicespec.core.game import Game, Setup
from dicespec.engine.fields import counts_in_text
from dicespec.formats import make_setup
from dicespec.formats.tables import usual_players

_AS_THE_RULES_SAY = -1


def defaults(game: Game) -> dict[str, int | str]:
    """Return every parameter of a game, with its usual value."""
    return {**of_setup(game.Setup(2)), "max_game_length": 20_000}


def of_setup(setup: Setup) -> dict[str, int | str]:
    """Write a set-up. Lists are joined by ``+``, as in ``10000:9+50000:6``."""
    written: dict[str, int | str] = {
        "players": setup.players,
        "variants": "+".join(setup.variants) or "none",
        "first": _AS_THE_RULES_SAY if setup.first is None else setup.first,
    }
    for switch in switches(type(setup)).values():
        value = getattr(setup, switch.name)
        written[switch.name] = (
            "+".join(f"{key}:{n}" for key, n in value) if isinstance(value, tuple) else value
        )
    return written


def to_setup(game: Game, given: Mapping[str, Any]) -> tuple[Setup, int]:
    """Read parameters as a set-up, and the length at which a game is cut short."""
    usual = defaults(game)
    named = {one_of(name, usual, "parameter"): value for name, value in given.items()}
    values: dict[str, Any] = usual | named
    first, variants = values["first"], _items(values["variants"])
    variants = [] if variants == ["none"] else variants
    if usual_players(game, variants) == 1:
        raise InputError(
            f"the OpenSpiel adapter cannot serve the variant {shown(variants[0])}: "
            "the game is registered as zero-sum, and the rivals have no seats"
        )
    rulings = {name: _value(name, values[each.name]) for name, each in switches(game.Setup).items()}
    first = None if first == _AS_THE_RULES_SAY else first
    setup = make_setup(game, values["players"], variants, rulings, first)
    # OpenSpiel doubles the length, in 32 bits.
    return setup, whole(values["max_game_length"], "max_game_length", 1, 10**9)


def _items(text: object) -> list[str]:
    return re.findall(r"[^+,;\s]+", str(text))


def _value(name: str, value: object) -> object:
    if not isinstance(value, str):
        return value
    # OpenSpiel refuses bare digits where a text is due, so a game string says deck='2018'.
    text = value.strip("'\"")
    return counts_in_text(_items(text), name) if ":" in text else text
