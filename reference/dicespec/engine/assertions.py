"""How a property says that it does not hold."""

from collections.abc import Callable, Iterable
from inspect import isgeneratorfunction
from typing import Any, Generic, ParamSpec

from dicespec.engine.wording import spoken

P = ParamSpec("P")


class Broken(AssertionError):
    """An invariant does not hold. ``clauses`` names what was broken, likeliest first."""

    def __init__(self, clauses: tuple[str, ...], reason: str) -> None:
        super().__init__(clauses, reason)
        self.clauses = clauses
        self.reason = reason

    def __str__(self) -> str:
        return " ".join([self.reason, *(f"[{clause}]" for clause in self.clauses[:1])])


def expect(what: str, got: object, wanted: object, *clauses: str) -> None:
    """Assert that a value is what the clauses call for."""
    if got != wanted:
        raise Broken(clauses, f"{what} should be {spoken(wanted)}, not {spoken(got)}")


def require(holds: object, otherwise: str, *clauses: str) -> None:
    """Assert a condition."""
    if not holds:
        raise Broken(clauses, otherwise)


def named(clauses: Iterable[object]) -> tuple[str, ...]:
    """Keep each id once, from a list in which ``condition and "an.id"`` may have left gaps."""
    return tuple(dict.fromkeys([clause for clause in clauses if isinstance(clause, str)]))


class Invariant(Generic[P]):
    """A claim about the rules. The function's name is its name, and the docstring its claim.

    Calling it returns the clauses that it had something to check for, or raises ``Broken``.
    ``checks`` does the same, or else yields its clauses, a fault or ``""``, and whether they
    were exercised, for each comparison.
    """

    def __init__(self, checks: Callable[P, Iterable[Any]]) -> None:
        self._checks = checks
        self._yields = isgeneratorfunction(checks)
        self.__doc__ = checks.__doc__
        self.name = checks.__name__
        self.claim = (checks.__doc__ or self.name).partition("\n")[0]

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> set[str]:
        """Make the checks in order, and stop at the first that fails."""
        if not self._yields:
            return set(self._checks(*args, **kwargs))
        exercised: set[str] = set()
        for clauses, fault, tested in self._checks(*args, **kwargs):
            require(not fault, fault, *named(clauses))
            exercised.update(named(clauses) if tested else ())
        return exercised

    def __repr__(self) -> str:
        return f"<invariant {self.name}>"
