"""Clauses as a user names them: in a filter, or in a known-failures file."""

from collections.abc import Iterable
from os import PathLike

from attrs import evolve

from dicespec.core.catalogue import clauses
from dicespec.core.checks import listed, one_of, whole
from dicespec.core.errors import InputError
from dicespec.engine.text import folded
from dicespec.formats.files import decoded, read_bytes


def selects(names: Iterable[str], clause: str) -> bool:
    """Whether one of these clauses, sections or books takes in the clause."""
    return any(f"{clause}.".startswith(f"{name}.") for name in names)


def covers(name: str, ids: Iterable[str]) -> bool:
    """Whether a clause, section or book takes in one of these clauses."""
    return any(selects([name], clause) for clause in ids)


def selector(name: str) -> str:
    """Accept the id of a clause, or of its section or book."""
    known = {
        ".".join(clause.split(".")[:parts]): None for clause in clauses() for parts in (3, 2, 1)
    }
    return one_of(name, known, "clause")


def load_known(path: str | PathLike[str]) -> tuple[str, ...]:
    """Read one clause, section or book a line, with ``#`` for comments."""
    lines = decoded(read_bytes(path), str(path)).split("\n")
    known = []
    for number, line in enumerate(lines, 1):
        try:
            if entry := folded(line.partition("#")[0], "the line").strip("[] "):
                known.append(selector(entry))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error} (a comment starts with #)") from None
    return tuple(known)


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
