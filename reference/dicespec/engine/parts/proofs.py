"""The part of a kit that lists every case of a claim, and what its proofs share."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cache
from itertools import product
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from attrs import evolve, frozen

from dicespec.core.checks import switches
from dicespec.core.game import Action, Event, Setup, State
from dicespec.core.wording import counted, joined
from dicespec.engine.parts.properties import StepInvariant
from dicespec.engine.parts.setups import Setups
from dicespec.engine.results import Result
from dicespec.formats import Record
from dicespec.formats.tables import SEATS
from dicespec.games import game_of
from dicespec.kit import Part
from dicespec.sampling.scope import Scope, is_playable

S = TypeVar("S", bound=State)

MOST_CASES = 200_000


class Checker(Protocol):
    """Puts a case to a game's public functions, and raises unless the kit's account agrees."""

    @property
    def events(self) -> Sequence[Event]:
        """The events of the step that was played last."""

    def open(self, record: Record) -> None:
        """Compare a set-up's refusal, or else its opening table, with the oracle's."""

    def examine(self, table: State) -> Sequence[Action]:
        """Compare the choices, odds and refusals with the oracle's, and list what can happen."""

    def choices(self, table: State, stated: Set[Action]) -> Sequence[Any]:
        """Return the choices, which must be these. This is quicker than ``examine``."""

    def play(self, table: S, action: Action) -> S:
        """Apply a legal action, and compare the whole next table and the events with the model."""

    def play_to(self, table: S, action: Action, wanted: S, told: list[str]) -> S:
        """Play an action whose table and sorted event clauses the model has stated in advance."""


Case = Callable[[Checker], Mapping[Any, Any] | None]
"""A table or a few, to be checked in any process. It may return something for a conclusion."""


class Check(NamedTuple):
    """A claim with all its cases, the plainest first. One that has a ``reason`` is not begun."""

    claim: Result
    cases: Iterable[Case]
    limit: int = MOST_CASES


@frozen
class Work:
    """Which set-ups the claims are about, and how much the caller will wait for."""

    scope: Scope
    deep: bool = False

    def setups(self, *options: tuple[str, ...], vary: Sequence[str] = ()) -> list[Any]:
        """List a set-up for each number of players, and then with other values of some switches.

        Each has the variants that were named, or else the first of the ``options`` that so many
        can play. The switches to ``vary`` change one at a time, unless they were set.
        """
        scope = self.scope
        options = (scope.variants,) if scope.variants else options or ((),)
        records = [
            record
            for players in ([scope.players] if scope.players else SEATS)
            for record in [
                scope.record(players, names) for names in options if scope.allows(players, names)
            ][:1]
        ]
        kit = Setups.of(scope.game)
        others = [
            evolve(record, rulings={**record.rulings, name: value})
            for name in vary
            for value in kit.other_values(name)
            for record in records
            if name not in scope.rulings and set(kit.needs(name)) <= set(record.variants)
        ]
        return [record.setup() for record in (*records, *filter(is_playable, others))]

    def limit(self, usual: int) -> int:
        """Raise a limit tenfold for a deep run."""
        return usual * 10 if self.deep else usual

    def too_large(self, result: Result, work: str, usual: int) -> Result:
        """Leave a claim undecided, and say which limit its work is over."""
        hint = "" if self.deep else f" ({usual * 10:,} with --deep)"
        return evolve(result, reason=f"{work}; the limit is {self.limit(usual):,}{hint}.")


class Proofs(Part):
    """A game's exhaustive checks. Each clause is claimed by the one that lists all that it reads.

    A claim keeps only the clauses that did have a say in its cases.
    """

    module = "proofs"
    #: The results that ``prove`` always returns, in order.
    main: ClassVar[tuple[str, ...]] = ()
    #: The variants that those are about when none is named.
    usual: ClassVar[tuple[str, ...]] = ()
    #: The clauses that say who may play and what the opening table holds.
    opening: ClassVar[tuple[str, ...]] = ()
    #: The invariants that count the pieces, with their clauses. They are checked at every step.
    conserved: ClassVar[Mapping[StepInvariant, tuple[str, ...]]] = {}
    #: The invariants about what a finished game says of itself, such as its winners.
    final: ClassVar[tuple[StepInvariant, ...]] = ()

    def checks(self, work: Work) -> Iterator[Check]:
        """Yield the checks, the quickest first."""
        return iter(())

    def also_claimed(self) -> list[tuple[str, str]]:
        """Pair the name of one of the base game's checks with a variant's clause that it covers."""
        return []

    def conclusions(
        self, work: Work, results: Mapping[str, Result], found: Mapping[Any, Any]
    ) -> Iterator[Result]:
        """Decide the claims that rest on the checks' results, and on what their cases returned."""
        return iter(())


def claim(name: str, sentence: str, *clauses: str) -> Result:
    """State a claim. It is undecided until something decides it."""
    return Result(
        name=name,
        claim=sentence,
        scope="",
        method="exhaustive",
        verdict="undecided",
        cases=0,
        clauses=clauses,
    )


SETUPS = claim(
    "every_set_up_follows_the_box",
    "A set-up is refused just when a clause forbids it, and otherwise opens as the box allows.",
)


def scoped(result: Result, setups: Sequence[Setup], scope: str) -> Result:
    """Say what a claim's cases are, and for which players, variants and switches."""
    if not setups:
        return result
    seatings: dict[tuple[str, ...], list[Setup]] = {}
    for setup in setups:
        seatings.setdefault(setup.variants, []).append(setup)
    tables = [
        players_of(each) + (f" with {' + '.join(variants)}" if variants else "")
        for variants, each in seatings.items()
    ]
    others = [
        f"{name}={value}"
        for name, switch in switches(type(setups[0])).items()
        for value in list(dict.fromkeys(getattr(each, switch.name) for each in setups))[1:]
    ]
    also = f"; also with {joined(others)}" if others else ""
    return evolve(result, scope=f"{scope}; for {joined(tables)}{also}")


def players_of(setups: Sequence[Setup]) -> str:
    """Write ``3 players`` or ``2 to 4 players``."""
    fewest, *_, most = sorted([setup.players for setup in setups] * 2)
    return f"{fewest} to " * (fewest < most) + counted(most, "player")


def missing(results: Mapping[str, Result], *needed: Result) -> str:
    """Say why a conclusion cannot be drawn: a check that it needs is unproved, or any refuted."""
    names = {each.name for each in needed}
    if absent := names - results.keys():
        return f"This rests on {min(absent)}, which has no cases."
    for result in results.values():
        if result.verdict == "refuted" or (result.name in names and not result.ok):
            return f"This rests on {result.name}, which is {result.verdict}."
    return ""


def play(table: State, action: Action, checker: Checker) -> None:
    """The case of one action."""
    checker.play(table, action)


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


@cache
def orders(count: int) -> list[tuple[int, ...]]:
    """List the ways to rank so many things from 1 upwards, with ties."""
    ranks = product(range(1, count + 1), repeat=count)
    return [each for each in ranks if len(set(each)) == max(each, default=0)]


def from_opening(setup: Setup, actions: Sequence[Action], **expect: Any) -> Record:
    """Write down a game from its opening, with what the table should then show."""
    opening: State = game_of(setup).start(setup)
    return evolve(Record.of(opening, actions), expect=expect)
