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


def follow(
    state: State, plan: Sequence[Step[State]], policy: Policy, rng: Random
) -> Iterator[tuple[Step[State], bool]]:
    """Play to the end of the game, and say with each step whether the plan's last is behind.

    Each seat keeps to its own part of each round or match, so that cutting one player's turn
    does not hand their dice to the next. Where the plan has nothing to say, ``policy`` plays.
    """
    stage = Positions.at(state.setup).stage
    stages = list(dict.fromkeys(stage(step.before) for step in plan))
    parts: defaultdict[object, deque[Step[State]]] = defaultdict(deque)
    for step in plan:
        parts[_part(step.before, stages.index(stage(step.before)))].append(step)
    opening, done = stage(state), not plan
    with suppress(Exception):  # Broken rules may offer no way on. The game then stops there.
        while not state.is_over:
            part = parts[_part(state, stage(state) - opening)]
            while part and part[0].before.expects == "choice" != state.expects:
                part.popleft()
            if part and part[0].before.expects == state.expects:
                done = done or part[0] is plan[-1]
                step = _nearest(state, part.popleft().action, rng)
            else:
                step = tried(state, policy(state, rng))
            yield step, done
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
