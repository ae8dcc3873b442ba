"""The numbers that both adapters share, and the PettingZoo environment."""

import copy
import pickle
import sys
from importlib import import_module
from math import prod
from random import Random

import numpy as np
import pytest
from attrs import evolve
from pettingzoo.test import api_test, seed_test

from dicespec import las_vegas, ricochet
from dicespec.adapters import choice_numbers, choices, features, rewards
from dicespec.adapters.pettingzoo import Environment, env
from dicespec.formats import view
from dicespec.games import game_at
from dicespec.las_vegas.state import Over
from tests.playing import unusable
from tests.rows import for_each
from tests.tables import KINDS, SETUPS, random_game

# PettingZoo advises against the table with a mask that its own board games observe.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test")


def parts_of(state, seat):
    return {name: list(part.values) for name, part in features(state, seat).items()}


def started(name, **options):
    game = env(SETUPS[name], **options)
    game.reset(seed=0)
    return game


@pytest.mark.parametrize("name", SETUPS)
def test_each_choice_has_its_own_number_and_each_table_its_own_observation(name):
    seen = {}
    for state in random_game(SETUPS[name]):
        assert list(choices(state).values()) == list(game_at(state).legal_actions(state))
        parts = features(state, 0)
        assert all(0 <= min(p.values) <= max(p.values) <= p.most for p in parts.values())
        assert all(len(part.values) == prod(part.shape) for part in parts.values())
        assert seen.setdefault(tuple(x for p in parts.values() for x in p.values), state) == state
    assert len({len(values) for values in seen}) == 1


def test_a_las_vegas_observation_agrees_with_the_view():
    setup, bills = SETUPS["phantom"], range(10_000, 100_000, 10_000)
    for state in random_game(setup):
        table, parts = view(state), parts_of(state, 2)
        assert parts["observer"] == [0, 0, 1]
        assert parts["round"].index(1) + 1 == table["round"]
        assert parts["bets"] == [n for c in table["casinos"] for n in (*c["dice"], c["white"])]
        assert parts["bills"] == [c["bills"].count(b) for c in table["casinos"] for b in bills]
        assert parts["won"] == [won.count(bill) for won in table["won"] for bill in bills]
        assert (parts["hands"][::2], parts["hands"][1::2]) == (table["hands"], table["white"])
        rolled = (table["roll"] or "").split()
        assert parts["roll"] == [rolled.count(f"{n}{w}") for w in ("", "w") for n in range(1, 7)]


def test_a_ricochet_observation_agrees_with_the_view():
    for state in random_game(SETUPS["ricochet"]):
        table, parts = view(state), parts_of(state, 0)
        assert parts["chips"] == [own.count(at) for own in table["chips"] for at in range(16)]
        assert (parts["greens"], parts["reserve"]) == (table["greens"], table["reserve"])
        assert parts["pot"] == [table["pot"]]


def test_a_ricochet_number_means_the_same_with_any_roll():
    names = list(choice_numbers(setup := ricochet.Setup(2, first=0)))
    state, _ = ricochet.apply(ricochet.start(setup), ricochet.Roll(5, 1))
    assert {names[n]: str(action) for n, action in choices(state).items()} == {
        "move 0+total": "move 0+6",
        "move 0+low 0+high": "move 0+1 0+5",
        "move 0+high 0+low": "move 0+5 0+1",
    }


@for_each(
    "name, leaders, expected",
    ("las-vegas", (1,), [-0.5, 1, -0.5]),
    ("las-vegas", (0, 2), [0.25, -0.5, 0.25]),
    ("las-vegas", (0, 1, 2), [0, 0, 0]),
    ("solitaire", (0,), [1]),
    ("solitaire", (3,), [-1]),
)
def test_rewards(name, leaders, expected):
    assert rewards(evolve(las_vegas.start(SETUPS[name]), phase=Over(leaders))) == expected


@pytest.mark.parametrize(("extra", "library"), [("openspiel", "pyspiel"), ("pettingzoo", "numpy")])
def test_a_missing_extra_says_what_to_install(monkeypatch, extra, library):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"dicespec.adapters.{extra}", raising=False)
    with pytest.raises(ModuleNotFoundError, match=rf"pip install '.\[{extra}]'"):
        import_module(f"dicespec.adapters.{extra}")


def play_out(game):
    """Return what each agent was told last: its reward, and whether terminated or truncated."""
    rng, told = Random(0), {}
    game.reset(seed=0)
    for agent in game.agent_iter():
        seen, *told[agent], _ = game.last()
        assert game.observation_space(agent).contains(seen)
        legal = np.flatnonzero(seen["action_mask"])
        assert any(told[agent][1:]) == (len(legal) == 0)
        game.step(rng.choice(legal) if len(legal) else None)
    return [tuple(told[agent]) for agent in game.possible_agents]


@pytest.mark.parametrize("name", ["las-vegas", "every-module", "solo", "ricochet", "many-chips"])
def test_api_test_and_seed_test(name):
    api_test(env(SETUPS[name]), num_cycles=100)
    seed_test(lambda: env(SETUPS[name]), num_cycles=50)


@pytest.mark.parametrize("name", KINDS)
def test_every_set_up_is_played_to_its_rewards(name):
    game = env(SETUPS[name])
    assert play_out(game) == [(reward, True, False) for reward in rewards(game.table)]


@pytest.mark.parametrize("name", ["every-module", "solitaire", "ricochet"])
@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_plays_on_alike_and_apart(name, twin_of):
    def step(game):
        game.step(np.flatnonzero(game.last()[0]["action_mask"])[0])
        return game.table

    game = twin_of(env(SETUPS[name]))
    game.reset(seed=0)
    before, twin = step(game), twin_of(game)
    tables = [step(game) for _ in range(8)]
    assert twin.table == before
    assert [step(twin) for _ in range(8)] == tables


def test_a_stalled_game_is_truncated():
    game = env(ricochet.Setup(2, lane="SRRRRRRRRRRRRWG"), max_turns=40)
    assert play_out(game) == [(0, False, True)] * 2
    api_test(game, num_cycles=50)


def test_the_seed_decides_the_dice():
    game, tables = env(SETUPS["las-vegas"]), []
    for seed in (1, None, np.int64(1), None):
        game.reset(seed=seed)
        tables.append(game.table)
    assert tables[0] == tables[2] != tables[1] == tables[3]


def test_only_the_agent_on_turn_has_legal_actions():
    game = started("las-vegas")
    masks = [game.observe(agent)["action_mask"] for agent in game.agents]
    offered = [game.action_names[number] for number in np.flatnonzero(masks[0])]
    assert offered == [f"place {number}" for number in game.table.phase.roll.numbers]
    assert not np.any(masks[1:])


@pytest.mark.parametrize("action", [0, -1, 10**6, None, True, 2.0, "pass"])
def test_an_illegal_action_raises_and_changes_nothing(action):
    before = (game := started("ricochet")).table
    assert "action" in unusable(game.step, action)
    assert game.table is before


def test_the_class_has_metadata_and_an_instance_names_its_game():
    assert env(SETUPS["las-vegas"]).metadata["name"] == "dicespec_las_vegas_v0"
    assert Environment.metadata["render_modes"] == ["ansi", "human"]
    assert Environment.metadata["name"] == "dicespec_v0"


def test_rendering(capsys):
    quiet, _loud = (started("ricochet", render_mode=mode) for mode in ("ansi", "human"))
    assert capsys.readouterr().out == f"{quiet.render()}\n\n" == f"{quiet.table}\n\n"
    assert "render mode 'rgb_array'" in unusable(env, SETUPS["ricochet"], render_mode="rgb_array")
