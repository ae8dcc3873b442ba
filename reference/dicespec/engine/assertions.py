"""How a property says that it does not hold."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import singledispatch
from inspect import isgeneratorfunction
from itertools import groupby
from typing import Any, Generic, ParamSpec, Self

from dicespec.core.game import Action, Phase, State

_LONG = 7


@singledispatch
def spoken(value: object) -> str:
    """Write a value as a player would read it. A kit registers the words for its own pieces."""
    match value:
        case type() if issubclass(value, Phase):
            return f'"{value.awaits}"'
        case Mapping():
            return spoken([f"{spoken(key)}: {spoken(item)}" for key, item in value.items()])
        case list() | tuple():
            items = [spoken(item) for item in value]
            if len(items) > _LONG:
                runs = [(item, len(list(run))) for item, run in groupby(items)]
                items = [item if count == 1 else f"{count} of {item}" for item, count in runs]
            return f"[{', '.join(items)}]"
    return "none" if value is None else str(value)


P = ParamSpec("P")


class Broken(AssertionError):
    """An invariant does not hold. ``clauses`` names what was broken, likeliest first."""

    def __init__(self, clauses: tuple[str, ...], reason: str) -> None:
        super().__init__(clauses, reason)
        self.clauses = clauses
        self.reason = reason
        #: Where it happened, once that is known: a table, and the actions played from it.
        self.start: State | None = None
        self.actions: Sequence[Action] = ()

    def at(self, start: State, actions: Sequence[Action] = ()) -> Self:
        """Note where it happened."""
        self.start, self.actions = start, actions
        return self

    def size(self) -> tuple[int, int, int]:
        """Measure a failure. The fewer clauses it involves, the better it points at its cause."""
        variants = self.start.setup.variants if self.start else ()
        return len(self.clauses), len(variants), len(self.actions)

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
