import pytest
from attrs import evolve
from attrs.exceptions import FrozenInstanceError

from dicespec import las_vegas
from dicespec.las_vegas import WHITE, Casino
from dicespec.las_vegas.game import check_position
from dicespec.las_vegas.state import ROLLING
from tests.las_vegas.tables import DEAL, k, last_die, opening, table
from tests.playing import after, violation


def test_a_state_that_apply_made_is_frozen():
    state = after(opening(), "deal 50k")
    assert type(state) is las_vegas.State
    with pytest.raises(FrozenInstanceError):
        state.turn = 1


def test_a_state_gives_each_seats_money_and_no_rivals():
    assert table(3, won=[k(10, 30), [], k(20)], round=2).money == (40_000, 0, 20_000)
    assert opening(2, "action-cards").money == (0, 0)
    assert opening(1, "solitaire").money == (0,)


def test_a_casino_counts_a_large_die_as_two_and_white_apart():
    state = after(table(2, "large-dice", "phantom"), "roll 1 1 1b 1w 2 2 2 2 2 2w 2w 2w", "place 1")
    assert [state.casinos[0].count(colour) for colour in (0, 1, WHITE)] == [4, 0, 1]


OVER = after(last_die(round=4), "place 6")
DEALING = {"at": {number: {"bills": []} for number in range(2, 7)}, "expects": "deal"}
SHORT = {"at": {5: {"bills": k(40)}}, "expects": "deal"}
EMPTY_HAND = {"at": {1: {"dice": [8, 0]}}}
IMPOSSIBLE = {
    "there is no round 0 [vegas.end.four-rounds]": {"round": 0},
    "there is no round 5 [vegas.end.four-rounds]": {"round": 5},
    "there is no seat 2 [vegas.setup.seats]": {"turn": 2},
    "the game has 5 of the $90,000 bill, not 6 [vegas.setup.bills]": {"won": [k(90) * 5, []]},
    "this game has no $5 bill [vegas.setup.bills]": {"returned": [5]},
    "the game has 5 of the $90,000 bill, not 1 [vegas.setup.bills]": {"deck": []},
    "seat 1 has 8 of the plain dice, not 9 [vegas.setup.dice]": {"at": {1: {"dice": [0, 9]}}},
    "casino 6 was dealt while casino 5 was under $50,000 [vegas.deal.minimum]": SHORT,
    "casino 2 was dealt a bill too many [vegas.deal.enough]": {"at": {2: {"bills": k(50, 50)}}},
    "no die is left, so the casinos have paid [vegas.payout.when]": {"at": {1: {"dice": [8, 8]}}},
    "seat 0 has no dice to roll [vegas.turn.skip]": EMPTY_HAND,
    "8 plain dice must be rolled, not 2 plain dice [vegas.turn.roll]": {"roll": "1 2"},
    "no dice must be rolled, not 1 plain die [vegas.turn.roll]": {**EMPTY_HAND, "roll": "1"},
    "the First Player is seat 0 [vegas.round.first-player]": {**DEALING, "turn": 1},
}


@pytest.mark.parametrize("message", IMPOSSIBLE)
def test_an_impossible_position_is_refused_with_its_clause(message):
    assert violation(table, **IMPOSSIBLE[message]) == message


def test_every_table_of_a_deal_is_possible():
    for dealt in range(7):
        state = after(opening(3, "phantom", first=1), "deal 10k", *DEAL[:dealt])
        assert check_position(state) is None
    assert check_position(after(opening(deck={10: 1}), "deal 10")) is None
    assert check_position(OVER) is None
    piles = {1: {"bills": [49_999, 49_999]}}
    deck = {49_999: 2, **dict.fromkeys(k(80, 70, 60, 50), 2)}
    assert table(at=piles, rulings={"deck": deck}).phase == ROLLING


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


def test_no_bill_and_no_die_goes_missing():
    state = evolve(opening(), deck=tuple(bill for bill in opening().deck if bill != 10_000))
    said = violation(check_position, state)
    assert said == "the game has 6 of the $10,000 bill, not 0 [vegas.setup.bills]"
    state = opening()
    said = violation(check_position, evolve(state, hands=(state.hands[0][1:], state.hands[1])))
    assert said == "seat 0 has 8 of the plain dice, not 7 [vegas.setup.dice]"


def test_the_deck_and_the_end_must_fit_the_table():
    state = evolve(opening(), deck=(), returned=opening().deck)
    said = violation(check_position, state)
    assert said == "the returned bills have become the deck [vegas.deal.reshuffle]"
    unpaid = (Casino(OVER.deck[:1]), *OVER.casinos[1:])
    for state in (evolve(OVER, round=2), evolve(OVER, casinos=unpaid, deck=OVER.deck[1:])):
        said = violation(check_position, state)
        assert said == "the last round has not been paid [vegas.end.four-rounds]"
