"""Run a kit's checks on all cores, and add the two claims that every game has."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import chain, combinations, islice, product

from attrs import evolve

from dicespec.core.checks import readings, switches
from dicespec.core.wording import counted, joined
from dicespec.engine.assertions import Broken
from dicespec.engine.parts.proofs import SETUPS, Case, Check, Checker, Proofs, Work, claim, missing
from dicespec.engine.parts.setups import Setups
from dicespec.engine.results import Result, refuted
from dicespec.engine.watchdog import watched
from dicespec.formats import Record
from dicespec.formats.tables import SEATS
from dicespec.sampling.scope import Scope
from dicespec.sampling.workers import on_jobs
from dicespec.verification.checker import Outcome, run

OnProgress = Callable[[str, int, int], object]

#: Each check is cut into so many parts, which each take cases from all over it.
_PARTS = 61
#: Parts differ a hundredfold in length, and a long one should not leave the other workers idle.
_AHEAD = 16

CONSERVED = claim(
    "every_piece_is_conserved",
    "The opening table has the pieces of the box, and no kind of step adds one or loses one.",
)


def checks_of(kit: Proofs, work: Work) -> list[Check]:
    """List the check of the set-ups, and then the kit's own."""
    return [_setups(kit, work), *kit.checks(work)]


def decide(kit: Proofs, work: Work, jobs: int, on_progress: OnProgress) -> Iterator[Result]:
    """Yield the claims that are too large, then each check as it ends, then the conclusions."""
    results: dict[str, Result] = {}
    cases: dict[str, list[Case]] = {}
    for result, listing, limit in checks_of(kit, work):
        name = result.name
        listed = [] if result.reason else list(islice(listing, work.limit(limit) + 1))
        added = [clause for check, clause in kit.also_claimed() if check == name]
        results[name] = evolve(result, clauses=(*result.clauses, *added))
        if len(listed) > work.limit(limit):
            results[name] = work.too_large(results[name], "There are too many cases", limit)
        if results[name].reason:
            yield results[name]
        elif listed:
            cases[name] = listed
        else:  # Nobody can play this variant at such a table, or the lane lacks this colour.
            del results[name]
    total = Outcome()
    for name, outcome in _outcomes(kit.game.NAME, cases, jobs, on_progress):
        total.add(outcome)
        results[name] = _verdict(results[name], outcome)
        yield results[name]
    yield _conserved(kit, results, total)
    with watched():
        conclusions = list(kit.conclusions(work, results, total.found))
    yield from conclusions


def _outcomes(
    game: str, cases: Mapping[str, list[Case]], jobs: int, on_progress: OnProgress
) -> Iterator[tuple[str, Outcome]]:
    """Run one part of each check, where most faults show, and then the rest of each in turn."""
    parts = [(name, part) for name in cases for part in range(min(_PARTS, len(cases[name])))]
    running = {name: Outcome() for name in cases}
    done, begun = dict.fromkeys(cases, 0), deque[tuple[str, int]]()

    def tasks() -> Iterator[Callable[[], Outcome]]:
        for name, part in sorted(parts, key=lambda each: each[1] > 0):
            if name in running:
                some = cases[name][part::_PARTS]
                begun.append((name, len(some)))
                yield partial(run, game, some)

    for name, listed in cases.items():
        on_progress(name, 0, len(listed))
    with closing(on_jobs(tasks(), jobs, _AHEAD)) as outcomes:
        for outcome in outcomes:
            name, count = begun.popleft()
            if name in running:
                running[name].add(outcome)
                done[name] += count
                on_progress(name, done[name], len(cases[name]))
                if outcome.broken or done[name] == len(cases[name]):
                    yield name, running.pop(name)


def _verdict(result: Result, outcome: Outcome) -> Result:
    if not (broken := outcome.broken):
        at_work = tuple(clause for clause in result.clauses if clause in outcome.clauses)
        return evolve(result, verdict="proved", cases=outcome.cases, clauses=at_work)
    record = outcome.counterexample
    where = f"at '{record.actions[-1]}', " if record and record.actions else ""
    broken = Broken(broken.clauses or result.clauses, where + broken.reason)
    return refuted(evolve(result, cases=outcome.cases, notes=()), broken, record)


def _setups(kit: Proofs, work: Work) -> Check:
    scope, every = work.scope, work.scope.game.VARIANTS
    counts = [scope.players] if scope.players else range(max(SEATS) + 2)
    few = [names for size in range(3) for names in combinations(every, size)]
    seated = (
        evolve(scope.record(players, names), first=first)
        for names in ([scope.variants] if scope.variants else few)
        for players in counts
        for first in (None, *range(players + 1))
    )
    who = counted(counts[0], "player") if scope.players else f"0 to {counts[-1]} players"
    which = ", with no variant, each variant and each pair" if every and not scope.variants else ""
    words = f"{who}{which}; each first seat, none, and one past the last; and each switch changed"
    cases = (partial(_open, record) for record in chain(seated, _switched(scope)))
    return Check(evolve(SETUPS, scope=words, clauses=kit.opening), cases)


def _switched(scope: Scope) -> Iterator[Record]:
    """Give the plainest set-up each reading of each open switch, or else some values of it."""
    kit, known = Setups.of(scope.game), switches(scope.game.Setup)
    for usual, name in product(scope.seatings()[:1], scope.open_switches()):
        if set(kit.needs(name)) <= set(usual.variants):
            for value in readings(known[name]) or kit.samples(name):
                yield evolve(usual, rulings={**usual.rulings, name: value})


def _open(record: Record, checker: Checker) -> None:
    checker.open(record)


def _conserved(kit: Proofs, results: Mapping[str, Result], total: Outcome) -> Result:
    """Draw the induction, if the steps that were played leave no kind of step out."""
    kinds = sorted({f"{action.__name__} when {phase.__name__}" for phase, action in total.played})
    result = evolve(
        CONSERVED,
        clauses=tuple(clause for clauses in kit.conserved.values() for clause in clauses),
        scope="every opening, and every step that the other checks play in full on the model: "
        f"{joined(kinds or ['none'])}",
        reason=missing(results, *results.values()),
    )
    unplayed = {phase for phase, _ in total.offered - total.played}
    if gaps := unplayed | (total.reached - {phase for phase, _ in total.played}):
        names = joined(sorted(phase.__name__ for phase in gaps))
        return evolve(result, reason=result.reason or f"No check plays every step when {names}.")
    return result if result.reason else evolve(result, verdict="proved", cases=total.counted)
