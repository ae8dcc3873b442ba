from functools import partial

import pytest

from dicespec.las_vegas import PLAIN, WHITE_DIE, Deal, Die, Pass, Place, Roll
from tests.playing import unusable


def test_a_roll_is_read_in_any_order_and_written_ascending():
    roll = Roll([5, Die(1, WHITE_DIE), Die(1), 1])
    assert str(roll) == "roll 1 1 1w 5"
    assert {roll} == {Roll([1, 1, 5, Die(1, WHITE_DIE)])}
    assert (roll.hand, roll.numbers) == ((PLAIN, PLAIN, PLAIN, WHITE_DIE), (1, 5))
    assert repr(Roll([2])) == "Roll(dice=(Die(face=2, kind=<plain>),))"


def test_the_other_actions_as_text():
    assert [str(action) for action in (Deal(1), Place(6), Pass())] == ["deal 1", "place 6", "pass"]


@pytest.mark.parametrize(
    ("make", "value", "message"),
    [
        (Deal, 0, "a bill must be at least 1, not 0"),
        (Deal, 50_000.0, "a bill must be a whole number, not 50000.0"),
        (Place, 0, "a die's number must be at least 1, not 0"),
        (Place, True, "a die's number must be a whole number, not True"),
        (Roll, [7], "a die's number must be at most 6, not 7"),
        (Roll, [], "a roll needs at least one die"),
        (Roll, "123", "a roll must be a list, not '123'"),
        (partial(Die, 1), "w", "a die's kind must be a kind such as PLAIN, not 'w'"),
    ],
)
def test_a_meaningless_action_cannot_be_made(make, value, message):
    assert unusable(make, value) == message


def test_a_die_is_checked_as_it_is_made():
    assert unusable(Die, 7) == "a die's number must be at most 6, not 7"
    assert unusable(Die, 0) == "a die's number must be at least 1, not 0"
    assert unusable(Die, WHITE_DIE, 3).startswith("a die's number must be a whole number")
    assert not hasattr(Die(1), "__dict__")
