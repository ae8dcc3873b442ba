import sys
from random import Random

import pytest

from dicespec import InputError, RuleViolation, las_vegas, ricochet
from dicespec.formats import from_position
from dicespec.kits import kit_for
from dicespec.kits.las_vegas.values import worth
from dicespec.play import BotError, expert_bot, greedy_bot, random_bot, simulate
from tests.play.tables import SETUPS, random_game

PAIR = las_vegas.Setup(2)


@pytest.mark.parametrize("setup", [PAIR, ricochet.Setup(2)], ids=["las-vegas", "ricochet"])
@pytest.mark.parametrize("seat", [0, 1])
def test_greedy_clearly_beats_random_from_either_seat(setup, seat):
    bots = ["greedy" if other == seat else "random" for other in range(2)]
    assert simulate(setup, 50, bots=bots).intervals[seat][0] > 0.7


@pytest.mark.parametrize("bot", [random_bot, greedy_bot, expert_bot])
def test_a_bot_refuses_swapped_arguments(bot):
    state = from_position(ricochet.Setup(2), {"roll": "1 2"})
    choices = ricochet.legal_actions(state)
    with pytest.raises(InputError, match="the choices must be a list of actions"):
        bot(choices, state, Random(0))
    with pytest.raises(InputError, match="the choices must be a list of actions"):
        bot(state, Random(0), choices)


@pytest.mark.parametrize("name", SETUPS)
def test_greedy_bots_finish_every_kind_of_game(name):
    assert simulate(SETUPS[name], 2, bots=greedy_bot).unfinished == 0


def test_greedy_does_better_than_its_share_with_every_module():
    result = simulate(SETUPS["every-module"], 20, bots=["greedy", *["random"] * 4])
    assert result.intervals[0][0] > 1 / 5


@pytest.mark.parametrize(
    "setup",
    [
        PAIR,
        las_vegas.Setup(5, dice=3, minimum=170_000),
        las_vegas.Setup(4, dice=10, rounds=2, deck={7: 4, 50_001: 5}),
        SETUPS["odd-deck"],
        SETUPS["phantom"],
    ],
)
def test_weighing_all_choices_at_once_gives_the_very_same_numbers(setup):
    bots = kit_for(setup).bots
    for state in (state for seed in range(3) for state in random_game(setup, seed)):
        if choices := las_vegas.legal_actions(state):
            assert bots.worths(state, choices) == [worth(state, each) for each in choices]


def test_greedy_does_not_weigh_an_illegal_choice():
    state = from_position(PAIR, {"casinos": [{"bills": [50_000]}] * 6, "roll": "1 1 1 1 2 2 2 2"})
    with pytest.raises(RuleViolation, match="shows a 3"):
        greedy_bot(state, [las_vegas.Place(1), las_vegas.Place(3)], Random(0))


def test_greedy_takes_a_green():
    board = {"turn": 0, "chips": [[0, 13], [0]], "reserve": [18, 19], "roll": "1 2"}
    state = from_position(ricochet.Setup(2), board)
    assert str(greedy_bot(state, ricochet.legal_actions(state), Random(0))) == "move 13+3"


def test_a_bot_may_answer_in_text():
    in_text = simulate(PAIR, 5, bots=lambda state, choices, rng: str(choices[0]))
    assert in_text.clauses == simulate(PAIR, 5, bots=lambda s, choices, r: choices[0]).clauses


@pytest.mark.parametrize(
    ("bot", "fault"),
    [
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
    ],
)
def test_a_faulty_bot_is_named(bot, fault):
    with pytest.raises(BotError, match=fault):
        simulate(PAIR, 1, bots=bot)
