"""The three bots, and the faults of other people's."""

import sys
from random import Random

import pytest

from dicespec import las_vegas, ricochet
from dicespec.analysis import odds
from dicespec.analysis.study import QUICK
from dicespec.games import game_at
from dicespec.kits.las_vegas.values import VALUES, worth
from dicespec.kits.ricochet.values import policy
from dicespec.play import BotError, expert_bot, greedy_bot, random_bot, simulate
from tests.playing import after, unusable, violation
from tests.ricochet.boards import board
from tests.rows import for_each
from tests.tables import KINDS, SETUPS, choosing, dealt, late_in_a_round

PAIR = las_vegas.Setup(2)


def racing(state, choices, _rng):
    return policy(state, choices)


@for_each(
    "setup, games, bots, least",
    (PAIR, 30, ["greedy", "random"], 0.7),
    (ricochet.Setup(2), 30, ["greedy", "random"], 0.7),
    (ricochet.Setup(4), 60, [racing, *["greedy"] * 3], 1 / 4),
    (SETUPS["every-module"], 8, ["greedy", *["random"] * 4], 1 / 5),
)
def test_the_better_bot_clearly_wins(setup, games, bots, least):
    assert simulate(setup, games, bots=bots).intervals[0][0] > least


@pytest.mark.parametrize("bot", [random_bot, greedy_bot, expert_bot])
def test_a_bot_refuses_swapped_arguments(bot):
    choices = las_vegas.legal_actions(state := choosing(PAIR)[0])
    for arguments in (choices, state, Random(0)), (state, Random(0), choices):
        assert "the choices must be a list" in unusable(bot, *arguments)


@pytest.mark.parametrize(
    "setup",
    [PAIR, las_vegas.Setup(5, dice=3, minimum=170_000), SETUPS["house-rules"], SETUPS["odd-deck"]],
)
def test_weighing_all_choices_at_once_gives_the_very_same_numbers(setup):
    for state in (state for seed in range(3) for state in choosing(setup, seed)):
        choices = las_vegas.legal_actions(state)
        assert VALUES.worths(state, choices) == [worth(state, each) for each in choices]


def test_greedy_does_not_weigh_an_illegal_choice():
    state = dealt(roll="1 1 1 1 2 2 2 2")
    choices = [las_vegas.Place(1), las_vegas.Place(3)]
    assert "shows a 3" in violation(greedy_bot, state, choices, Random(0))


@for_each(
    "bot, fault",
    (lambda s, c, r: 1 / 0, r"in seat 0 raised ZeroDivisionError.*test_bots.py, line \d+"),
    (lambda s, c, r: sys.exit(0), "raised SystemExit"),
    (lambda state: None, r"raised TypeError.*bot\(state, choices, rng\)"),
    (lambda s, c, r: None, "returned None, but the legal choices are: place"),
    (lambda s, c, r: [], r"returned \[\]"),
    (lambda s, c, r: las_vegas.Pass(), "returned 'pass'"),
    ("gredy", "unknown bot 'gredy'; choose greedy"),
    ("no_such_module:bot", "cannot load.*No module named"),
    ("math:nothing", "cannot load.*nothing"),
    ("math:pi", "not a function"),
)
def test_a_faulty_bot_is_named(bot, fault):
    with pytest.raises(BotError, match=fault):
        simulate(PAIR, 1, bots=bot)


def choice(state, bot=expert_bot):
    return str(bot(state, game_at(state).legal_actions(state), Random(0)))


def test_the_expert_makes_the_choice_that_a_hint_advises():
    for players in (2, 3):
        state = late_in_a_round(las_vegas.Setup(players, rounds=2), 9, 0, "choice")
        assert choice(state) == str(odds(state, work=QUICK).advice)


@for_each(
    "bot, state, roll, expected",
    (greedy_bot, board([0, 13]), "1 2", "move 13+3"),
    (expert_bot, board([0, 13], [0, 8, 11]), "1 2", "move 13+3"),
    (expert_bot, board([14], [0], greens=[4, 0], reserve=[0, 33], pot=1), "1 1", "take-pot"),
)
def test_a_ricochet_choice(bot, state, roll, expected):
    assert choice(after(state, f"roll {roll}"), bot) == expected


@pytest.mark.parametrize("name", KINDS)
def test_the_bots_can_play_every_kind_of_game(name, monkeypatch):
    assert simulate(SETUPS[name], 1, bots=greedy_bot).unfinished == 0
    monkeypatch.setattr("dicespec.analysis.advice.QUICK", 1)
    for state in choosing(SETUPS[name])[-4::2]:
        assert choice(state) in map(str, game_at(state).legal_actions(state))
