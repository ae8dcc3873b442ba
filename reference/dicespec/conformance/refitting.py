"""Play a directed case in a set-up that it was not written for."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, cycle, islice
from random import Random

from attrs import evolve

from dicespec.conformance.comparison import exchanges_of
from dicespec.core.game import Action, State
from dicespec.engine.step import Step, cited
from dicespec.formats import Record
from dicespec.kits import kit_for
from dicespec.sampling.reducer import follow, tried
from dicespec.scenarios import Case

_TRIES = 6
#: The steps that may be added to a case, for other seats and further rounds.
_MORE = 200


def makes_point(step: Step[State], goal: Step[State], aims: Sequence[str]) -> bool:
    """Whether a step does what the last of a case did, for the clauses that it is aimed at."""
    ours, theirs = cited(step), cited(goal)
    alike = type(step.action) is type(goal.action) and step.after.is_over == goal.after.is_over
    return alike and ours[-1:] == theirs[-1:] and set(theirs) & set(aims) <= set(ours)


def refitted(case: Case, setup: Record) -> Case | None:
    """Give a case the players, variants and switches of a record, if its point can still be made.

    Each seat plays as it did. A further seat keeps out of the way, as all do in a further round.
    """
    plan = [step for exchange in exchanges_of(case.record) for step in exchange.steps]
    start, *played = exchanges_of(evolve(setup, actions=case.record.actions))
    if not plan:
        return evolve(case, record=setup)
    if start.after is None:
        return None
    steps = [exchange.steps[0] for exchange in played]
    if any(step.refusal for step in steps[:-1]) or not makes_point(
        steps[-1], plan[-1], case.clauses
    ):
        steps = next(_games(start.after, plan, case.clauses), [])
    record = evolve(setup, actions=tuple(str(step.action) for step in steps))
    point = max(case.point + len(steps) - len(plan), min(case.point, 1))
    return evolve(case, record=record, point=point) if steps else None


def _idle(state: State, rng: Random, way: int) -> Action:
    return kit_for(state.setup).protocol.idle(state, rng, way)


def _games(
    start: State, plan: list[Step[State]], aims: Sequence[str]
) -> Iterator[list[Step[State]]]:
    goal, stage = plan[-1], kit_for(start.setup).positions.stage
    legal = [step for step in plan if not step.refusal]
    stages = list(dict.fromkeys(stage(step.before) for step in legal))
    kept: Iterator[Sequence[int]] = cycle([stages])
    for way in range(_TRIES):
        some = next(kept)
        part = [step for step in legal if stage(step.before) in some]
        policy = partial(_idle, way=way)
        played: list[Step[State]] = []
        for step, done in islice(follow(start, part, policy, Random(way)), len(plan) * 2 + _MORE):
            played.append(step)
            last = [tried(step.after, goal.action)] if done and goal.refusal else []
            if done and makes_point((played + last)[-1], goal, aims):
                yield played + last
            if done and not goal.after.is_over and stage(step.before) > stage(goal.before):
                break
        length = len({stage(step.before) for step in played})
        if length < len(some):  # The game is too short for the case, so leave some rounds out.
            kept = cycle(combinations(stages, length))
