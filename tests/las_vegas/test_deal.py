from fractions import Fraction
from random import Random

from dicespec.las_vegas import Deal, sample
from tests.las_vegas.tables import DEAL, casino, k, last_die, opening
from tests.playing import after, odds, refusal, seen, told


def test_each_undealt_bill_is_as_likely_as_another_and_no_other_is_dealt():
    assert odds(opening())["deal 20000"] == Fraction(8, 54)
    assert odds(opening(), "deal 20000")["deal 20000"] == Fraction(7, 53)
    assert sample(opening(deck={10: 1}), Random(1)) == Deal(10)
    said = told(opening(), "deal 20k")
    assert said == ["A $20,000 bill is dealt to casino 1. [vegas.deal.random]"]
    said = refusal(opening(), *["deal 90k"] * 6)
    assert said == "the deck holds no $90,000 bill [vegas.deal.random]"
    said = refusal(opening(), "deal 50")
    assert said == "the deck holds no $50 bill (did you mean 50k?) [vegas.deal.random]"


def test_a_casino_is_dealt_until_it_has_the_minimum_and_no_further():
    """[vegas.deal.minimum] [vegas.deal.enough] [vegas.deal.order]"""
    state = after(opening(), "deal 10k", "deal 30k", "deal 10k", "deal 40k", "deal 90k", "deal 20k")
    assert [casino(state, n)["bills"] for n in (1, 2, 3)] == [k(30, 10, 10), k(90, 40), k(20)]
    state = after(opening(deck={49_999: 1, 1: 5}), "deal 49999", "deal 1", "deal 1")
    assert casino(state, 1)["bills"] == [49_999, 1]


def test_the_first_player_rolls_once_the_sixth_casino_is_dealt():
    assert told(opening(first=1), *DEAL) == [
        "A $50,000 bill is dealt to casino 6. [vegas.deal.random]",
        "Seat 1 holds the First Player card and begins. [vegas.turn.first]",
    ]
    assert refusal(opening(), *DEAL[:5], "roll 1") == (
        "'roll 1' is not possible now: a casino is still short of the minimum, "
        "so a bill must be dealt [vegas.deal.minimum]"
    )


def test_a_returned_bill_waits_under_the_deck():
    state = after(last_die(), "place 6", *["deal 90k"] * 4)
    assert "deal 90000" not in odds(state)
    due = "every $90,000 bill that is left has been returned, under the deck [vegas.deal.returned]"
    assert refusal(state, "deal 90k") == due


def test_the_returned_bills_become_the_deck_when_no_other_is_left():
    deck = {**dict.fromkeys(k(90, 80, 70, 60, 10), 1), 50_000: 2}
    state = after(last_die(rulings={"deck": deck}), "place 6")
    assert odds(state) == {"deal 10000": 1}
    due = "The deck is used up, so the returned bills (6) become the deck. [vegas.deal.reshuffle]"
    assert told(state, "deal 10k")[1] == due
    assert after(state, "deal 10k").returned == ()
    assert odds(state, "deal 10k")["deal 50000"] == Fraction(2, 6)
    deck = {**dict.fromkeys(k(90, 80, 70, 60), 1), 50_000: 2}
    state = last_die(rulings={"deck": deck})
    assert after(state, "place 6").deck == tuple(k(90, 80, 70, 60, 50, 50))
    assert told(state, "place 6")[-2].endswith("[vegas.deal.reshuffle]")


def test_with_no_bill_left_the_other_casinos_stay_short():
    state = opening(deck={50_000: 1, 10_000: 1})
    assert told(state, "deal 50k", "deal 10k")[1:] == [
        "No bill is left to deal, so the deal stops at casino 2. [vegas.deal.short]",
        "Seat 0 holds the First Player card and begins. [vegas.turn.first]",
    ]
    assert seen(after(state, "deal 50k", "deal 10k"), "expects") == "roll"
