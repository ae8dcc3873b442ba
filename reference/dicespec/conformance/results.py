"""Gather what a check finds in each game, under its clause filter and its known failures."""

from collections.abc import Iterable
from os import PathLike

from attrs import evolve

from dicespec.conformance.report import Failure, Report
from dicespec.conformance.selection import covers, load_known, selector, selects
from dicespec.core.checks import listed, whole


class Results:
    """The options that a driven check and a log's have in common, and the report so far."""

    def __init__(
        self, clauses: Iterable[str], known_failures: str | PathLike[str] | None, seed: int
    ) -> None:
        self.wanted = tuple(map(selector, listed(clauses, "the clauses")))
        self.known = () if known_failures is None else load_known(known_failures)
        self.seed = whole(seed, "the seed", -(2**64), 2**64)
        self.failures: list[Failure] = []
        self.checked: list[str] = []
        self.not_checked: list[str] = []

    def add(
        self,
        game: str,
        failures: Iterable[Failure] = (),
        checked: Iterable[str] = (),
        not_checked: Iterable[str] = (),
    ) -> None:
        """Take in one game. A failure outside the filter is only mentioned."""
        # Trouble that is no rule's fault is the same trouble in the other game.
        seen, notes = [(each.message, each.clauses) for each in self.failures], [*not_checked]
        for failure in failures:
            ids = failure.clauses
            if ids and self.wanted and not any(selects(self.wanted, each) for each in ids):
                line = f"on line {failure.line}, " if failure.line else ""
                notes.append(f"a failure outside the clause filter, {line}likeliest [{ids[0]}]")
            elif (failure.message, ids) not in seen:
                known = any(selects(self.known, each) for each in ids[:1])
                self.failures.append(evolve(failure, known=known))
        self.checked += (f"{game}: {line}" for line in checked)
        self.not_checked += (f"{game}: {line}" for line in notes)

    def report(self, unreached: Iterable[str]) -> Report:
        """Sum up, given the names in the filter that could not be checked."""
        found = sorted(self.failures, key=lambda failure: failure.line or 0)
        likeliest = [clause for failure in found for clause in failure.clauses[:1]]
        return Report(
            seed=self.seed,
            checked=tuple(self.checked),
            failures=tuple(failure for failure in found if not failure.known),
            known=tuple(failure for failure in found if failure.known),
            stale=tuple(name for name in self.known if not covers(name, likeliest)),
            not_checked=tuple(self.not_checked),
            unreached=tuple(unreached),
        )
