import pytest

from tests.playing import after, legal, refusal, seen, told
from tests.ricochet.boards import board


def test_one_chip_takes_the_total_or_two_take_a_die_each():
    """[ricochet.white.free]"""
    assert legal(board([0, 7]), "roll 1 2") == [
        *("move 0+3", "move 7+3"),
        *("move 0+1 7+2", "move 0+2 7+1", "move 7+1 0+2", "move 7+2 0+1"),
    ]
    assert legal(board([0, 0, 0]), "roll 2 2") == ["move 0+4", "move 0+2 0+2"]


def test_a_total_moves_one_chip_forward_over_any_colour():
    """[ricochet.move.forward] [ricochet.move.landing] [ricochet.white.safe]"""
    state = board([0, 0], [4, 8])
    assert seen(after(state, "roll 2 6", "move 0+8"), "chips", "pot") == ([[0, 8], [4, 8]], 0)
    assert told(state, "roll 2 6", "move 0+8") == [
        "Seat 0 moves a chip by 8, from 0 to 8. [ricochet.move.total]"
    ]


def test_a_split_is_played_in_the_order_named():
    """[ricochet.move.order]"""
    assert told(board([0, 7]), "roll 1 2", "move 7+1 0+2") == [
        "Seat 0 moves a chip by 1, from 7 to 8. [ricochet.move.split]",
        "Seat 0 moves a chip by 2, from 0 to 2. [ricochet.move.split]",
    ]
    assert seen(after(board([0, 0]), "roll 1 2", "move 0+2 0+1"), "chips")[0] == [1, 2]
    assert seen(after(board([0, 1]), "roll 1 2", "move 0+1 1+2"), "chips")[0] == [1, 3]


def test_a_seven_is_split():
    assert legal(board([0, 0]), "roll 3 4") == ["move 0+3 0+4", "move 0+4 0+3"]
    assert legal(board([13, 12]), "roll 3 4") == ["pass"]


def test_a_lone_chip_can_be_allowed_to_take_a_seven():
    assert legal(board([13, 12], lone_seven="use-total"), "roll 3 4") == ["move 13+7"]
    assert after(board([0], lone_seven="use-total"), "roll 3 4", "move 0+7").turn == 1
    assert "move 0+7" not in legal(board([0, 0], lone_seven="use-total"), "roll 3 4")


def test_a_chip_that_overshoots_ricochets_and_then_heads_forward_again():
    """[ricochet.move.exact] [ricochet.move.double-line] [ricochet.move.always]"""
    assert told(board([15]), "roll 1 2", "move 15+3") == [
        "Seat 0 moves a chip by 3, from 15 to 14. [ricochet.move.total]",
        "The chip overshot GREEN, and ricocheted back to 14. [ricochet.move.ricochet]",
    ]
    state = after(board([15]), "roll 1 2", "move 15+3", "roll 1 1", "move 0+2")
    assert seen(after(state, "roll 1 1", "move 14+2"), "greens") == [1, 0]


TWO_CHIPS = "a split moves two different chips [ricochet.move.two-chips]"
NO_CHIP = "the player has no chip on square 3 [ricochet.move.own-chip]"


@pytest.mark.parametrize(
    ("chips", "roll", "move", "message"),
    [
        ([0], "1 2", "3+3", NO_CHIP),
        ([0, 0], "1 2", "3+1 0+2", NO_CHIP),
        ([0, 0], "1 2", "0+1 3+2", NO_CHIP),
        (
            [0],
            "1 2",
            "0+2",
            "a chip that moves alone takes the total, 3, not 2 [ricochet.move.total]",
        ),
        (
            [0, 0],
            "1 2",
            "0+1 0+1",
            "a split moves one chip by 1 and one by 2 [ricochet.move.split]",
        ),
        ([0, 7], "1 2", "0+1 0+2", TWO_CHIPS),
        ([0, 7], "1 2", "0+1 1+2", TWO_CHIPS),
        ([0, 0], "3 4", "0+7", "a seven must be split between two chips [ricochet.move.seven]"),
        ([0, 12], "3 4", "0+7", "one chip alone cannot play a seven [ricochet.move.lone-seven]"),
    ],
)
def test_an_illegal_move_is_refused_with_its_clause(chips, roll, move, message):
    """[ricochet.move.own-chip] [ricochet.move.two-chips]"""
    assert refusal(board(chips, [3]), f"roll {roll}", f"move {move}") == message
