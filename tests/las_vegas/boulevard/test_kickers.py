import pytest

from dicespec.las_vegas import PLAIN, WHITE, WHITE_DIE
from dicespec.las_vegas.boulevard import LARGE, Kick
from tests.las_vegas.tables import casino, opening, table
from tests.playing import after, legal, refusal, seen, told, unusable, violation

ONE_KICKER = ("roll 1 1k 2 2 2 2 2 2k", "place 1")
TWO_KICKERS = ("roll 1 1k 1k 2 2 2 2 2", "place 1")


def facing(*dice):
    return table(len(dice), "kickers", at={1: {"dice": list(dice)}})


@pytest.mark.parametrize(("players", "kickers"), [(2, 2), (5, 2), (6, 1), (7, 1)])
def test_kickers_are_among_the_eight_dice(players, kickers):
    """[boulevard.kickers.hand]"""
    state = opening(players, "kickers", "extra-dice")
    assert seen(state, "hands", "kickers") == ([8] * players, [kickers] * players)


def test_a_kicker_with_no_target_is_spent_and_no_other_die_kicks():
    said = told(facing(0, 0), *TWO_KICKERS)[1:]
    assert said == ["Seat 0 spends 2 kickers at casino 1. [boulevard.kickers.spent]"]
    state = after(facing(0, 0), *TWO_KICKERS)
    assert casino(state, 1)["dice"] == [1, 0]
    assert seen(state, "hands", "turn") == ([5, 8], 1)
    state = after(facing(0, 2), "roll 1 2k 2k 2 2 2 2 2", "place 1")
    assert (casino(state, 1)["dice"], state.turn) == ([1, 2], 1)


def test_a_kicker_must_kick_a_die_that_was_there_before():
    state = after(facing(0, 2, 1), *ONE_KICKER)
    assert (seen(state, "expects"), legal(state)) == ("choice", ["kick 1", "kick 2"])
    due = "'kick 0' names no die that was on casino 1 before this turn [boulevard.kickers.targets]"
    assert refusal(state, "kick 0") == due
    assert refusal(state, "pass").endswith(
        "now: a kicker must kick one of the dice that were on the casino "
        "[boulevard.kickers.must-kick]"
    )
    assert told(state, "kick 2") == [
        "Seat 0 kicks a plain die off casino 1, and Seat 2 takes it up. [boulevard.kickers.kick]"
    ]
    assert casino(after(state, "kick 2"), 1)["dice"] == [1, 2, 0]
    assert seen(after(state, "kick 2"), "hands", "turn") == ([6, 6, 8], 1)


def test_each_kicker_is_a_choice_among_any_players_dice():
    assert legal(facing(0, 1, 2), *TWO_KICKERS, "kick 1") == ["kick 2"]
    assert after(facing(0, 1, 2), *TWO_KICKERS, "kick 1", "kick 2").turn == 1
    assert after(facing(0, 1), *TWO_KICKERS, "kick 1").turn == 1
    state = after(facing(1, 0), "roll 1k 2k 2 2 2 2 2", "place 1", "kick 0")
    assert seen(state, "hands") == [7, 8]


def test_a_large_die_is_one_die_and_a_white_one_goes_to_the_kicker():
    """[boulevard.kickers.large] [boulevard.kickers.white]"""
    state = table(2, "kickers", "large-dice", at={1: {"dice": [0, 3], "large": [0, 1]}})
    state = after(state, "roll 1k 2k 2b 2 2 2 2 2", "place 1")
    assert legal(state) == ["kick 1", "kick 1b"]
    assert seen(after(state, "kick 1b"), "hands", "large") == ([7, 7], [1, 1])
    state = table(2, "kickers", "phantom", at={1: {"white": 1}}, white=[4, 3])
    state = after(state, ONE_KICKER[0] + " 2w 2w 2w 2w", "place 1")
    assert legal(state) == ["kick w"]
    assert seen(after(state, "kick w"), "white") == [5, 3]


def test_a_player_who_had_run_out_is_back_in_the_round():
    """[boulevard.kickers.next-seat]"""
    state = table(2, "kickers", at={1: {"dice": [6, 6]}}, kickers=[1, 0])
    state = after(state, "roll 1k", "place 1")
    assert seen(state, "hands", "round") == ([0, 0], 1)
    assert seen(after(state, "kick 1"), "hands", "turn", "round") == ([0, 1], 1, 1)


def test_on_the_slot_machine_a_kicker_neither_kicks_nor_claims():
    """[boulevard.kickers.slot-machine]"""
    state = table(2, "kickers", "slot-machine", at={7: {"faces": ["", "3"]}})
    state = after(state, "roll 1k 3k 2 2 2 2 2 2")
    assert "slot 3" not in legal(state)
    assert casino(after(state, "slot 1"), 7)["faces"] == ["", "3"]
    assert seen(after(state, "slot 1"), "kickers", "turn") == ([1, 2], 1)


def pending(*targets, kickers=1, in_hand=1, dice=(1, 2)):
    kick = {"casino": 2, "kickers": kickers, "targets": list(targets)}
    at = {2: {"dice": list(dice), "white": 1}}
    return table(2, "kickers", "phantom", at=at, kick=kick, kickers=[in_hand, 2], white=[3, 4])


def test_a_position_may_have_kicks_pending_once_it_is_dealt():
    assert legal(pending("1", "1")) == ["kick 1"]
    assert legal(pending("0", "1", "1", kickers=2, in_hand=0)) == ["kick 0", "kick 1"]
    assert legal(pending("0", "1", "1", "w")) == ["kick w", "kick 0", "kick 1"]
    at = {2: {"dice": [6, 6]}}
    kick = {"casino": 2, "targets": ["0"] * 6}
    assert legal(table(2, "kickers", at=at, kick=kick, kickers=[0, 0], turn=1)) == ["kick 0"]
    at = {2: {"dice": [6, 6]}, 6: {"bills": []}}
    kick = {"casino": 2, "targets": ["1"] * 6}
    said = violation(table, 2, "kickers", at=at, kick=kick, kickers=[0, 0])
    assert said.startswith("play cannot have begun")


@pytest.mark.parametrize("kickers", [0, 2])
def test_only_spent_kickers_can_be_pending(kickers):
    said = violation(pending, "1", "1", kickers=kickers)
    assert said == f"seat 0 cannot have {kickers} to kick [boulevard.kickers.must-kick]"


@pytest.mark.parametrize(("targets", "dice"), [([], (1, 0)), (["1"] * 3, (1, 2)), (["1"], (1, 2))])
def test_the_targets_are_all_the_dice_but_those_just_placed(targets, dice):
    got = violation(pending, *targets, dice=dice)
    assert got == "the targets are not the dice that were on the casino [boulevard.kickers.targets]"


def test_a_position_has_no_kicker_too_many_and_none_on_a_casino():
    said = violation(table, 2, "kickers", kickers=[3, 2])
    assert said == "seat 0 has 2 of the kicker dice, not 3 [vegas.setup.dice]"
    at = {7: {"faces": ["1k", ""]}}
    said = violation(table, 2, "kickers", "slot-machine", at=at, kickers=[1, 2])
    assert said == "a kicker does not stay on a casino [boulevard.kickers.spent]"


def test_a_kick_names_a_colour_and_a_kind_of_die():
    assert [Kick(0), Kick(WHITE)] == [Kick(0, PLAIN), Kick(WHITE, WHITE_DIE)]
    assert unusable(Kick, WHITE, LARGE) == "that colour has no large die"
    assert unusable(Kick, 1, WHITE_DIE) == "that colour has no white die"
    assert unusable(Kick, 1, "b") == "a die's kind must be a kind such as PLAIN, not 'b'"
