"""The game for one in the 2018 rulebook."""

from fractions import Fraction

from dicespec.las_vegas import Setup
from tests.las_vegas.tables import DEAL, casino, k, opening, table
from tests.playing import after, odds, refusal, seen, told, violation
from tests.rows import for_each

DEALT = after(opening(1, "solo"), *DEAL)
OPENING = ("rival 2", "roll " + "1r2 " * 7 + "6r2")


def late(own, rivals, **fields):
    """A table with so many dice placed, all on casino 1."""
    return table(1, "solo", at={1: {"dice": [own], "rivals": rivals}}, **fields)


def test_one_plays_against_four_rivals_alone_or_with_big_bills():
    """[vegas.solo.players] [vegas.solo.rivals] [vegas.solo.combinations]"""
    assert seen(DEALT, "hands", "rival_hands") == ([8], [8] * 4)
    assert violation(late, 0, [9, 0, 0, 0]) == "rival 1 has only 8 dice [vegas.solo.rivals]"
    said = violation(late, 0, [2, 0, 0, 0], rulings={"dice": 1})
    assert said.startswith("rival 1 has only 1 die ")
    assert Setup(1, ["solo", "big-bills"]).variants == ("solo", "big-bills")
    said = violation(Setup, 1, ["solo", "phantom", "kickers"])
    assert said == "solo combines only with big-bills, not with kickers [vegas.solo.combinations]"


def test_any_of_the_four_is_drawn_and_rolls_all_its_dice():
    """[vegas.solo.drawn] [vegas.solo.opening]"""
    assert odds(DEALT) == {f"rival {number}": Fraction(1, 4) for number in (1, 2, 3, 4)}
    assert told(DEALT, "rival 2") == ["Rival 2 is drawn to open the round. [vegas.solo.opening]"]
    assert told(DEALT, *OPENING)[0].endswith("6r2 onto the casinos. [vegas.solo.opening]")
    assert casino(after(DEALT, *OPENING), 1)["rivals"] == [0, 7, 0, 0]
    said = refusal(DEALT, "rival 5")
    assert said == "rival 5 is not among those that can be drawn [vegas.solo.opening]"
    assert refusal(DEALT, "place 1").endswith("[vegas.solo.opening]")
    assert refusal(DEALT, "rival 2", "roll 1r2").endswith("[vegas.solo.opening]")


def test_a_second_opener_is_drawn_from_the_rest():
    """[vegas.solo.openers]"""
    state = after(opening(1, "solo", openers=2), *DEAL, *OPENING)
    at = {1: {"rivals": [0, 7, 0, 0]}, 6: {"rivals": [0, 1, 0, 0]}}
    assert state == table(1, "solo", rulings={"openers": 2}, at=at)
    assert odds(state) == {f"rival {number}": Fraction(1, 3) for number in (1, 3, 4)}
    assert refusal(state, "rival 2").startswith("rival 2 is not among")
    state = after(state, "rival 4", "roll " + "2r4 " * 8)
    assert after(state, "roll 1 1r1 1r3").expects == "choice"


def test_no_rival_has_dice_down_before_its_time():
    due = "play cannot have begun: a rival must be drawn to open the round [vegas.solo.opening]"
    assert violation(late, 0, [1, 0, 0, 0]) == due
    said = violation(late, 0, [8, 0, 0, 0], rival=1, rulings={"openers": 2})
    assert said.startswith("rival 1 is")
    dealing = {1: {"rivals": [8, 0, 0, 0]}, 6: {"bills": []}}
    assert violation(table, 1, "solo", at=dealing, expects="deal").endswith("[vegas.deal.minimum]")
    placed = {5: {"dice": [8], "rivals": [8, 8, 8, 8]}, 6: {"bills": []}}
    assert violation(table, 1, "solo", at=placed).endswith("[vegas.payout.when]")


@for_each("dice, own_dice, hand", (8, 1, 1), (10, 7, 7), (10, 8, 10))
def test_the_player_may_have_fewer_dice(dice, own_dice, hand):
    """[vegas.solo.own-dice]"""
    state = opening(1, "solo", dice=dice, own_dice=own_dice)
    assert seen(state, "hands", "rival_hands") == ([hand], [dice] * 4)


def test_each_colour_rolls_one_die_until_none_has_any():
    """[vegas.solo.roll] [vegas.solo.place] [vegas.solo.play-on] [vegas.solo.length]"""
    state = after(DEALT, *OPENING)
    assert len(odds(state)) == 6**4
    assert refusal(state, "roll 3 3 3r1 4r3 4r4").endswith("[vegas.solo.roll]")
    assert told(state, "roll 3 3r1 4r3 4r4") == ["Seat 0 rolls 3 3r1 4r3 4r4. [vegas.turn.roll]"]
    state = after(state, "roll 3 3r1 4r3 4r4", "place 3")
    assert (casino(state, 3)["dice"], casino(state, 3)["rivals"]) == ([1], [1, 0, 0, 0])
    assert seen(state, "hands", "rival_hands") == ([7], [7, 0, 8, 8])
    assert violation(late, 0, [8, 8, 8, 8], roll="1 1").endswith("[vegas.solo.roll]")
    state = after(late(8, [8, 8, 8, 6]), "roll 2r4", "place 2")
    assert seen(state, "round", "expects") == (1, "roll")
    assert seen(after(state, "roll 2r4", "place 2"), "round", "expects") == (2, "deal")


@for_each(
    "own, winners, said",
    (k(40), [0], "Seat 0 wins the game with $40,000, against $30,000."),
    (k(30), [], "The rivals together win the game with $30,000, against $30,000."),
    (k(20), [], "The rivals together win the game with $30,000, against $20,000."),
)
def test_the_player_must_beat_all_the_rivals_together(own, winners, said):
    """[vegas.solo.winner]"""
    state = late(7, [8] * 4, round=4, won=[own], rival_won=[k(10), [], k(10), k(10)], roll="1")
    assert told(state, "place 1")[-1] == f"{said} [vegas.solo.winner]"
    assert seen(after(state, "place 1"), "expects", "winners") == (None, winners)
    assert after(state, "place 1").phase.leaders == ((0,) if winners else (1, 2, 3, 4))
