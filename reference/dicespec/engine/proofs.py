"""What a kit gives the exhaustive checks: claims, every case of each, and one conclusion."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, Literal, Protocol, Self, TypeVar

from attrs import evolve, frozen

from dicespec.core.game import Action, Event, Setup, State
from dicespec.engine.step import Step

S = TypeVar("S", bound=State)
T = TypeVar("T")


class Checker(Protocol):
    """Puts a case to a game's public functions, and raises unless the oracle and model agree."""

    #: The events of the step that was played last.
    events: Sequence[Event]

    def examine(self, table: State) -> Sequence[Any]:
        """Compare the choices, odds and refusals with the oracle's, and list what can happen."""

    def choices(self, table: State, stated: Set[Action]) -> Sequence[Any]:
        """Return the choices, which must be these. This is quicker than ``examine``."""

    def play(self, table: S, action: Action) -> S:
        """Apply a legal action, and compare the whole next table and the events with the model."""

    def play_to(self, table: State, action: Action, wanted: State, told: list[str]) -> None:
        """Play an action whose table and sorted event clauses the model has stated in advance."""


Case = Callable[[Checker], Mapping[Any, Any] | None]
"""A table or a few, to be checked in any process. It may return something for the conclusion."""


Cases = Callable[[Sequence[Any]], Iterable[Case]]
"""Lists every case of a claim for some set-ups, the plainest first."""


@frozen
class Proof:
    """A claim about some set-ups, the cases that decide it, and what is known of it so far."""

    name: str
    claim: str
    scope: str = ""
    #: Clauses or whole sections, each claimed by one proof. Only those that have a say count.
    clauses: tuple[str, ...] = ()
    cases: Cases = lambda _: ()
    setups: Sequence[Setup] = ()
    verdict: Literal["proved", "refuted", "finding", "undecided"] = "undecided"
    reason: str = ""
    count: int = 0
    notes: tuple[str, ...] = ()
    #: Whether the verdict also needs a written argument.
    reasoned: bool = False
    #: A game from the opening of the first set-up, and some of what the table then shows.
    example: tuple[Sequence[Action], Mapping[str, Any]] | None = None

    def of(self, setups: Sequence[Setup], too_large: str = "") -> Self:
        """Make the claim of these set-ups. If the work is too large, it is not begun."""
        return evolve(self, setups=setups, reason=too_large)

    def restated(self, name: str, *clauses: str, claim: str = "") -> Self:
        """Put the same cases to a variant's clauses."""
        return evolve(self, name=name, claim=claim or self.claim, clauses=clauses)


def proves(*clauses: str) -> Callable[[Cases], Proof]:
    """Name a proof after the function that lists its cases, which cover all that the clauses read.

    The first line of the docstring is the claim, and the rest is printed as the scope.
    """

    def state(cases: Cases) -> Proof:
        claim, _, rest = (cases.__doc__ or "").partition("\n")
        scope = " ".join(rest.split()).removesuffix(".")
        return Proof(cases.__name__, claim, scope[:1].lower() + scope[1:], clauses, cases)

    return state


#: Its cases are the same for both games, so a kit gives only the clauses.
SETUPS = Proof(
    "every_set_up_follows_the_box",
    "A set-up is refused just when a clause forbids it, and otherwise opens as the box allows.",
)


@frozen
class Work:
    """Which set-ups the claims are about, and how much the caller will wait for."""

    #: ``setups(*options, vary=switches)`` lists a set-up for each number of players, with the
    #: variants that were named, or else the first of the options that so many can play. Then it
    #: lists them with each other value of each of those switches that the caller left open.
    setups: Callable[..., list[Any]]
    #: The variants whose own checks are to be run, and whether the caller ``named`` them.
    variants: tuple[str, ...]
    named: bool
    deep: bool

    def limit(self, usual: int) -> int:
        """Raise a limit tenfold for a deep run."""
        return usual * 10 if self.deep else usual

    def over(self, size: float, usual: int, what: str) -> str:
        """Say what is too large, and which limit it is over, if it is."""
        hint = "" if self.deep else f" ({usual * 10:,} with --deep)"
        return f"{what}; the limit is {self.limit(usual):,}{hint}." * (size > self.limit(usual))


@frozen(kw_only=True)
class Proofs:
    """A game's exhaustive checks."""

    #: Yields the proofs, the quickest first.
    checks: Callable[[Work], Iterable[Proof]]
    #: Decides the last of the ``main`` claims. It is told which of the proofs that it ``rests_on``
    #: has failed, if one has, and what the cases returned.
    conclude: Callable[[Work, str, Mapping[Any, Any]], Proof]
    rests_on: tuple[Proof, ...]
    #: The results that ``prove`` always returns, in order.
    main: tuple[Proof, ...]
    #: The claims that are checked at every step, and the clauses of those that count the pieces.
    claims: tuple[Callable[[Step[Any]], object], ...]
    conserved: tuple[str, ...]


def reach(starts: Iterable[T], following: Callable[[T], Iterable[T]]) -> Iterator[T]:
    """Yield these things and all that follow from them, each once."""
    waiting = list(starts)
    seen = set(waiting)
    for each in waiting:
        yield each
        waiting += (new := set(following(each)) - seen)
        seen |= new


def explore(start: S, key: Callable[[S], Hashable], checker: Checker) -> None:
    """The case of all that can happen at a table, and at one later table for each true ``key``."""
    waiting, seen = [start], {key(start)}
    for table in waiting:
        for action in checker.examine(table):
            after = checker.play(table, action)
            if (kind := key(after)) and kind not in seen:
                seen.add(kind)
                waiting.append(after)


def every_action(table: State, checker: Checker) -> None:
    """The case of all that can happen next at a table."""
    explore(table, lambda _: None, checker)
