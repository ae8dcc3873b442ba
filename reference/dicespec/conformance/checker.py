"""Check an implementation: ask for payouts, play directed cases and games, and report.

The ``Plan`` says what to play, and its ``Examiner`` plays it and finds the mismatches. A ``Run``
gathers those, and keeps the ``Coverage`` of the replies. In the end ``blame`` sorts the mismatches
into faults, and each fault is shrunk and reported.
"""

import json
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, count, islice
from random import Random
from typing import Any

from attrs import evolve

from dicespec import las_vegas
from dicespec.conformance import slips
from dicespec.conformance.blame import Fault, faults, harmless, suspects
from dicespec.conformance.comparison import Mismatch, shown_in
from dicespec.conformance.examiner import DECK, Played, exchanges_of, is_a_choice, legal_until_last
from dicespec.conformance.payouts import casinos
from dicespec.conformance.plan import POSITION, Plan, directed, features, makes_point, refitted
from dicespec.conformance.program import FATAL, Implementation, running
from dicespec.conformance.readings import Replies
from dicespec.conformance.report import Report, Results, briefly, covers, failure, governing
from dicespec.core.checks import listed, whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.house import spoken_for
from dicespec.core.wording import counted, joined
from dicespec.engine.protocol import Casino, Exchange, Reading
from dicespec.formats import Record
from dicespec.formats.tables import written
from dicespec.sampling.games import MOST_AT_ONCE, Generator
from dicespec.sampling.reducer import shrink
from dicespec.sampling.scope import is_playable, scopes
from dicespec.sampling.tally import Tally
from dicespec.scenarios import Case, payout_cases

GAMES = 80
TIMEOUT = 10.0
#: A program is started again after a crash, but only so often.
MOST_CRASHES = 15
#: Games that may be replayed to shrink all the faults of a run, and a crash, which is slow.
_ATTEMPTS, _RESTARTS = 240, 10
#: Enough to tell how often a clause works without harm, and a bound on a long run's memory.
_REPLIES_KEPT = 50_000
#: A value that explains a reply may give way to a nearer one, but only so often.
_MOST_READINGS = 20
_PLAYED = _CASINO, _DIRECTED, _GENERATED = "casino", "directed case", "generated game"
_UNREPEATABLE = "A game went wrong, but not when it was played again. Does 'start' reset it all?"


def check(  # noqa: PLR0913
    implementation: Implementation,
    *,
    game: str | None = None,
    players: int | None = None,
    variants: Iterable[str] = (),
    rulings: Mapping[str, Any] | None = None,
    clauses: Iterable[str] = (),
    seed: int = 0,
    games: int = GAMES,
    timeout: float = TIMEOUT,
    known_failures: str | os.PathLike[str] | None = None,
    progress: Callable[[str, int, int], None] = lambda *_: None,
) -> Report:
    """Check a command, or a function from a request to its reply. Nothing is left running.

    The keywords are the options of ``dicespec check``. ``progress`` is told the game, and how
    many of its games have been played, out of how many.
    """
    variants = listed(variants, "the variants")
    results = Results(clauses, known_failures, seed, variants)
    if not isinstance(rulings, Mapping | None):
        raise wrong_type(rulings, "the rulings", "a table")
    chosen = scopes(game, players, variants, rulings or {})
    chosen = [each for each in chosen if results.wants(governing(each.game, each.variants))]
    if not chosen:
        raise InputError("no clause in the filter governs these games")
    whole(games, "the number of games", 0, 1_000_000)
    reached, blocked = set[str](), set[str]()
    with running(implementation, timeout) as program:
        for scope in chosen:
            if any(failure.kind in FATAL for failure in results.failures):
                results.add(scope.game, not_checked=["the whole game: the program broke down"])
                continue
            run = Run(Plan(scope, program), results)
            run.play(games, progress)
            run.report()
            reached |= run.coverage.reached
            blocked |= run.coverage.blocked
    return results.report(n for n in results.wanted if covers(n, blocked) or not covers(n, reached))


class Coverage:
    """What the replies of a run have checked, and what they have not.

    The ``tally`` holds the clauses that an event or a case has "met", and those that a reply has
    "tested". A clause is ``blocked`` if a failure has spoilt one of its cases.
    """

    def __init__(self) -> None:
        self.tally, self.notes = Tally(), list[str]()
        self.agreed, self.left_out = deque[Exchange](maxlen=_REPLIES_KEPT), set[str]()
        #: Those for which the adapter has ``stood_in`` were never the program's to get wrong.
        self.blocked, self.stood_in = set[str](), set[str]()

    @property
    def reached(self) -> set[str]:
        """The clauses that have been checked in full."""
        return self.tally.clauses("tested") - self.blocked - self.stood_in

    def add(self, played: Played, aims: Sequence[str]) -> None:
        """Count the replies to a game or a casino, which was aimed at some clauses."""
        agreed, last, tally = played.agreed, played.last, self.tally
        self.agreed += agreed
        self.left_out |= played.left_out
        tally.played["replies"] += len(agreed)
        tally.played["results"] += sum(not (each.is_start or each.refusal) for each in agreed)
        # A set-up is declined for something that is named in any case.
        tally.played["declined"] += sum(not each.is_start for each in played.declined)
        tally.played["cut short"] += played.cut_short
        tally.count("met", {*aims, *(event.clause for each in agreed for event in each.events)})
        tally.count("tested", played.checked)
        if (agreed or played.mismatches) and not (played.declined or played.withheld):
            tally.count("tested", [aim for aim in aims if not last or last.shows(aim)])

    def settle(self, clauses: set[str]) -> None:
        """Count some clauses as checked, whatever became of their cases."""
        self.tally.count("tested", clauses)
        self.blocked -= clauses
        self.stood_in -= clauses

    def checked(self) -> str:
        """Say how much was compared."""
        counts = self.tally.played
        played = [counted(counts[kind], kind) for kind in _PLAYED if counts[kind]]
        return f"{counts['replies']:,} replies agreed, over {joined(played or ['set-ups'])}"

    def not_checked(self, plan: Plan) -> Iterator[str]:
        """Name all that was left out, for whatever reason."""
        yield from self.notes
        if games := self.tally.played["cut short"]:
            yield f"the rest of {counted(games, 'game')}, after a failure"
        yield from plan.not_offered()
        if requests := self.tally.played["declined"]:
            yield f"{counted(requests, 'request')} that the program did not take up"
        if self.left_out:
            fields = joined(f"'{name}'" for name in sorted(self.left_out))
            yield f"{fields}: left out of some or all replies, or not in the spec's shape"
        absent, blocked = {each.name for each in plan.missing()}, self.blocked - self.stood_in
        due = self.tally.clauses("met") | {rule.clause for rule in plan.scope.house_rules}
        untested = due - self.tally.clauses("tested") - self.stood_in
        for reason, ids in {
            "the adapter stands in for the deck's order, or takes any deal on trust": self.stood_in,
            "a failure kept some or all of their cases out of reach": blocked,
            "cases not played, or their fields not shown": untested - blocked,
        }.items():
            if listed := {clause for clause in ids if clause.split(".")[1] not in absent}:
                yield f"{briefly(listed)}: {reason}"


class _Stopped(Exception):
    """There is no use in asking the program anything more."""


class Run:
    """One program at one game."""

    def __init__(self, plan: Plan, results: Results) -> None:
        self.plan, self.examiner, self.results = plan, plan.examiner, results
        self.coverage, self.mismatches = Coverage(), list[Mismatch]()
        self._replies = Replies(self.coverage.agreed, self.coverage.left_out, self.examiner)
        #: The cases and set-ups to play again under another reading, and the readings so far.
        self._failed, self._readings = list[Case | Record](), set[Reading]()
        self._rng = Random(f"{results.seed} {plan.scope.game.NAME}")
        self._generator = Generator(self._rng)

    def play(self, games: int, progress: Callable[[str, int, int], None]) -> None:
        """Check the plainest things first, so that a fault is met in its plainest form."""
        game, wants, done = self.plan.scope.game, self.results.wants, count()
        simple, others = ([c for c in some if wants(c.clauses)] for some in directed(game))
        total = len(simple) + games + len(others)

        def do(tasks: Iterable[Case | Record], kind: str = _DIRECTED) -> None:
            for task in tasks:
                progress(game.NAME, min(next(done), total), total)
                self.coverage.tally.played[kind] += self._do(task)

        try:
            self._ask_for_payouts()
            if setup := self._probe():
                self._stop_for(slips.in_short_games(self.examiner, setup))
                do(simple)
            self._stop_for(slips.in_the_replies(self.mismatches))
            if not setup:
                return
            # The cases of a few clauses are too few to rule a reading out.
            if self.results.wanted and self._replies.explained(self.mismatches, ()):
                do(case for case in directed(game)[0] if not wants(case.clauses))
            self._take_readings()
            do(islice(self._setups(), games), _GENERATED)
            do(others)
            for plain in self.plan.plain:
                self._takes_up(plain)
            self._take_readings()
        except _Stopped as stopped:
            self.coverage.notes.append(f"the rest of the run: {stopped}")

    def _ask_for_payouts(self) -> None:
        scope, counts = self.plan.scope, self.coverage.tally.played
        aimed = {Casino(c.bills, c.dice, c.white): c.clauses for c in payout_cases()}
        fits = scope.game is las_vegas and set(scope.variants or ()) <= {"phantom"}
        if not (fits and any(map(self.results.wants, aimed.values()))):
            return
        every = chain(aimed, casinos(self._rng))
        for casino in (each for each in every if scope.players in {None, len(each.dice)}):
            played, aims = self.examiner.ask(casino), aimed.get(casino, ())
            # An error is a fault only in a program that has shown that it knows the request.
            if counts[_CASINO] or played.agreed or {m.kind for m in played.mismatches} - {"error"}:
                counts[_CASINO] += not played.declined
                self.coverage.add(played, aims)
                self.coverage.blocked.update(aims if played.mismatches else ())
                self._note(*(evolve(each, aims=aims) for each in played.mismatches))
            if any(mismatch.message for mismatch in played.mismatches):
                break
        if not counts[_CASINO]:
            self.coverage.notes.append("'payout' requests: the program takes none")

    def _probe(self) -> Record | None:
        """Find out how the program plays, and return the plainest set-up that it starts."""
        examiner, coverage = self.examiner, self.coverage
        setup, reason = self.plan.probe()
        self._note(*self.plan.breakdowns)
        if not setup:
            coverage.notes.append(f"whole games: {reason}")
        elif examiner.refuses is not True:
            what = "rolls, deals and set-ups" if examiner.refuses else "actions"
            said = json.dumps(examiner.refuses)
            coverage.notes.append(f'illegal {what}: the program says "refuses": {said}')
        if examiner.deals or examiner.refuses is not True:
            table = self.plan.protocol.shown_in()
            coverage.stood_in = {clause for clause in table if "deck" in table[clause].split()}
        return setup

    def _stop_for(self, slipped: list[Mismatch]) -> None:
        """Let any slips take the place of all that has been found, which may be their doing."""
        if slipped:
            self.mismatches, self.coverage = slipped, Coverage()
            raise _Stopped("that must be mended first")

    def _note(self, *mismatches: Mismatch) -> None:
        for mismatch in mismatches:
            if mismatch.kind == "flood":  # Earlier replies may have answered other requests.
                self.mismatches.clear()
            self.mismatches.append(mismatch)
            self.coverage.tally.played[mismatch.kind] += 1
            if mismatch.kind in FATAL or self.coverage.tally.played["crash"] >= MOST_CRASHES:
                raise _Stopped("the program broke down")

    # Playing games

    def _setups(self) -> Iterator[Record]:
        """Yield the set-ups that the program takes up, until a hundred in a row are not."""
        setups = self.plan.setups(self._rng)
        while setup := next(filter(self._takes_up, islice(setups, 100)), None):
            yield setup

    def _takes_up(self, setup: Record) -> bool:
        wanted = self.results.wants(governing(self.plan.scope.game, setup.variants))
        return wanted and bool(self.plan.fitted(setup)) and self._play(self.examiner.read(setup))

    def _do(self, task: Case | Record) -> bool:
        """Play a case, or a generated game in a set-up. Return whether the program played along."""
        before = len(self.mismatches)
        if isinstance(task, Case):
            along = self._play_case(task)
        else:
            along = self._play(self._generator.game(self.examiner.read(task)))
        if len(self.mismatches) > before:
            self._failed.append(task)
        return along

    def _play_case(self, case: Case) -> bool:
        if not (seated := self.plan.seated(case.record)):
            return False
        # A case is not about a clause that a house rule has changed, nor about that rule.
        aims = tuple(c for c in spoken_for(case.clauses, self.results.rules) if c in case.clauses)
        self.coverage.tally.count("met", aims)
        if not self.plan.fitted(seated):
            return False
        moved = refitted(case, read := self.examiner.read(seated))
        if record := moved and self.plan.fitted(moved):
            point = len(record.actions) - (len(seated.actions) - case.point)
            return self._play(record, aims, point)
        if read != seated:  # It cannot be played by the program's reading.
            self.coverage.blocked.update(aims)
            self._failed.append(case)
        return False

    def _play(self, record: Record, aims: tuple[str, ...] = (), point: int = 0) -> bool:
        """Play one game, which is about its ``aims`` from action number ``point`` on."""
        played = self.examiner.play(record, resume=record.position is None)
        if any(map(self.plan.excuses, played.mismatches)):
            return False
        began = not any(each.is_start for each in played.declined)
        if began and is_playable(record):
            self.plan.taken_up.update(features(self.examiner.told(record)))
        self.coverage.add(played, aims)
        self.coverage.blocked.update(_spoilt(played, record, aims))
        for mismatch in played.mismatches:
            for step in mismatch.subject.steps[:1]:
                self._generator.failed(step)
            found = self._isolated(mismatch)
            on_point = len(mismatch.record.actions) >= point and found.kind not in {"slip", "form"}
            self._note(evolve(found, aims=aims if on_point else ()))
            if found.kind in {"changed", "slip"}:
                break  # There is no telling what table the program went on from.
        return began and all(each.refusal for each in played.declined)

    def _isolated(self, mismatch: Mismatch) -> Mismatch:
        """Play the game again, to tell a wrong rule from a refusal that changed the table."""
        record, clean = mismatch.record, legal_until_last(mismatch.record)
        if mismatch.since or mismatch.message or mismatch.kind == "form":
            return evolve(mismatch, record=clean)
        if again := self._recurs(clean, mismatch):
            return again
        refused = [(n, e, e.refusal) for n, e in enumerate(exchanges_of(record)[:-1]) if e.refusal]
        for number, exchange, why in reversed(refused[-MOST_AT_ONCE:]):
            if again := self._recurs(legal_until_last(record, but=number), mismatch):
                return evolve(
                    again, kind="changed", subject=exchange, clauses=(why.clause,), unseen=()
                )
        return evolve(mismatch, kind="slip", message=_UNREPEATABLE, record=clean)

    def _recurs(self, record: Record, like: Mismatch) -> Mismatch | None:
        """Play a record, and return its mismatch of the same kind, if it has one."""
        found = self.examiner.play(record).mismatches
        self._note(*(each for each in found if each.kind in FATAL))
        alike = (each for each in found if each.kind == like.kind and not each.since)
        return next((each for each in alike if each.fields & like.fields), None)

    # Other readings

    def _take_readings(self) -> None:
        """Take each value of a switch that explains mismatches."""
        while explained := self._replies.explained(self.mismatches, self._readings):
            reading, examples = explained
            self._readings.add(reading)
            if len(self._readings) > _MOST_READINGS:
                return
            # If the plan told the program this switch, it is the switch that it gets wrong.
            told = any(reading.switch in each.request["rulings"] for each in examples)
            if reading.switch in self.examiner.pinned or not told:
                self._take(reading, examples)

    def _take(self, reading: Reading, examples: list[Mismatch]) -> None:
        """Let the reference play by a reading, and play the games that failed again."""
        # A value may give way to a nearer one, and keeps the examples that led to the first.
        earlier = [m for m in self.mismatches if m.reading and m.reading.switch == reading.switch]
        stand = (m for m in self.mismatches if m.reading or m.message or m.subject.casino)
        self.mismatches = [m for m in stand if m not in earlier]
        self.mismatches += (evolve(m, reading=reading) for m in earlier or examples)
        self.examiner.assumed = {**self.examiner.assumed, reading.switch: written(reading.value)}
        self.coverage.blocked = {aim for m in self.mismatches if m.subject.casino for aim in m.aims}
        self.coverage.tally.played["cut short"], self._generator = 0, Generator(self._rng)
        failed, self._failed = self._failed, []
        for task in failed:
            self._do(task)

    # The report

    def report(self) -> None:
        """Add each fault to the results, with one short game, and say what was checked."""
        game, coverage, results = self.plan.scope.game, self.coverage, self.results
        deck_faults = self.examiner.deck_faults
        good = harmless(coverage.agreed) if self.mismatches else {}
        found = faults(self.mismatches + (deck_faults or []), good, results.is_known)
        failures = []
        for fault in found:
            if not any(mismatch.kind in FATAL for mismatch in self.mismatches):
                with suppress(_Stopped):
                    self._shrink(fault, min(150, _ATTEMPTS // len(found)))
            # A program that breaks down at a start, or before any right reply, has reached no rule.
            example = fault.mismatches[0]
            early = example.kind in {"crash", "hang"} and (example.subject.is_start or not good)
            blamed = fault._replace(clauses=()) if early else fault
            failures.append(failure(game, blamed, _advice(fault)))
        coverage.settle({c for each in failures for c in each.clauses[:1]})
        coverage.settle(set() if deck_faults is None else {DECK})
        # Opening tables and refusals alone check no game, though they may check a clause.
        tested = results.wants(coverage.tally.clauses("tested"))
        some = tested if results.wanted else coverage.tally.played["results"]
        checked = [coverage.checked()] if some else []
        results.add(game, failures, checked, coverage.not_checked(self.plan))

    def _shrink(self, fault: Fault, attempts: int) -> None:
        """Put the shortest game that still shows a fault in the place of its first mismatch."""
        example, reading = fault.mismatches[0], fault.mismatches[0].reading
        if example.since or example.subject.casino or example.kind in {"changed", "slip"}:
            return
        self.examiner.assumed = example.assumed

        def fails(candidate: Record) -> bool:
            again = self.plan.can_play(candidate) and self._recurs(candidate, example)
            if not again:
                return False
            if reading:
                alike = bool(self._replies.explains(reading, again))
            else:
                alike = set(fault.clauses[:1]) <= set(suspects(again))
            if alike and again.size() <= fault.mismatches[0].size():
                fault.mismatches[0] = evolve(again, reading=reading)
            return alike

        attempts = _RESTARTS if example.kind == "crash" else attempts
        from_position = POSITION not in self.plan.lacks
        shrink(example.record, fails, attempts=attempts, from_position=from_position)


def _spoilt(played: Played, record: Record, aims: Sequence[str]) -> Iterable[str]:
    """Name the aims of a directed case that the mismatches of its game leave in doubt."""
    if played.cut_short or "legal" in played.wrong:
        return aims
    if aims and played.resumed_at is not None and record.actions:
        goal = exchanges_of(record)[-1].steps[-1]
        if not any(makes_point(step, goal, aims) for step in played.steps):
            return aims
    return [aim for aim in aims if played.wrong & shown_in(aim).own]


def _advice(fault: Fault) -> str:
    """Say what to do about a fault that may lie in the use of the protocol."""
    example, requests = fault.mismatches[0], [each.subject for each in fault.mismatches]
    if example.kind == "refused" and example.subject.is_start:
        return " A set-up that it does not offer should be answered 'unsupported'."
    if example.kind in {"accepted", "crash"} and all(each.refusal for each in requests):
        if not any(map(is_a_choice, requests)) and any(each.action for each in requests):
            return ' If it trusts rolls and deals, it should start with "refuses": "choices".'
        if len({each.refusal.clause for each in requests if each.refusal}) > 3:
            return ' If it does not validate, it should start with "refuses": false.'
    if example.since:
        return " After an earlier fault, this game had gone on from the program's own table."
    return ""
