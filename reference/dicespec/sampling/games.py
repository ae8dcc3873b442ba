"""Generate games: play on from a table, with a policy that picks each action."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

from attrs import evolve

from dicespec.core.errors import BadHouseRule, RuleViolation
from dicespec.core.game import Action, State
from dicespec.engine.step import S, Step, attempt, cited
from dicespec.formats import Record
from dicespec.games import game_of
from dicespec.kits import kit_for

Policy = Callable[[State, Random], Action]

#: Begins what stands for the clause, when the rules crash on an action.
CRASH = "crash"
#: Some switches let a game go on for ever.
LONGEST_GAME = 700
#: The illegal actions that may be tried at one table.
MOST_AT_ONCE = 8
#: The share of actions that are hasty, for each game in rotation.
_HASTE = (0.3, 0.8, 0.0, 0.6, 0.95)
#: A thing is tried half as often once it has been so many times.
_PLENTY = 8
#: A kind of step that has failed so often is avoided, so that other faults can show.
_TOO_OFTEN = 3


def tried(state: S, action: Action) -> Step[S]:
    """Try an action on rules that may be broken. A crash counts as a refusal of its own kind."""
    try:
        return attempt(state, action)
    except BadHouseRule:
        raise
    except Exception as error:
        crash = RuleViolation(f"{CRASH} {type(error).__name__}", f"the rules failed on '{action}'")
        crash.__cause__ = error
        return Step(state, action, state, (), crash)


def walk(state: S, policy: Policy, rng: Random) -> Iterator[Step[S]]:
    """Yield each step until the game ends, which some never do, or an action is refused."""
    while not state.is_over:
        yield (step := tried(state, policy(state, rng)))
        if step.refusal:
            return
        state = step.after


def fair(state: State, rng: Random) -> Action:
    """Roll fair dice, and take any legal choice."""
    game = game_of(state.setup)
    if state.expects == "choice":
        return rng.choice(game.legal_actions(state))
    return game.sample(state, rng)


def hasty(state: State, rng: Random) -> Action:
    """Load the dice and the choices as the kit says, so that the game ends soon."""
    return kit_for(state.setup).positions.hasten(state, fair(state, rng), rng)


def mixed(haste: float) -> Policy:
    """Be hasty in this share of actions, and fair in the rest."""
    return lambda state, rng: (hasty if rng.random() < haste else fair)(state, rng)


def probes(state: State) -> list[Action]:
    """List every choice at a table, and the actions that are nearest to being legal there."""
    kit = kit_for(state.setup)
    return list(dict.fromkeys([*kit.oracle.choices(state), *kit.positions.near_misses(state)]))


def illegal_actions(state: State) -> list[Action]:
    """List the probes that a clause forbids, and that any program for the set-up could read."""
    kit = kit_for(state.setup)
    readable = (each for each in probes(state) if not kit.positions.is_foreign(state.setup, each))
    return [action for action in readable if kit.oracle.judge(state, action).faults]


def _kind(step: Step[State]) -> object:
    return type(step.action), frozenset(cited(step))


class Generator:
    """A policy that leans towards the kinds of step that its earlier games have had least of."""

    def __init__(self, rng: Random) -> None:
        self._rng, self._games = rng, 0
        self._turn: list[Step[State]] = []
        self._seen: Counter[object] = Counter()
        self._failed: Counter[object] = Counter()

    def __call__(self, state: State, rng: Random) -> Action:
        """Try a few turns from a table, and keep to the one that is least stale."""
        if not self._turn:
            turns = [self._any_turn(state, rng) for _ in range(1 + self._games % 3)]
            self._turn = min(turns, key=lambda turn: self._staleness(_kind(turn[-1])))
        step = self._turn.pop(0)
        self._seen[_kind(step)] += 1
        return step.action

    def failed(self, step: Step[State]) -> None:
        """Note a step that the program got wrong."""
        self._failed[_kind(step)] += 1

    def game(self, setup: Record) -> Record:
        """Play one game in a record's set-up, with illegal actions here and there."""
        self._games += 1
        self._turn, actions = [], list[Action]()
        for step in walk(setup.start(), self, self._rng):
            actions.append(step.action)
            if self._is_due((cited(step)[-1:], type(step.after.phase))):
                actions += self._illegal(step.after)
            if len(actions) >= LONGEST_GAME:
                break
        return evolve(setup, actions=tuple(map(str, actions)))

    def _any_turn(self, state: State, rng: Random) -> list[Step[State]]:
        """Take one action, and the choice that follows it."""
        # Some games deal from one end of the deck, so that it runs out of a kind.
        if state.expects == "deal" and (end := (None, min, None, max)[self._games % 4]):
            return [attempt(state, end((fair(state, rng) for _ in range(4)), key=str))]
        steps = walk(state, mixed(_HASTE[self._games % len(_HASTE)]), rng)
        first = next(steps)
        return [first, *islice(steps, first.after.expects == "choice")]

    def _staleness(self, kind: object) -> tuple[bool, int]:
        return self._failed[kind] >= _TOO_OFTEN, self._seen[kind]

    def _is_due(self, kind: object) -> bool:
        avoided, seen = self._staleness(kind)
        due = not avoided and self._rng.random() * (_PLENTY + seen) < _PLENTY
        self._seen[kind] += due
        return due

    def _illegal(self, state: State) -> Iterator[Action]:
        protocol, actions = kit_for(state.setup).protocol, illegal_actions(state)
        for action in self._rng.sample(actions, min(len(actions), MOST_AT_ONCE)):
            if protocol.must_refuse(state, action) and self._is_due(_kind(attempt(state, action))):
                yield action
