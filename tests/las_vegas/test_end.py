import pytest

from tests.las_vegas.tables import k, last_die
from tests.playing import after, legal, odds, refusal, seen, told


def ending(*won, **fields):
    return last_die(len(won), round=4, won=list(won), **fields)


def test_the_game_ends_after_four_rounds():
    assert not after(last_die(round=3), "place 6").is_over
    state = after(ending(k(90), k(10)), "place 6")
    assert seen(state, "round", "turn", "expects", "hands") == (4, None, None, [8, 8])
    assert (legal(state), odds(state)) == ([], {})
    assert refusal(state, "deal 50k") == (
        "'deal 50000' is not possible now: the game is over [vegas.end.four-rounds]"
    )


@pytest.mark.parametrize(
    ("won", "winners", "result"),
    [
        (
            [k(10, 10, 10), k(40)],
            [1],
            "Seat 1 wins the game with $40,000. [vegas.end.most-money]",
        ),
        (
            [k(90, 10), k(50, 30, 20), k(10, 10, 10, 10)],
            [1],
            "Seat 1 wins the game with $100,000, level on money but ahead on bills. "
            "[vegas.end.most-bills]",
        ),
        (
            [k(30, 10), k(40), k(20, 20)],
            [0, 2],
            "Seat 0 and Seat 2 share the win with $40,000 each. [vegas.end.shared]",
        ),
    ],
)
def test_money_decides_then_bills(won, winners, result):
    assert seen(after(ending(*won), "place 6"), "winners") == winners
    assert told(ending(*won), "place 6")[-1] == result


def test_the_tie_break_can_be_switched_off():
    state = ending(k(90, 10), k(50, 30, 20), rulings={"tie-break": "shared"})
    assert after(state, "place 6").winners == (0, 1)
