import pytest

from dicespec.ricochet import Move, Roll, Split
from tests.playing import unusable


def test_a_roll_is_read_in_either_order():
    assert (str(Roll(6, 1)), repr(Roll(6, 1))) == ("roll 1 6", "Roll(low=1, high=6)")
    assert {Roll(6, 1)} == {Roll(1, 6)}


@pytest.mark.parametrize(
    ("make", "arguments", "message"),
    [
        (Roll, (0, 1), "a die's number must be at least 1, not 0"),
        (Roll, (1, 7), "a die's number must be at most 6, not 7"),
        (Move, (-1, 1), "a square must be at least 0, not -1"),
        (Move, (0, 0), "the pips of a move must be at least 1, not 0"),
        (Move, (0, 13), "the pips of a move must be at most 12, not 13"),
        (Split, (Move(0, 12), (0, 1)), "each half of a split must be a Move, not (0, 1)"),
    ],
)
def test_a_meaningless_action_cannot_be_made(make, arguments, message):
    assert unusable(make, *arguments) == message
