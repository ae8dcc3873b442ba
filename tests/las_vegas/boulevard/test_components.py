import pytest

from dicespec.las_vegas import Setup
from tests.las_vegas.tables import casino, opening, table
from tests.playing import after, refusal, seen, violation


def test_up_to_eight_play_but_fewer_with_some_variants():
    assert [len(opening(players, "extra-dice").hands) for players in (2, 6, 8)] == [2, 6, 8]
    for players, variants, due in [
        (1, [], "this game is for 2 to 8 players, not 1 [boulevard.extra-dice.players]"),
        (9, [], "this game is for 2 to 8 players, not 9 [boulevard.extra-dice.players]"),
        (8, ["kickers"], "kickers are for at most 7 players, not 8 [boulevard.kickers.players]"),
        (8, ["large-dice"], "there are 7 large dice, too few for 8 [boulevard.large-dice.players]"),
    ]:
        assert violation(Setup, players, ["extra-dice", *variants]) == due
    due = "the white dice are enough for 5 players, not 6 [boulevard.extra-dice.phantom-limit]"
    assert violation(Setup, 6, ["extra-dice", "phantom"]) == due


@pytest.mark.parametrize(("players", "share"), [(2, 4), (3, 2), (4, 2), (5, 2)])
def test_two_more_white_dice_serve_a_fifth_player_only(players, share):
    """[boulevard.extra-dice.white]"""
    state = opening(players, "extra-dice", "phantom")
    assert seen(state, "white") == [share] * players
    assert state.setup.ruleset.white_dice == (10 if players == 5 else 8)


@pytest.mark.parametrize(("players", "minimum"), [(2, 30_000), (3, 40_000), (8, 90_000)])
def test_the_minimum_rises_with_the_players(players, minimum):
    """[boulevard.scaled-minimum.amount]"""
    state = opening(players, "scaled-minimum", "extra-dice", deck={minimum - 1: 1, 1: 3})
    state = after(state, f"deal {minimum - 1}", "deal 1", "deal 1")
    assert casino(state, 1)["bills"] == [minimum - 1, 1]


def test_five_hundred_thousand_dollar_bills_join_the_deck():
    """[boulevard.big-bills.deck]"""
    assert opening(2, "big-bills").deck == (100_000,) * 5 + opening().deck


def test_a_large_die_is_one_of_eight_for_up_to_seven_and_counts_as_two():
    """[boulevard.large-dice.hand] [boulevard.large-dice.weight]"""
    assert seen(opening(7, "large-dice", "extra-dice"), "hands", "large") == ([8] * 7, [1] * 7)
    said = refusal(table(2, "large-dice"), "roll 1")
    assert said == "7 plain dice and 1 large die must be rolled, not 1 plain die [vegas.turn.roll]"
    state = after(table(2, "large-dice"), "roll 1 1b 2 2 2 2 2 2", "place 1")
    assert (casino(state, 1)["dice"], seen(state, "hands")) == ([3, 0], [6, 8])
