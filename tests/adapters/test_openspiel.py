# ruff: noqa: E402
import pickle
from importlib.util import find_spec
from itertools import islice
from math import prod
from random import Random

import pytest

from tests.optional import require

require(find_spec("pyspiel"), "OpenSpiel")

import numpy as np
import pyspiel
from open_spiel.python.algorithms import evaluate_bots, mcts
from open_spiel.python.bots import uniform_random
from open_spiel.python.observation import make_observation

from dicespec import InputError, RuleViolation, las_vegas
from dicespec.adapters import openspiel
from dicespec.formats import view
from dicespec.games import game_of
from tests.playing import unusable
from tests.rows import for_each
from tests.tables import KINDS, SETUPS


def load(setup):
    name = f"dicespec_{game_of(setup).NAME.replace('-', '_')}"
    return pyspiel.load_game(name, openspiel.parameters(setup))


def walk(state):
    """Play at random, and yield the one state after each move."""
    rng = Random(0)
    while not state.is_terminal():
        chances = state.chance_outcomes() or [(number, 1) for number in state.legal_actions()]
        state.apply_action(rng.choices(*zip(*chances, strict=True))[0])
        yield state


def play_out(game):
    return [*walk(game.new_initial_state())][-1]


@pytest.mark.parametrize("name", ["every-module", "ricochet"])
def test_random_sim_test(name):
    pyspiel.random_sim_test(load(SETUPS[name]), num_sims=1, serialize=True, verbose=False)


def test_the_python_mcts_bot_plays_a_whole_game():
    game, rng = load(las_vegas.Setup(3, ["phantom"], rounds=1)), np.random.RandomState(0)
    searcher = mcts.MCTSBot(game, 2, 3, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    others = [uniform_random.UniformRandomBot(seat, rng) for seat in range(1, game.num_players())]
    state = game.new_initial_state()
    returns = evaluate_bots.evaluate_bots(state, [searcher, *others], rng)
    assert state.table.is_over
    assert returns[state.table.winners[0]] == max(returns)


@pytest.mark.parametrize("name", [name for name in KINDS if SETUPS[name].players > 1])
def test_every_set_up_is_really_played(name):
    game = pyspiel.load_game(str(load(SETUPS[name])))
    state = play_out(game)
    assert (state.table.setup, state.table.is_over) == (SETUPS[name], True)
    assert sum(state.returns()) == pytest.approx(0)
    assert max(state.history()) < max(game.max_chance_outcomes(), game.num_distinct_actions())


@pytest.mark.parametrize("year", ["'2018'", '"2018"'])
def test_a_game_string_names_a_deck_by_its_year_in_quotes(year):
    game = pyspiel.load_game(f"dicespec_las_vegas(deck={year})")
    assert game.setup == las_vegas.Setup(2, deck="2018") != las_vegas.Setup(2)


def test_the_nodes_of_a_roll_multiply_to_the_rules_odds():
    def rolls(state, odds=()):
        if not state.is_chance_node():
            return {str(state.table.phase.roll): prod(odds)}
        children = (rolls(state.child(n), (*odds, p)) for n, p in state.chance_outcomes())
        return {roll: chance for child in children for roll, chance in child.items()}

    def is_small_and_mixed(table):
        hand = table.hands[table.turn]
        return table.expects == "roll" and len(hand) <= 3 and len(set(hand)) == 2

    states = walk(load(SETUPS["phantom"]).new_initial_state())
    state = next(state for state in states if is_small_and_mixed(state.table))
    exact = {str(roll): float(odds) for roll, odds in las_vegas.chance_outcomes(state.table)}
    assert rolls(state) == pytest.approx(exact)


@pytest.mark.parametrize("switch", ["refill=never", "lane=SRRRRRRRRRRRRWG"])
def test_a_stalled_game_is_cut_short_as_a_draw(switch):
    game = pyspiel.load_game(f"dicespec_ricochet({switch},max_game_length=60)")
    state = play_out(game)
    assert (len(state.history()), state.returns(), state.legal_actions()) == (60, [0, 0], [])
    pyspiel.random_sim_test(game, num_sims=1, serialize=False, verbose=False)


def test_clones_and_pickles_are_independent_copies():
    game = pickle.loads(pickle.dumps(load(SETUPS["phantom"])))
    *_, state = islice(states := walk(game.new_initial_state()), 25)
    before, copies = str(state), [state.clone(), pickle.loads(pickle.dumps(state))]
    next(states)
    assert [str(copy) for copy in copies] == [before, before] != [str(state)] * 2


def test_the_observation_has_named_parts_and_the_information_state_is_only_a_text():
    game = load(SETUPS["ricochet"])
    state, observation = play_out(game), make_observation(game)
    observation.set_from(state, 1)
    assert observation.dict["reserve"].tolist() == view(state.table)["reserve"]
    assert observation.dict["chips"].shape == (2, 16)
    assert observation.tensor.tolist() == state.observation_tensor(1)
    assert state.information_state_string(0) == state.history_str()
    for ask in (lambda: state.information_state_tensor(0), game.information_state_tensor_shape):
        with pytest.raises(pyspiel.SpielError, match="no information-state tensor"):
            ask()


@pytest.mark.parametrize("recall", [False, True])
def test_an_observer_of_what_is_private_sees_nothing(recall):
    game = load(SETUPS["ricochet"])
    kind = pyspiel.IIGObservationType(public_info=False, perfect_recall=recall)
    state, observer = game.new_initial_state(), make_observation(game, kind)
    observer.set_from(state, 0)
    assert (observer.tensor, observer.dict, observer.string_from(state, 0)) == (None, {}, "")


def test_an_illegal_action_changes_nothing():
    state = load(SETUPS["ricochet"]).new_initial_state()
    before = str(state)
    assert "not legal" in unusable(state.apply_action, 400)
    assert (str(state), state.history()) == (before, [])


@for_each(
    "given, cause",
    ({"variants": "solo"}, "cannot serve the variant 'solo'"),
    ({"variants": "solitaire", "players": 1}, "cannot serve the variant 'solitaire'"),
    ({"variants": "phantom+kikers"}, "'kikers'"),
    ({"players": 6}, "vegas.setup.players"),
    ({"deck": "10k:1+10k:2"}, "twice"),
    ({"deck": "10k"}, "a table of counts"),
    ({"deck": "50k:1+10k"}, "'10k' in deck has no count"),
    ({"max_game_length": 0}, "max_game_length"),
)
def test_what_cannot_be_served_is_refused_by_name(given, cause):
    with pytest.raises((InputError, RuleViolation), match=cause):
        pyspiel.load_game(openspiel.LasVegas.kind.short_name, given)
