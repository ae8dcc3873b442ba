import pytest
from attrs import evolve

from dicespec.las_vegas import Casino
from dicespec.las_vegas.game import check_position
from dicespec.las_vegas.state import ROLLING
from tests.las_vegas.tables import DEAL, k, last_die, opening, table
from tests.playing import after, violation

OVER = after(last_die(round=4), "place 6")
NO_BILLS = {number: {"bills": []} for number in range(2, 7)}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"round": 0}, "there is no round 0 [vegas.end.four-rounds]"),
        ({"round": 5}, "there is no round 5 [vegas.end.four-rounds]"),
        ({"turn": 2}, "there is no seat 2 [vegas.setup.seats]"),
        (
            {"won": [k(90, 90, 90), k(90, 90)]},
            "the game has 5 of the $90,000 bill, not 6 [vegas.setup.bills]",
        ),
        ({"returned": [5]}, "this game has no $5 bill [vegas.setup.bills]"),
        ({"deck": []}, "the game has 5 of the $90,000 bill, not 1 [vegas.setup.bills]"),
        (
            {"at": {1: {"dice": [0, 9]}}},
            "seat 1 has 8 of the plain dice, not 9 [vegas.setup.dice]",
        ),
        (
            {"at": {5: {"bills": k(40)}}, "expects": "deal"},
            "casino 6 was dealt while casino 5 was under $50,000 [vegas.deal.minimum]",
        ),
        (
            {"at": {2: {"bills": k(50, 50)}}},
            "casino 2 was dealt a bill too many [vegas.deal.enough]",
        ),
        (
            {"at": {1: {"dice": [8, 8]}}},
            "no die is left, so the casinos have paid [vegas.payout.when]",
        ),
        ({"at": {1: {"dice": [8, 0]}}}, "seat 0 has no dice to roll [vegas.turn.skip]"),
        ({"roll": "1 2"}, "8 plain dice must be rolled, not 2 plain dice [vegas.turn.roll]"),
        (
            {"at": {1: {"dice": [8, 0]}}, "roll": "1"},
            "no dice must be rolled, not 1 plain die [vegas.turn.roll]",
        ),
        (
            {"at": NO_BILLS, "expects": "deal", "turn": 1},
            "the First Player is seat 0 [vegas.round.first-player]",
        ),
    ],
)
def test_an_impossible_position_is_refused_with_its_clause(fields, message):
    assert violation(table, **fields) == message


def test_a_pile_may_be_a_dollar_short_without_its_last_bill():
    piles = {1: {"bills": [49_999, 49_999]}}
    deck = {49_999: 2, **dict.fromkeys(k(80, 70, 60, 50), 2)}
    assert table(at=piles, rulings={"deck": deck}).phase == ROLLING


def test_every_table_of_a_deal_is_possible():
    for dealt in range(7):
        state = after(opening(3, "phantom", first=1), "deal 10k", *DEAL[:dealt])
        assert check_position(state) is None
    assert check_position(after(opening(deck={10: 1}), "deal 10")) is None
    assert check_position(OVER) is None


def test_play_does_not_begin_during_the_deal():
    dealing = after(opening(), "deal 90k")
    played = after(table(), "roll 1 2 2 2 2 2 2 2", "place 1")
    white = after(table(2, "phantom"), "roll 2 2 2 2 2 2 2 2 1w 2w 2w 2w", "place 1")
    for state in (
        evolve(dealing, phase=ROLLING),
        evolve(dealing, casinos=(played.casinos[0], *dealing.casinos[1:]), hands=played.hands),
        evolve(dealing, casinos=(white.casinos[0], *dealing.casinos[1:])),
    ):
        assert violation(check_position, state) == (
            "play cannot have begun: a casino is still short of the minimum, "
            "so a bill must be dealt [vegas.deal.minimum]"
        )


def test_no_value_of_bill_goes_missing_altogether():
    state = evolve(opening(), deck=tuple(bill for bill in opening().deck if bill != 10_000))
    assert violation(check_position, state) == (
        "the game has 6 of the $10,000 bill, not 0 [vegas.setup.bills]"
    )


def test_no_die_goes_missing():
    state = opening()
    assert violation(check_position, evolve(state, hands=(state.hands[0][1:], state.hands[1]))) == (
        "seat 0 has 8 of the plain dice, not 7 [vegas.setup.dice]"
    )


def test_returned_bills_do_not_lie_under_an_empty_deck():
    state = evolve(opening(), deck=(), returned=opening().deck)
    assert violation(check_position, state) == (
        "the returned bills have become the deck [vegas.deal.reshuffle]"
    )


def test_a_game_is_over_only_when_round_four_is_paid():
    unpaid = (Casino(OVER.deck[:1]), *OVER.casinos[1:])
    for state in (evolve(OVER, round=2), evolve(OVER, casinos=unpaid, deck=OVER.deck[1:])):
        assert violation(check_position, state) == (
            "the last round has not been paid [vegas.end.four-rounds]"
        )
