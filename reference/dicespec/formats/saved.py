"""Saved states: a set-up and a whole position, as JSON."""

import json

from dicespec.core.errors import InputError
from dicespec.core.game import State
from dicespec.engine.fields import Fields, left_out, read_json, required, some_of, table
from dicespec.formats.files import decoded
from dicespec.formats.setups import make_setup, setup_fields
from dicespec.formats.tables import from_position, position, shape
from dicespec.formats.versions import FORMAT, check_format
from dicespec.games import game_of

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
