from dicespec.ricochet import Roll
from tests.playing import after, legal, refusal, seen, told
from tests.ricochet.boards import board
from tests.rows import for_each


def test_a_roll_is_read_in_either_order():
    assert (str(Roll(6, 1)), repr(Roll(6, 1))) == ("roll 1 6", "Roll(low=1, high=6)")
    assert {Roll(6, 1)} == {Roll(1, 6)}


def test_a_turn_is_one_roll_and_one_choice():
    assert told(board([0]), "roll 2 1") == ["Seat 0 rolls 1 and 2. [ricochet.turn.roll]"]
    assert (board([0]).roll, after(board([0]), "roll 2 1").roll.total) == (None, 3)
    said = refusal(board([0]), "move 0+3")
    assert said == "'move 0+3' is not possible now: the dice must be rolled [ricochet.turn.roll]"
    assert refusal(board([0]), "roll 1 2", "roll 1 2").endswith(
        "now: the dice have been rolled, and that roll must be played [ricochet.turn.roll]"
    )


def test_play_passes_clockwise_even_after_doubles():
    """[ricochet.turn.order]"""
    states = [after(board([0], [0], [0], turn=seat), "roll 1 1", "move 0+2") for seat in range(3)]
    assert [seen(state, "turn", "expects") for state in states] == [(n, "roll") for n in (1, 2, 0)]


def test_a_player_who_can_move_must_unless_passing_is_allowed():
    """[ricochet.white.no-waiting]"""
    assert legal(board([8]), "roll 1 3") == ["move 8+4"]
    said = refusal(board([8]), "roll 1 3", "pass")
    assert said == "a player who can move may not pass [ricochet.turn.pass]"
    assert legal(board([8], passing="allowed"), "roll 1 3") == ["move 8+4", "pass"]
    assert after(board([8], passing="allowed"), "roll 1 3", "pass").turn == 1
    assert legal(board([9], passing="allowed"), "roll 1 3") == ["move 9+4"]


def test_a_player_without_chips_rolls_on_for_the_pot():
    """[ricochet.turn.no-chips]"""
    state = board([], [0], reserve=[0, 38], pot=1)
    assert legal(state, "roll 1 2") == ["pass"]
    assert told(state, "roll 1 2", "pass") == ["Seat 0 passes. [ricochet.turn.pass]"]
    assert legal(state, "roll 1 1") == ["take-pot"]


def test_one_chip_takes_the_total_or_two_take_a_die_each():
    """[ricochet.white.free]"""
    assert legal(board([0, 7]), "roll 1 2") == [
        *("move 0+3", "move 7+3"),
        *("move 0+1 7+2", "move 0+2 7+1", "move 7+1 0+2", "move 7+2 0+1"),
    ]
    assert legal(board([0, 0, 0]), "roll 2 2") == ["move 0+4", "move 0+2 0+2"]


def test_a_total_moves_one_chip_forward_over_any_colour():
    """[ricochet.move.forward] [ricochet.move.landing] [ricochet.white.safe]"""
    state = board([0, 0], [4, 8])
    assert seen(after(state, "roll 2 6", "move 0+8"), "chips", "pot") == ([[0, 8], [4, 8]], 0)
    said = told(state, "roll 2 6", "move 0+8")
    assert said == ["Seat 0 moves a chip by 8, from 0 to 8. [ricochet.move.total]"]


def test_a_split_is_played_in_the_order_named():
    """[ricochet.move.order]"""
    assert told(board([0, 7]), "roll 1 2", "move 7+1 0+2") == [
        "Seat 0 moves a chip by 1, from 7 to 8. [ricochet.move.split]",
        "Seat 0 moves a chip by 2, from 0 to 2. [ricochet.move.split]",
    ]
    assert seen(after(board([0, 0]), "roll 1 2", "move 0+2 0+1"), "chips")[0] == [1, 2]
    assert seen(after(board([0, 1]), "roll 1 2", "move 0+1 1+2"), "chips")[0] == [1, 3]


def test_a_seven_is_split_unless_a_switch_lets_a_lone_chip_take_it():
    assert legal(board([0, 0]), "roll 3 4") == ["move 0+3 0+4", "move 0+4 0+3"]
    assert legal(board([13, 12]), "roll 3 4") == ["pass"]
    assert legal(board([13, 12], lone_seven="use-total"), "roll 3 4") == ["move 13+7"]
    assert after(board([0], lone_seven="use-total"), "roll 3 4", "move 0+7").turn == 1
    assert "move 0+7" not in legal(board([0, 0], lone_seven="use-total"), "roll 3 4")


def test_a_chip_that_overshoots_ricochets_and_then_heads_forward_again():
    """[ricochet.move.exact] [ricochet.move.double-line] [ricochet.move.always]"""
    assert told(board([15]), "roll 1 2", "move 15+3") == [
        "Seat 0 moves a chip by 3, from 15 to 14. [ricochet.move.total]",
        "The chip overshot GREEN, and ricocheted back to 14. [ricochet.move.ricochet]",
    ]
    state = after(board([15]), "roll 1 2", "move 15+3", "roll 1 1", "move 0+2")
    assert seen(after(state, "roll 1 1", "move 14+2"), "greens") == [1, 0]


ALONE = "a chip that moves alone takes the total, 3, not 2 [ricochet.move.total]"
EACH_DIE = "a split moves one chip by 1 and one by 2 [ricochet.move.split]"
TWO_CHIPS = "a split moves two different chips [ricochet.move.two-chips]"
NO_CHIP = "the player has no chip on square 3 [ricochet.move.own-chip]"


@for_each(
    "chips, roll, move, message",
    ([0], "1 2", "3+3", NO_CHIP),
    ([0, 0], "1 2", "3+1 0+2", NO_CHIP),
    ([0, 0], "1 2", "0+1 3+2", NO_CHIP),
    ([0], "1 2", "0+2", ALONE),
    ([0, 0], "1 2", "0+1 0+1", EACH_DIE),
    ([0, 7], "1 2", "0+1 0+2", TWO_CHIPS),
    ([0, 7], "1 2", "0+1 1+2", TWO_CHIPS),
    ([0, 0], "3 4", "0+7", "a seven must be split between two chips [ricochet.move.seven]"),
    ([0, 12], "3 4", "0+7", "one chip alone cannot play a seven [ricochet.move.lone-seven]"),
)
def test_an_illegal_move_is_refused_with_its_clause(chips, roll, move, message):
    """[ricochet.move.own-chip] [ricochet.move.two-chips]"""
    assert refusal(board(chips, [3]), f"roll {roll}", f"move {move}") == message


def test_only_a_total_may_be_allowed_to_ricochet():
    state = board([13, 15], overshoot="total-only")
    splits = ["move 13+3 15+1", "move 15+1 13+3"]
    assert legal(state, "roll 1 3") == ["move 13+4", "move 15+4", *splits]
    assert seen(after(state, "roll 1 3", splits[0]), "greens") == [1, 0]
    assert legal(state, "roll 3 4") == ["pass"]
    for move in ("move 15+3 13+1", "move 13+1 15+3"):
        said = refusal(state, "roll 1 3", move)
        assert said == "half of a split may not pass the double line [ricochet.move.always]"
    assert "double line" in refusal(state, "roll 1 4", "move 15+1 13+4")
