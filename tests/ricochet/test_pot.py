from tests.playing import after, legal, refusal, seen, told
from tests.ricochet.boards import board


def test_doubles_may_take_the_whole_pot_instead_of_moving():
    state = after(board([0], [0], pot=3, turn=1), "roll 1 1")
    assert legal(state) == ["move 0+2", "take-pot"]
    assert told(state, "take-pot") == ["Seat 1 takes the POT of 3 chips. [ricochet.pot.take]"]
    assert seen(after(state, "take-pot"), "reserve", "pot", "turn") == ([16, 22], 0, 0)


def test_it_takes_doubles_and_a_chip_in_the_pot():
    assert refusal(board([0], pot=1), "roll 1 2", "take-pot") == (
        "the POT can be taken only with doubles [ricochet.pot.doubles]"
    )
    assert refusal(board([0]), "roll 1 1", "take-pot") == (
        "there are no chips in the POT [ricochet.pot.empty]"
    )


def test_a_player_who_cannot_move_must_take_it():
    assert refusal(board([12], pot=1), "roll 1 1", "pass") == (
        "a player who cannot move must take the POT [ricochet.pot.forced]"
    )


def test_purple_is_no_bar_unless_switched():
    assert legal(board([10], pot=1), "roll 1 1") == ["move 10+2", "take-pot"]
    assert "take-pot" in legal(board([8], pot=1, pot_in_purple="must-move"), "roll 1 1")
    assert refusal(board([10], pot=1, pot_in_purple="must-move"), "roll 1 1", "take-pot") == (
        "a chip in PURPLE must move, so the POT cannot be taken [ricochet.pot.in-purple]"
    )
