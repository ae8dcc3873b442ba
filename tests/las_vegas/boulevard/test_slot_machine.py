import pytest

from dicespec.las_vegas.boulevard import Slot
from tests.las_vegas.tables import DEAL, casino, k, opening, table
from tests.playing import after, legal, refusal, seen, told, unusable, violation

ROLL = "roll 1 1 3 3 3 5 5 5"


def slot_table(*variants, faces=("", ""), white_faces="", **fields):
    at = {**fields.pop("at", {}), 7: {"faces": list(faces), "white_faces": white_faces}}
    return table(2, "slot-machine", *variants, at=at, **fields)


def test_the_slot_machine_is_dealt_last():
    """[boulevard.slot-machine.casino]"""
    said = told(opening(2, "slot-machine"), *DEAL, "deal 10k")
    assert said == ["A $10,000 bill is dealt to the slot machine. [vegas.deal.random]"]


def test_a_number_may_go_there_instead_of_to_its_casino():
    said = told(slot_table(), ROLL, "slot 3")
    assert said == ["Seat 0 places 3 3 3 on the slot machine. [boulevard.slot-machine.place]"]
    assert after(slot_table(), ROLL, "slot 3") == slot_table(faces=["3 3 3", ""], turn=1)
    assert unusable(Slot, 7) == "a die's number must be at most 6, not 7"


def test_a_number_goes_there_only_once():
    state = after(slot_table(faces=["", "3 4"]), ROLL)
    assert legal(state) == ["place 1", "place 3", "place 5", "slot 1", "slot 5"]
    assert refusal(state, "slot 3") == (
        "a die on the slot machine already shows a 3 [boulevard.slot-machine.free-number]"
    )
    assert refusal(state, "slot 4") == "no die in the roll shows a 4 [vegas.turn.choose]"
    assert violation(slot_table, faces=["3", "3"]) == (
        "two players have one number on the slot machine [boulevard.slot-machine.free-number]"
    )


def test_white_dice_go_along_and_claim_the_number():
    """[boulevard.slot-machine.white]"""
    state = after(slot_table("phantom"), ROLL + " 2w 3w 3w 3w", "slot 2", ROLL + " 2w 3w 3w 3w")
    assert "slot 2" not in legal(state)
    assert after(state, "slot 3") == slot_table(
        "phantom", faces=["", "3 3 3"], white_faces="2w 3w 3w 3w", white=[3, 1]
    )


@pytest.mark.parametrize(
    ("faces", "winner"),
    [(["1 1 1", "6 6"], 0), (["1 6", "3 5"], 1), (["2 5", "3 4"], 0), (["3 4", "1 6"], 1)],
)
def test_it_ranks_by_dice_then_pips_then_the_highest_number(faces, winner):
    rest = [8 - len(each.split()) for each in faces]
    state = slot_table(faces=faces, at={1: {"dice": [rest[0] - 1, rest[1]]}}, roll="1")
    assert f"Seat {winner} wins $60,000 at the slot machine." in told(state, "place 1")[-2]


def test_a_large_die_counts_its_pips_twice():
    """[boulevard.slot-machine.large-pips]"""
    at = {1: {"dice": [6, 7], "large": [0, 1]}}
    state = slot_table("large-dice", faces=["4b", "1 6"], at=at, roll="1")
    assert told(state, "place 1")[-4:-1] == [
        "Seat 0 has 2 dice on the slot machine: 8 pips, highest 4. "
        "[boulevard.slot-machine.ranking]",
        "Seat 1 has 2 dice on the slot machine: 7 pips, highest 6. "
        "[boulevard.slot-machine.ranking]",
        "Seat 0 wins $60,000 at the slot machine. [vegas.payout.most-dice]",
    ]


def test_colours_that_are_level_on_everything_cancel():
    """[boulevard.slot-machine.level]"""
    at = {1: {"dice": [6, 8], "white": 7}}
    state = slot_table("phantom", faces=["1", ""], white_faces="1w", at=at, roll="1")
    assert told(state, "place 1")[-4:-2] == [
        "Seat 0 has 1 die on the slot machine: 1 pip, highest 1. [boulevard.slot-machine.ranking]",
        "White and Seat 0 tie at the slot machine and win nothing there. [vegas.payout.ties]",
    ]


def test_a_seventh_casino_can_exhaust_the_standard_deck():
    """[vegas.deal.short]"""
    rounds = [
        k(40, 50, 40, 50, 40, 50, 40, 50, 50, 50, 60),
        k(40, 60, 40, 60, 30, 60, 30, 60, 70, 70, 70),
        k(30, 70, 30, 70, 30, 80, 30, 80, 80, 80, 80),
        k(20, 20, 90, 20, 20, 90, 20, 20, 90, 20, 20, 90, 10, 10, 10, 10, 90, 10, 30, 30, 10),
    ]
    # Seat 0's six heaps of dice and where they go, then seat 1's. They win all eleven bills.
    choices = [f"place {number}" for number in "123451123466"]
    choices[5] = "slot 1"
    plans = list(zip([2, 2, 1, 1, 1, 1, 1, 1, 2, 2, 1, 1], choices, strict=True))
    state = opening(2, "slot-machine")
    for bills in rounds[:3]:
        state = after(state, *(f"deal {bill}" for bill in bills))
        for turn in range(12):
            count, choice = plans[6 * state.turn + turn // 2]
            number, others = int(choice[-1]), seen(state, "hands")[state.turn] - count
            faces = [number] * count + [number % 6 + 1] * others
            state = after(state, f"roll {' '.join(map(str, faces))}", choice)
        assert state.returned == ()
    last_deal = [f"deal {bill}" for bill in rounds[3]]
    assert told(state, *last_deal)[1] == (
        "No bill is left to deal, so the deal stops at the slot machine. [vegas.deal.short]"
    )
    assert casino(after(state, *last_deal), 7)["bills"] == k(10)
