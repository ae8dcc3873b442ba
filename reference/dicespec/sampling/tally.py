"""The account of a run: what was played, what each check exercised, and what broke."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Self

from attrs import Factory, define

from dicespec.engine.assertions import Broken


@define
class Tally:
    """Counts by the name of a check. They are whole numbers, so runs add up in any order."""

    #: How many games, positions, cases or replies there were, by the word for each.
    played: Counter[str] = Factory(Counter)
    #: The cases in which each check had something to compare.
    cases: Counter[str] = Factory(Counter)
    #: The plainest failure of each check.
    failures: dict[str, Broken] = Factory(dict)
    _exercised: defaultdict[str, Counter[str]] = Factory(lambda: defaultdict(Counter))

    def count(self, check: str, clauses: Iterable[str]) -> None:
        """Enter one case, in which these clauses had a say in what was compared."""
        self.cases[check] += 1
        self._exercised[check].update(clauses)

    def fail(self, check: str, broken: Broken) -> None:
        """Keep a failure, unless the check has one that is as plain."""
        self.failures[check] = min(self.failures.get(check, broken), broken, key=Broken.size)

    def add(self, later: Self) -> None:
        """Take in a later run."""
        self.played.update(later.played)
        self.cases.update(later.cases)
        for check, counts in later._exercised.items():
            self._exercised[check].update(counts)
        for check, broken in later.failures.items():
            self.fail(check, broken)

    def clauses(self, *checks: str) -> set[str]:
        """Return the clauses that these checks exercised, or else that any did."""
        return {clause for check in checks or self._exercised for clause in self._exercised[check]}

    def checks(self, clause: str) -> dict[str, int]:
        """Return the checks that exercised a clause, with how often, the most first."""
        found = [(check, n[clause]) for check, n in sorted(self._exercised.items()) if n[clause]]
        return dict(sorted(found, key=lambda pair: -pair[1]))
