from tests.las_vegas.tables import DEAL, opening, table
from tests.playing import after, legal, refusal, told, violation
from tests.rows import for_each

ROLL = "roll 1 1 3 3 3 5 5 5"


def slot_table(*variants, faces=("", ""), white_faces="", **fields):
    at = {**fields.pop("at", {}), 7: {"faces": list(faces), "white_faces": white_faces}}
    return table(2, "slot-machine", *variants, at=at, **fields)


def test_it_is_dealt_last_and_takes_a_number_instead_of_its_casino():
    """[boulevard.slot-machine.casino]"""
    said = told(opening(2, "slot-machine"), *DEAL, "deal 10k")
    assert said == ["A $10,000 bill is dealt to the slot machine. [vegas.deal.random]"]
    said = told(slot_table(), ROLL, "slot 3")
    assert said == ["Seat 0 places 3 3 3 on the slot machine. [boulevard.slot-machine.place]"]
    assert after(slot_table(), ROLL, "slot 3") == slot_table(faces=["3 3 3", ""], turn=1)


def test_a_number_goes_there_only_once():
    state = after(slot_table(faces=["", "3 4"]), ROLL)
    assert legal(state) == ["place 1", "place 3", "place 5", "slot 1", "slot 5"]
    got = refusal(state, "slot 3")
    assert got == "a die on the slot machine already shows a 3 [boulevard.slot-machine.free-number]"
    assert refusal(state, "slot 4") == "no die in the roll shows a 4 [vegas.turn.choose]"
    due = "two players have one number on the slot machine [boulevard.slot-machine.free-number]"
    assert violation(slot_table, faces=["3", "3"]) == due


def test_white_dice_go_along_and_claim_the_number():
    """[boulevard.slot-machine.white]"""
    state = after(slot_table("phantom"), ROLL + " 2w 3w 3w 3w", "slot 2", ROLL + " 2w 3w 3w 3w")
    assert "slot 2" not in legal(state)
    due = slot_table("phantom", faces=["", "3 3 3"], white_faces="2w 3w 3w 3w", white=[3, 1])
    assert after(state, "slot 3") == due


@for_each(
    "faces, winner",
    (["1 1 1", "6 6"], 0),
    (["1 6", "3 5"], 1),
    (["2 5", "3 4"], 0),
    (["3 4", "1 6"], 1),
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
