from fractions import Fraction

import pytest

from dicespec.las_vegas import Setup
from tests.las_vegas.tables import DEAL, casino, k, opening, table
from tests.playing import after, odds, refusal, seen, told, violation

DEALT = after(opening(1, "solitaire"), *DEAL)
OPENING = ("rival 2", "roll 1r2 1r2 1r2 1r2 1r2 1r2 1r2 6r2")


def late(dice, rivals, **fields):
    return table(1, "solitaire", at={1: {"dice": [dice], "rivals": rivals}}, **fields)


def test_one_plays_alone_or_with_big_bills():
    assert Setup(1, ["big-bills", "solitaire"]).variants == ("solitaire", "big-bills")
    assert violation(Setup, 1, ["solitaire", "kickers"]) == (
        "solitaire combines only with big-bills, not with kickers "
        "[boulevard.solitaire.combinations]"
    )


def test_a_rival_is_drawn_after_the_deal():
    assert seen(DEALT, "expects") == "deal"
    assert odds(DEALT) == {f"rival {n}": Fraction(1, 5) for n in range(1, 6)}
    said = told(DEALT, "rival 2")
    assert said == ["Rival 2 is drawn to open the round. [boulevard.solitaire.opening]"]
    assert refusal(DEALT, "roll 1").endswith(
        "now: a rival must be drawn to open the round [boulevard.solitaire.opening]"
    )


def test_one_rival_rolls_all_its_dice_onto_the_casinos():
    drawn = after(DEALT, "rival 2")
    assert (drawn, drawn.expects) == (table(1, "solitaire", rival=2), "roll")
    assert odds(drawn)[OPENING[1]] == Fraction(8, 6**8)
    said = refusal(drawn, "roll 1r3")
    assert said == "8 rival 2 dice must be rolled, not 1 rival 3 die [boulevard.solitaire.opening]"
    assert refusal(drawn, "place 1").endswith(
        "now: the rival that was drawn must roll all its dice [boulevard.solitaire.opening]"
    )
    said = told(DEALT, *OPENING)[0]
    assert said == f"Rival 2 rolls {OPENING[1][5:]} onto the casinos. [boulevard.solitaire.opening]"
    assert casino(after(DEALT, *OPENING), 1)["rivals"] == [0, 7, 0, 0, 0]
    said = violation(late, 0, [8, 0, 0, 0, 0], rival=2)
    assert said == "a rival has already opened the round [boulevard.solitaire.opening]"


def test_one_die_of_each_rival_is_rolled_and_placed_with_the_players():
    """[boulevard.solitaire.roll] [boulevard.solitaire.place]"""
    state = after(DEALT, *OPENING, "roll 3 3 4 4 4 4 4 4 3r1 4r3 4r4 3r5", "place 3")
    assert (casino(state, 3)["dice"], casino(state, 3)["rivals"]) == ([2], [1, 0, 0, 0, 1])
    assert after(state, "roll 1 1 1 1 1 1 1r1 1r3 1r4 1r5").expects == "choice"


def test_the_player_rolls_on_for_the_rivals_who_win_bills():
    """[boulevard.solitaire.play-on] [boulevard.solitaire.rivals]"""
    state = after(late(8, [8, 8, 8, 8, 6]), "roll 2r5", "place 2")
    assert seen(state, "round", "expects") == (1, "roll")
    assert seen(after(state, "roll 2r5", "place 2"), "round") == 2
    state = after(late(8, [8, 8, 8, 8, 7]), "roll 2r5", "place 2")
    assert seen(state, "won", "rival_won") == ([[]], [[], [], [], [], k(90, 80)])
    said = violation(late, 0, [9, 0, 0, 0, 0])
    assert said == "rival 1 has only 8 dice [boulevard.solitaire.rivals]"


@pytest.mark.parametrize(("rivals_bills", "winners"), [(k(20), [0]), (k(30), [0]), (k(20, 10), [])])
def test_the_player_wins_by_coming_first_alone_or_not(rivals_bills, winners):
    """[boulevard.solitaire.winner]"""
    fields = {"round": 4, "won": [k(30)], "rival_won": [rivals_bills, [], [], [], []]}
    state = after(late(7, [8] * 5, **fields), "roll 1", "place 1")
    assert seen(state, "expects", "winners") == (None, winners)
