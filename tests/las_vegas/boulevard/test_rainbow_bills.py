from fractions import Fraction

from dicespec.formats import position
from dicespec.las_vegas.boulevard import RAINBOW
from tests.las_vegas.tables import casino, k, last_die, opening, table
from tests.playing import after, odds, refusal, seen, told, violation

AT = {
    1: {"bills": k(10), "rainbows": 1, "dice": [2, 1]},
    3: {"bills": [], "rainbows": 2, "dice": [1, 2]},
}
PLACED = after(last_die(2, "rainbow-bills", at=AT, round=2), "place 6")


def test_six_join_the_deck_and_each_counts_as_forty_thousand():
    """[boulevard.rainbow-bills.deck] [boulevard.rainbow-bills.minimum]"""
    assert odds(opening(2, "rainbow-bills"))["deal rainbow"] == Fraction(6, 60)
    said = told(opening(2, "rainbow-bills"), "deal rainbow")
    assert said == ["A rainbow bill is dealt to casino 1. [vegas.deal.random]"]
    state = opening(2, "rainbow-bills", deck={9_999: 1, 1: 3})
    state = after(state, "deal rainbow", "deal 9999", "deal 1", "deal 1")
    assert casino(state, 1)["bills"] == [9_999, 1]


def test_they_are_replaced_in_casino_order_before_any_casino_pays():
    """[boulevard.rainbow-bills.order] [boulevard.rainbow-bills.again]"""
    assert seen(PLACED, "expects", "turn", "won") == ("deal", 1, [[], []])
    said = told(last_die(2, "rainbow-bills", at=AT), "place 6")
    assert said == ["Seat 0 places 6 on casino 6. [vegas.turn.place]"]
    assert odds(PLACED)["deal rainbow"] == Fraction(3, 52)
    due = ["A $90,000 bill replaces a rainbow bill at casino 1. [boulevard.rainbow-bills.replace]"]
    assert told(PLACED, "deal 90k") == due
    assert refusal(PLACED, "roll 1").endswith(
        "now: a bill must be dealt in place of a rainbow bill [boulevard.rainbow-bills.replace]"
    )
    paid = position(after(PLACED, "deal 90k", "deal 20k", "deal 70k"))
    assert (paid["won"], paid["rainbows_gone"]) == ([k(90, 20), k(70, 10)], 3)
    said = told(PLACED, "deal rainbow", "deal 90k")[0]
    assert said.startswith("A $90,000 bill replaces a rainbow bill at casino 1.")


def test_one_that_cannot_be_replaced_leaves_the_game():
    """[boulevard.rainbow-bills.leave]"""
    deck = {"deck": {**dict.fromkeys(k(80, 60, 10), 1), 50_000: 2}}
    state = last_die(2, "rainbow-bills", at=AT, rulings=deck, rainbows_gone=3)
    lost = "No bill is left to replace a rainbow bill at casino {}. "
    due = [lost.format(number) + "[boulevard.rainbow-bills.unreplaced]" for number in (1, 3, 3)]
    assert told(state, "place 6")[1:4] == due
    assert seen(after(state, "place 6"), "won") == [k(10), []]


def test_a_position_may_wait_for_a_replacement():
    at = {1: {"bills": k(10), "rainbows": 1, "dice": [8, 8]}, 2: {"bills": k(90, 90)}}
    assert seen(table(2, "rainbow-bills", at=at, rainbows_gone=1), "expects") == "deal"
    said = violation(table, 2, "rainbow-bills", at=at, turn=1)
    assert said == "the First Player is seat 0 [vegas.round.first-player]"
    at = {1: {"bills": k(10), "rainbows": 1, "dice": [6, 6]}}
    assert table(2, "rainbow-bills", "kickers", at=at, kickers=[0, 0]).expects == "deal"


def test_a_rainbow_bill_stays_while_anyone_has_a_die():
    at = {1: {"bills": k(10), "rainbows": 1}}
    state = after(table(2, "rainbow-bills", at=at), "roll 1 1 1 1 1 1 1 1", "place 1")
    assert seen(state, "turn", "expects") == (1, "roll")
    assert state.casinos[0].bills == (10_000, RAINBOW)
