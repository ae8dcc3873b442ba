"""The account of all that a log holds of one game: what was wrong, and what was checked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from attrs import evolve

from dicespec.conformance.comparison import Mismatch, base_view, start_request
from dicespec.conformance.logs.fairness import Fairness
from dicespec.conformance.logs.findings import Findings
from dicespec.conformance.logs.following import Follower
from dicespec.conformance.logs.reach import Reach
from dicespec.conformance.logs.reading import Entry
from dicespec.conformance.logs.verdicts import Verdict, stated
from dicespec.conformance.readings import clause_of
from dicespec.conformance.report import Results, covers, selects
from dicespec.conformance.tally import briefly
from dicespec.core.catalogue import clauses
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Game, Setup
from dicespec.core.wording import counted, joined
from dicespec.engine.assertions import Broken
from dicespec.engine.protocol import Reading
from dicespec.formats import Record
from dicespec.kits import kit_of

_ACTIONS_SHOWN = 12


class Account:
    """Takes in each game in turn, and at the end adds what it has found to the ``results``."""

    def __init__(self, game: Game, rng: Random, results: Results) -> None:
        self.game, self._logs = game, kit_of(game).logs
        self._fairness, self._results = Fairness(game), results
        self._header = Record(game=game.NAME, players=0)
        self._follower = Follower(rng)
        self._findings = Findings(game, results.wanted, results.known)
        self._reach = Reach(game, thorough=bool(results.wanted))
        self._count: Counter[str] = Counter()
        self._drawn: Counter[str] = Counter()
        self._variants: set[str] = set()
        self._first_skipped = 0

    def start(self, line: int, header: Record) -> Setup | None:
        """Begin a game, and return its set-up unless the rules forbid it."""
        self._count["games"] += 1
        self._fairness.start()
        self._header, self._follower.state = header, None
        try:
            setup = header.setup()
        except RuleViolation as refusal:
            message = f"The program plays this set-up, but {refusal.message}."
            self._add(line, stated("accepted", Broken((refusal.clause,), message)))
            return None
        self._variants.update(setup.variants)
        self._reach.start(self._follower.start(setup))
        return setup

    @property
    def is_over(self) -> bool:
        """Whether the last game has ended."""
        return bool(self._follower.state and self._follower.state.is_over)

    def follow(self, entry: Entry) -> None:
        """Judge an entry of the game in progress."""
        if self._follower.state is None:
            self._count["skipped"] += not entry.is_seat
            self._first_skipped = self._first_skipped or entry.line
            return
        for verdict, reading in self._follower.follow(entry):
            found = [self._follower.traced(each, verdict) for each in verdict.mismatches]
            if reading:
                self._take(entry.line, found[-1], reading)
                continue
            self._tally(verdict)
            self._fairness.watch(entry.line, verdict.drawn, verdict.due)
            for mismatch in found:
                self._add(entry.line, mismatch)

    def _tally(self, verdict: Verdict) -> None:
        self._reach.count(verdict)
        self._count["actions"] += len(verdict.steps)
        self._count["views"] += bool(verdict.agreed) and not verdict.entry.is_seat
        self._count["finished"] += verdict.due.is_over and not verdict.before.is_over
        self._count["by chance"] += sum(step.before.expects != "choice" for step in verdict.steps)
        for step in verdict.drawn:
            self._drawn[str(step.before.expects)] += 1

    def _take(self, line: int, mismatch: Mismatch, reading: Reading) -> None:
        self._reach.forget()
        if reading.switch == "first":
            hint = f"Seat {reading.value} starts; if that is meant, say so with 'first'."
            told = f"{mismatch.message} {hint}"
            self._add(line, evolve(mismatch, clauses=self._logs.starts, message=told))
        else:
            ids = (clause_of(reading), *mismatch.clauses)
            self._add(line, evolve(mismatch, clauses=ids), reading)

    def _add(self, line: int, mismatch: Mismatch, reading: Reading | None = None) -> None:
        last = tuple(str(step.action) for step in mismatch.since[-_ACTIONS_SHOWN:])
        record, request = evolve(self._header, actions=last), start_request(self._header)
        self._findings.add(evolve(mismatch, record=record, request=request, line=line), reading)

    def close(self) -> set[str]:
        """Add this game to the results, and return the names in the filter that it has settled.

        A clause or section is settled if a failure names it, or else if it was reached, and no
        fault could be its own or hide one.
        """
        for line, broken, _ in self._fairness.faults():
            self._add(line, stated("unfair", broken))
        found = list(self._findings.failures(self._reach.harmless()))
        failed = [clause for failure in found for clause in failure.clauses[:1]]
        self._results.add(self.game.NAME, found, self._checked(), self._not_checked(failed))
        wanted, reached = self._results.wanted, self._reach.clauses
        clear = set() if self._count["skipped"] else set(wanted) - self._findings.in_doubt
        return {n for n in wanted if covers(n, failed) or (n in clear and covers(n, reached))}

    def _checked(self) -> Iterator[str]:
        """Say what was judged. Set-ups and opening tables alone check no game."""
        count = self._count
        if count["actions"]:
            actions, views = counted(count["actions"], "action"), counted(count["views"], "view")
            yield f"{actions} and {views}, over {counted(count['games'], 'game')}"
        yield from self._fairness.checked()

    def _not_checked(self, failed: Sequence[str]) -> Iterator[str]:
        """Name all that the log does not show, or that a fault kept out of reach."""
        count, wanted = self._count, self._results.wanted
        yield "what the program would offer or refuse: a log shows only what was played"
        if count["skipped"]:
            lines = counted(count["skipped"], "line")
            yield f"{lines} after a fault, to the end of each game, from line {self._first_skipped}"
        if unfinished := count["games"] - count["finished"]:
            yield f"the end of {counted(unfinished, 'game')}: unfinished, or cut short by a fault"
        if untested := count["by chance"] - self._drawn.total():
            yield f"the fairness of {counted(untested, 'deal')} whose odds are unknown"
        shown = {field.partition(".")[0] for field in self._reach.fields}
        if unseen := [f"'{name}'" for name in base_view(self.game) if name not in {*shown, "roll"}]:
            yield f"{joined(unseen)}: in no view"
        absent = set(self.game.VARIANTS) - self._variants
        unreached = [
            each.id
            for each in clauses().values()
            if each.book in self.game.BOOKS and each.id.split(".")[1] not in absent
            if each.id not in self._reach.clauses and each.id not in failed
            if not wanted or selects(wanted, each.id)
        ]
        if unreached:
            yield f"{joined(briefly(set(unreached)))}: not reached, or their fields not shown"
