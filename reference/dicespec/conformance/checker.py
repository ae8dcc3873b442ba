"""Check an implementation: ask for payouts, play directed cases and games, and report."""

import json
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count, islice
from random import Random
from typing import Any

from attrs import evolve

from dicespec import las_vegas
from dicespec.conformance.blame import Fault, faults, harmless, is_a_choice, suspects
from dicespec.conformance.comparison import Mismatch, Subject, shown_in
from dicespec.conformance.examiner import Played, exchanges_of, legal_until_last, start_request
from dicespec.conformance.payouts import Question, payouts
from dicespec.conformance.plan import (
    POSITION,
    Plan,
    described,
    directed,
    features,
    makes_point,
    refitted,
)
from dicespec.conformance.program import FATAL, Implementation, running
from dicespec.conformance.readings import Replies
from dicespec.conformance.report import (
    Failure,
    Report,
    Results,
    briefly,
    covers,
    failure,
    governing,
)
from dicespec.conformance.slips import slips
from dicespec.core.checks import whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.wording import counted, joined
from dicespec.engine.protocol import Exchange, Message, Reading
from dicespec.formats import Record
from dicespec.formats.tables import written
from dicespec.sampling.games import MOST_AT_ONCE, Generator
from dicespec.sampling.reducer import shrink
from dicespec.sampling.scope import is_playable, scopes
from dicespec.sampling.tally import Tally
from dicespec.scenarios import Case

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
    results = Results(clauses, known_failures, seed)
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
            reached |= run.tally.clauses("reached") - run.blocked - run.stood_in
            blocked |= run.blocked
    return results.report(n for n in results.wanted if covers(n, blocked) or not covers(n, reached))


class _Stopped(Exception):
    """There is no use in asking the program anything more."""


class Run:
    """One program at one game.

    The ``tally`` holds the clauses that an event or a case has "met", and those that a reply has
    "reached" by putting them to the test.
    """

    def __init__(self, plan: Plan, results: Results) -> None:
        self.plan, self.examiner, self.results = plan, plan.examiner, results
        self.tally, self.mismatches = Tally(), list[Mismatch]()
        #: The clauses whose cases a failure has spoilt, and those that the adapter stands in for.
        self.blocked, self.stood_in = set[str](), set[str]()
        self._agreed, self._left_out = deque[Subject](maxlen=_REPLIES_KEPT), set[str]()
        self._replies = Replies(self._agreed, self._left_out, plan.examiner.validates)
        self._notes, self._failed, self._tried = list[str](), list[Case | Record](), set[Reading]()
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
                self.tally.played[kind] += self._do(task)

        try:
            self._ask_for_payouts()
            do(simple if self._probe() else ())
            self._look_for_slips()
            if not self.plan.setup:
                return
            # The cases of a few clauses are too few to rule a value out.
            if self.results.wanted and self._replies.explained(self.mismatches, ()):
                do(case for case in directed(game)[0] if not wants(case.clauses))
            self._take_readings()
            do(islice(self._setups(), games), _GENERATED)
            do(others)
            for setup in self.plan.plain:
                self._takes_up(setup)
            self._take_readings()
        except _Stopped as stopped:
            self._notes.append(f"the rest of the run: {stopped}")

    def _ask_for_payouts(self) -> None:
        scope, counts = self.plan.scope, self.tally.played
        fits = scope.game is las_vegas and set(scope.variants or ()) <= {"phantom"}
        if not (fits and self.results.wants(aim for each in payouts() for aim in each.aims)):
            return
        for question in (q for q in payouts(self._rng) if scope.players in {None, q.players}):
            played = self.examiner.ask(question)
            # An error is a fault only in a program that has shown that it knows the request.
            if counts[_CASINO] or played.agreed or {m.kind for m in played.mismatches} - {"error"}:
                counts[_CASINO] += not played.declined
                self._count(played, question.aims, question.aims if played.mismatches else ())
                self._note(*played.mismatches)
            if any(mismatch.message for mismatch in played.mismatches):
                break
        self._notes += ["'payout' requests: the program takes none"] * (not counts[_CASINO])

    def _probe(self) -> bool:
        reason, examiner = self.plan.why_not_the_game(), self.examiner
        self._note(*self.plan.breakdowns)
        if reason:
            self._notes.append(f"whole games: {reason}")
        elif examiner.refuses is not True:
            what = "rolls, deals and set-ups" if examiner.refuses else "actions"
            said = json.dumps(examiner.refuses)
            self._notes.append(f'illegal {what}: the program says "refuses": {said}')
        if examiner.deals or examiner.refuses is not True:
            table = self.plan.protocol.shown_in()
            self.stood_in = {clause for clause in table if "deck" in table[clause].split()}
        return not reason

    def _look_for_slips(self) -> None:
        def start(record: Record) -> Message:
            return start_request(record, exchanges_of(record))

        examiner, wrong = self.examiner, [(m.players, m.expected, m.got) for m in self.mismatches]
        if found := slips(examiner.program, self.plan.setup, start, examiner.deals, wrong):
            slip = evolve(min(self.mismatches, key=Mismatch.size), kind="slip", repeatable=False)
            self.mismatches = [evolve(slip, message=message) for message in found]
            self.tally, self.blocked = Tally(), set()
            raise _Stopped("the adapter must be mended first")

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
        before, along = len(self.mismatches), False
        if isinstance(task, Record):
            along = self._play(self._generator.game(self.examiner.read(task)))
        elif setup := self.plan.seated(task.record):
            self.tally.count("met", task.clauses)
            if not self.plan.fitted(setup):
                return False
            moved = refitted(task, read := self.examiner.read(setup))
            if record := moved and self.plan.fitted(moved):
                along = self._play(record, task.clauses, len(setup.actions) - task.point)
            elif read != setup:
                self.blocked.update(task.clauses)
                self._failed.append(task)
        self._failed += [task] * (len(self.mismatches) > before)
        return along

    def _play(self, record: Record, aims: tuple[str, ...] = (), tail: int = 0) -> bool:
        """Play one game, which makes the point of its ``aims`` before its last ``tail`` actions."""
        played = self.examiner.play(record, resume=record.position is None)
        if any(map(self.plan.excuses, played.mismatches)):
            return False
        declined = [each for each in played.declined if isinstance(each, Exchange)]
        began = all(each.action for each in declined)
        if began and is_playable(record):
            self.plan.taken_up.update(features(self.examiner.told(record)))
        self._count(played, aims, _spoilt(played, record, aims))
        for mismatch in played.mismatches:
            assert isinstance(mismatch.subject, Exchange)
            for step in mismatch.subject.steps[:1]:
                self._generator.failed(step)
            on_point = (
                mismatch.record and len(mismatch.record.actions) >= len(record.actions) - tail
            )
            self._note(found := evolve(self._isolated(mismatch), aims=aims if on_point else ()))
            if found.kind == "changed" or not found.repeatable:
                break  # There is no telling what table the program went on from.
        return began and all(each.refusal for each in declined)

    def _count(self, played: Played, aims: Sequence[str], spoilt: Iterable[str]) -> None:
        agreed, last, tally = played.agreed, played.last, self.tally
        self._agreed += agreed
        self._left_out |= played.left_out
        # A set-up is declined for something that is named in any case.
        tally.played["declined"] += sum(
            isinstance(e, Question) or bool(e.action) for e in played.declined
        )
        self.blocked.update(spoilt)
        results = sum(isinstance(e, Question) or bool(e.action and not e.refusal) for e in agreed)
        tally.played.update({"replies": len(agreed), "results": results, "cut": played.cut_short})
        tally.count("met", {*aims, *(event.clause for each in agreed for event in each.events)})
        tally.count("reached", played.checked)
        if (agreed or played.mismatches) and not (played.declined or played.withheld):
            tally.count("reached", [aim for aim in aims if not last or last.shows(aim)])

    def _note(self, *mismatches: Mismatch) -> None:
        for mismatch in mismatches:
            if mismatch.kind == "flood":  # Earlier replies may have answered other requests.
                self.mismatches.clear()
            self.mismatches.append(mismatch)
            self.tally.played[mismatch.kind] += 1
            if mismatch.kind in FATAL or self.tally.played["crash"] >= MOST_CRASHES:
                raise _Stopped("the program broke down")

    def _isolated(self, mismatch: Mismatch) -> Mismatch:
        """Play the game again, to tell a wrong rule from a refusal that changed the table."""
        assert mismatch.record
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
        return evolve(mismatch, record=clean, repeatable=False)

    def _recurs(self, record: Record, like: Mismatch) -> Mismatch | None:
        """Play a record, and return its mismatch of the same kind, if it has one."""
        found = self.examiner.play(record).mismatches
        self._note(*(each for each in found if each.kind in FATAL))
        alike = (each for each in found if each.kind == like.kind and not each.since)
        return next((each for each in alike if each.fields & like.fields), None)

    def _take_readings(self) -> None:
        """Take each value that explains mismatches, and play the games that failed again."""
        examiner = self.examiner
        while explained := self._replies.explained(self.mismatches, self._tried):
            reading = explained[0].reading
            assert reading
            self._tried.add(reading)
            name, value, _ = reading
            if len(self._tried) > _MOST_READINGS:
                return
            if name not in examiner.pinned and any(name in m.request["rulings"] for m in explained):
                continue  # It is the switch that the program gets wrong.
            # A value may give way to a nearer one, and keeps the examples that led to the first.
            earlier = [m for m in self.mismatches if m.reading and m.reading.switch == name]
            kept = (m for m in self.mismatches if m.reading or m.message or not m.record)
            self.mismatches = [m for m in kept if m not in earlier]
            self.mismatches += (evolve(m, reading=reading) for m in earlier or explained)
            examiner.assumed = {**examiner.assumed, name: written(value)}
            questions = (m.subject for m in self.mismatches if isinstance(m.subject, Question))
            self.blocked = {aim for question in questions for aim in question.aims}
            self.tally.played["cut"], self._generator = 0, Generator(self._rng)
            failed, self._failed = self._failed, []
            for task in failed:
                self._do(task)

    def report(self) -> None:
        """Add each fault to the results, with one short game, and say what was checked."""
        tally, found = self.tally, list[Failure]()
        good = harmless(self._agreed) if self.mismatches else {}
        every = faults(self.mismatches, good, self.results.is_known)
        for fault in every:
            if not any(mismatch.kind in FATAL for mismatch in self.mismatches):
                with suppress(_Stopped):
                    self._shrink(fault, min(150, _ATTEMPTS // len(every)))
            found.append(self._failure(fault))
        broken = {clause for each in found for clause in each.clauses[:1]}
        self.blocked -= broken
        self.stood_in -= broken
        tally.count("reached", broken)
        played = joined([counted(n, w) for w in _PLAYED if (n := tally.played[w])] or ["set-ups"])
        checked = [f"{tally.played['replies']:,} replies agreed, over {played}"]
        # Opening tables and refusals alone check no game, though they may check a clause.
        wanted = self.results.wanted
        some = self.results.wants(tally.clauses("reached")) if wanted else tally.played["results"]
        self.results.add(self.plan.scope.game, found, checked if some else (), self._not_checked())

    def _shrink(self, fault: Fault, attempts: int) -> None:
        """Put the shortest game that still shows a fault in the place of its first mismatch."""
        example, plan, examiner = fault.mismatches[0], self.plan, self.examiner
        record, reading, examiner.assumed = example.record, example.reading, example.assumed

        def fails(candidate: Record) -> bool:
            told = examiner.told(candidate)
            offered = all(map(plan.offers, features(told))) and plan.imposed(told) == told
            if not (offered and examiner.read(told) == candidate):
                return False
            again = self._recurs(candidate, example)
            if not again or (reading and not self._replies.explains(reading, again)):
                return False
            if alike := bool(reading) or {*fault.clauses[:1]} <= {*suspects(again)}:
                again = evolve(again, reading=reading)
                fault.mismatches[0] = min(again, fault.mismatches[0], key=Mismatch.size)
            return alike

        if record and example.repeatable and not example.since and example.kind != "changed":
            attempts = _RESTARTS if example.kind == "crash" else attempts
            shrink(record, fails, attempts=attempts, from_position=POSITION not in plan.lacks)

    def _failure(self, fault: Fault) -> Failure:
        example, advice = fault.mismatches[0], ""
        # A program that breaks down as a game starts has not reached any rule.
        if example.message and not (self._agreed and example.repeatable):
            fault = fault._replace(clauses=())
        probes = [m.subject for m in fault.mismatches if isinstance(m.subject, Exchange)]
        refusals = {each.refusal and each.refusal.clause for each in probes}
        if example.kind == "refused" and not (example.record and example.record.actions):
            advice = " A set-up that it does not offer should be answered 'unsupported'."
        elif example.kind in {"accepted", "crash"} and probes and all(refusals):
            if not any(map(is_a_choice, probes)) and any(each.action for each in probes):
                advice = ' If it trusts rolls and deals, it should start with "refuses": "choices".'
            elif len(refusals) > 3:
                advice = ' If it does not validate, it should start with "refuses": false.'
        elif not (example.repeatable or example.message):
            advice = " It did not happen again on a replay: does 'start' reset everything?"
        if example.since:
            advice += " After an earlier fault, this game had gone on from the program's own table."
        return failure(self.plan.scope.game, fault, advice)

    def _not_checked(self) -> Iterator[str]:
        """Name all that was left out, for whatever reason."""
        yield from self._notes
        if games := self.tally.played["cut"]:
            yield f"the rest of {counted(games, 'game')}, after a failure"
        missing = (
            dict.fromkeys(self.plan.asked - self.plan.taken_up, "unsupported") | self.plan.lacks
        )
        for reason in sorted(set(missing.values())):
            yield f"{described(each for each in missing if missing[each] == reason)}: {reason}"
        if requests := self.tally.played["declined"]:
            yield f"{counted(requests, 'request')} that the program did not take up"
        if self._left_out:
            fields = joined(f"'{name}'" for name in sorted(self._left_out))
            yield f"{fields}: left out of some or all replies, or not in the spec's shape"
        absent, blocked = {feature.name for feature in missing}, self.blocked - self.stood_in
        unreached = self.tally.clauses("met") - self.tally.clauses("reached") - self.stood_in
        for reason, ids in {
            "the adapter stands in for the deck's order, or takes any deal on trust": self.stood_in,
            "a failure kept some or all of their cases out of reach": blocked,
            "cases not played, or their fields not shown": unreached - blocked,
        }.items():
            if listed := {clause for clause in ids if clause.split(".")[1] not in absent}:
                yield f"{briefly(listed)}: {reason}"


def _spoilt(played: Played, record: Record, aims: Sequence[str]) -> Iterable[str]:
    """Name the aims of a directed case that the mismatches of its game leave in doubt."""
    if played.cut_short or "legal" in played.wrong:
        return aims
    if aims and played.resumed_at is not None and record.actions:
        goal = exchanges_of(record)[-1].steps[-1]
        if not any(makes_point(step, goal, aims) for step in played.steps):
            return aims
    return [aim for aim in aims if played.wrong & shown_in(aim)[0]]
