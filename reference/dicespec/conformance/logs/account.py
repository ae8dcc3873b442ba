"""The account of all that a log holds of one game: what was wrong, and what was checked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from attrs import evolve

from dicespec.conformance.comparison import base_view, field_of
from dicespec.conformance.logs.coverage import Coverage
from dicespec.conformance.logs.entries import Entry
from dicespec.conformance.logs.fairness import FALSE_ALARM, Fairness
from dicespec.conformance.logs.findings import Finding, Findings
from dicespec.conformance.logs.following import Change, Follower
from dicespec.conformance.logs.verdicts import Verdict
from dicespec.conformance.selection import selects
from dicespec.conformance.tally import briefly
from dicespec.core.catalogue import clauses
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Game, Setup
from dicespec.core.wording import counted, joined
from dicespec.engine.parts.logs import Logs
from dicespec.formats import Record


class Account:
    """Follows each game in turn. A reading that explains one is kept while the set-up allows."""

    def __init__(
        self,
        game: Game,
        fairness: Fairness,
        rng: Random,
        wanted: Sequence[str],
        known: Sequence[str],
    ) -> None:
        self.game, self._logs = game, Logs.of(game)
        self.findings = Findings(self._logs, (*wanted, *known))
        self.coverage = Coverage(game, thorough=bool(wanted))
        self._fairness, self._rng = fairness, rng
        self._header = Record(game=game.NAME, players=0)
        self._follower: Follower | None = None
        self._taken: dict[str, Change] = {}
        self._tries: Counter[frozenset[str]] = Counter()
        self._count: Counter[str] = Counter()
        self._variants: set[str] = set()
        self._first_skipped = 0

    def start(self, line: int, header: Record) -> Setup | None:
        """Begin a game, and return its set-up unless the rules forbid it."""
        self._count["games"] += 1
        self._follower = None
        try:
            setup = header.setup()
        except RuleViolation as refusal:
            message = f"The program plays this set-up, but {refusal.message}."
            finding = Finding(line=line, header=header, kind="accepted", message=message)
            self.findings.add(evolve(finding, clauses=(refusal.clause,)))
            return None
        if evolve(header, first=self._header.first) != self._header:
            self._taken.clear()
        self._header, played = header, setup
        for change in self._taken.values():
            played = change.of(played)
        self._variants.update(setup.variants)
        self._follower = Follower(played, self._rng, self._tries)
        self.coverage.start(self.game.start(played))
        return setup

    def follow(self, entry: Entry) -> None:
        """Judge an entry of the game in progress."""
        follower = self._follower
        if follower is None or follower.state is None:
            self._count["skipped"] += not entry.is_seat
            self._first_skipped = self._first_skipped or entry.line
            return
        for verdict, change in follower.follow(entry):
            if change:
                self._note_change(follower, verdict, change)
            else:
                self._note(follower, verdict)

    def _note(self, follower: Follower, verdict: Verdict) -> None:
        self.coverage.count(verdict)
        self._count["actions"] += len(verdict.steps)
        self._count["views"] += bool(verdict.agreed) and not verdict.entry.is_seat
        self._count["finished"] += verdict.due.is_over and not verdict.before.is_over
        self._count["unordered"] += sum(
            step.before.expects != "choice" for step in verdict.steps
        ) - len(verdict.fair_game)
        for finding in self._findings(follower, verdict) if verdict.faults else ():
            self.findings.add(finding)
        for step in verdict.fair_game:
            if breach := self._fairness.breach(step):
                self.findings.add(self._finding(verdict, "unfair", breach.message, breach.clauses))

    def _note_change(self, follower: Follower, verdict: Verdict, change: Change) -> None:
        *_, finding = self._findings(follower, verdict)
        self.coverage.forget()
        if change.name == "first":
            hint = f" Seat {change.value} starts; if that is meant, say so with 'first'."
            finding = evolve(finding, clauses=self._logs.starts, message=finding.message + hint)
        else:
            self._taken[change.name] = change
            own = [each.id for each in clauses().values() if each.switch == change.name]
            ids = tuple(dict.fromkeys([*own, *finding.clauses]))[:3]
            finding = evolve(finding, clauses=ids, switch=f"{change.name}={change.value}")
        self.findings.add(finding)

    def _findings(self, follower: Follower, verdict: Verdict) -> Iterator[Finding]:
        entry = verdict.entry
        for breach in verdict.breaches:
            yield self._finding(verdict, "deal", breach.message, breach.clauses)
        if verdict.refusal:
            assert verdict.played
            assert verdict.played.refusal
            yield evolve(
                self._finding(
                    verdict, "accepted", verdict.refusal.message, verdict.refusal.clauses
                ),
                steps=[verdict.played],
                expected={"refused": verdict.played.refusal.clause},
                got={"accepted": True},
            )
            return
        message, early = "The table is wrong.", False
        if entry.is_seat:
            message = f"Seat {entry.view['turn']} acts, but the turn is seat {verdict.due.turn}'s."
        elif entry.view.get("winners") and not verdict.due.is_over:
            message = "The log names winners, but the game is not over."
            early = verdict.wrong <= {"winners", "expects", "turn"}
        for fields in self._logs.apart(verdict.wrong) if verdict.wrong else ():
            paths = [path for path in verdict.expected if field_of(path) in fields]
            yield evolve(
                self._finding(verdict, "view", message, self._logs.ends if early else ()),
                steps=follower.steps_since(verdict, fields),
                expected={path: verdict.expected[path] for path in paths},
                got={path: verdict.got[path] for path in paths},
            )

    def _finding(self, verdict: Verdict, kind: str, message: str, ids: tuple[str, ...]) -> Finding:
        line = verdict.entry.line
        return Finding(line=line, header=self._header, kind=kind, message=message, clauses=ids)

    def clears(self, name: str) -> bool:
        """Whether a clause or section was reached, and no fault could be its own or hide one."""
        in_doubt = self._count["skipped"] or name in self.findings.in_doubt
        return not in_doubt and any(selects([name], clause) for clause in self.coverage.reached)

    def checked(self) -> Iterator[str]:
        """Say what was judged. Set-ups and opening tables alone check no game."""
        count = self._count
        if count["actions"]:
            actions, views = counted(count["actions"], "action"), counted(count["views"], "view")
            yield f"{actions} and {views}, over {counted(count['games'], 'game')}"
        tested = [
            counted(n, kind)
            for (of, kind), n in self._fairness.counted.items()
            if of == self.game.NAME
        ]
        if tested:
            alarm = f"a false alarm in at most 1 log in {1 / FALSE_ALARM:,.0f}"
            yield f"the fairness of {joined(tested)}, with {alarm}; a slight bias needs a long log"

    def not_checked(self, wanted: Sequence[str], failed: Sequence[str]) -> Iterator[str]:
        """Name all that the log does not show, or that a fault kept out of reach."""
        count = self._count
        yield "what the program would offer or refuse: a log shows only what was played"
        if count["skipped"]:
            lines = counted(count["skipped"], "line")
            yield f"{lines} after a fault, to the end of each game, from line {self._first_skipped}"
        if unfinished := count["games"] - count["finished"]:
            yield f"the end of {counted(unfinished, 'game')}: unfinished, or cut short by a fault"
        if count["unordered"]:
            yield f"the fairness of {counted(count['unordered'], 'deal')} whose odds are unknown"
        shown = {field.partition(".")[0] for field in self.coverage.fields}
        if unseen := [f"'{name}'" for name in base_view(self.game) if name not in {*shown, "roll"}]:
            yield f"{joined(unseen)}: in no view"
        absent = set(self.game.VARIANTS) - self._variants
        unreached = [
            each.id
            for each in clauses().values()
            if each.book in self.game.BOOKS and each.id.split(".")[1] not in absent
            if each.id not in self.coverage.reached and each.id not in failed
            if not wanted or selects(wanted, each.id)
        ]
        if unreached:
            yield f"{joined(briefly(set(unreached)))}: not reached, or their fields not shown"
