"""The part of a kit that proves claims, and what proofs share: limits, progress and results."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, TypeVar

from attrs import evolve, frozen

from dicespec.core.game import Action, Setup, State
from dicespec.core.wording import counted
from dicespec.engine.results import Result
from dicespec.formats import Record
from dicespec.games import game_of
from dicespec.kit import Part

T = TypeVar("T")

OnProgress = Callable[[str, int, int], object]


@frozen
class Work:
    """How much the caller will wait for, and whom to tell how far it has got."""

    on_progress: OnProgress | None = None
    deep: bool = False

    def limit(self, usual: int) -> int:
        """Raise a limit tenfold for a deep run."""
        return usual * 10 if self.deep else usual

    def too_large(self, result: Result, work: str, usual: int) -> Result:
        """Leave a claim undecided, and say which limit its work is over."""
        hint = "" if self.deep else f" ({usual * 10:,} with --deep)"
        return evolve(result, reason=f"{work}; the limit is {self.limit(usual):,}{hint}.")

    def track(self, result: Result, items: Collection[T]) -> Iterator[T]:
        """Yield the items, and report before the first, now and then, and after the last."""
        report = self.on_progress or (lambda _name, _done, _total: None)
        stride = len(items) // 200 + 1
        for done, item in enumerate(items):
            if done % stride == 0:
                report(result.name, done, len(items))
            yield item
        report(result.name, len(items), len(items))


class Proofs(Part):
    """A game's exhaustive checks."""

    module = "proofs"

    def prove(self, setups: Sequence[Any], work: Work) -> list[Result]:
        """Decide the claims for these set-ups, which differ only in the number of players."""
        return []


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


class Fault(Exception):
    """A case in which the rules broke a claim."""

    def __init__(self, reason: str, record: Record | None, *clauses: str) -> None:
        super().__init__(reason)
        self.reason, self.record, self.clauses = reason, record, clauses

    def refutes(self, result: Result, cases: int) -> Result:
        """Turn a claim into its refutation."""
        return evolve(
            result,
            verdict="refuted",
            cases=cases,
            reason=self.reason,
            counterexample=self.record,
            clauses=self.clauses or result.clauses,
        )


def from_opening(setup: Setup, actions: Sequence[Action], **expect: Any) -> Record:
    """Write down a game from its opening, with what the table should then show."""
    opening: State = game_of(setup).start(setup)
    return evolve(Record.of(opening, actions), expect=expect)


def players_of(setups: Sequence[Setup]) -> str:
    """Write ``3 players`` or ``2 to 4 players``."""
    most = counted(setups[-1].players, "player")
    return most if len(setups) == 1 else f"{setups[0].players} to {most}"
