"""Generated games and casinos, with illegal actions strewn among the legal ones."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from random import Random

from attrs import evolve

from dicespec import las_vegas
from dicespec.conformance.fouls import doubtful
from dicespec.conformance.mismatch import Scoring
from dicespec.conformance.script import Step, attempt
from dicespec.core.game import Action, State
from dicespec.engine.walk import fair, hasty
from dicespec.formats import Record

#: Some switches and lanes let a game go on for ever.
LONGEST_GAME = 700
#: The share of turns that are played with loaded dice, for each game in rotation.
_HASTE = (0.3, 0.8, 0.0, 0.6, 0.95)
#: An illegal action is tried half as often once so many of its kind have been.
_PLENTY = 8

Sign = frozenset[str]


def sign_of(step: Step) -> Sign:
    """Say what kind of step this is: the clauses of its events, or its verb and its refusal."""
    if step.refusal:
        return frozenset([type(step.action).__name__, step.refusal.clause])
    return frozenset([event.clause for event in step.events])


class Generator:
    """Makes games that lean towards the kinds of step that earlier ones have had least of."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._games = 0
        self._seen: Counter[Sign] = Counter()
        self._failed: Counter[Sign] = Counter()

    def shun(self, step: Step) -> None:
        """Steer clear of a kind of step that keeps failing, so that other faults can show."""
        self._failed[sign_of(step)] += 1

    def _is_shunned(self, sign: Sign) -> bool:
        return self._failed[sign] >= 3

    def game(self, setup: Record) -> Record:
        """Play one game in a record's set-up."""
        self._games += 1
        haste = _HASTE[self._games % len(_HASTE)]
        state, actions = setup.start(), list[Action]()
        while not state.is_over and len(actions) < LONGEST_GAME:
            turns = [self._turn(state, haste) for _ in range(1 + self._games % 3)]
            for step in min(turns, key=self._staleness):
                actions += [*self._fouls(state), *step.actions]
                self._seen[sign_of(step)] += 1
                state = step.after or state
        actions += self._fouls(state)
        return evolve(setup, actions=tuple(map(str, actions)))

    def _turn(self, state: State, haste: float) -> list[Step]:
        """Take one action, and the choice that follows it."""
        style = hasty if self._rng.random() < haste else fair
        steps = [attempt(state, self._skewed(state, style(state, self._rng)))]
        if (after := steps[0].after) and after.expects == "choice":
            steps.append(attempt(after, style(after, self._rng)))
        return steps

    def _skewed(self, state: State, action: Action) -> Action:
        """Let some games deal small bills first, and some large, so that denominations run out."""
        skew = (None, min, None, max)[self._games % 4]
        if skew and isinstance(action, las_vegas.Deal) and isinstance(state, las_vegas.State):
            return las_vegas.Deal(skew(self._rng.choices(state.deck, k=4)))
        return action

    def _staleness(self, turn: list[Step]) -> tuple[bool, int]:
        sign = sign_of(turn[-1])
        return self._is_shunned(sign), self._seen[sign]

    def _fouls(self, state: State) -> Iterator[Action]:
        for _ in range(1 if state.expects == "roll" else 2):
            action = doubtful(state, self._rng)
            step = attempt(state, action)
            sign = sign_of(step)
            due = self._rng.random() * (_PLENTY + self._seen[sign]) < _PLENTY
            if step.refusal and due and not self._is_shunned(sign):
                self._seen[sign] += 1
                yield action

    def scorings(self) -> Iterator[Scoring]:
        """Yield every small casino, and then larger ones as a deal and a round could leave them."""
        for seats, white in product((2, 3), range(3)):
            for dice in product(range(4), repeat=seats):
                yield Scoring((60_000, 20_000, 10_000), dice, white)
        rng, ruleset = self._rng, las_vegas.Setup(2).ruleset
        for _ in range(400):
            deck = rng.sample(ruleset.deck[-rng.choice([14, 28, len(ruleset.deck)]) :], 5)
            size = next(n for n in range(1, 6) if sum(deck[:n]) >= ruleset.minimum)
            seats, most = rng.randint(2, 5), rng.choice([2, 4, 8])
            dice = tuple(rng.randint(0, most) for _ in range(seats))
            white = rng.choice([0, rng.randint(0, most)]) if seats < 5 else 0
            yield Scoring(tuple(sorted(deck[:size], reverse=True)), dice, white)
