"""Play a plan that may no longer be legal, changing each action until the rules accept it."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random

from dicespec.core.errors import RuleViolation
from dicespec.core.game import Action, State
from dicespec.engine.parts.positions import Positions
from dicespec.engine.step import Crash, Step, attempt
from dicespec.engine.walk import Policy
from dicespec.games import game_of

_CRASH = "crash"


def tried(state: State, action: Action) -> Step[State]:
    """Try an action on rules that may be broken. A crash counts as a refusal of its own kind."""
    try:
        return attempt(state, action)
    except Crash as crash:
        kind = type(crash.__cause__).__name__
        return Step(state, action, state, (), RuleViolation(f"{_CRASH} {kind}", str(crash)))


class Follower:
    """Keeps each seat to its own part of each round or match of a plan, from a table on.

    So cutting one player's turn does not hand their dice to the next. Where the plan has nothing
    to say, ``policy`` plays. ``done`` says that the plan's last step is behind.
    """

    def __init__(
        self, state: State, plan: Sequence[Step[State]], policy: Policy, rng: Random
    ) -> None:
        self._stage = stage = Positions.at(state.setup).stage
        stages = list(dict.fromkeys(stage(step.before) for step in plan))
        self._parts: defaultdict[object, deque[Step[State]]] = defaultdict(deque)
        for step in plan:
            self._parts[_part(step.before, stages.index(stage(step.before)))].append(step)
        self._plan, self._policy, self._rng, self._opening = plan, policy, rng, stage(state)
        self.done = not plan

    def step(self, state: State) -> Step[State]:
        """Take the next step at a table."""
        part = self._parts[_part(state, self._stage(state) - self._opening)]
        while part and part[0].before.expects == "choice" != state.expects:
            part.popleft()
        if part and part[0].before.expects == state.expects:
            self.done = self.done or part[0] is self._plan[-1]
            return _nearest(state, part.popleft().action, self._rng)
        return tried(state, self._policy(state, self._rng))


def follow(
    state: State, plan: Sequence[Step[State]], policy: Policy, rng: Random
) -> Iterator[tuple[Step[State], bool]]:
    """Play to the end of the game, and say with each step whether the plan's last is behind."""
    follower = Follower(state, plan, policy, rng)
    with suppress(Exception):  # Broken rules may offer no way on. The game then stops there.
        while not state.is_over:
            step = follower.step(state)
            yield step, follower.done
            if step.refusal:
                return
            state = step.after


def _part(state: State, index: int) -> tuple[int, int | None]:
    return index, None if state.expects == "deal" else state.turn


def _nearest(state: State, wanted: Action, rng: Random) -> Step[State]:
    game, step = game_of(state.setup), tried(state, wanted)
    if not step.refusal or step.refusal.clause.startswith(_CRASH):
        return step
    if legal := game.legal_actions(state):
        return tried(state, max(legal, key=lambda choice: _likeness(choice, wanted)))
    return tried(state, Positions.at(state.setup).refit(wanted, game.sample(state, rng)))


def _likeness(one: Action, other: Action) -> int:
    return sum(mine == theirs for mine, theirs in zip(str(one), str(other), strict=False))
