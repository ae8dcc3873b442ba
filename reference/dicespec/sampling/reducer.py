"""Shrink a record, by cutting its actions and following what is left as nearly as is legal."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from operator import eq
from random import Random

from attrs import evolve

from dicespec.core.game import Action, State
from dicespec.engine.step import Step, cited
from dicespec.formats import Record
from dicespec.formats.records import actions_of
from dicespec.kits import kit_for
from dicespec.sampling.games import CRASH, Policy, fair, hasty, tried, walk

#: Candidates are planned on the reference, which is far cheaper than an attempt but not free.
_STEPS_PER_ATTEMPT = 400
#: A game of so many actions is easier to follow than a position.
_SHORT = 20


class Follower:
    """A policy that keeps each seat to its own part of each round or match of a plan.

    So cutting one player's turn does not hand their dice to the next. Where the plan has nothing
    to say, ``policy`` plays. ``done`` says that the plan's last step is behind.
    """

    def __init__(self, state: State, plan: Sequence[Step[State]], policy: Policy) -> None:
        self._stage = stage = kit_for(state.setup).positions.stage
        stages = list(dict.fromkeys(stage(step.before) for step in plan))
        self._parts: defaultdict[object, deque[Step[State]]] = defaultdict(deque)
        for step in plan:
            self._parts[_part(step.before, stages.index(stage(step.before)))].append(step)
        self._plan, self._policy, self._opening = plan, policy, stage(state)
        self.done = not plan

    def __call__(self, state: State, rng: Random) -> Action:
        """Take the next action that was planned for a table, or the legal one most like it."""
        part = self._parts[_part(state, self._stage(state) - self._opening)]
        while part and part[0].before.expects == "choice" != state.expects:
            part.popleft()
        if not part or part[0].before.expects != state.expects:
            return self._policy(state, rng)
        self.done = self.done or part[0] is self._plan[-1]
        kit, wanted = kit_for(state.setup), part.popleft().action
        refusal = tried(state, wanted).refusal
        if not refusal or refusal.clause.startswith(CRASH):
            return wanted
        if legal := kit.game.legal_actions(state):
            return max(legal, key=lambda choice: sum(map(eq, str(choice), str(wanted))))
        return kit.positions.refit(wanted, kit.game.sample(state, rng))


def follow(
    state: State, plan: Sequence[Step[State]], policy: Policy, rng: Random
) -> Iterator[tuple[Step[State], bool]]:
    """Play to the end of the game, and say with each step whether the plan's last is behind."""
    follower = Follower(state, plan, policy)
    with suppress(Exception):  # Broken rules may offer no way on. The game then stops there.
        yield from ((step, follower.done) for step in walk(state, follower, rng))


def _part(state: State, index: int) -> tuple[int, int | None]:
    return index, None if state.expects == "deal" else state.turn


def shrink(
    record: Record,
    fails: Callable[[Record], bool],
    *,
    attempts: int = 200,
    from_position: bool = False,
    keep_setup: bool = False,
) -> Record:
    """Return the smallest record found for which ``fails`` is true, or else the one given.

    ``fails`` is called at most ``attempts`` times, and equal calls give equal results. Every
    candidate is legal by the reference, except that a last action which was illegal stays so.
    Candidates have no names and no ``[expect]``. They have fewer players, variants and switches
    unless ``keep_setup`` is set, and start from a later position only if ``from_position`` is.
    """
    search = _Search(record, fails, attempts, reserve=min(6, attempts // 2) * from_position)
    before = None
    while search.steps and search.best != before:
        before = search.best
        search.cut_the_end()
        for strict in (True, False):
            if not keep_setup:
                search.simplify_the_setup(strict)
            search.start_afresh(search.best, strict, steps=4_000, offers=12)
            search.cut_the_middle(strict)
    if from_position:
        search.start_later()
    return search.best


def _size(record: Record) -> tuple[int, ...]:
    options = len(record.variants) + len(record.rulings) + (record.first is not None)
    # A position costs the reader as much as a short game.
    length = len(record.actions) + _SHORT * (record.position is not None)
    return length, options + record.players


def _steps(record: Record) -> list[Step[State]]:
    steps: list[Step[State]] = []
    with suppress(Exception):  # A record may fail just because it cannot be laid out.
        state = record.start()
        for action in actions_of(record):
            steps.append(step := tried(state, action))
            if step.refusal:
                break
            state = step.after
    return steps


def _written(setup: Record, steps: Sequence[Step[State]]) -> Record:
    return evolve(setup, actions=tuple(str(step.action) for step in steps), names=(), expect={})


def _simpler_setups(record: Record) -> Iterator[Record]:
    if record.variants:
        yield evolve(record, variants=(), players=2, first=None)
    for variant in record.variants:
        yield evolve(record, variants=tuple(name for name in record.variants if name != variant))
    for switch in record.rulings:
        yield evolve(record, rulings={k: v for k, v in record.rulings.items() if k != switch})
    for players in range(2, record.players):
        yield evolve(record, players=players, first=record.first and record.first % players)
    if record.first is not None:
        yield evolve(record, first=None)


class _Search:
    """The best record so far, and what is left of the budget.

    Its last step is the goal: a candidate is worth an attempt only if it ends in a step of the
    same kind, which ``strict`` takes to mean with all the same clauses.
    """

    def __init__(
        self, record: Record, fails: Callable[[Record], bool], attempts: int, reserve: int
    ) -> None:
        self.best, self.steps = record, _steps(record)
        self._fails, self._attempts, self._reserve = fails, attempts, reserve
        self._steps_left = attempts * _STEPS_PER_ATTEMPT
        self._tried: set[str] = set()
        self._rng = Random(0)

    def cut_the_end(self) -> None:
        """Find the first action that fails, which is most often the last."""
        self._offer(_written(self.best, self.steps))  # Nothing counts after a refusal.
        passing, length = -1, len(self.steps) - 1
        while passing < length < len(self.steps):
            if not self._offer(_written(self.best, self.steps[:length])):
                passing = length
            length = (passing + len(self.steps)) // 2

    def simplify_the_setup(self, strict: bool) -> None:
        """Play the same game, or a new one, with one thing less in the set-up."""
        for setup in _simpler_setups(self.best):
            same = self._planned(setup, self.steps, strict)
            if self._offer(same) or self.start_afresh(setup, strict, steps=600, offers=2):
                self.simplify_the_setup(strict)
                return

    def start_afresh(self, setup: Record, strict: bool, steps: int, offers: int) -> bool:
        """Look for the goal in new games from the opening."""
        opening, games = evolve(setup, position=None), 8 + steps // (_size(self.best)[0] + 4)
        found = filter(None, (self._planned(opening, [], strict) for _ in range(games)))
        ranked = sorted({record.actions: record for record in found}.values(), key=_size)
        # The very shortest may all be too plain to fail, so the offers thin out to longer ones.
        places = {n + n**3 // 16 for n in range(offers)}
        return any(self._offer(record) for at, record in enumerate(ranked) if at in places)

    def cut_the_middle(self, strict: bool) -> None:
        """Leave out ever shorter runs of actions, and mend what is left."""
        width = len(self.steps) // 2
        while width and self._can_go_on():
            at = 0
            while at + width < len(self.steps) and self._can_go_on():
                plan = self.steps[:at] + self.steps[at + width :]
                if not self._offer(self._planned(self.best, plan, strict)):
                    at += max(1, width // 2)
            width = width // 2 if width > 8 else width - 1

    def start_later(self) -> None:
        """Replace all but the last turn or two by the position that they lead to."""
        self._reserve, self._steps_left = 0, 1
        for at in reversed(range(len(self.steps))):
            if self.steps[at].before.expects != "choice" and self._can_go_on():
                with suppress(Exception):  # Broken rules may leave a table that cannot be written.
                    later = Record.of(self.steps[at].before, [])
                    if self._offer(_written(later, self.steps[at:])):
                        return

    def _planned(self, setup: Record, plan: Sequence[Step[State]], strict: bool) -> Record | None:
        if not (self.steps and self._can_go_on()):
            return None
        try:
            start = setup.start()
        except Exception:  # The simpler set-up cannot be played, or does not fit the position.
            return None
        goal, found = self.steps[-1], None
        played: list[Step[State]] = []
        policy = hasty if plan else self._rng.choice([hasty, fair])
        for step, done in islice(follow(start, plan, policy, self._rng), _size(self.best)[0]):
            self._steps_left -= 1
            last = step if step.refusal or not goal.refusal else tried(step.before, goal.action)
            if _alike(last, goal, strict):
                found = [*played, last]
            if found and done and (plan or self._rng.random() < 0.6):
                break
            played.append(step)
        return _written(setup, found) if found else None

    def _can_go_on(self) -> bool:
        return self._attempts > self._reserve and self._steps_left > 0

    def _offer(self, candidate: Record | None) -> bool:
        if candidate is None or _size(candidate) >= _size(self.best):
            return False
        if self._attempts <= self._reserve or repr(candidate) in self._tried:
            return False
        self._tried.add(repr(candidate))
        self._attempts -= 1
        if not self._fails(candidate):
            return False
        self.best, self.steps = candidate, _steps(candidate)
        return True


def _alike(step: Step[State], goal: Step[State], strict: bool) -> bool:
    alike = set(cited(goal)) <= set(cited(step)) if strict else cited(step)[-1:] == cited(goal)[-1:]
    return alike and type(step.action) is type(goal.action)
