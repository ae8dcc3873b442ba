import pytest

from dicespec.las_vegas import Setup
from tests.las_vegas.tables import opening
from tests.playing import seen, violation


@pytest.mark.parametrize("players", [2, 6, 7, 8])
def test_up_to_eight_play(players):
    assert seen(opening(players, "extra-dice"), "hands") == [8] * players


@pytest.mark.parametrize("players", [1, 9])
def test_no_other_number_does(players):
    assert violation(Setup, players, ["extra-dice"]) == (
        f"this game is for 2 to 8 players, not {players} [boulevard.extra-dice.players]"
    )


@pytest.mark.parametrize(("players", "share"), [(2, 4), (3, 2), (4, 2), (5, 2)])
def test_two_more_white_dice_serve_a_fifth_player_only(players, share):
    """[boulevard.extra-dice.white]"""
    state = opening(players, "extra-dice", "phantom")
    assert seen(state, "white") == [share] * players
    assert state.setup.ruleset.white_dice == (10 if players == 5 else 8)


def test_six_cannot_play_with_the_phantom():
    assert violation(Setup, 6, ["extra-dice", "phantom"]) == (
        "the white dice are enough for 5 players, not 6 [boulevard.extra-dice.phantom-limit]"
    )
