from fractions import Fraction
from random import Random

from dicespec import ricochet
from dicespec.formats import from_position
from dicespec.ricochet import Setup, start
from tests.playing import after, legal, odds, violation
from tests.ricochet.boards import board
from tests.rows import for_each

STATE = board([0])


def test_the_pair_of_dice_is_fair_and_is_never_rolled_at_a_choice():
    assert odds(STATE) == {
        f"roll {low} {high}": Fraction(1 if low == high else 2, 36)
        for low in range(1, 7)
        for high in range(low, 7)
    }
    rng = Random(1)
    assert {str(ricochet.sample(STATE, rng)) for _ in range(300)} == set(odds(STATE))
    assert (legal(STATE), odds(STATE, "roll 1 2")) == ([], {})


@for_each(
    "chips, fields, message",
    ([[0]], {"turn": 2}, "there is no seat 2 [ricochet.turn.order]"),
    ([[0] * 6], {}, "seat 0 has more chips out than lanes [ricochet.setup.lanes]"),
    ([[0] * 5], {"greens": [1, 0]}, "seat 0 has more chips out than lanes [ricochet.setup.lanes]"),
    ([[]], {"greens": [5, 0]}, "seat 0 has already ended the game [ricochet.end.five-greens]"),
    ([[16]], {}, "no chip stands on square 16, at or past GREEN [ricochet.move.exact]"),
    ([[6]], {}, "no chip stays in RED, on square 6 [ricochet.red.pot]"),
    ([[0]], {"reserve": [20, 19]}, "the game has 40 chips, not 41 [ricochet.setup.chips]"),
    ([[4], [5]], {}, "rival chips cannot share BLUE [ricochet.blue.capture]"),
)
def test_an_impossible_board_is_refused_with_its_clause(chips, fields, message):
    assert violation(board, *chips, **fields) == message


def test_rivals_may_share_blue_when_only_the_same_square_captures():
    assert board([4], [5], blue_capture="same-square").sections[1].chips == (5,)
    assert "cannot share BLUE" in violation(board, [4], [4], blue_capture="same-square")


def rolling_off(contenders, totals=(), first=None, **fields):
    roll_off = {"contenders": contenders, "totals": totals}
    return from_position(Setup(3, first=first), {"roll_off": roll_off, **fields})


def test_a_roll_off_may_be_under_way():
    tied = after(start(Setup(3)), "roll 4 4", "roll 1 1", "roll 4 4")
    assert rolling_off([0, 2]) == tied
    assert rolling_off([0, 2], [3], turn=2) == after(tied, "roll 1 2")


@for_each("fields", {"first": 0}, {"chips": [[1], [0], [0]]})
def test_it_comes_before_everything_else(fields):
    said = violation(rolling_off, [0, 1], **fields)
    assert said == "this game is past its roll-off [ricochet.setup.roll-off]"


@for_each("seats, totals", ([0], []), ([1, 0], []), ([0, 1], [3]), ([0, 1], [3, 4]))
def test_it_goes_in_order(seats, totals):
    said = violation(rolling_off, seats, totals)
    assert said == "two or more seats roll off, in order [ricochet.setup.roll-off]"


def finished(**fields):
    return from_position(Setup(2), {"finisher": 0, "chips": [[], [0]], **fields})


def test_a_finished_board_is_swept():
    assert finished(reserve=[5, 34]).winners == (1,)
    for fields in (
        {"reserve": [4, 35]},
        {"reserve": [19, 19], "pot": 1},
        {"greens": [0, 1]},
        {"chips": [[], [1]]},
        {"chips": [[0], [0]]},
    ):
        said = violation(finished, **fields)
        assert said == "the game winner has not swept the board [ricochet.end.in-play]"
