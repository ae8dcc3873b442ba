"""Gather what is wrong in a log of one game, and make one failure of each fault."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from typing import Any

from attrs import Factory, evolve, frozen

from dicespec.conformance.attribution import faults
from dicespec.conformance.comparison import field_of, shown_in
from dicespec.conformance.evidence import evidence_of
from dicespec.conformance.exchanges import start_request
from dicespec.conformance.mismatch import Mismatch
from dicespec.conformance.report import Failure
from dicespec.conformance.selection import selects
from dicespec.core.catalogue import clauses
from dicespec.core.errors import InputError, RuleViolation
from dicespec.engine.parts.logs import Logs
from dicespec.engine.parts.protocol import Exchange, GameProtocol, Message
from dicespec.engine.step import Step
from dicespec.formats import Record, replay, view

#: Of each kind of wrong view, how many are kept to find the clauses from.
_KEPT = 20
_ACTIONS_SHOWN = 12


@frozen(eq=False, kw_only=True)
class Finding:
    """One thing wrong on one line, after these steps. Without ``clauses``, they are to be found."""

    line: int
    header: Record
    kind: str
    message: str
    clauses: tuple[str, ...] = ()
    steps: Sequence[Step[Any]] = ()
    expected: Message = Factory(dict)
    got: Message = Factory(dict)
    switch: str = ""

    def mismatch(self) -> Mismatch:
        """Put the finding as a driven check would have met it. A roll alone moves nothing."""
        moving = [
            s for s in self.steps if (s.before.expects, s.after.expects) != ("roll", "choice")
        ]
        steps, record = tuple(moving or self.steps), evolve(self.header, actions=self._actions())
        after = steps[-1].after if steps else self.header.start()
        exchange = Exchange(len(steps), steps[0].action if steps else None, steps, after)
        # If just one of the clauses that acted shows in all that is wrong, it has a head start.
        acted = {event.clause for event in exchange.events}
        protocol, wrong = GameProtocol.at(after.setup), set(map(field_of, self.expected))
        aims = tuple(clause for clause in acted if shown_in(protocol, clause)[0] >= wrong)
        return Mismatch(
            self.kind, exchange, self.expected, self.got, record, aims * (len(aims) == 1)
        )

    def failure(self, ids: tuple[str, ...], times: int) -> Failure:
        """Report the fault of which this is the first sign."""
        events = (event for step in self.steps for event in step.events or ())
        return Failure(
            game=self.header.game,
            kind=self.kind,
            message=self.message,
            clauses=ids,
            request=start_request(self.header),
            actions=self._actions()[-_ACTIONS_SHOWN:],
            expected=self.expected,
            got=self.got and self.mismatch().got,  # Cut to a size that can be reported.
            events=tuple(str(event) for event in events if event.clause in ids),
            switches=(self.switch,) if self.switch else (),
            record=self._record(),
            times=times,
            stderr="",
            line=self.line,
        )

    def _actions(self) -> tuple[str, ...]:
        return tuple(str(step.action) for step in self.steps)

    def _record(self) -> Record | None:
        """Write the steps down with the right answer, unless an earlier fault spoilt the table."""
        if not (self.steps and self.expected):
            return None
        last, names = self.steps[-1], {path.partition(".")[0] for path in self.expected}
        table = {n: "none" if v is None else v for n, v in view(last.after).items() if n in names}
        expect = {"refused": last.refusal.clause} if last.refusal else table
        with suppress(InputError, RuleViolation):
            record = evolve(Record.of(self.steps[0].before, self._actions()), expect=expect)
            return record if replay(record).ok else None
        return None


class Findings:
    """Keeps a bounded sample of findings, with some of every kind.

    Findings are of one kind only if the same ``named`` clauses could be behind them. So none that
    a filter or a known failure would treat differently is lost among the others.
    """

    def __init__(self, logs: Logs, named: Sequence[str]) -> None:
        self._logs, self._named = logs, named
        self._kept: dict[object, list[Finding]] = {}
        self._times: Counter[object] = Counter()
        #: The named clauses and sections that could be behind some finding.
        self.in_doubt: set[str] = set()

    def add(self, finding: Finding) -> None:
        """Take in one finding."""
        suspects = self._suspects(finding) if self._named else frozenset()
        self.in_doubt |= suspects
        fields = frozenset(map(field_of, finding.expected))
        kind = (finding.clauses, finding.switch) if finding.clauses else (fields, suspects)
        self._times[kind] += 1
        if self._times[kind] <= (1 if finding.clauses else _KEPT):
            self._kept.setdefault(kind, []).append(finding)

    def _suspects(self, finding: Finding) -> frozenset[str]:
        ids = finding.clauses or [say.clause for say in evidence_of(finding.mismatch())]
        return frozenset(n for n in self._named if any(selects([n], each) for each in ids))

    def failures(self, harmless: Sequence[Exchange], known: Set[str]) -> list[Failure]:
        """Report each fault once, at its first line."""
        found, weights = [], dict[Finding, float]()
        for kind, alike in self._kept.items():
            if alike[0].clauses:
                found.append(alike[0].failure(alike[0].clauses, self._times[kind]))
            else:
                weights |= dict.fromkeys(alike, self._times[kind] / len(alike))
        for ids, group in self._attributed([*weights], harmless, known):
            first = min(group, key=lambda finding: finding.line)
            found.append(first.failure(ids, round(sum(weights[each] for each in group))))
        found = [evolve(f, known=any(selects(known, c) for c in f.clauses[:1])) for f in found]
        return self._merged(found)

    def _attributed(
        self, findings: Iterable[Finding], harmless: Sequence[Exchange], known: Set[str]
    ) -> Iterator[tuple[tuple[str, ...], list[Finding]]]:
        by_mismatch = {finding.mismatch(): finding for finding in findings}
        for fault in faults([*by_mismatch], harmless):
            group = [by_mismatch[mismatch] for mismatch in fault.mismatches]
            each_fits = [[*self._logs.accounting_for(f.steps, f.expected, f.got)] for f in group]
            fitting = [c for c in each_fits[0] if all(c in fits for fits in each_fits)]
            ids = tuple(dict.fromkeys([*fitting, *fault.clauses]))[:3]
            excuses = {name for name in known for c in ids[:1] if selects([name], c)}
            # A known failure excuses nothing in which its clause had no say.
            others = [each for each in group if excuses and not excuses & self._suspects(each)]
            yield ids, [each for each in group if each not in others] or group
            if others != group:
                yield from self._attributed(others, harmless, known)

    def _merged(self, failures: list[Failure]) -> list[Failure]:
        """Fold into each failure those that are other signs of the same fault."""
        kept = sorted(failures, key=lambda failure: failure.line or 0)
        while pair := next(((a, b) for a in kept for b in kept if self._covers(a, b)), None):
            main, other = pair
            first = min(pair, key=lambda failure: failure.line or 0)
            message = main.message
            if first.line != main.line and first.clauses[:1] != main.clauses[:1]:
                message = f"{first.message} Later, on line {main.line}: {main.message}"
            elif first is other:
                message = first.message
            also = other.clauses[:1] if main.kind == other.kind == "accepted" else ()
            merged = evolve(
                first,
                message=message,
                clauses=tuple(dict.fromkeys([*main.clauses[:1], *also, *main.clauses]))[:3],
                # A reading that explains only some of a fault is not its cause.
                switches=main.switches if main.switches == other.switches else (),
                times=main.times + other.times,
            )
            kept = [merged if f is first else f for f in kept if f is first or f not in pair]
        return kept

    def _covers(self, main: Failure, other: Failure) -> bool:
        if main is other or not (main.clauses and other.clauses):
            return False
        ours, theirs = main.clauses[0], other.clauses[0]
        if ours == theirs:
            return (main.kind == "unfair") == (other.kind == "unfair")
        if main.switches or main.known != other.known:
            return False
        if other.switches:  # A reading may fit one sign of another fault by chance.
            return theirs in main.clauses or ours in other.clauses
        if main.kind == other.kind == "accepted":
            return clauses()[ours].section == clauses()[theirs].section
        return theirs in self._logs.entails.get(ours, ())
