"""The switches for the number of chips, and for a move that would overshoot."""

import pytest
from attrs import evolve

from dicespec.ricochet import Section, Setup, start
from dicespec.ricochet.game import check_position
from tests.playing import after, legal, refusal, unusable, violation
from tests.ricochet.boards import board


@pytest.mark.parametrize("chips", [5, 25, 100])
def test_each_player_starts_with_so_many_chips(chips):
    """[ricochet.setup.chips]"""
    assert start(Setup(3, chips=chips)).sections == (Section((0,) * 5, 0, chips - 5),) * 3
    other = evolve(board([0]), setup=Setup(2, chips=chips))
    assert violation(check_position, other).startswith(f"the game has {2 * chips} chips, not 40")


@pytest.mark.parametrize("chips", [4, 101])
def test_other_numbers_are_refused_with_the_range(chips):
    assert unusable(Setup, 2, chips=chips) == f"chips must be from 5 to 100, not {chips}"


@pytest.mark.parametrize(
    ("squares", "roll", "may_pass"),
    [
        ([14], "roll 1 2", True),  # Even from PURPLE.
        ([14], "roll 1 1", False),  # An exact count.
        ([13], "roll 1 1", False),
        ([13, 0], "roll 4 5", False),  # Another chip can take the total.
        ([15, 15], "roll 2 3", True),
        ([15, 11], "roll 3 4", True),  # Only one die of each split overshoots.
        ([15, 8], "roll 1 6", False),
        ([15, 15], "roll 1 3", False),  # The 1 fills a GREEN, so the 3 is not played.
    ],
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
