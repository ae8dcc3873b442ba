import copy
import pickle
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from dicespec import InputError, ricochet
from dicespec.adapters import rewards
from dicespec.adapters.pettingzoo import Environment, env
from tests.play.tables import SETUPS

# PettingZoo advises against the table with a mask that its own board games observe.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test")


def play_out(game, seed=0):
    """Return what each agent was told last: its reward, and whether terminated or truncated."""
    rng, told = Random(0), {}
    game.reset(seed=seed)
    for agent in game.agent_iter():
        seen, *told[agent], _ = game.last()
        assert game.observation_space(agent).contains(seen)
        legal = np.flatnonzero(seen["action_mask"])
        assert any(told[agent][1:]) == (len(legal) == 0)
        game.step(rng.choice(legal) if len(legal) else None)
    return [tuple(told[agent]) for agent in game.possible_agents]


@pytest.mark.parametrize(
    "name",
    [
        "las-vegas",
        "phantom",
        "ricochet",
        "every-module",
        "solitaire",
        "solo",
        "house-rules",
        "many-chips",
    ],
)
def test_api_test_and_seed_test(name):
    api_test(env(SETUPS[name]), num_cycles=300)
    seed_test(lambda: env(SETUPS[name]), num_cycles=50)


@pytest.mark.parametrize("name", SETUPS)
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
    game = env(SETUPS["las-vegas"])
    game.reset(seed=0)
    masks = [game.observe(agent)["action_mask"] for agent in game.agents]
    offered = [game.action_names[number] for number in np.flatnonzero(masks[0])]
    assert offered == [f"place {number}" for number in game.table.phase.roll.numbers]
    assert not np.any(masks[1:])


@pytest.mark.parametrize("action", [0, -1, 10**6, None, True, 2.0, "pass"])
def test_an_illegal_action_raises_and_changes_nothing(action):
    game = env(SETUPS["ricochet"])
    game.reset(seed=0)
    before = game.table
    with pytest.raises(InputError, match="action"):
        game.step(action)
    assert game.table is before


def test_the_class_has_metadata_and_an_instance_names_its_game():
    assert env(SETUPS["las-vegas"]).metadata["name"] == "dicespec_las_vegas_v0"
    assert Environment.metadata["render_modes"] == ["ansi", "human"]
    assert Environment.metadata["name"] == "dicespec_v0"


def test_rendering(capsys):
    quiet, loud = (env(SETUPS["ricochet"], render_mode=mode) for mode in ("ansi", "human"))
    quiet.reset(seed=0)
    loud.reset(seed=0)
    assert capsys.readouterr().out == f"{quiet.render()}\n\n" == f"{quiet.table}\n\n"
    with pytest.raises(InputError, match="render mode 'rgb_array'"):
        env(SETUPS["ricochet"], render_mode="rgb_array")
