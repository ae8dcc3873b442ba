from tests.playing import after, legal, refusal, seen, step, told
from tests.ricochet.boards import board
from tests.rows import for_each


def test_red_sends_a_chip_to_the_pot_as_it_lands():
    """[ricochet.red.at-once]"""
    state = after(board([0, 0], pot=1), "roll 1 6")
    assert seen(after(state, "move 0+6 0+1"), "chips", "pot") == ([[1], [0]], 2)
    assert told(state, "move 0+6 0+1")[:2] == [
        "Seat 0 moves a chip by 6, from 0 to 6. [ricochet.move.split]",
        "Square 6 is RED, so the chip goes to the POT. [ricochet.red.pot]",
    ]


def test_landing_in_blue_takes_every_rival_chip_in_blue():
    """[ricochet.blue.any-square] [ricochet.blue.reserve] [ricochet.blue.safe]"""
    state = after(board([0], [3], [0, 4, 5, 7], greens=[0, 0, 1]), "roll 1 3")
    got = after(state, "move 0+4")
    assert got == board([4], [3], [0, 7], greens=[0, 0, 1], reserve=[21, 19, 15], turn=1)
    assert told(state, "move 0+4") == [
        "Seat 0 moves a chip by 4, from 0 to 4. [ricochet.move.total]",
        "Seat 0 takes 2 chips in BLUE from Seat 2. [ricochet.blue.capture]",
    ]


def test_blue_spares_own_chips_and_by_a_switch_other_squares():
    """[ricochet.blue.own]"""
    assert seen(after(board([0, 4, 5]), "roll 1 3", "move 0+4"), "chips")[0] == [4, 4, 5]
    state = after(board([0], [4, 5], blue_capture="same-square"), "roll 1 3", "move 0+4")
    assert seen(state, "chips") == [[4], [5]]


def test_from_the_next_turn_the_chip_in_purple_nearest_green_takes_the_total():
    """[ricochet.purple.seven] [ricochet.purple.when]"""
    state = after(board([0, 9, 10, 13]), "roll 3 4")
    assert legal(state) == ["move 10+7"]
    said = told(state, "move 10+7")[0]
    assert said == "Seat 0 moves a chip by 7, from 10 to 15. [ricochet.purple.total]"
    assert seen(after(board([8, 8], [9]), "roll 1 2", "move 8+1 8+2"), "chips")[0] == [9, 10]


FIRST = "the chip in PURPLE on square 10 must move first [ricochet.purple.first]"
TOTAL = "a chip in PURPLE must take the total [ricochet.purple.total]"


@for_each(
    "move, message",
    ("13+3", FIRST),
    ("0+1 13+2", FIRST),
    ("9+3", "the chip in PURPLE on square 10 must move first [ricochet.purple.nearest]"),
    ("10+1 0+2", TOTAL),
    ("0+1 10+2", TOTAL),
)
def test_no_other_move_is_allowed(move, message):
    """[ricochet.purple.first]"""
    assert refusal(board([0, 9, 10, 13]), "roll 1 2", f"move {move}") == message


def test_a_chip_in_orange_is_frozen():
    assert told(board([8]), "roll 1 3", "move 8+4") == [
        "Seat 0 moves a chip by 4, from 8 to 12. [ricochet.move.total]",
        "Square 12 is ORANGE, so the chip is frozen until the match ends. [ricochet.orange.frozen]",
    ]
    assert legal(board([0, 12]), "roll 1 2") == ["move 0+3"]
    for move in ("move 12+3", "move 0+1 12+2"):
        said = refusal(board([0, 12]), "roll 1 2", move)
        assert said == "the chip in ORANGE on square 12 is frozen [ricochet.orange.frozen]"


@for_each("chip, landing", (2, 6), (8, 12), (15, 13))
def test_the_event_of_a_landing_says_whose_chip_it_was(chip, landing):
    _, (_, event) = step(board([0], [chip], turn=1), "roll 1 3", f"move {chip}+4")
    assert (event.seat, event.square) == (1, landing)


def test_doubles_may_take_the_whole_pot_instead_of_moving():
    state = after(board([0], [0], pot=3, turn=1), "roll 1 1")
    assert legal(state) == ["move 0+2", "take-pot"]
    assert told(state, "take-pot") == ["Seat 1 takes the POT of 3 chips. [ricochet.pot.take]"]
    assert seen(after(state, "take-pot"), "reserve", "pot", "turn") == ([16, 22], 0, 0)


def test_it_takes_doubles_and_a_chip_in_the_pot_and_may_be_forced():
    said = refusal(board([0], pot=1), "roll 1 2", "take-pot")
    assert said == "the POT can be taken only with doubles [ricochet.pot.doubles]"
    said = refusal(board([0]), "roll 1 1", "take-pot")
    assert said == "there are no chips in the POT [ricochet.pot.empty]"
    said = refusal(board([12], pot=1), "roll 1 1", "pass")
    assert said == "a player who cannot move must take the POT [ricochet.pot.forced]"


def test_purple_is_no_bar_unless_switched():
    assert legal(board([10], pot=1), "roll 1 1") == ["move 10+2", "take-pot"]
    assert "take-pot" in legal(board([8], pot=1, pot_in_purple="must-move"), "roll 1 1")
    said = refusal(board([10], pot=1, pot_in_purple="must-move"), "roll 1 1", "take-pot")
    assert said == "a chip in PURPLE must move, so the POT cannot be taken [ricochet.pot.in-purple]"
