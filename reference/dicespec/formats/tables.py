"""Actions, views and positions of any game."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action, Game, Setup, State
from dicespec.engine.fields import Fields, Shape, Verbs, differences, is_numbered, parse, some_of
from dicespec.formats.notation import Notation
from dicespec.formats.setups import find_game
from dicespec.games import game_at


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
