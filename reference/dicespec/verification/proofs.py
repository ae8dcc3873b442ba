"""Exhaustive checks of the rules, under any variants and switches."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, combinations, islice, product
from traceback import walk_tb
from typing import Any

from attrs import evolve

from dicespec.core.checks import listed, readings, switches, whole
from dicespec.core.game import Game, Setup
from dicespec.core.wording import counted, joined
from dicespec.engine.assertions import Broken
from dicespec.engine.parts.setups import Setups
from dicespec.engine.proofs import SETUPS, Case, Check, Conclusion, Work, claim, missing, players_of
from dicespec.engine.watchdog import Stalled, in_the_rules, watched
from dicespec.formats import Record
from dicespec.formats.tables import SEATS
from dicespec.kits import kit_of
from dicespec.sampling.scope import Scope, is_playable, scope_of
from dicespec.sampling.tally import Tally
from dicespec.sampling.workers import MOST_PROCESSES, on_jobs
from dicespec.verification.checker import Run, opens, run
from dicespec.verification.crashes import crash
from dicespec.verification.results import Result, refuted

__all__ = ["prove"]

OnProgress = Callable[[str, int, int], object]

#: Each check is cut into so many parts, which each take cases from all over it.
_PARTS = 61
#: Parts differ a hundredfold in length, and a long one should not leave the other workers idle.
_AHEAD = 16

_FINISH = claim("the_proofs_finish", "The rules answer every case that is put to them.")
_CONSERVED = claim(
    "every_piece_is_conserved",
    "The opening table has the pieces of the box, and no kind of step adds one or loses one.",
)


def prove(  # noqa: PLR0913
    game: Game | str,
    players: int | None = None,
    variants: Iterable[str] = (),
    rulings: Mapping[str, Any] | None = None,
    *,
    on_progress: OnProgress | None = None,
    deep: bool = False,
    jobs: int = 1,
    every_claim: bool = False,
) -> list[Result]:
    """Answer the claims about a game with proved, refuted or undecided.

    The list ends with the main claims: Las Vegas's piles, payouts and deck, or Ricochet's moves
    and ending. The other checks come before them, but only if they are refuted. ``every_claim``
    returns them all, and proves every variant too unless some are named.

    Without ``players``, the claims are about every number that can play. Work that is over a
    limit is undecided at once; ``deep`` raises the limits tenfold. ``jobs`` is the number of
    processes. ``on_progress`` is called with a result's name, the work done and the work in all.
    """
    scope = scope_of(game, players, listed(variants, "the variants"), rulings)
    jobs = whole(jobs, "jobs", 1, MOST_PROCESSES)
    work = work_on(scope, deep=deep, every_variant=every_claim)
    main = [each.name for each in kit_of(scope.game).proofs.main]
    results = [
        result
        for result in each_proof(scope, work, jobs, on_progress)
        if every_claim or result.name in (*main, _FINISH.name) or result.verdict == "refuted"
    ]
    return sorted(results, key=lambda each: main.index(each.name) if each.name in main else -1)


def work_on(scope: Scope, *, deep: bool = False, every_variant: bool = True) -> Work:
    """Tell a kit which set-ups it is to check."""
    unnamed = scope.game.VARIANTS if every_variant else kit_of(scope.game).proofs.usual
    return Work(partial(_setups, scope), scope.variants or unnamed, bool(scope.variants), deep)


def _setups(scope: Scope, *options: tuple[str, ...], vary: Sequence[str] = ()) -> list[Setup]:
    options = (scope.variants,) if scope.variants else options or ((),)
    records: list[Record] = []
    for players in [scope.players] if scope.players else SEATS:
        records += islice(filter(is_playable, (scope.record(players, v) for v in options)), 1)
    kit = Setups.of(scope.game)
    others = [
        evolve(record, rulings={**record.rulings, name: value})
        for name in vary
        for value, record in product(kit.other_values(name), records)
        if name not in scope.rulings and set(kit.needs(name)) <= set(record.variants)
    ]
    return [record.setup() for record in (*records, *filter(is_playable, others))]


def checks_of(scope: Scope, work: Work) -> Iterator[Check]:
    """Yield the check of the set-ups and then the kit's own, with the variants' clauses added."""
    proofs = kit_of(scope.game).proofs
    for check in chain([_openings(scope)], proofs.checks(work)):
        opening = proofs.opening if check.claim == SETUPS else ()
        clauses = (*check.claim.clauses, *opening, *proofs.also_proved(work, check.claim))
        yield evolve(check, claim=check.claim._replace(clauses=clauses))


def _openings(scope: Scope) -> Check:
    every, kit, known = scope.game.VARIANTS, Setups.of(scope.game), switches(scope.game.Setup)
    counts = [scope.players] if scope.players else range(max(SEATS) + 2)
    few = [names for size in range(3) for names in combinations(every, size)]
    seated = (
        evolve(scope.record(players, names), first=first)
        for names, players in product([scope.variants] if scope.variants else few, counts)
        for first in (None, *range(players + 1))
    )
    switched = (
        evolve(usual, rulings={**usual.rulings, name: value})
        for usual, name in product(scope.seatings()[:1], scope.open_switches())
        if set(kit.needs(name)) <= set(usual.variants)
        for value in readings(known[name]) or kit.samples(name)
    )
    who = counted(counts[0], "player") if scope.players else f"0 to {counts[-1]} players"
    which = ", with no variant, each variant and each pair" if every and not scope.variants else ""
    words = f"{who}{which}; each first seat, none, and one past the last; and each switch changed"
    return Check(SETUPS, (), words, (partial(opens, each) for each in chain(seated, switched)))


def each_proof(
    scope: Scope, work: Work, jobs: int = 1, on_progress: OnProgress | None = None
) -> Iterator[Result]:
    """Yield each result as soon as it is known: first those that are over a limit."""
    try:
        for each in _decide(scope, work, jobs, on_progress or (lambda _name, _done, _all: None)):
            yield each if isinstance(each, Result) else _result(each, scope.game)
    except (Exception, Stalled) as error:  # The rules under test may be broken in any way.
        stopped = Conclusion(_FINISH, "every proof", reason=f"The proofs stopped at {error!r}.")
        if any(in_the_rules(frame) for frame, _ in walk_tb(error.__traceback__)):
            broken = _FINISH._replace(clauses=crash(error).clauses)
            stopped = evolve(stopped, claim=broken, verdict="refuted")
        yield _result(stopped, scope.game)


def _decide(
    scope: Scope, work: Work, jobs: int, on_progress: OnProgress
) -> Iterator[Result | Conclusion]:
    game, results, cases = scope.game, dict[str, Result](), dict[str, list[Case]]()
    for check in checks_of(scope, work):
        name, most, reason = check.claim.name, work.limit(check.limit), check.too_large
        if len(some := [] if reason else list(islice(check.cases, most + 1))) > most:
            reason = work.over(check.limit, "There are too many cases")
        if not (reason or some):  # Nobody can play this variant here, or the lane lacks a colour.
            continue
        undecided = Conclusion(check.claim, _scope(check), reason=reason, notes=check.notes)
        results[name] = _result(undecided, game)
        if reason:
            yield results[name]
        else:
            cases[name] = some
    tally, found = Tally(), dict[Any, Any]()
    for name, part, last in _runs(game, cases, jobs, on_progress):
        tally.add(part.tally)
        found |= part.found
        if last:
            results[name] = _verdict(results[name], tally, part.counterexample)
            yield results[name]
    verdicts = {name: result.verdict for name, result in results.items()}
    yield _conserved(game, verdicts, tally)
    with watched():
        conclusion = kit_of(game).proofs.conclude(work, verdicts, found)
    yield conclusion


def _runs(
    game: Game, cases: Mapping[str, list[Case]], jobs: int, on_progress: OnProgress
) -> Iterator[tuple[str, Run, bool]]:
    """Run one part of each check, where most faults show, and then the rest of each in turn.

    A part is marked as its check's last if it fails, or if no case is left.
    """
    parts = [(name, part) for name in cases for part in range(min(_PARTS, len(cases[name])))]
    done, begun = dict.fromkeys(cases, 0), deque[tuple[str, int]]()

    def tasks() -> Iterator[Callable[[], Run]]:
        for name, part in sorted(parts, key=lambda each: each[1] > 0):
            if name in done:
                begun.append((name, len(some := cases[name][part::_PARTS])))
                yield partial(run, game.NAME, name, some)

    for name, every in cases.items():
        on_progress(name, 0, len(every))
    with closing(on_jobs(tasks(), jobs, _AHEAD)) as runs:
        for each in runs:
            name, count = begun.popleft()
            if name in done:
                done[name] += count
                on_progress(name, done[name], len(cases[name]))
                if last := bool(each.tally.failures) or done[name] == len(cases[name]):
                    del done[name]
                yield name, each, last


def _verdict(result: Result, tally: Tally, record: Record | None) -> Result:
    result = evolve(result, cases=tally.cases[result.name])
    if not (broken := tally.failures.get(result.name)):
        at_work = filter(tally.clauses(result.name).__contains__, result.clauses)
        return evolve(result, verdict="proved", clauses=tuple(at_work))
    where = f"at '{record.actions[-1]}', " if record and record.actions else ""
    broken = Broken(broken.clauses or result.clauses, where + broken.reason)
    return refuted(evolve(result, notes=()), broken, record)


def _conserved(game: Game, verdicts: Mapping[str, str], tally: Tally) -> Conclusion:
    """Draw the induction, if the steps that were played leave no kind of step out."""
    kinds = {kind: count for kind, count in tally.played.items() if count and " when " in kind}
    conserved = _CONSERVED._replace(clauses=tuple(chain(*kit_of(game).proofs.conserved.values())))
    scope = (
        "every opening, and every step that the other checks play in full on the model: "
        f"{joined(sorted(kinds) or ['none'])}"
    )
    reason = missing(verdicts, *verdicts)
    if gaps := {kind.split()[-1] for kind, count in tally.played.items() if not count}:
        reason = reason or f"No check plays every step when {joined(sorted(gaps))}."
    if reason:
        return Conclusion(conserved, scope, reason=reason)
    return Conclusion(conserved, scope, "proved", sum(kinds.values()))


def _scope(check: Check) -> str:
    """Say what a check's cases are, and for which players, variants and switches."""
    if not (setups := check.setups):
        return check.scope
    tables = [
        players_of([each for each in setups if each.variants == variants])
        + (f" with {' + '.join(variants)}" if variants else "")
        for variants in dict.fromkeys(each.variants for each in setups)
    ]
    others = [
        f"{name}={value}"
        for name, switch in switches(type(setups[0])).items()
        for value in list(dict.fromkeys(getattr(each, switch.name) for each in setups))[1:]
    ]
    also = f"; also with {joined(others)}" if others else ""
    return f"{check.scope}; for {joined(tables)}{also}"


def _result(conclusion: Conclusion, game: Game) -> Result:
    record = None
    if example := conclusion.example:
        record = evolve(Record.of(game.start(example.setup), example.actions), expect=example.shows)
    return Result(
        name=conclusion.claim.name,
        claim=conclusion.claim.sentence,
        scope=conclusion.scope,
        method="exhaustive",
        verdict="refuted" if conclusion.verdict == "finding" else conclusion.verdict,
        finding=conclusion.verdict == "finding",
        cases=conclusion.cases,
        clauses=conclusion.claim.clauses,
        reason=conclusion.reason,
        notes=conclusion.notes,
        counterexample=record,
        reasoned=conclusion.reasoned,
    )
