"""Tests of the dice and the deals, whose chance of a false alarm holds over a log of any length.

Each test predicts the next outcome from those before it, and multiplies up how much likelier it
made each outcome than the rules do. Under the rules that product has a mean of 1 at every step, so
its chance of ever reaching ``1 / p`` is at most ``p`` (Ville's inequality). The ``k``-th test to
begin has ``1 / (k * (k + 1))`` of ``FALSE_ALARM``, and those shares add up to less than 1.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from math import comb, factorial, log, prod
from typing import Any, NamedTuple

from dicespec.core.chance import FACES
from dicespec.engine.assertions import Broken
from dicespec.engine.logs import Logs
from dicespec.engine.step import Step
from dicespec.games import game_of
from dicespec.kits import kit_for

FALSE_ALARM = 1e-6
#: A prediction starts out as if each outcome had come this often, just as the rules expect.
_PRIOR = 10
_FAIR_DIE = {f"a {face}": 1 / len(FACES) for face in FACES}

Odds = Mapping[str, float]


class Trial(NamedTuple):
    """Independent outcomes with the same odds. ``among``, their test, must not depend on them."""

    among: str
    odds: Odds
    outcomes: Sequence[str]


class Test:
    """Weighs the evidence that outcomes do not follow their odds."""

    def __init__(self, false_alarm: float) -> None:
        self._evidence = log(false_alarm)
        self._seen: defaultdict[str, int] = defaultdict(int)
        self._due: defaultdict[str, float] = defaultdict(float)

    def fails(self, trial: Trial) -> bool:
        """Take in a trial, and say whether the evidence is now enough."""
        seen, due = self._seen, self._due
        weights = {name: (_PRIOR + seen[name]) / (_PRIOR + due[name]) for name in trial.odds}
        total = 0.0
        for name, chance in trial.odds.items():
            total += chance * weights[name]
            due[name] += chance * len(trial.outcomes)
        for name in trial.outcomes:
            self._evidence += log(weights[name] / total)
            seen[name] += 1
        return self._evidence >= 0

    def worst(self) -> str:
        """Tell of the outcome that is furthest from its due."""
        seen, due = self._seen, self._due
        name = max(due, key=lambda name: (seen[name] - due[name]) ** 2 / due[name])
        times = f"{seen[name]:,} times in {sum(seen.values()):,}"
        return f"{name} came {times}, where about {due[name]:,.0f} were due"


class Fairness:
    """All the tests of one log."""

    def __init__(self) -> None:
        self._tests: dict[tuple[object, str], Test] = {}
        self._failed: set[tuple[str, ...]] = set()
        self._last: dict[object, Sequence[int]] = {}

    def breach(self, step: Step[Any]) -> Broken | None:
        """Take in an action of chance. Each kind is found unfair once at most."""
        logs = kit_for(step.before.setup).logs
        clauses = logs.unfair(step)
        for trial in () if clauses in self._failed else self._trials(logs, step):
            if (key := (clauses, trial.among)) not in self._tests:
                number = len(self._tests) + 1
                self._tests[key] = Test(FALSE_ALARM / (number * (number + 1)))
            if self._tests[key].fails(trial):
                self._failed.add(clauses)
                return Broken(
                    clauses,
                    f"Chance is not fair: among {trial.among}, {self._tests[key].worst()}. Fair "
                    f"play sets off this alarm in at most 1 log in {1 / FALSE_ALARM:,.0f}.",
                )
        return None

    def _trials(self, logs: Logs, step: Step[Any]) -> Iterator[Trial]:
        if not (faces := sorted(logs.faces(step.action))):
            odds = {
                f"'{action}'": float(p)
                for action, p in game_of(step.before.setup).chance_outcomes(step.before)
            }
            for among in ("all draws", f"the draws {logs.target(step)}"):
                yield Trial(among, odds, [f"'{step.action}'"])
            return
        dice, last = len(faces), self._last.get(logs, ())
        self._last[logs] = faces
        for among in ("all dice", f"the dice of seat {step.before.turn}"):
            yield Trial(among, _FAIR_DIE, [f"a {face}" for face in faces])
        # Dice that are fair one by one may still depend on each other, or on the roll before.
        yield Trial(f"the rolls of {dice} dice", _variety(dice), [_showing(len(set(faces)))])
        if dice == len(last):
            chance = _chance(tuple(last))
            odds = {"the same roll again": chance, "another roll": 1 - chance}
            yield Trial("rolls that follow one of as many dice", odds, [[*odds][faces != last]])


def _showing(numbers: int) -> str:
    return f"a roll of {numbers} different numbers" if numbers > 1 else "a roll of one number"


@cache
def _variety(dice: int) -> Odds:
    """Give the odds of how many different numbers so many dice show."""
    sides = len(FACES)
    return {
        _showing(k): comb(sides, k)
        * sum((-1) ** gone * comb(k, gone) * (k - gone) ** dice for gone in range(k))
        / sides**dice
        for k in range(1, min(dice, sides) + 1)
    }


@lru_cache(maxsize=1024)
def _chance(faces: tuple[int, ...]) -> float:
    ways = factorial(len(faces)) // prod(factorial(faces.count(face)) for face in FACES)
    return float(ways / len(FACES) ** len(faces))
