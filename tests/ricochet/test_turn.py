from tests.playing import after, legal, refusal, seen, told
from tests.ricochet.boards import board


def test_a_turn_is_one_roll_and_one_choice():
    assert told(board([0]), "roll 2 1") == ["Seat 0 rolls 1 and 2. [ricochet.turn.roll]"]
    assert (board([0]).roll, after(board([0]), "roll 2 1").roll.total) == (None, 3)
    assert refusal(board([0]), "move 0+3") == (
        "'move 0+3' is not possible now: the dice must be rolled [ricochet.turn.roll]"
    )
    assert refusal(board([0]), "roll 1 2", "roll 1 2").endswith(
        "now: the dice have been rolled, and that roll must be played [ricochet.turn.roll]"
    )


def test_play_passes_clockwise_even_after_doubles():
    """[ricochet.turn.order]"""
    states = [after(board([0], [0], [0], turn=seat), "roll 1 1", "move 0+2") for seat in range(3)]
    assert [seen(state, "turn", "expects") for state in states] == [(n, "roll") for n in (1, 2, 0)]


def test_a_player_who_can_move_must():
    """[ricochet.white.no-waiting]"""
    assert legal(board([8]), "roll 1 3") == ["move 8+4"]
    assert refusal(board([8]), "roll 1 3", "pass") == (
        "a player who can move may not pass [ricochet.turn.pass]"
    )


def test_a_player_without_chips_rolls_on_for_the_pot():
    """[ricochet.turn.no-chips]"""
    state = board([], [0], reserve=[0, 38], pot=1)
    assert legal(state, "roll 1 2") == ["pass"]
    assert told(state, "roll 1 2", "pass") == ["Seat 0 passes. [ricochet.turn.pass]"]
    assert legal(state, "roll 1 1") == ["take-pot"]


def test_passing_can_be_allowed_outside_purple():
    assert legal(board([8], passing="allowed"), "roll 1 3") == ["move 8+4", "pass"]
    assert after(board([8], passing="allowed"), "roll 1 3", "pass").turn == 1
    assert legal(board([9], passing="allowed"), "roll 1 3") == ["move 9+4"]
