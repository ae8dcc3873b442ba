from attrs import evolve

from dicespec.ricochet import Section, Setup, start
from dicespec.ricochet.game import check_position
from dicespec.ricochet.setup import NAMES
from tests.playing import after, legal, refusal, seen, violation
from tests.ricochet.boards import board
from tests.rows import for_each


@for_each("players", 2, 3, 4)
def test_each_player_has_twenty_chips_five_of_them_on_start(players):
    """[ricochet.setup.chips] [ricochet.setup.start] [ricochet.setup.lanes]"""
    state = start(Setup(players))
    assert seen(state, "chips", "reserve") == ([[0] * 5] * players, [15] * players)
    assert seen(state, "greens", "pot", "finisher", "winners") == ([0] * players, 0, None, [])


@for_each("players", 1, 5)
def test_two_to_four_play(players):
    said = violation(Setup, players)
    assert said == f"this game is for 2 to 4 players, not {players} [ricochet.setup.players]"


def test_the_default_lane_and_a_named_first_seat():
    """[ricochet.setup.lane]"""
    assert Setup(2).lane == "SWWWBBRWWPPWOWPWG"
    assert " ".join(map(NAMES.get, "SWBRPOG")) == "START WHITE BLUE RED PURPLE ORANGE GREEN"
    state = start(Setup(3, first=2))
    assert state == board(*[[0] * 5] * 3, turn=2, first=2)
    said = violation(Setup, 3, first=3)
    assert said == "there is no seat 3 to start the game [ricochet.setup.first]"


@for_each("lane", f"S{'W' * 10}G", f"S{'W' * 30}G", f"S{'W' * 11}XG", "W" * 13)
def test_a_lane_has_eleven_to_twenty_nine_squares_between_its_ends(lane):
    assert [len(Setup(2, lane=f"S{'W' * n}G").lane) for n in (11, 29)] == [13, 31]
    assert violation(Setup, 2, lane=lane) == (
        f"a lane has 11 to 29 letters of WBRPO between an S and a G; {lane!r} does not "
        "[ricochet.setup.lane-shape]"
    )


@for_each("chips", 5, 25, 100)
def test_each_player_starts_with_so_many_chips(chips):
    """[ricochet.setup.chips]"""
    assert start(Setup(3, chips=chips)).sections == (Section((0,) * 5, 0, chips - 5),) * 3
    other = evolve(board([0]), setup=Setup(2, chips=chips))
    assert violation(check_position, other).startswith(f"the game has {2 * chips} chips, not 40")


@for_each(
    "squares, roll, may_pass",
    ([14], "roll 1 2", True),  # Even from PURPLE.
    ([14], "roll 1 1", False),  # An exact count.
    ([13], "roll 1 1", False),
    ([13, 0], "roll 4 5", False),  # Another chip can take the total.
    ([15, 15], "roll 2 3", True),
    ([15, 11], "roll 3 4", True),  # Only one die of each split overshoots.
    ([15, 8], "roll 1 6", False),
    ([15, 15], "roll 1 3", False),  # The 1 fills a GREEN, so the 3 is not played.
)
def test_a_player_may_pass_if_every_move_would_overshoot(squares, roll, may_pass):
    """[ricochet.move.always]"""
    state = after(board(squares, overshoot="optional"), roll)
    assert ("pass" in legal(state)) == may_pass
    assert "pass" not in legal(board(squares), roll)
    if may_pass:
        assert after(state, "pass").sections == state.sections
    else:
        assert refusal(state, "pass").endswith("[ricochet.turn.pass]")


def test_a_player_with_no_move_must_still_take_the_pot():
    state = board([], pot=1, overshoot="optional")
    assert refusal(state, "roll 2 2", "pass").endswith("[ricochet.pot.forced]")
