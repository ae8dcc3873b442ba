"""How often each clause had a say in each check."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Self


class Coverage:
    """Counts by check and by clause. They are whole numbers, so runs add up in any order."""

    def __init__(self) -> None:
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def count(self, check: str, clauses: Iterable[str]) -> None:
        """Enter one case, in which these clauses had a say in what was compared."""
        self._counts[check].update(clauses)

    def add(self, other: Self) -> None:
        """Take in another run's counts."""
        for check, counts in other._counts.items():
            self._counts[check].update(counts)

    def clauses(self, *checks: str) -> set[str]:
        """Return the clauses that these checks exercised, or else that any did."""
        return {clause for check in checks or self._counts for clause in self._counts[check]}

    def checks(self, clause: str) -> dict[str, int]:
        """Return the checks that exercised a clause, with how often, the most first."""
        found = [(check, n[clause]) for check, n in sorted(self._counts.items()) if n[clause]]
        return dict(sorted(found, key=lambda pair: -pair[1]))
