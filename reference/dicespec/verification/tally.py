"""What held and what broke, in one task of a run or in all of them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from attrs import Factory, define

from dicespec.core.game import Action, State
from dicespec.engine.assertions import Broken, Invariant
from dicespec.formats import Record
from dicespec.sampling.tally import Tally as Coverage
from dicespec.verification.crashes import crash


class Failure(NamedTuple):
    """What broke, after these actions from a table or in a record."""

    broken: Broken
    start: State | Record | None
    actions: Sequence[Action] = ()

    @property
    def complexity(self) -> tuple[int, int, int]:
        """The fewer clauses a failure involves, the better it points at its cause."""
        setup = self.start.setup if isinstance(self.start, State) else self.start
        return len(self.broken.clauses), len(setup.variants) if setup else 0, len(self.actions)


@define
class Tally:
    """Counts by the name of a property. With ``only``, no other property is checked."""

    depth: int = 1
    only: str | None = None
    claims: dict[str, str] = Factory(dict)
    cases: Counter[str] = Factory(Counter)
    coverage: Coverage = Factory(Coverage)
    #: The plainest failure of each property, and in how many games it was the first to break.
    failures: dict[str, Failure] = Factory(dict)
    broke_first: Counter[str] = Factory(Counter)
    played: Counter[str] = Factory(Counter)
    #: One table for each way in which chance works, for the checks that are too slow to repeat.
    chance: dict[object, State] = Factory(dict)
    _visits: Counter[object] = Factory(Counter)

    def check(self, invariant: Invariant[...], *arguments: Any, clause: str) -> Broken | None:
        """Check one case. A crash outside any rule is attributed to ``clause``."""
        if self.only not in {None, invariant.name}:
            return None
        try:
            exercised = invariant(*arguments)
        except Exception as error:
            return crash(error, clause)
        if exercised:
            self.claims[invariant.name] = invariant.claim
            self.cases[invariant.name] += 1
            self.coverage.count(invariant.name, exercised)
        return None

    def fail(self, invariant: Invariant[...], failure: Failure, *, first: bool = True) -> None:
        """Enter a failure."""
        self.claims[invariant.name] = invariant.claim
        self.cases[invariant.name] += 1
        self.broke_first[invariant.name] += first
        self.coverage.count(invariant.name, failure.broken.clauses[:1])
        self._keep(invariant.name, failure)

    def _keep(self, name: str, failure: Failure) -> None:
        if name not in self.failures or failure.complexity < self.failures[name].complexity:
            self.failures[name] = failure

    def is_due(self, key: object, *, every: int = 0) -> bool:
        """Ration a costly check: to its first visit, or to one visit in ``every``."""
        self._visits[key] += 1
        visits = self._visits[key]
        return bool(self.only) or (visits % every == 1 if every else visits == 1)

    def add(self, later: Self) -> None:
        """Take in a later task. The earlier one wins a tie, so the order of tasks settles all."""
        self.claims |= later.claims
        self.cases += later.cases
        self.coverage.add(later.coverage)
        self.broke_first += later.broke_first
        self.played += later.played
        self.chance = later.chance | self.chance
        for name, failure in later.failures.items():
            self._keep(name, failure)
