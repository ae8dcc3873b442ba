"""Exhaustive checks of the rules, under any variants and switches."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, combinations, islice, product
from traceback import walk_tb
from typing import Any

from attrs import evolve

from dicespec.core.catalogue import clauses
from dicespec.core.checks import listed, readings, switches, whole
from dicespec.core.errors import Stalled
from dicespec.core.game import Game, Setup
from dicespec.core.wording import counted, joined
from dicespec.engine.assertions import Broken
from dicespec.engine.proofs import SETUPS, Case, Proof, Work
from dicespec.formats import Record
from dicespec.formats.tables import SEATS
from dicespec.games import game_of
from dicespec.kits import kit_of
from dicespec.sampling.scope import Scope, is_playable, scope_of
from dicespec.sampling.tally import Tally
from dicespec.sampling.workers import MOST_PROCESSES, on_jobs
from dicespec.verification.checker import opens, run
from dicespec.verification.crashes import crash, in_the_rules, watched
from dicespec.verification.results import Result, refuted

__all__ = ["prove"]

OnProgress = Callable[[str, int, int], object]

MOST_CASES = 400_000
#: Each check is cut into so many parts, which each take cases from all over it.
_PARTS = 61
#: Parts differ a hundredfold in length, and a long one should not leave the other workers idle.
_AHEAD = 16

_FINISH = Proof("the_proofs_finish", "The rules answer every case put to them.", "every proof")
_CONSERVED = Proof(
    "every_piece_is_conserved",
    "The opening table has the pieces of the box, and no kind of step adds one or loses one.",
    "every opening, and every step that the other checks play in full on the model",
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
    """Answer the claims about a game with proved, refuted, finding or undecided.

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
    variants = scope.variants or (scope.game.VARIANTS if every_variant else ())
    return Work(partial(_setups, scope), variants, bool(scope.variants), deep)


def _setups(scope: Scope, *options: tuple[str, ...], vary: Sequence[str] = ()) -> list[Setup]:
    options = (scope.variants,) if scope.variants else options or ((),)
    kit, records = kit_of(scope.game), list[Record]()
    for players in [scope.players] if scope.players else SEATS:
        records += islice(filter(is_playable, (scope.record(players, v) for v in options)), 1)
    others = [
        evolve(record, rulings={**record.rulings, name: value})
        for name in vary
        for value, record in product(kit.other_values(name), records)
        if name not in scope.rulings and set(kit.needs(name)) <= set(record.variants)
    ]
    return [record.setup() for record in (*records, *filter(is_playable, others))]


def checks_of(scope: Scope, work: Work) -> Iterator[Proof]:
    """Yield a kit's proofs, each with its clauses written out."""
    for proof in kit_of(scope.game).proofs.checks(work):
        ids = [each.id for each in clauses().values() if {each.id, each.section} & {*proof.clauses}]
        yield evolve(_openings(scope) if proof.name == SETUPS.name else proof, clauses=tuple(ids))


def _openings(scope: Scope) -> Proof:
    every, kit, known = scope.game.VARIANTS, kit_of(scope.game), switches(scope.game.Setup)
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
        for value in readings(known[name]) or kit.switches[name].samples
    )
    who = counted(counts[0], "player") if scope.players else f"0 to {counts[-1]} players"
    which = ", with no variant, each variant and each pair" if every and not scope.variants else ""
    words = f"{who}{which}; each first seat, none, and one past the last; and each switch changed"
    cases = (partial(opens, each) for each in chain(seated, switched))
    return evolve(SETUPS, scope=words, cases=lambda _: cases)


def each_proof(
    scope: Scope, work: Work, jobs: int = 1, on_progress: OnProgress | None = None
) -> Iterator[Result]:
    """Yield each result as soon as it is known: first those that are over a limit."""
    if scope.house_rules:
        reason = "No proof allows for a house rule, so none was tried."
        main = kit_of(scope.game).proofs.main
        yield from (
            _result(evolve(each, scope="nothing", reason=reason, clauses=())) for each in main
        )
        return
    try:
        yield from _decide(scope, work, jobs, on_progress or (lambda _name, _done, _total: None))
    except (Exception, Stalled) as error:  # The rules under test may be broken in any way.
        stopped = evolve(_FINISH, reason=f"The proofs stopped at {error!r}.")
        if any(in_the_rules(frame) for frame, _ in walk_tb(error.__traceback__)):
            stopped = evolve(stopped, verdict="refuted", clauses=crash(error).clauses)
        yield _result(stopped)


def _decide(scope: Scope, work: Work, jobs: int, on_progress: OnProgress) -> Iterator[Result]:
    results, cases = dict[str, Result](), dict[str, list[Case]]()
    for proof in checks_of(scope, work):
        with watched():
            every = () if proof.reason else proof.cases(proof.setups)
            every = list(islice(every, work.limit(MOST_CASES) + 1))
        if reason := proof.reason or work.over(len(every), MOST_CASES, "There are too many cases"):
            results[proof.name] = _result(evolve(proof, reason=reason))
            yield results[proof.name]
        elif every:  # Otherwise the lane lacks a colour.
            results[proof.name], cases[proof.name] = _result(proof), every
            on_progress(proof.name, 0, len(every))

    # One part of each check goes first, for most faults show in any.
    parts = [(name, part) for name in cases for part in range(min(_PARTS, len(cases[name])))]
    tally, found, done = Tally(), dict[Any, Any](), Counter[str]()
    tasks = (
        partial(run, scope.game.NAME, name, cases[name][part::_PARTS])
        for name, part in sorted(parts, key=lambda each: each[1] > 0)
        if name not in tally.failures
    )
    with closing(on_jobs(tasks, jobs, _AHEAD)) as runs:
        for each in (each for each in runs if each.check not in tally.failures):
            tally.add(each.tally)
            found |= each.found
            done[name := each.check] += each.size
            on_progress(name, done[name], len(cases[name]))
            if name in tally.failures or done[name] == len(cases[name]):
                results[name] = _verdict(results[name], tally, each.counterexample)
                yield results[name]

    proofs = kit_of(scope.game).proofs
    yield _result(_conserved(proofs.conserved, _missing(results, results), tally.played))
    if broken := _missing(results, ()):  # Nothing is concluded of rules that are broken.
        yield _result(evolve(proofs.main[-1], reason=broken))
        return
    with watched():
        last = proofs.conclude(work, _missing(results, [p.name for p in proofs.rests_on]), found)
    yield _result(last)


def _missing(results: Mapping[str, Result], needed: Collection[str]) -> str:
    """Say why a conclusion cannot be drawn: a check that it needs is unproved, or any refuted."""
    if absent := set(needed) - results.keys():
        return f"This rests on {min(absent)}, which has no cases."
    for name, result in results.items():
        if result.verdict == "refuted" or (name in needed and not result.ok):
            return f"This rests on {name}, which is {result.verdict}."
    return ""


def _verdict(result: Result, tally: Tally, record: Record | None) -> Result:
    result = evolve(result, cases=tally.cases[result.name])
    if not (broken := tally.failures.get(result.name)):
        at_work = filter(tally.clauses(result.name).__contains__, result.clauses)
        return evolve(result, verdict="proved", clauses=tuple(at_work))
    where = f"at '{record.actions[-1]}', " if record and record.actions else ""
    return refuted(result, Broken(broken.clauses or result.clauses, where + broken.reason), record)


def _conserved(pieces: tuple[str, ...], unproved: str, played: Mapping[str, int]) -> Proof:
    """Draw the induction, if the steps that were played leave no kind of step out."""
    if gaps := {kind.split()[-1] for kind, count in played.items() if not count}:
        unproved = unproved or f"No check plays every step when {joined(sorted(gaps))}."
    if unproved:
        return evolve(_CONSERVED, clauses=pieces, reason=unproved)
    kinds = sorted(kind for kind in played if " when " in kind)
    scope, count = f"{_CONSERVED.scope}: {joined(kinds)}", sum(played[kind] for kind in kinds)
    return evolve(_CONSERVED, clauses=pieces, scope=scope, verdict="proved", count=count)


def _result(proof: Proof) -> Result:
    setups, record = proof.setups, None
    if proof.example:
        actions, shown = proof.example
        record = evolve(Record.of(game_of(setups[0]).start(setups[0]), actions), expect=shown)
    return Result(
        name=proof.name,
        claim=proof.claim,
        scope=proof.scope + (_for(setups) if setups else ""),
        method="exhaustive",
        verdict=proof.verdict,
        cases=proof.count,
        clauses=proof.clauses,
        reason=proof.reason,
        notes=proof.notes,
        counterexample=record,
        reasoned=proof.reasoned,
    )


def _for(setups: Sequence[Setup]) -> str:
    """End a scope with its players, its variants, and the other values of its switches."""
    tables = []
    for variants in dict.fromkeys(each.variants for each in setups):
        counts = [each.players for each in setups if each.variants == variants]
        who = f"{min(counts)} to " * (min(counts) < max(counts)) + counted(max(counts), "player")
        tables.append(f"{who} with {' + '.join(variants)}" if variants else who)
    others = [
        f"{name}={value}"
        for name, switch in switches(type(setups[0])).items()
        for value in list(dict.fromkeys(getattr(each, switch.name) for each in setups))[1:]
    ]
    return f"; for {joined(tables)}" + (f"; also with {joined(others)}" if others else "")
