"""Actions, views and positions of either game."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from dicespec import las_vegas, ricochet
from dicespec.core.checks import wrong_type
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action, Game, Setup, State
from dicespec.formats import verbs
from dicespec.formats.compare import differences
from dicespec.formats.fields import Fields, Shape, some_of
from dicespec.formats.las_vegas import actions as vegas_actions
from dicespec.formats.las_vegas import positions as vegas_positions
from dicespec.formats.las_vegas import shapes as vegas_shapes
from dicespec.formats.las_vegas import views as vegas_views
from dicespec.formats.ricochet import actions as ricochet_actions
from dicespec.formats.ricochet import positions as ricochet_positions
from dicespec.formats.ricochet import shapes as ricochet_shapes
from dicespec.formats.ricochet import views as ricochet_views
from dicespec.formats.setups import find_game
from dicespec.games import game_of


class _Notation(NamedTuple):
    verbs: verbs.Verbs
    view: Callable[[Any], Fields]
    position: Callable[[Any], Fields]
    shape: Callable[[Any], Shape]
    lay_out: Callable[[Any, Fields], State]
    basics: tuple[str, ...]
    clauses: Mapping[str, str]


_NOTATIONS = {
    las_vegas.NAME: _Notation(
        vegas_actions.VERBS,
        vegas_views.view,
        vegas_views.position,
        vegas_shapes.shape,
        vegas_positions.from_position,
        vegas_positions.BASICS,
        vegas_positions.CLAUSES,
    ),
    ricochet.NAME: _Notation(
        ricochet_actions.VERBS,
        ricochet_views.view,
        ricochet_views.position,
        ricochet_shapes.shape,
        ricochet_positions.from_position,
        ricochet_positions.BASICS,
        ricochet_positions.CLAUSES,
    ),
}


def parse_action(game: Game | str, text: str) -> Action:
    """Read an action of a game, given as its module or its name. ``str(action)`` writes one."""
    return verbs.parse(_NOTATIONS[find_game(game).NAME].verbs, text)


def view(state: State) -> Fields:
    """Return what the players see, ready for JSON."""
    return _notation(state).view(state)


def position(state: State) -> Fields:
    """Return the whole table, ready for JSON: the view, and what it does not show."""
    return _notation(state).position(state)


def shape(setup: Setup) -> Shape:
    """Return the fields that a set-up's positions have, each with its reader."""
    return _NOTATIONS[game_of(setup).NAME].shape(setup)


def from_position(setup: Setup, fields: Mapping[str, Any]) -> State:
    """Lay out a table from the fields of a position, working out those that are left out.

    An impossible table raises ``RuleViolation``, and a malformed one ``InputError``.
    """
    notation = _NOTATIONS[game_of(setup).NAME]
    given = some_of(shape(setup))(fields, "the position")
    state = notation.lay_out(setup, given)
    # Fields that follow from the others were not used, so they must agree with the result.
    for difference in differences(given, notation.position(state)):
        raise RuleViolation(
            notation.clauses.get(difference.field, state.phase.clause),
            f"by the rest of the position, {difference}",
        )
    return state


def brief_position(state: State) -> Fields:
    """Return a position without the fields that ``from_position`` would work out the same."""
    fields = _without_blanks(position(state))
    # From the last field back, because the later ones tend to follow from the earlier.
    for key in reversed([key for key in fields if key not in _notation(state).basics]):
        fewer = {other: value for other, value in fields.items() if other != key}
        with suppress(InputError, RuleViolation):
            if _notation(state).lay_out(state.setup, fewer) == state:
                fields = fewer
    return fields


def _without_blanks(fields: Fields) -> Fields:
    kept = {key: value for key, value in fields.items() if value is not None}
    if "casinos" in kept:
        kept["casinos"] = [
            {key: v for key, v in casino.items() if (any(v) if isinstance(v, list) else v)}
            for casino in kept["casinos"]
        ]
    return {**kept, "expects": fields["expects"] or "none"}


def game_at(state: State) -> Game:
    """Return the game that is being played at a table."""
    if not isinstance(state, State):
        raise wrong_type(state, "the state", "a Las Vegas or Ricochet State")
    return game_of(state.setup)


def _notation(state: State) -> _Notation:
    return _NOTATIONS[game_at(state).NAME]
