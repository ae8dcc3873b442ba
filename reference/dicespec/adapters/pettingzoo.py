"""Both games as PettingZoo AEC environments."""
# mypy: allow-subclassing-any

from operator import index
from random import Random
from typing import Any, SupportsIndex

from dicespec.adapters import choice_numbers, choices, features, needs, pick, rewards
from dicespec.core.checks import one_of, whole, wrong_type
from dicespec.core.game import Setup, State
from dicespec.games import game_at, game_of
from dicespec.play.simulation import MAX_TURNS

with needs("pettingzoo"):
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

__all__ = ["Environment", "env"]

_RENDER_MODES = ("ansi", "human")


def env(setup: Setup, *, max_turns: int = MAX_TURNS, render_mode: str | None = None) -> Any:
    """Return an ``Environment``, in PettingZoo's wrapper that insists on ``reset`` first."""
    return OrderEnforcingWrapper(Environment(setup, max_turns=max_turns, render_mode=render_mode))


class Environment(AECEnv):
    """A game in which agent ``player_0`` takes seat 0, and so on. Chance plays by itself.

    ``table`` is the dicespec state, and ``action_names`` says what each action number means.
    A game is truncated after ``max_turns`` choices.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012 (an instance has a copy, with its game's name)
        "name": "dicespec_v0",
        "render_modes": list(_RENDER_MODES),
        "is_parallelizable": False,
    }

    def __init__(
        self, setup: Setup, *, max_turns: int = MAX_TURNS, render_mode: str | None = None
    ) -> None:
        super().__init__()
        game = game_of(setup)
        self._max_turns = whole(max_turns, "max_turns", 1)
        self._rng = Random()
        self.table: State = game.start(setup)
        self.action_names = tuple(choice_numbers(setup))
        self.render_mode = render_mode and one_of(render_mode, _RENDER_MODES, "render mode")
        self.metadata = self.metadata | {"name": f"dicespec_{game.NAME.replace('-', '_')}_v0"}
        self.possible_agents = [f"player_{seat}" for seat in range(setup.players)]
        parts, actions = features(self.table, 0).values(), len(self.action_names)
        most = np.array([part.most for part in parts for _ in part.values], np.float32)
        if setup.house_rules:  # A rule may add pieces to the box.
            most[:] = np.inf
        self.action_spaces, self.observation_spaces = {}, {}
        for agent in self.possible_agents:  # Each has its own, since a space holds a seed.
            table, mask = spaces.Box(0, most), spaces.Box(0, 1, [actions], np.int8)
            self.observation_spaces[agent] = spaces.Dict(observation=table, action_mask=mask)
            self.action_spaces[agent] = spaces.Discrete(actions)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """Return the space of an agent's observations."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Return the space of an agent's actions."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game. Without a seed, the dice go on from where they were."""
        if seed is not None:
            self._rng = Random(index(seed))
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._turns_left = self._max_turns
        self._play_on(game_at(self.table).start(self.table.setup))

    def step(self, action: SupportsIndex | None) -> None:
        """Play the selected agent's action. An illegal one raises, and changes nothing."""
        if self.table.is_over or not self._turns_left:
            self._was_dead_step(action)
            return
        if isinstance(action, bool) or not isinstance(action, SupportsIndex):
            raise wrong_type(action, "the action", "a whole number")
        choice = pick(choices(self.table), index(action))
        self._turns_left -= 1
        self._play_on(game_at(self.table).apply(self.table, choice)[0])
        self._accumulate_rewards()

    def _play_on(self, table: State) -> None:
        """Let chance play up to the next choice or the end."""
        game = game_at(table)
        while table.expects not in {"choice", None}:
            table, _ = game.apply(table, game.sample(table, self._rng))
        self.table = table
        self.agent_selection = self.possible_agents[table.turn]
        self.rewards = dict(zip(self.agents, rewards(table), strict=True))
        self.terminations = dict.fromkeys(self.agents, table.is_over)
        self.truncations = dict.fromkeys(self.agents, not (table.is_over or self._turns_left))
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        """Return the whole table as numbers, and a mask of this agent's legal actions."""
        seat = self.possible_agents.index(agent)
        parts = features(self.table, seat).values()
        mask = np.zeros(len(self.action_names), np.int8)
        if seat == self.table.turn and self._turns_left:
            mask[list(choices(self.table))] = 1
        values = [value for part in parts for value in part.values]
        return {"observation": np.array(values, np.float32), "action_mask": mask}

    def render(self) -> str | None:
        """Print the table in ``human`` mode, and otherwise return it as text."""
        if self.render_mode != "human":
            return str(self.table)
        print(self.table, end="\n\n")
        return None

    def close(self) -> None:
        """Do nothing, since nothing is held open."""
