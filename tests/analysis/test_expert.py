from itertools import product
from random import Random

import pytest

from dicespec import analysis, las_vegas, ricochet
from dicespec.analysis import odds
from dicespec.games import game_at
from dicespec.play import expert_bot, greedy_bot, simulate
from tests.analysis.tables import dealt, late_in_a_round
from tests.play.tables import SETUPS, random_game
from tests.playing import after
from tests.ricochet.boards import board


def choice(state, bot=expert_bot):
    return str(bot(state, game_at(state).legal_actions(state), Random(0)))


def test_in_las_vegas_it_takes_a_choice_that_is_ranked_first():
    lost_by_greedy = 0
    for (players, dice), seed in product([(2, 9), (3, 4)], range(8)):
        state = late_in_a_round(las_vegas.Setup(players), dice, seed, "choice")
        found = odds(state, measures=False)
        values = {str(each.action): each.value for each in found.choices}
        assert values[choice(state)] == found.value
        lost_by_greedy += found.value - values[choice(state, greedy_bot)]
    assert lost_by_greedy > 0


def test_an_estimate_rules_out_only_what_is_clearly_worse():
    state = after(dealt(players=3), "roll 1 1 1 1 1 1 1 5")
    choices = las_vegas.legal_actions(state)
    assert list(map(str, analysis.best_choices(state, choices, 0))) == ["place 5"]


def test_it_keeps_out_of_blue_only_if_a_rival_can_land_there():
    chips, roll = [0, 0], "roll 2 2"
    assert choice(after(board(chips, [0, 0]), roll)) == "move 0+2 0+2"
    assert choice(after(board(chips, [12, 12]), roll)) == "move 0+4"


def test_it_fills_a_green_unless_that_loses_the_game():
    assert choice(after(board([0, 13]), "roll 1 2")) == "move 13+3"
    behind = board([14], [0], greens=[4, 0], reserve=[0, 33], pot=1)
    assert choice(after(behind, "roll 1 1")) == "take-pot"


def test_it_clearly_beats_greedy_at_ricochet():
    result = simulate(ricochet.Setup(2), 100, bots=["expert", "greedy"])
    assert result.intervals[0][0] > 0.5


@pytest.mark.parametrize("name", SETUPS)
def test_it_has_a_legal_choice_in_every_kind_of_game(name, monkeypatch):
    monkeypatch.setattr(analysis, "QUICK", 1)
    states = [state for state in random_game(SETUPS[name]) if state.expects == "choice"]
    for state in states[-6::2]:
        assert choice(state) in map(str, game_at(state).legal_actions(state))
