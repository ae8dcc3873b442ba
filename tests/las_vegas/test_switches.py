"""The switches that change the box's numbers, and the order of things."""

from collections import Counter

import pytest
from attrs import evolve

from dicespec.las_vegas import Casino, Setup
from dicespec.las_vegas.game import check_position
from tests.las_vegas.tables import DEAL, k, last_die, opening, table
from tests.playing import after, seen, told, unusable, violation


def piles(state):
    return [[bill // 1_000 for bill in casino.bills] for casino in state.casinos]


@pytest.mark.parametrize(
    ("switch", "low", "high"),
    [("rounds", 1, 20), ("dice", 1, 12), ("openers", 1, 2), ("own_dice", 1, 8)],
)
def test_a_number_out_of_range_is_refused_with_its_range(switch, low, high):
    name = switch.replace("_", "-")
    for value in (low, high):
        assert getattr(Setup(2, **{switch: value}), switch) == value
    for value in (low - 1, high + 1):
        message = f"{name} must be from {low} to {high}, not {value}"
        assert unusable(Setup, 2, **{switch: value}) == message
    for value in (False, "2", 2.0):
        message = f"{name} must be a whole number, not {value!r}"
        assert unusable(Setup, 2, **{switch: value}) == message


@pytest.mark.parametrize("rounds", [1, 5])
def test_the_game_ends_after_its_rounds(rounds):
    """[vegas.end.four-rounds]"""
    rulings = {"rounds": rounds}
    assert after(last_die(round=rounds, rulings=rulings), "place 6").is_over
    assert violation(table, round=rounds + 1, rulings=rulings).startswith("there is no round")
    assert not after(last_die(round=rounds, rulings={"rounds": 6}), "place 6").is_over


def test_every_colour_but_white_has_so_many_dice():
    """[vegas.setup.dice]"""
    assert seen(opening(2, "phantom", dice=7), "hands", "white") == ([7, 7], [4, 4])
    assert seen(opening(1, "solitaire", dice=3), "hands", "rival_hands") == ([3], [3] * 5)


def test_a_hand_must_have_room_for_its_large_die_and_kickers():
    """[boulevard.kickers.hand]"""
    assert seen(opening(2, "large-dice", "kickers", dice=3), "hands", "kickers") == ([3, 3], [2, 2])
    assert violation(Setup, 2, ["large-dice", "kickers"], dice=2) == (
        "these variants need 3 dice each, not 2 [boulevard.kickers.hand]"
    )


def test_a_kind_of_die_that_the_hand_lacks_cannot_be_on_a_casino():
    assert violation(table, 2, "large-dice", at={1: {"dice": [1, 0]}}, rulings={"dice": 1}) == (
        "seat 0 has 0 of the plain dice, not 1 [vegas.setup.dice]"
    )


def test_the_minimum_is_any_amount():
    """[vegas.deal.minimum]"""
    state = after(opening(minimum=60_000), "deal 50k", "deal 10k", "deal 60k")
    assert piles(state)[:3] == [[50, 10], [60], []]
    assert Setup(2, minimum=1).minimum == 1
    assert unusable(Setup, 2, minimum=0) == "minimum must be at least 1, not 0"
    assert violation(Setup, 2, ["scaled-minimum"], minimum=30_000) == (
        "scaled-minimum sets the minimum itself, so the switch cannot "
        "[boulevard.scaled-minimum.amount]"
    )


def test_the_first_player_card_may_stay_put():
    """[vegas.round.first-player]"""
    state = last_die(3, round=2, rulings={"first-player": "fixed"})
    assert told(state, "place 6")[-1] == (
        "Seat 0 keeps the First Player card for round 3. [vegas.round.first-player]"
    )
    assert opening(3, first=2, first_player="fixed").first_player == 2
    assert after(state, "place 6", *DEAL).turn == 0


def test_each_casino_may_get_one_bill_before_any_is_topped_up():
    """[vegas.deal.order]"""
    state = opening(deal_order="one-each")
    for bill in (20, 60, 10, 80, 90, 30, 10, 30, 40, 20):
        check_position(state := after(state, f"deal {bill}k"))
    assert piles(state) == [[30, 20, 10], [60], [40, 10], [80], [90], [30, 20]]
    assert state.expects == "roll"


@pytest.mark.parametrize(
    ("dealt", "refusal"),
    [
        ([[20, 10], [], [], [], [], []], "casino 1 was dealt out of turn, while casino 2 had no"),
        ([[20], [], [60], [], [], []], "casino 3 was dealt out of turn, while casino 2 had no"),
        ([[20], [40, 10], [60], [60], [60], [60]], "casino 2 was dealt while casino 1 was under"),
    ],
)
def test_piles_that_one_each_could_not_deal_are_refused(dealt, refusal):
    state = opening(deal_order="one-each")
    deck = Counter(state.deck) - Counter(bill for pile in dealt for bill in k(*pile))
    casinos = tuple(Casino(tuple(k(*pile))) for pile in dealt)
    said = violation(check_position, evolve(state, casinos=casinos, deck=tuple(deck.elements())))
    assert said.startswith(refusal)
    assert said.endswith("bill [vegas.deal.order]" if "turn" in refusal else "[vegas.deal.minimum]")


def test_a_deck_may_be_named_by_the_year_of_its_box():
    """[vegas.setup.deck]"""
    assert Setup(2, deck="2012") == Setup(2)
    for year in ("2018", 2018):
        counts = 5, 7, 7, 5, 6, 5, 5, 4, 4
        assert Setup(2, deck=year).deck == tuple(zip(k(*range(10, 100, 10)), counts, strict=True))
    assert unusable(Setup, 2, deck="old") == (
        "the deck must be a table of counts, or the year 2012 or 2018, not 'old'"
    )
