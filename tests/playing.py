"""Play actions as text, and read what came of them."""

from operator import itemgetter

import pytest

from dicespec import InputError, RuleViolation
from dicespec.formats import parse_action, view
from dicespec.games import game_of


def step(state, *actions):
    """Return the state after these actions, and the events of the last."""
    game, events = game_of(state.setup), ()
    for action in actions:
        state, events = game.apply(state, parse_action(game, action))
    return state, events


def after(state, *actions):
    return step(state, *actions)[0]


def seen(state, *fields):
    """Return one field of the view, or a tuple of several."""
    return itemgetter(*fields)(view(state))


def told(state, *actions):
    """Tell the events of the last action, each with its clause."""
    return [f"{event} [{event.clause}]" for event in step(state, *actions)[1]]


def legal(state, *actions):
    return [str(action) for action in game_of(state.setup).legal_actions(after(state, *actions))]


def odds(state, *actions):
    outcomes = game_of(state.setup).chance_outcomes(after(state, *actions))
    return {str(action): chance for action, chance in outcomes}


def refusal(state, *actions):
    """Return the refusal of the last action. The others must be legal."""
    return violation(step, after(state, *actions[:-1]), actions[-1])


def violation(function, *arguments, **keywords):
    with pytest.raises(RuleViolation) as caught:
        function(*arguments, **keywords)
    return str(caught.value)


def unusable(function, *arguments, **keywords):
    with pytest.raises(InputError) as caught:
        function(*arguments, **keywords)
    return str(caught.value)
