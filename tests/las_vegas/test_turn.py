from tests.las_vegas.tables import casino, table
from tests.playing import after, legal, refusal, seen, told

ROLL = "roll 6 1 1 2 6 6 4 1"


def test_a_player_rolls_exactly_the_dice_in_hand():
    assert told(table(), ROLL) == ["Seat 0 rolls 1 1 1 2 4 6 6 6. [vegas.turn.roll]"]
    assert refusal(table(), "roll 1") == (
        "8 plain dice must be rolled, not 1 plain die [vegas.turn.roll]"
    )
    assert refusal(table(), "place 1") == (
        "'place 1' is not possible now: the dice in hand must be rolled [vegas.turn.roll]"
    )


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


def test_nobody_passes():
    no_pass = "a player who has dice must roll and place some [vegas.turn.no-pass]"
    assert refusal(table(), "pass") == no_pass
    assert refusal(table(), ROLL, "pass") == no_pass


def test_play_passes_clockwise():
    """[vegas.turn.order]"""
    turns = [after(table(3, turn=seat), ROLL, "place 2").turn for seat in range(3)]
    assert turns == [1, 2, 0]


def test_a_seat_without_dice_is_skipped():
    state = table(3, at={1: {"dice": [5, 8, 5]}})
    assert seen(after(state, "roll 1 2 3", "place 2"), "hands", "turn") == ([2, 0, 3], 2)
    assert told(state, "roll 1 2 3", "place 2") == [
        "Seat 0 places 2 on casino 2. [vegas.turn.place]",
        "Seat 1 has no dice left and is skipped. [vegas.turn.skip]",
    ]


def test_the_last_player_with_dice_plays_on_alone():
    state = after(table(3, at={1: {"dice": [6, 8, 8]}}), "roll 1 2", "place 2")
    assert seen(state, "round", "turn", "expects") == (1, 0, "roll")
