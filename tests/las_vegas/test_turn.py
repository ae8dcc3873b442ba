from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

from dicespec.las_vegas import PLAIN, WHITE_DIE, Die, Pass, Roll, sample
from tests.las_vegas.tables import DEAL, casino, last_die, opening, table
from tests.playing import after, legal, odds, refusal, seen, told


def test_a_roll_is_read_in_any_order_and_written_ascending():
    roll = Roll([5, Die(1, WHITE_DIE), Die(1), 1])
    assert str(roll) == "roll 1 1 1w 5"
    assert {roll} == {Roll([1, 1, 5, Die(1, WHITE_DIE)])}
    assert (roll.hand, roll.numbers) == ((PLAIN, PLAIN, PLAIN, WHITE_DIE), (1, 5))
    assert repr(Roll([2])) == "Roll(dice=(Die(face=2, kind=<plain>),))"
    assert not hasattr(Die(1), "__dict__")


STATE = table(2, "phantom", at={1: {"dice": [6, 0], "white": 3}}, white=[1, 4])


def test_the_odds_of_a_mixed_hand_are_those_of_its_separate_dice():
    ways = Counter(
        "roll " + " ".join(sorted([one, other, white + "w"]))
        for one, other, white in product("123456", repeat=3)
    )
    assert odds(STATE) == {roll: Fraction(count, 216) for roll, count in ways.items()}
    rng = Random(1)
    assert {str(sample(STATE, rng)) for _ in range(1_500)} == set(odds(STATE))


ROLL = "roll 6 1 1 2 6 6 4 1"


def test_a_player_rolls_exactly_the_dice_in_hand():
    assert told(table(), ROLL) == ["Seat 0 rolls 1 1 1 2 4 6 6 6. [vegas.turn.roll]"]
    said = refusal(table(), "roll 1")
    assert said == "8 plain dice must be rolled, not 1 plain die [vegas.turn.roll]"
    got = refusal(table(), "place 1")
    assert got == "'place 1' is not possible now: the dice in hand must be rolled [vegas.turn.roll]"


def test_any_number_rolled_may_be_chosen_and_no_other():
    assert (legal(table()), table().roll) == ([], None)
    assert after(table(), ROLL).roll.numbers == (1, 2, 4, 6)
    assert legal(table(), ROLL) == ["place 1", "place 2", "place 4", "place 6"]
    assert seen(after(table(), ROLL), "expects", "turn") == ("choice", 0)
    assert refusal(table(), ROLL, "place 3") == "no die in the roll shows a 3 [vegas.turn.choose]"
    assert refusal(table(), ROLL, ROLL).endswith(
        "now: one of the numbers rolled must be placed on its casino [vegas.turn.choose]"
    )


def test_every_die_that_shows_the_number_joins_those_already_there():
    state = table(at={6: {"dice": [0, 2]}})
    assert told(state, ROLL, "place 6") == ["Seat 0 places 6 6 6 on casino 6. [vegas.turn.place]"]
    state = after(state, ROLL, "place 6")
    assert casino(state, 6) == {"bills": [50_000], "dice": [3, 2], "white": 0}
    assert state == table(at={6: {"dice": [3, 2]}}, turn=1)


def test_play_passes_clockwise_and_nobody_passes():
    """[vegas.turn.order]"""
    turns = [after(table(3, turn=seat), ROLL, "place 2").turn for seat in range(3)]
    assert turns == [1, 2, 0]
    no_pass = "a player who has dice must roll and place some [vegas.turn.no-pass]"
    assert (refusal(table(), "pass"), str(Pass())) == (no_pass, "pass")
    assert refusal(table(), ROLL, "pass") == no_pass


def test_a_seat_without_dice_is_skipped_even_if_one_is_left_to_play_alone():
    state = table(3, at={1: {"dice": [5, 8, 5]}})
    assert seen(after(state, "roll 1 2 3", "place 2"), "hands", "turn") == ([2, 0, 3], 2)
    assert told(state, "roll 1 2 3", "place 2") == [
        "Seat 0 places 2 on casino 2. [vegas.turn.place]",
        "Seat 1 has no dice left and is skipped. [vegas.turn.skip]",
    ]
    state = after(table(3, at={1: {"dice": [6, 8, 8]}}), "roll 1 2", "place 2")
    assert seen(state, "round", "turn", "expects") == (1, 0, "roll")


ALL_ON_ONE = ("roll 1 1 1 1 1 1 1 1", "place 1")


def test_the_next_round_has_fresh_casinos_and_the_next_first_player():
    """[vegas.round.dice-back] [vegas.round.new-deal]"""
    state = after(last_die(3), "place 6")
    assert seen(state, "round", "turn", "expects", "hands") == (2, 1, "deal", [8, 8, 8])
    assert seen(state, "casinos") == seen(opening(3), "casinos")
    said = told(last_die(3), "place 6")[-1]
    assert said == "The First Player card passes to Seat 1 for round 2. [vegas.round.first-player]"
    state, starters = opening(3, first=1, deck={90_000: 24}), []
    while not state.is_over:
        state = after(state, *[DEAL[0]] * 6)
        starters.append(state.turn)
        state = after(state, *ALL_ON_ONE * 3)
    assert starters == [1, 2, 0, 1]
