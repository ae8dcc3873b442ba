"""What an invariant is: a claim, made of checks that each name their clauses."""

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NamedTuple, ParamSpec, TypeVar

from attrs import frozen

from dicespec.core.errors import RuleViolation
from dicespec.core.game import Action, Event, State
from dicespec.verification.wording import spoken

P = ParamSpec("P")
S_co = TypeVar("S_co", bound=State, covariant=True)


@frozen(eq=False)
class Transition(Generic[S_co]):
    """One legal action, the tables on either side of it, and the events if they are known."""

    before: S_co
    action: Action
    after: S_co
    events: Sequence[Event] | None = None


class Broken(AssertionError):
    """An invariant does not hold. ``clauses`` names what was broken, likeliest first."""

    def __init__(self, clauses: tuple[str, ...], reason: str) -> None:
        super().__init__(clauses, reason)
        self.clauses = clauses
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.reason} [{self.clauses[0]}]"


class Check(NamedTuple):
    """One comparison. ``fault`` is empty if it passed."""

    clauses: Sequence[object]
    fault: str
    tested: object


Checks = Iterator[Check]


def expect(
    what: str, got: object, wanted: object, *clauses: object, tested: object = True
) -> Check:
    """Compare a value with what the clauses call for, the most particular clause first.

    Write ``condition and "clause.id"`` for a clause that bears on some cases only. A check
    that merely guards against a stray change is not ``tested``, and exercises nothing.
    """
    if got == wanted:
        return Check(clauses, "", tested)
    return Check(clauses, f"{what} should be {spoken(wanted)}, not {spoken(got)}", tested)


def require(holds: object, otherwise: str, *clauses: object, tested: object = True) -> Check:
    """Like ``expect``, for a condition."""
    return Check(clauses, "" if holds else otherwise, tested)


class Invariant(Generic[P]):
    """A claim about the rules. The function's name is its name, and the docstring its claim.

    Calling it returns the clauses that it had something to check for, or raises ``Broken``.
    """

    def __init__(self, checks: Callable[P, Checks]) -> None:
        self._checks = checks
        self.__doc__ = checks.__doc__
        self.name = checks.__name__
        self.claim = (checks.__doc__ or self.name).partition("\n")[0]

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> set[str]:
        """Make the checks in order, and stop at the first that fails."""
        exercised: set[str] = set()
        for clauses, fault, tested in self._checks(*args, **kwargs):
            if fault:
                raise Broken(tuple(dict.fromkeys(_named(clauses))), fault)
            if tested:
                exercised.update(_named(clauses))
        return exercised

    def __repr__(self) -> str:
        return f"<invariant {self.name}>"


def _named(clauses: Sequence[object]) -> list[str]:
    return [clause for clause in clauses if isinstance(clause, str)]


Fault = tuple[object, ...]
"""One reason to refuse something, as the clauses that each forbid it."""


class Ruling(NamedTuple):
    """What forbids an action or a set-up; if nothing does, the ``grounds`` that allow it."""

    faults: Sequence[Fault]
    grounds: Sequence[object] = ()

    @property
    def clauses(self) -> list[str]:
        """The clauses that decide the matter."""
        return _named([clause for fault in self.faults for clause in fault] or self.grounds)

    def upheld(self, what: str, refusal: RuleViolation | None) -> Check:
        """Check that the rules accepted it, or refused it with a clause that it does break."""
        clauses = self.clauses
        if refusal is None:
            return require(not self.faults, f"{what} is illegal, but was accepted", *clauses)
        if not self.faults:
            reason = f"{what} is legal, but was refused: {refusal.message}"
            return require(False, reason, refusal.clause, *clauses)
        return require(
            refusal.clause in clauses,
            f"{what} was refused by {refusal.clause}, which it does not break",
            *clauses,
            # With two faults, either rule would hide the loss of the other.
            tested=len(self.faults) == 1,
        )


def told(events: Sequence[Event] | None, clauses: Sequence[object]) -> Checks:
    """Check that the events cite these clauses, so many times each."""
    if events is not None:
        got, wanted = [event.clause for event in events], _named(clauses)
        # An event that is missing says more than one too many.
        for clause in sorted(dict.fromkeys(wanted + got), key=got.count):
            count = got.count(clause)
            yield expect(
                f"the number of events that cite {clause}", count, wanted.count(clause), clause
            )
