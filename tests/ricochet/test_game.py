from fractions import Fraction
from random import Random

import pytest

from dicespec import las_vegas, ricochet
from tests.playing import after, legal, odds, unusable, violation
from tests.ricochet.boards import board

STATE = board([0])


def test_the_game_names_itself():
    assert (ricochet.NAME, ricochet.BOOKS, ricochet.VARIANTS) == ("ricochet", ("ricochet",), ())


def test_the_pair_of_dice_is_fair():
    assert odds(STATE) == {
        f"roll {low} {high}": Fraction(1 if low == high else 2, 36)
        for low in range(1, 7)
        for high in range(low, 7)
    }
    rng = Random(1)
    assert {str(ricochet.sample(STATE, rng)) for _ in range(300)} == set(odds(STATE))


def test_chance_and_choice_never_overlap():
    assert (legal(STATE), odds(STATE, "roll 1 2")) == ([], {})
    assert violation(ricochet.sample, after(STATE, "roll 1 2"), Random(1)).startswith(
        "chance decides nothing now"
    )


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (ricochet.start, [4], "the set-up must be a Ricochet Setup, not 4"),
        (ricochet.legal_actions, [1], "the state must be a Ricochet State, not 1"),
        (ricochet.sample, [STATE, 7], "rng must be a random.Random, not 7"),
        (
            ricochet.apply,
            [after(STATE, "roll 1 2"), las_vegas.Place(1)],
            "the action must be a Ricochet action, not Place(number=1)",
        ),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(function, arguments, message):
    assert unusable(function, *arguments) == message
