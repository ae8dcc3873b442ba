"""Judge a log: follow each game entry by entry, and keep the account of what it showed."""

import os
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from random import Random
from typing import IO, Any

from attrs import Factory, define, evolve

from dicespec.conformance.blame import acting, could_cause, faults, judging, suspects, traced
from dicespec.conformance.comparison import (
    Mismatch,
    base_fields,
    compare,
    is_numbered,
    shown_in,
    taken_apart,
)
from dicespec.conformance.examiner import start_request
from dicespec.conformance.logs.fairness import Fairness
from dicespec.conformance.logs.reading import Entry, Reader, Start, at_line
from dicespec.conformance.readings import candidates, switched, with_reading
from dicespec.conformance.report import Report, Results, briefly, covers, failure, governing
from dicespec.core.checks import shown
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action, Game, State
from dicespec.core.wording import counted, joined
from dicespec.engine.assertions import Broken
from dicespec.engine.protocol import Exchange, Reading
from dicespec.engine.step import Step, attempt, cited
from dicespec.formats import Record, from_position, position
from dicespec.formats.tables import find_game
from dicespec.games import GAMES, game_of
from dicespec.kits import kit_for, kit_of
from dicespec.sampling.tally import Tally

#: The entries that are kept to play again. This bounds the memory, and the time for each line.
_HISTORY = 600
#: So few entries are always worth playing again, and so often for each kind of fault.
_FEW, _TRIES = 30, 8
#: So many mismatches of each kind are kept, and so many actions are shown with one.
_KEPT, _ACTIONS = 20, 12
#: Looking into a step is slow, so without a clause filter only so many of a kind are.
_STUDIED = 500
#: Fewer games than this may well have been abandoned at the same point by chance.
_ALIKE = 3


def check_log(
    log: str | os.PathLike[str] | IO[str] | IO[bytes],
    *,
    game: str | None = None,
    clauses: Iterable[str] = (),
    seed: int = 0,
    known_failures: str | os.PathLike[str] | None = None,
) -> Report:
    """Judge a log, given as a path or an open file. A broken line raises ``InputError``.

    The keywords are the options of ``dicespec check --log``.
    """
    results, reader = Results(clauses, known_failures, seed), Reader()
    only, rng = None if game is None else find_game(game), Random(seed)
    accounts = {name: Account(each, results, rng) for name, each in GAMES.items()}
    account = next(iter(accounts.values()))
    for item in reader.read(log, lambda: account.is_over):  # noqa: B023  (the latest is meant)
        with at_line(item.line):
            if isinstance(item, Start):
                account = accounts[item.header.game]
                account.start(item.line, item.header)
            else:
                account.follow(item)
    notes, missed = results.not_checked, set(results.wanted)
    if reader.strangers:
        notes.append(f"{joined(map(shown, sorted(reader.strangers)))}: no part of a log or a view")
    logged = [account for account in accounts.values() if account.tally.played["games"]]
    notes += ["the log holds no game"] * (not logged)
    for account in logged:
        if only in {None, account.game}:
            missed -= account.close()
        else:
            notes.append(f"{account.game.NAME}: another game")
    notes += (f"{name}: asked for, but not reached, or left in doubt" for name in sorted(missed))
    return results.report(sorted(missed))


def stated(kind: str, broken: Broken) -> Mismatch:
    """Make a mismatch of a fault that names its own clauses, and has nothing to compare."""
    return Mismatch(kind, Exchange(None, (), None), {}, {}, broken.reason, clauses=broken.clauses)


@define
class Verdict:
    """What the reference makes of an entry. ``after`` is ``None`` if the game cannot go on.

    ``due`` is the table that the view was compared with, and ``agreed`` the fields that were right.
    """

    entry: Entry
    before: State
    due: State
    after: State | None = None
    steps: list[Step[Any]] = Factory(list)
    #: The steps of chance that a test of fairness may count.
    drawn: list[Step[Any]] = Factory(list)
    mismatches: list[Mismatch] = Factory(list)
    agreed: Set[str] = frozenset()

    @property
    def wrong(self) -> set[str]:
        """The fields that differ, or ``refused``. Another reading may explain these."""
        return {field for mismatch in self.mismatches for field in mismatch.fields}

    @property
    def faults(self) -> set[object]:
        """All that is wrong, to hold against a verdict under another reading."""
        return {*self.wrong, *(each.clauses for each in self.mismatches if not each.expected)}


def judge(state: State, entry: Entry, rng: Random) -> Verdict:
    """Play an entry's action and any deals that its view implies, and compare the view."""
    verdict = Verdict(entry, state, state)
    if entry.action:
        _play(verdict, entry.action, rng)
    if not verdict.wrong:
        # A program that thinks the game over may still show the last piles, which are no new deal.
        paid = state.expects == "choice" and verdict.due.expects == "deal"
        if not paid or "casinos.bills" in compare(state, {"view": entry.view}).wrong:
            _deal(verdict, rng)
        _compare(verdict)
    verdict.after = verdict.after or _as_position(verdict)
    return verdict


def _play(verdict: Verdict, action: Action, rng: Random) -> None:
    logs, step = kit_for(verdict.due.setup).logs, attempt(verdict.due, action)
    # The view that shows the piles may be on the line of the first roll.
    if step.refusal and logs.faces(action) and _deal(verdict, rng):
        step = attempt(verdict.due, action)
    if step.refusal:
        broken, allowing = logs.refused(step)
        if allowing is None or (allowed := attempt(allowing, action)).refusal:
            due, got = {"refused": step.refusal.clause}, {"accepted": True}
            mismatch = Mismatch("accepted", Exchange.of(step), due, got, broken.reason)
            ids = () if broken.clauses == (step.refusal.clause,) else broken.clauses
            verdict.mismatches.append(evolve(mismatch, clauses=ids, since=(step,)))
            return
        verdict.mismatches.append(stated("deal", broken))
        step = allowed
    elif step.before.expects != "choice":
        verdict.drawn.append(step)
    verdict.steps.append(step)
    verdict.due = step.after


def _deal(verdict: Verdict, rng: Random) -> bool:
    if dealt := kit_for(verdict.due.setup).logs.dealt(verdict.due, verdict.entry.view, rng):
        verdict.due = dealt.after
        verdict.steps += dealt.steps
        verdict.drawn += dealt.steps if dealt.at_random else ()
        verdict.mismatches += (stated("deal", broken) for broken in dealt.broken)
    return bool(dealt)


def _compare(verdict: Verdict) -> None:
    entry, view = verdict.entry, verdict.entry.view
    state = verdict.after = verdict.due
    if not view or (entry.is_seat and view["turn"] == state.turn):  # As is usual, and far quicker.
        verdict.agreed = set() if state.is_over else set(view)
        return
    found, message = compare(state, {"view": view}), ""
    if entry.is_seat:
        message = f"Seat {view['turn']} acts, but the turn is seat {state.turn}'s."
    exchange = Exchange(entry.action, tuple(verdict.steps), state)
    mismatches, verdict.after = taken_apart(exchange, {"view": view}, found)
    # Only a game for one can end with no winner.
    untimely = bool(view.get("winners", state.is_over)) != state.is_over and state.setup.players > 1
    for each in mismatches:
        if untimely and each.fields <= {"winners", "expects", "turn"}:
            told = "names no winner at" if state.is_over else "names winners before"
            ends, told = kit_for(state.setup).logs.ends, f"The log {told} the end of the game."
            verdict.mismatches.append(evolve(each, clauses=ends, message=told))
        else:
            verdict.mismatches.append(evolve(each, message=message))
    whole = (name for name in found.agreed if is_numbered(view.get(name)))
    inner = {f"{name}.{key}" for name in whole for key in view[name][0]}
    verdict.agreed = (found.agreed | inner) - found.wrong


def _as_position(verdict: Verdict) -> State | None:
    """Start afresh from a view that is a whole position, as after an illegal action."""
    state, view = verdict.due, verdict.entry.view
    left_out = {field.partition(".")[0] for field in compare(state, {"view": view}).left_out}
    if state.is_over or left_out & {"turn", *kit_for(state.setup).notation.basics}:
        return None
    # After an illegal action, or in the wrong phase, only the view can say what comes next.
    stale = {"winners", *(("expects", "roll") if verdict.wrong & {"refused", "expects"} else ())}
    fields = {name: value for name, value in position(state).items() if name not in stale}
    with suppress(InputError, RuleViolation):
        table: State = from_position(state.setup, fields | view)
        return table
    return None


class Follower:
    """Holds the table of the game in progress, which is ``None`` once it cannot be followed.

    A reading that explains one game is kept for the next, while their set-ups are alike.
    """

    def __init__(self, rng: Random) -> None:
        self.state: State | None = None
        self._rng, self._history = rng, deque[Verdict](maxlen=_HISTORY)
        self._taken: dict[str, Reading] = {}
        self._last: object = None
        #: The searches for a reading that came to nothing.
        self._tries: Counter[frozenset[str]] = Counter()

    def start(self, setup: Any) -> State:
        """Begin a game, and return its opening table."""
        if (alike := with_reading(setup, Reading("first", 0))) != self._last:
            self._taken, self._last = {}, alike
        for reading in self._taken.values():
            setup = with_reading(setup, reading) or setup
        self._history.clear()
        self.state = game_of(setup).start(setup)
        return self.state

    def follow(self, entry: Entry) -> tuple[Verdict, list[Mismatch]]:
        """Return the verdict that stands, and its mismatches after any that a reading explains."""
        assert self.state
        verdict, found = judge(self.state, entry, self._rng), list[Mismatch]()
        while verdict.wrong and (explained := self._explained(verdict)):
            reading, (*earlier, again) = explained
            mended = next(each for each in verdict.mismatches if each.fields - again.wrong)
            found.append(evolve(self._traced(mended, verdict), reading=reading))
            verdict, self._history = again, deque(earlier, maxlen=_HISTORY)
            self._taken |= {} if reading.switch == "first" else {reading.switch: reading}
        found += (self._traced(each, verdict) for each in verdict.mismatches)
        self._history.append(verdict)
        self.state = verdict.after
        return verdict, found

    def _traced(self, mismatch: Mismatch, verdict: Verdict) -> Mismatch:
        """Give a mismatch all the steps that have set its fields since the log last showed them."""
        if mismatch.kind == "accepted":
            steps = [step for each in (*self._history, verdict) for step in each.steps]
            seen = set[str]().union(*(each.agreed for each in self._history))
            return traced(mismatch, [*steps, *mismatch.since], {"hands", "white", "turn"} - seen)
        unseen, steps = mismatch.fields, [*verdict.steps]
        for earlier in reversed(self._history):
            if not (unseen := unseen - earlier.agreed - earlier.wrong):
                break
            steps[:0] = earlier.steps
        first = steps[0].action if steps and not unseen else None  # Or the opening has a part too.
        subject = Exchange(first, tuple(steps), verdict.due)
        return evolve(mismatch, subject=subject, since=steps) if mismatch.expected else mismatch

    def _explained(self, verdict: Verdict) -> tuple[Reading, list[Verdict]] | None:
        kind, game = frozenset(verdict.wrong), [*self._history, verdict]
        if len(game) > _FEW and self._tries[kind] >= _TRIES:
            return None
        for reading in dict.fromkeys(self._candidates(verdict)):
            if again := self._again(game, reading):
                return reading, again
        self._tries[kind] += len(game) > _FEW
        return None

    def _candidates(self, verdict: Verdict) -> Iterator[Reading]:
        """A log has too few corners to tell a value that mimics a fault from that fault."""
        if not any(step.before.expects == "choice" for v in self._history for step in v.steps):
            yield from (Reading("first", seat) for seat in range(verdict.due.setup.players))
        yield from (r for each in verdict.mismatches for r in candidates(each) if not r.mimics)

    def _again(self, verdicts: Sequence[Verdict], reading: Reading) -> list[Verdict]:
        """Judge entries under a reading, if that mends some of the last and spoils none."""
        opening, again = len(self._history) < _HISTORY, list[Verdict]()
        state = switched(verdicts[0].before, reading, opening=opening)
        for verdict in verdicts:
            new = state and judge(state, verdict.entry, self._rng)
            if not (new and new.faults <= verdict.faults):
                return []
            again.append(new)
            state = new.after
        return again if again[-1].wrong < verdicts[-1].wrong else []


class Account:
    """All that a log holds of one game. The ``tally`` counts the effects that it bore out."""

    def __init__(self, game: Game, results: Results, rng: Random) -> None:
        self.game, self.tally, self._results, self._kit = game, Tally(), results, kit_of(game)
        self._follower, self._fairness = Follower(rng), Fairness(game)
        self._header, self._variants = Record(game=game.NAME, players=0), set[str]()
        self._known = set(filter(results.is_known, governing(game, None)))
        self._kept: defaultdict[object, list[Mismatch]] = defaultdict(list)
        #: The clauses whose effect the log has yet to show, and the fields that it has shown.
        self._waiting, self._shown = set[str](), set[str]()
        #: Where the game would stop if the log did, and how many games have stopped at each place.
        self._stop: tuple[str, int] | None = None
        self._stops: dict[str, Mismatch] = {}
        self._studied, self._first_skipped = Counter[object](), 0

    @property
    def is_over(self) -> bool:
        """Whether the game in progress has come to its end."""
        return bool(self._follower.state and self._follower.state.is_over)

    def start(self, line: int, header: Record) -> None:
        """Begin a game."""
        self._leave()
        self.tally.played["games"] += 1
        self._header, self._follower.state, self._waiting = header, None, set()
        self._fairness.start()
        try:
            self._study(Exchange(None, (), self._follower.start(header.setup())))
            self._variants.update(header.setup().variants)
        except RuleViolation as refusal:
            message = f"The program plays this set-up, but {refusal.message}."
            self._add(line, stated("accepted", Broken((refusal.clause,), message)))

    def _leave(self) -> None:
        """Note a game that stops, with no winner, just where a program might think it over."""
        if self._stop:
            where, line = self._stop
            first = evolve(stated("view", Broken(self._kit.logs.ends, where)), line=line, times=0)
            first = self._stops.get(where, first)
            self._stops[where], self._stop = evolve(first, times=first.times + 1), None

    def follow(self, entry: Entry) -> None:
        """Judge an entry of the game in progress."""
        played, progress = self.tally.played, self._kit.protocol.progress
        if self._follower.state is None:
            played["skipped"] += not entry.is_seat
            self._first_skipped = self._first_skipped or entry.line
            return
        verdict, found = self._follower.follow(entry)
        for mismatch in found:
            if mismatch.reading and mismatch.reading.switch == "first":
                told = f"Seat {mismatch.reading.value} starts. If that is meant, give 'first'."
                mismatch = stated(mismatch.kind, Broken(self._kit.logs.starts, told))  # noqa: PLW2901
            self._add(entry.line, mismatch)
        self._fairness.watch(entry.line, verdict.drawn, verdict.due)
        self._count(verdict)
        if not verdict.after or verdict.after.is_over:
            self._stop = None
        elif any(step.before.expects == "choice" for step in verdict.steps):
            where = progress(verdict.due)
            self._stop = (where, entry.line) if where != progress(verdict.before) else None

    def _count(self, verdict: Verdict) -> None:
        played, agreed, wrong = self.tally.played, verdict.agreed, verdict.wrong
        played["actions"] += len(verdict.steps)
        played["views"] += bool(agreed) and not verdict.entry.is_seat
        played["finished"] += verdict.due.is_over and not verdict.before.is_over
        played["lost"] += not verdict.after
        self._shown |= agreed | wrong
        for step in verdict.steps:
            if self._kit.logs.faces(step.action):  # A legal roll speaks for a hand, if only one.
                self.tally.count("roll", {c for c in self._waiting if "hands" in shown_in(c)[0]})
            if step.before.expects == "choice":  # Only the result still shows earlier effects.
                lasting = set(self._kit.protocol.result) - {"expects"}
                self._waiting = {c for c in self._waiting if shown_in(c)[0] & lasting}
            self._studied[cited(step)] += 1
            if self._results.wanted or self._studied[cited(step)] <= _STUDIED:
                self._study(Exchange.of(step))
        if agreed or wrong:
            waiting = {clause for clause in self._waiting if not shown_in(clause)[0] & wrong}
            self.tally.count("log", seen := {c for c in waiting if shown_in(c)[0] & agreed})
            self._waiting = waiting - seen

    def _study(self, exchange: Exchange) -> None:
        assert exchange.after
        # That a game goes on does not show when it ends.
        acted = set(acting(exchange)) - set(() if exchange.after.is_over else self._kit.logs.ends)
        # A roll or a deal is its own effect, while a choice has one that a view must show.
        by_chance = any(step.before.expects != "choice" for step in exchange.steps)
        self.tally.count("log", set(judging(exchange)) - (set() if by_chance else acted))
        self._waiting |= acted

    def _add(self, line: int, mismatch: Mismatch) -> None:
        """Keep some mismatches of each kind that a filter or a known failure could tell apart."""
        last = tuple(str(step.action) for step in mismatch.since[-_ACTIONS:])
        record, request = evolve(self._header, actions=last), start_request(self._header)
        excused = could_cause(self._known, mismatch)
        alike = self._kept[mismatch.fields, mismatch.reading, excused, *suspects(mismatch)]
        if len(alike) < _KEPT:
            alike.append(evolve(mismatch, record=record, request=request, line=line))
        else:
            alike[-1] = evolve(alike[-1], times=alike[-1].times + 1)

    def close(self) -> set[str]:
        """Add this game to the results, and return the names in the filter that it has settled.

        A clause or section is settled if a failure names it, or else if it was reached, and no
        fault could be its own or hide one.
        """
        results, played, fairness = self._results, self.tally.played, self._fairness
        self._leave()
        for where, stop in self._stops.items():
            if stop.times >= _ALIKE and 2 * stop.times > played["games"] - played["lost"]:
                message = f"{stop.times:,} games stop {where}, and that is not the end."
                self._add(stop.line or 0, evolve(stop, message=message))
        for line, broken, switch in fairness.faults():
            reading = Reading(*switch.split("=")) if switch else None  # type: ignore[arg-type]
            self._add(line, evolve(stated("unfair", broken), reading=reading))
        mismatches = [each for alike in self._kept.values() for each in alike]
        good = {c: sum(self.tally.checks(c).values()) for c in self.tally.clauses()}
        found = []
        for fault in faults(mismatches, good, results.is_known):
            # A later line may have been judged by a reading that the log then belied.
            fault.mismatches.sort(key=lambda each: (each.kind == "unfair", each.line))
            deck = fault.mismatches[0].kind == "deal" and fault.clauses[0] == "vegas.setup.deck"
            found.append(failure(self.game, fault, f" {fairness.counts()}".rstrip() * deck))
        failed = [clause for each in found for clause in each.clauses[:1]]
        checked = f"{counted(played['actions'], 'action')} and {counted(played['views'], 'view')}"
        # Set-ups and opening tables alone check no game.
        lines = [f"{checked}, over {counted(played['games'], 'game')}"] * bool(played["actions"])
        results.add(self.game, found, [*lines, *fairness.checked()], self._not_checked(failed))
        doubtful = {c for each in mismatches if not each.reading for c in suspects(each)}
        reached = self.tally.clauses("log")
        clear = [n for n in results.wanted if not (played["skipped"] or covers(n, doubtful))]
        return {
            n for n in results.wanted if covers(n, failed) or (n in clear and covers(n, reached))
        }

    def _not_checked(self, failed: list[str]) -> Iterator[str]:
        """Name all that the log does not show, or that a fault kept out of reach."""
        played = self.tally.played
        yield "what the program would offer or refuse: a log shows only what was played"
        if played["skipped"]:
            lines = counted(played["skipped"], "line")
            yield f"{lines} after a fault, to the end of each game, from line {self._first_skipped}"
        if unfinished := played["games"] - played["finished"]:
            yield f"the end of {counted(unfinished, 'game')}: unfinished, or cut short by a fault"
        yield from self._fairness.not_checked()
        seen = {"roll", *self._kit.protocol.derived, *(f.partition(".")[0] for f in self._shown)}
        if unseen := [f"'{n}'" for n in base_fields(self.game) if n not in seen and "." not in n]:
            yield f"{joined(unseen)}: in no view"
        own = (c for c in governing(self.game, self._variants) if self._results.wants([c]))
        if unreached := set(own) - self.tally.clauses("log") - set(failed):
            yield f"{briefly(unreached)}: not reached, or their fields not shown"
        yield from filter(None, [self._fairness.too_short()])
