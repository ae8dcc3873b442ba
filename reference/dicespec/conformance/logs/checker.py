"""Judge a log: follow each game in it, and keep the account of what it showed."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from typing import IO

from attrs import evolve

from dicespec.conformance.blame import acting, could_cause, faults, judging, suspects
from dicespec.conformance.comparison import Mismatch, base_fields, shown_in, stated
from dicespec.conformance.examiner import start_request
from dicespec.conformance.logs.fairness import Fairness
from dicespec.conformance.logs.following import ENDS, Tracker, Verdict, faces
from dicespec.conformance.logs.reading import Entry, Reader, lines_of
from dicespec.conformance.report import Report, Results, briefly, covers, failure, governing
from dicespec.core.checks import shown
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Game
from dicespec.core.wording import counted, joined
from dicespec.engine.protocol import Exchange
from dicespec.engine.step import cited
from dicespec.formats import Record
from dicespec.formats.tables import Rules, find_game
from dicespec.games import GAMES
from dicespec.kits import kit_of

#: So many mismatches of each kind are kept, and so many actions are shown with one.
_KEPT, _ACTIONS = 20, 12
#: Looking into a step is slow, so without a clause filter only so many of a kind are.
_STUDIED = 500
#: Fewer games than this may well have been abandoned at the same point by chance.
_ALIKE = 3


def check_log(  # noqa: PLR0913
    log: str | os.PathLike[str] | IO[str] | IO[bytes],
    *,
    game: str | None = None,
    clauses: Iterable[str] = (),
    seed: int = 0,
    known_failures: str | os.PathLike[str] | None = None,
    house_rules: Rules = (),
) -> Report:
    """Judge a log, given as a path or an open file. A broken line raises ``InputError``.

    The keywords are the options of ``dicespec check --log``. A log only names its house rules.
    """
    results = Results(clauses, known_failures, seed, house_rules)
    reader = Reader(results.rules)
    only, rng = None if game is None else find_game(game), Random(seed)
    accounts = {name: Account(each, results, rng) for name, each in GAMES.items()}
    account = next(iter(accounts.values()))
    for number, line in enumerate(lines_of(log), 1):
        try:
            for item in reader.read(line, is_over=account.is_over):
                if isinstance(item, Record):
                    account = accounts[item.game]
                    account.start(number, item)
                else:
                    account.follow(number, item)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    for rule in (rule for rule in results.rules if rule not in accounts[rule.game].variants):
        raise InputError(f"no game in the log has {rule} among its variants")
    notes, missed = results.not_checked, set(results.wanted)
    if reader.strangers:
        notes.append(f"{joined(map(shown, sorted(reader.strangers)))}: no part of a log or a view")
    logged = [account for account in accounts.values() if account.played["games"]]
    notes += ["the log holds no game"] * (not logged)
    for account in logged:
        if only in {None, account.game}:
            missed -= account.close()
        else:
            notes.append(f"{account.game.NAME}: another game")
    notes += (f"{name}: asked for, but not reached, or left in doubt" for name in sorted(missed))
    return results.report(sorted(missed))


class Account:
    """All that a log holds of one game."""

    def __init__(self, game: Game, results: Results, rng: Random) -> None:
        self.game, self._protocol, self._results = game, kit_of(game).protocol, results
        self.played, self.is_over = Counter[str](), False
        self._tracker, self._fairness = Tracker(rng), Fairness(game)
        self._header, self.variants = Record(game=game.NAME, players=0), set[str]()
        ids = *governing(game, None), *(rule.clause for rule in results.rules)
        self._known = set(filter(results.is_known, ids))
        self._kept: defaultdict[object, list[Mismatch]] = defaultdict(list)
        #: The clauses whose effect the log has yet to show, and the fields that it has shown.
        self._waiting, self._shown = set[str](), set[str]()
        #: How often the log bore each clause out, and how often a legal roll spoke for one.
        self._borne_out, self._rolled = Counter[str](), Counter[str]()
        #: For each game that stops just where a program might think it over: where, and the line.
        self._stops: dict[int, tuple[str, int]] = {}
        self._studied, self._first_skipped = Counter[object](), 0

    def start(self, line: int, header: Record) -> None:
        """Begin a game."""
        self.played["games"] += 1
        self._header, self._waiting, self.is_over = header, set(), False
        self._fairness.start()
        try:
            self._tracker.start(setup := header.setup())
        except RuleViolation as refusal:
            self._tracker.start(None)
            message = f"The program plays this set-up, but {refusal.message}."
            self._add(stated("accepted", message, refusal.clause, line=line))
        else:
            self._study(Exchange(None, (), self._tracker.state))
            self.variants.update(setup.variants)

    def follow(self, line: int, entry: Entry) -> None:
        """Judge an entry of the game in progress."""
        played, progress = self.played, self._protocol.progress
        if not self._tracker.state:
            if not (rest := self._tracker.rejoin(entry)):
                played["skipped"] += not entry.is_seat
                self._first_skipped = self._first_skipped or line
                return
            entry, self._waiting = rest, set()
            played["lost"] -= 1
        verdict, found = self._tracker.follow(entry)
        for mismatch in found:
            self._add(evolve(mismatch, line=line))
        self._fairness.watch(line, verdict.drawn, verdict.due)
        self._count(verdict)
        self.is_over = bool(verdict.after and verdict.after.is_over)
        if self.is_over or not verdict.after or verdict.before.expects == "choice":
            self._stops.pop(played["games"], None)
            where = progress(verdict.due)
            if verdict.after and not self.is_over and where != progress(verdict.before):
                self._stops[played["games"]] = where, line

    def _count(self, verdict: Verdict) -> None:
        played, agreed, wrong = self.played, verdict.agreed, verdict.wrong
        played["actions"] += len(verdict.steps)
        played["views"] += bool(agreed) and not verdict.entry.is_seat
        played["finished"] += verdict.due.is_over and not self.is_over
        played["lost"] += not verdict.after
        self._shown |= agreed | wrong
        for step in verdict.steps:
            if faces(step.action):
                self._rolled.update(self._awaiting({"hands"}))
            if step.before.expects == "choice":  # Only the result still shows earlier effects.
                self._waiting = self._awaiting(set(self._protocol.result) - {"expects"})
            self._studied[cited(step)] += 1
            if self._results.wanted or self._studied[cited(step)] <= _STUDIED:
                self._study(Exchange.of(step))
        self._waiting -= self._awaiting(wrong)
        self._borne_out.update(seen := self._awaiting(set(agreed)))
        self._waiting -= seen

    def _awaiting(self, fields: set[str]) -> set[str]:
        """Pick the clauses whose effect one of these fields would show."""
        return {clause for clause in self._waiting if fields and shown_in(clause)[0] & fields}

    def _study(self, exchange: Exchange) -> None:
        assert exchange.after
        # That a game goes on does not show when it ends.
        acted = set(acting(exchange)) - set(() if exchange.after.is_over else ENDS[self.game.NAME])
        # A roll or a deal is its own effect, while a choice has one that a view must show.
        by_chance = any(step.before.expects != "choice" for step in exchange.steps)
        judged = set(judging(exchange)) - (set() if by_chance else acted)
        # Only a step that a house rule has changed can show that a program plays by it.
        idle = {rule.clause for rule in exchange.house_rules} - {e.clause for e in exchange.events}
        self._borne_out.update(judged - idle)
        self._waiting |= acted - idle

    def _add(self, mismatch: Mismatch) -> None:
        """Keep some mismatches of each kind that a filter or a known failure could tell apart."""
        last = tuple(str(step.action) for step in mismatch.since[-_ACTIONS:])
        record, request = evolve(self._header, actions=last), start_request(self._header)
        excused = could_cause(self._known, mismatch)
        alike = self._kept[mismatch.fields, mismatch.reading, excused, *suspects(mismatch)]
        if len(alike) < _KEPT:
            alike.append(evolve(mismatch, record=record, request=request))
        else:
            alike[-1] = evolve(alike[-1], times=alike[-1].times + 1)

    def close(self) -> set[str]:
        """Add this game to the results, and return the names in the filter that it has settled.

        A clause or section is settled if a failure names it, or else if it was reached, and no
        fault could be its own or hide one.
        """
        results, played, fairness = self._results, self.played, self._fairness
        for mismatch in (*self._early_ends(), *fairness.faults()):
            self._add(mismatch)
        mismatches = [each for alike in self._kept.values() for each in alike]
        found = []
        for fault in faults(mismatches, self._borne_out + self._rolled, results.is_known):
            # A later line may have been judged by a reading that the log then belied.
            fault.mismatches.sort(key=lambda each: (each.kind == "unfair", each.line))
            deck = fault.mismatches[0].kind == "deal" and fault.clauses[0] == "vegas.setup.deck"
            found.append(failure(self.game, fault, fairness.counts() * deck))
        failed = [clause for each in found for clause in each.clauses[:1]]
        checked = f"{counted(played['actions'], 'action')} and {counted(played['views'], 'view')}"
        # Set-ups and opening tables alone check no game.
        lines = [f"{checked}, over {counted(played['games'], 'game')}"] * bool(played["actions"])
        results.add(self.game, found, [*lines, *fairness.checked()], self._not_checked(failed))
        doubtful = {c for each in mismatches if not each.reading for c in suspects(each)}
        clear = [n for n in results.wanted if not (played["skipped"] or covers(n, doubtful))]
        settled = {name for name in clear if covers(name, self._borne_out)}
        return settled | {name for name in results.wanted if covers(name, failed)}

    def _early_ends(self) -> Iterator[Mismatch]:
        """Find a place where game after game stops, with no winner."""
        for where, times in Counter(where for where, _ in self._stops.values()).items():
            if times >= _ALIKE and 2 * times > self.played["games"] - self.played["lost"]:
                line = next(line for place, line in self._stops.values() if place == where)
                message = f"{times:,} games stop {where}, and that is not the end."
                yield stated("view", message, *ENDS[self.game.NAME], line=line, times=times)

    def _not_checked(self, failed: list[str]) -> Iterator[str]:
        """Name all that the log does not show, or that a fault kept out of reach."""
        yield "what the program would offer or refuse: a log shows only what was played"
        if skipped := self.played["skipped"]:
            yield f"{counted(skipped, 'line')} after a fault, first at line {self._first_skipped}"
        if unfinished := self.played["games"] - self.played["finished"]:
            yield f"the end of {counted(unfinished, 'game')}: unfinished, or cut short by a fault"
        seen = {"roll", *self._protocol.derived, *(f.partition(".")[0] for f in self._shown)}
        if unseen := [f"'{n}'" for n in base_fields(self.game) if n not in seen and "." not in n]:
            yield f"{joined(unseen)}: in no view"
        own = (c for c in governing(self.game, self.variants) if self._results.wants([c]))
        if unreached := set(own) - set(self._borne_out) - set(failed):
            yield f"{briefly(unreached)}: not reached, or their fields not shown"
        yield from self._fairness.not_checked()
