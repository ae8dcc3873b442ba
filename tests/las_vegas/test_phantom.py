from fractions import Fraction

import pytest

from tests.las_vegas.tables import DEAL, casino, k, last_die, opening, table
from tests.playing import after, legal, odds, refusal, seen, told, violation


@pytest.mark.parametrize(("players", "share"), [(2, 4), (3, 2), (4, 2)])
def test_the_white_dice_are_shared_evenly(players, share):
    """[vegas.phantom.share]"""
    assert seen(opening(players, "phantom"), "hands", "white") == ([8] * players, [share] * players)


def test_with_three_players_the_first_rolls_the_spare_dice_onto_the_casinos():
    state = after(opening(3, "phantom", first=1), *DEAL)
    assert seen(state, "expects", "turn") == ("roll", 1)
    assert odds(state)["roll 2w 5w"] == Fraction(2, 36)
    assert told(state, "roll 2w 5w") == [
        "Seat 1 rolls the spare dice onto the casinos: 2w 5w. [vegas.phantom.spare]",
        "Seat 1 holds the First Player card and begins. [vegas.turn.first]",
    ]
    casinos = seen(after(state, "roll 2w 5w"), "casinos")
    assert [each["white"] for each in casinos] == [0, 1, 0, 0, 1, 0]
    due = "2 white dice must be rolled, not 1 plain die and 1 white die [vegas.phantom.spare]"
    assert refusal(state, "roll 2w 5") == due
    assert refusal(state, "place 2").endswith(
        "now: the First Player must roll the spare white dice [vegas.phantom.spare]"
    )


def test_without_spare_dice_play_begins_at_once():
    for state in (opening(3, "phantom", spare_white="left-out"), opening(4, "phantom")):
        assert told(state, *DEAL)[-1].endswith("[vegas.turn.first]")


def test_white_dice_are_placed_with_ones_own_and_are_enough_for_a_turn():
    """[vegas.phantom.place] [vegas.phantom.white-number] [vegas.phantom.white-hand]"""
    state = after(table(4, "phantom"), "roll 1 1 1 1 1 1 1 2 2w 5w")
    assert legal(state) == ["place 1", "place 2", "place 5"]
    assert casino(after(state, "place 2"), 2) == {"bills": k(80), "dice": [1, 0, 0, 0], "white": 1}
    assert seen(after(state, "place 5"), "hands", "white") == ([8] * 4, [1, 2, 2, 2])
    state = last_die(2, "phantom", at={1: {"white": 7}}, white=[0, 1])
    assert seen(after(state, "place 6"), "round", "turn", "expects") == (1, 1, "roll")


def test_what_white_wins_is_returned():
    at = {1: {"bills": k(80, 30), "dice": [1, 0], "white": 8}}
    state = after(last_die(2, "phantom", at=at), "place 6")
    assert seen(state, "won", "white") == ([k(30), k(50)], [4, 4])
    assert state.returned.count(80_000) == 2


def test_white_dice_are_neither_gained_nor_lost():
    said = violation(table, 2, "phantom", white=[4, 3])
    assert said == "the white dice in hands and on casinos do not add up [vegas.phantom.share]"
    said = violation(table, 2, "phantom", white=[5, 3])
    assert said == "no player holds more than 4 white dice [vegas.phantom.share]"
    assert seen(table(2, "phantom", "kickers", white=[5, 3]), "white") == [5, 3]
