from inspect import getfullargspec

import pytest

from dicespec.ricochet import Setup, start
from dicespec.ricochet.setup import NAMES
from tests.playing import seen, unusable, violation
from tests.ricochet.boards import board


@pytest.mark.parametrize("players", [2, 3, 4])
def test_each_player_has_twenty_chips_five_of_them_on_start(players):
    """[ricochet.setup.chips] [ricochet.setup.start] [ricochet.setup.lanes]"""
    state = start(Setup(players))
    assert seen(state, "chips", "reserve") == ([[0] * 5] * players, [15] * players)
    assert seen(state, "greens", "pot", "finisher", "winners") == ([0] * players, 0, None, [])


@pytest.mark.parametrize("players", [1, 5])
def test_two_to_four_play(players):
    assert violation(Setup, players) == (
        f"this game is for 2 to 4 players, not {players} [ricochet.setup.players]"
    )


def test_the_default_lane():
    """[ricochet.setup.lane]"""
    assert Setup(2).lane == "SWWWBBRWWPPWOWPWG"
    assert (
        " ".join(NAMES[letter] for letter in "SWBRPOG")
        == "START WHITE BLUE RED PURPLE ORANGE GREEN"
    )


@pytest.mark.parametrize("squares", [11, 29])
def test_a_lane_has_eleven_to_twenty_nine_squares_between_its_ends(squares):
    assert len(Setup(2, lane=f"S{'W' * squares}G").lane) == squares + 2


@pytest.mark.parametrize("lane", [f"S{'W' * 10}G", f"S{'W' * 30}G", f"S{'W' * 11}XG", "W" * 13])
def test_any_other_lane_is_refused(lane):
    assert violation(Setup, 2, lane=lane) == (
        f"a lane has 11 to 29 letters of WBRPO between an S and a G; {lane!r} does not "
        "[ricochet.setup.lane-shape]"
    )


def test_naming_the_first_seat_replaces_the_roll_off():
    state = start(Setup(3, first=2))
    assert state == board(*[[0] * 5] * 3, turn=2, first=2)
    assert violation(Setup, 3, first=3) == (
        "there is no seat 3 to start the game [ricochet.setup.first]"
    )


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"players": 2.0}, "players must be a whole number, not 2.0"),
        ({"first": False}, "first must be a whole number, not False"),
        ({"variants": "x"}, "variants must be a list, not 'x'"),
        ({"variants": ["phantom"]}, "unknown Ricochet variant 'phantom'; there are none"),
        ({"lane": 5}, "the lane must be a text such as SWWWBBRWWPPWOWPWG, not 5"),
    ],
)
def test_a_meaningless_set_up_is_refused_with_the_cause(keywords, message):
    assert unusable(Setup, **{"players": 2, **keywords}) == message


@pytest.mark.parametrize(
    ("switch", "default", "other"),
    [
        ("passing", "when-stuck", "allowed"),
        ("lone-seven", "lose-turn", "use-total"),
        ("pot-in-purple", "allowed", "must-move"),
        ("blue-capture", "any-square", "same-square"),
        ("match-pot", "stays", "to-winner"),
        ("next-starter", "next-seat", "winner"),
        ("refill", "each-match", "never"),
        ("dead-match", "void", "stall"),
        ("overshoot", "ricochets", "optional"),
    ],
)
def test_each_switch_has_two_readings(switch, default, other):
    keyword = switch.replace("-", "_")
    assert getattr(Setup(2), keyword) == default
    assert unusable(Setup, 2, **{keyword: "?"}) == (
        f"unknown {switch} value '?'; choose from '{default}', '{other}'"
    )


def test_switches_are_keywords_only():
    assert getfullargspec(Setup).args == ["self", "players", "variants"]
