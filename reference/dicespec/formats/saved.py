"""Saved states: a set-up and a whole position, as JSON."""

import json

from dicespec.core.checks import wrong_type
from dicespec.core.errors import InputError
from dicespec.core.game import State
from dicespec.formats.fields import required, table
from dicespec.formats.setups import first_of, make_setup, rulings_of
from dicespec.formats.tables import from_position, position
from dicespec.formats.versions import FORMAT, check_format
from dicespec.games import game_of

_KEYS = ("format", "game", "players", "variants", "rulings", "first", "position")


def dumps(state: State) -> str:
    """Save any state as JSON."""
    whole_table = position(state)
    setup = state.setup
    return json.dumps(
        {
            "format": FORMAT,
            "game": game_of(setup).NAME,
            "players": setup.players,
            "variants": setup.variants,
            "rulings": rulings_of(setup),
            "first": first_of(setup),
            "position": whole_table,
        }
    )


def loads(text: str | bytes) -> State:
    """Load a saved state. An impossible one raises ``RuleViolation`` with the clause it breaks."""
    if not isinstance(text, str | bytes):
        raise wrong_type(text, "a saved state", "JSON text")
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the saved state is not JSON: {error}") from None
    check_format(document)
    saved = table(document, "the saved state", _KEYS)
    game, players, whole_table = (
        required(saved, key, "the saved state") for key in ("game", "players", "position")
    )
    setup = make_setup(
        game, players, saved.get("variants", ()), saved.get("rulings"), saved.get("first")
    )
    return from_position(setup, whole_table)
