"""Which clauses a log of one game has borne out."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from dicespec.conformance.comparison import shown_in
from dicespec.conformance.evidence import says_in
from dicespec.conformance.logs.verdicts import Verdict
from dicespec.core.game import Game, State
from dicespec.engine.protocol import Exchange
from dicespec.engine.step import Step, cited
from dicespec.kits import kit_of

#: Of each kind of step, how many are looked into, and how many are kept for attribution.
_STUDIED, _KEPT = 200, 10
_MOST_KINDS = 100


class Reach:
    """Holds the ``clauses`` that have had a say, and whose effect the log has then shown.

    Looking into a step is slow. So unless ``thorough``, it stops after many of the same kind.
    """

    def __init__(self, game: Game, *, thorough: bool) -> None:
        self.clauses: set[str] = set()
        self.fields: set[str] = set()
        self._logs, self._protocol = kit_of(game).logs, kit_of(game).protocol
        #: The fields of the result still show what an action did, however many turns later.
        self._lasting = set(self._protocol.result) - {"expects"}
        self._thorough = thorough
        self._waiting: set[str] = set()
        self._studied: defaultdict[frozenset[str], int] = defaultdict(int)
        self._kept: defaultdict[frozenset[str], list[Exchange]] = defaultdict(list)

    def start(self, state: State) -> None:
        """Begin a game."""
        self._waiting = set()
        self._study(Exchange(0, None, (), state))

    def count(self, verdict: Verdict) -> None:
        """Take in the verdict that stands. After a fault, no earlier effect can be trusted."""
        self.fields |= verdict.agreed | verdict.wrong
        if verdict.mismatches:
            self.forget()
            return
        for step in verdict.steps:
            self._count(step)
        if verdict.agreed:
            shown = verdict.agreed
            seen = {clause for clause in self._waiting if shown & (self._own(clause) or shown)}
            self.clauses |= seen
            self._waiting -= seen

    def forget(self) -> None:
        """Stop waiting for effects."""
        self._waiting = set()

    def harmless(self) -> Iterator[Exchange]:
        """Yield a sample of the steps that went well."""
        return (exchange for alike in self._kept.values() for exchange in alike)

    def _count(self, step: Step[Any]) -> None:
        if step.before.expects == "choice":  # Its effects will cover those of the last.
            self._waiting = {c for c in self._waiting if self._own(c) & self._lasting}
        kind, exchange = frozenset(cited(step)), Exchange(1, step.action, (step,), step.after)
        self._studied[kind] += 1
        if self._studied[kind] <= _KEPT and len(self._kept) < _MOST_KINDS:
            self._kept[kind].append(exchange)
        if self._thorough or self._studied[kind] <= _STUDIED:
            self._study(exchange)

    def _study(self, exchange: Exchange) -> None:
        says = says_in(exchange)
        acting = {say.clause for say in says if say.role == "acts"}
        allowing = {say.clause for say in says if say.role == "allows"}
        assert exchange.after
        if not exchange.after.is_over:  # That a game goes on does not show when it ends.
            acting -= set(self._logs.ends)
        # A roll or a deal is its own effect, while a choice has one that a view must show.
        by_chance = any(step.before.expects != "choice" for step in exchange.steps)
        self.clauses |= allowing if by_chance else allowing - acting
        self._waiting |= acting

    def _own(self, clause: str) -> set[str]:
        return shown_in(self._protocol, clause)[0]
