"""Keep a sample of what is wrong in a log of one game, and make one failure of each fault."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from attrs import evolve

from dicespec.conformance.attribution import Fault, faults
from dicespec.conformance.comparison import Mismatch
from dicespec.conformance.evidence import evidence_of
from dicespec.conformance.failures import failure
from dicespec.conformance.readings import Explanation
from dicespec.conformance.report import Failure, covers
from dicespec.core.game import Game
from dicespec.engine.protocol import Exchange, Reading
from dicespec.kits import kit_of

#: Of each kind of mismatch whose clauses must be inferred, so many are kept.
_KEPT = 20


class Findings:
    """Keeps a bounded sample of mismatches, with some of every kind.

    They are of one kind only if the same ``wanted`` and ``known`` clauses could be behind them. So
    none that a filter or a known failure would treat differently is lost among the others.
    """

    def __init__(self, game: Game, wanted: Sequence[str], known: Sequence[str]) -> None:
        self._game, self._named, self._known = game, (*wanted, *known), known
        self._kept: defaultdict[object, list[Mismatch]] = defaultdict(list)
        self._times: Counter[object] = Counter()
        self._explained: dict[str, Explanation] = {}
        #: The named clauses and sections that could be behind some mismatch.
        self.in_doubt: set[str] = set()

    def add(self, mismatch: Mismatch, reading: Reading | None = None) -> None:
        """Take in one mismatch. A switch that needs a second value explains nothing."""
        suspects = _suspects(mismatch, self._named)
        self.in_doubt |= suspects
        if reading:
            first = self._explained.setdefault(reading.switch, Explanation(reading, [mismatch]))
            if first.reading == reading:
                return
        kind = mismatch.clauses or (mismatch.fields, suspects)
        self._times[kind] += 1
        if self._times[kind] <= (1 if mismatch.clauses else _KEPT):
            self._kept[kind].append(mismatch)

    def failures(self, harmless: Iterable[Exchange]) -> Iterator[Failure]:
        """Report each fault once, at its first line."""
        weights = {m: self._times[k] / len(alike) for k, alike in self._kept.items() for m in alike}
        for fault in faults([*weights], harmless, self._explained.values(), self._unexcused):
            first, *rest = sorted(fault.mismatches, key=lambda each: each.line or 0)
            # The first sign of a fault may not be the one that tells which it is.
            main = next((m for m in (first, *rest) if m.clauses[:1] == fault.clauses[:1]), first)
            more = f" Later, on line {main.line}: {main.message}" * (main.line != first.line)
            times = round(sum(weights.get(each, 1) for each in fault.mismatches))
            told = fault._replace(clauses=self._clauses(fault), example=first)
            yield failure(self._game.NAME, told, times, more)

    def _clauses(self, fault: Fault) -> tuple[str, ...]:
        """Put first any clause that the program seems to ignore in every one of the mismatches."""
        views = (each for each in fault.mismatches if not each.clauses)
        fits = [
            [*kit_of(self._game).logs.ignored(each.since, each.expected, each.got)]
            for each in views
        ]
        ignored = [clause for clause in chain(*fits[:1]) if all(clause in each for each in fits)]
        return tuple(dict.fromkeys([*ignored, *fault.clauses]))[:3]

    def _unexcused(self, fault: Fault) -> list[Mismatch]:
        """A known failure excuses nothing that it had no say in, or that names another clause."""
        excuses = [name for name in self._known if covers(name, self._clauses(fault)[:1])]
        own = {each: evolve(each, clauses=each.clauses[:1]) for each in fault.mismatches}
        others = [each for each in own if excuses and not _suspects(own[each], excuses)]
        return others if others != fault.mismatches else []


def _suspects(mismatch: Mismatch, names: Sequence[str]) -> frozenset[str]:
    ids = [say.clause for say in evidence_of(mismatch)] if names else []
    return frozenset(name for name in names if covers(name, ids))
