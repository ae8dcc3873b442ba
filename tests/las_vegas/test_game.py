from random import Random

import pytest
from attrs.exceptions import FrozenInstanceError

from dicespec import las_vegas, ricochet
from tests.las_vegas.tables import opening, table
from tests.playing import after, unusable, violation


def test_the_game_names_itself():
    assert (las_vegas.NAME, las_vegas.BOOKS) == ("las-vegas", ("vegas", "boulevard"))


def test_only_chance_can_be_sampled():
    assert las_vegas.sample(opening(deck={10: 1}), Random(1)) == las_vegas.Deal(10)
    assert violation(las_vegas.sample, table(roll="1 1 1 1 1 1 1 1"), Random(1)) == (
        "chance decides nothing now: one of the numbers rolled must be placed on its casino "
        "[vegas.turn.choose]"
    )


def test_a_state_that_apply_made_is_frozen():
    state = after(opening(), "deal 50k")
    assert type(state) is las_vegas.State
    with pytest.raises(FrozenInstanceError):
        state.turn = 1


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (las_vegas.start, [4], "the set-up must be a Las Vegas Setup, not 4"),
        (las_vegas.legal_actions, [1], "the state must be a Las Vegas State, not 1"),
        (las_vegas.chance_outcomes, [1], "the state must be a Las Vegas State, not 1"),
        (las_vegas.sample, [1, Random(1)], "the state must be a Las Vegas State, not 1"),
        (las_vegas.apply, [1, las_vegas.Pass()], "the state must be a Las Vegas State, not 1"),
        (las_vegas.sample, [opening(), 7], "rng must be a random.Random, not 7"),
        (las_vegas.apply, [opening(), "pass"], "the action must be a Las Vegas action, not 'pass'"),
        (
            las_vegas.apply,
            [opening(), ricochet.TakePot()],
            "the action must be a Las Vegas action, not TakePot()",
        ),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(function, arguments, message):
    assert unusable(function, *arguments) == message
