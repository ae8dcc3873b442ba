from dicespec.las_vegas import score_casino
from tests.las_vegas.tables import k, last_die
from tests.playing import after, legal, odds, refusal, seen, told, unusable
from tests.rows import for_each


@for_each(
    "dice, white, bills, won, returned",
    ([5, 3, 3, 1], 0, k(80, 30, 10), k(80, 0, 0, 30), k(10)),
    ([2, 1, 2, 1], 0, k(80, 30), k(0, 0, 0, 0), k(80, 30)),
    ([3, 2], 3, k(60, 20), k(0, 60), k(20)),
    ([1, 0], 3, k(80, 30), k(30, 0), k(80)),
    ([2, 0], 0, k(30, 20), k(30, 0), k(20)),
    ([1, 3, 2], 0, k(10, 30), k(0, 30, 10), []),
    ([4, 4, 4, 1], 0, k(50), k(0, 0, 0, 50), []),
    ([1, 0], 3, k(30, 10, 10), k(10, 0), k(30, 10)),
    ([0, 0], 0, [1], [0, 0], [1]),
)
def test_a_casino_pays_its_untied_colours_in_order(dice, white, bills, won, returned):
    """[vegas.payout.all-tied] [vegas.payout.no-dice] [vegas.phantom.rank]"""
    payout = score_casino(bills, dice, white)
    assert (list(payout.won), list(payout.returned)) == (won, returned)


def explained(*arguments, **keywords):
    return [f"{event} [{event.clause}]" for event in score_casino(*arguments, **keywords).events]


def test_a_payout_explains_itself():
    assert explained(k(80, 30, 10, 10), [5, 3, 3, 1]) == [
        "Seat 1 and Seat 2 tie at casino 1 and win nothing there. [vegas.payout.ties]",
        "Seat 0 wins $80,000 at casino 1. [vegas.payout.most-dice]",
        "Seat 3 wins $30,000 at casino 1 as a runner-up. [vegas.payout.runners-up]",
        "Nobody is left to win at casino 1, which returns $10,000 and $10,000. "
        "[vegas.payout.returned]",
    ]
    due = ["White wins $80,000 at casino 6, so that bill is returned. [vegas.phantom.returned]"]
    assert explained(k(80), [1], 3, casino=6) == due


def test_every_casino_pays_when_the_last_die_is_placed():
    at = {1: {"dice": [2, 1]}, 2: {"bills": k(30, 20), "dice": [1, 2]}, 3: {"dice": [1, 1]}}
    state = last_die(at=at, round=2, won=[k(40), []], returned=k(10))
    assert seen(after(state, "place 6"), "won") == [k(90, 40, 20), k(30)]
    assert after(state, "place 6").returned == tuple(k(70, 60, 50, 50, 10))
    assert told(state, "place 6")[:4] == [
        "Seat 0 places 6 on casino 6. [vegas.turn.place]",
        "All the dice of round 2 are placed, so the casinos pay. [vegas.payout.when]",
        "Seat 0 wins $90,000 at casino 1. [vegas.payout.most-dice]",
        "Seat 1 wins $30,000 at casino 2. [vegas.payout.most-dice]",
    ]


def test_bills_in_the_place_of_the_dice_are_refused_but_not_small_bills():
    said = unusable(score_casino, [999, 3], [1_000, 10])
    assert said == "nobody has 1,000 dice; give the bills first, then the dice"
    tables = ([80, 30], [1, 999]), ([1_000, 1], [1_000]), ([], [1_000]), ([5], [])
    assert [score_casino(*table).won for table in tables] == [(30, 80), (1_000,), (0,), ()]


def ending(*won, **fields):
    return last_die(len(won), round=4, won=list(won), **fields)


def test_the_game_ends_after_four_rounds():
    assert not after(last_die(round=3), "place 6").is_over
    state = after(ending(k(90), k(10)), "place 6")
    assert seen(state, "round", "turn", "expects", "hands") == (4, None, None, [8, 8])
    assert (legal(state), odds(state)) == ([], {})
    said = refusal(state, "deal 50k")
    assert said == "'deal 50000' is not possible now: the game is over [vegas.end.four-rounds]"


def test_money_decides_then_bills_unless_switched_off():
    def result(*won):
        return after(ending(*won), "place 6").winners, told(ending(*won), "place 6")[-1]

    said = "Seat 1 wins the game with $40,000. [vegas.end.most-money]"
    assert result(k(10, 10, 10), k(40)) == ((1,), said)
    said = "Seat 1 wins the game with $100,000, level on money but ahead on bills."
    level = result(k(90, 10), k(50, 30, 20), k(10, 10, 10, 10))
    assert level == ((1,), f"{said} [vegas.end.most-bills]")
    said = "Seat 0 and Seat 2 share the win with $40,000 each. [vegas.end.shared]"
    assert result(k(30, 10), k(40), k(20, 20)) == ((0, 2), said)
    state = ending(k(90, 10), k(50, 30, 20), rulings={"tie-break": "shared"})
    assert after(state, "place 6").winners == (0, 1)
