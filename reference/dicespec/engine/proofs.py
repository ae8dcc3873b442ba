"""What a kit gives the exhaustive checks: claims, every case of each, and one conclusion."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from attrs import frozen

from dicespec.core.game import Action, Event, Setup, State
from dicespec.engine.step import Step

S = TypeVar("S", bound=State)
T = TypeVar("T")


class Claim(NamedTuple):
    """What is to be proved. Of its ``clauses``, only those that have a say in a case count."""

    name: str
    sentence: str
    clauses: tuple[str, ...]


def claim(name: str, sentence: str, *clauses: str) -> Claim:
    """State a claim. A clause belongs to the one claim whose cases list all that it reads."""
    return Claim(name, sentence, clauses)


SETUPS = claim(
    "every_set_up_follows_the_box",
    "A set-up is refused just when a clause forbids it, and otherwise opens as the box allows.",
)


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


@frozen
class Check:
    """A claim with all its cases for some set-ups, the plainest first. ``scope`` describes them."""

    claim: Claim
    setups: Sequence[Setup]
    scope: str
    cases: Iterable[Case] = ()
    limit: int = 200_000
    #: Why the check is not begun, if the kit can tell that it is over a limit.
    too_large: str = ""


@frozen
class Conclusion:
    """What follows from the checks. It is ``reasoned`` if it also needs a written argument."""

    claim: Claim
    setups: Sequence[Setup]
    scope: str
    verdict: Literal["proved", "refuted", "finding", "undecided"] = "undecided"
    cases: int = 0
    reason: str = ""
    notes: tuple[str, ...] = ()
    reasoned: bool = False
    #: A game from the opening of the first set-up, and some of what the table then shows.
    example: tuple[Sequence[Action], Mapping[str, Any]] | None = None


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

    #: Yields the checks, the quickest first.
    checks: Callable[[Work], Iterable[Check]]
    #: Decides the last of the ``main`` claims. It is told which of the checks that it ``rests_on``
    #: is not proved, if one is not, and what the cases returned.
    conclude: Callable[[Work, str, Mapping[Any, Any]], Conclusion]
    rests_on: tuple[str, ...]
    #: The results that ``prove`` always returns, in order.
    main: tuple[Claim, ...]
    #: The clauses that say who may play and what the opening table holds.
    opening: tuple[str, ...]
    #: Lists the variants' clauses that one of the base game's claims covers.
    also_proved: Callable[[Work, Claim], Iterable[str]] = lambda _work, _claim: ()
    #: The claims that count the pieces, with their clauses. They are checked at every step.
    conserved: Mapping[Callable[[Step[Any]], object], tuple[str, ...]]
    #: The claim about who has won, which is checked at the last step of a game.
    final: Callable[[Step[Any]], object]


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
