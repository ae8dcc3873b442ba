"""Run every sampled property, shrink what fails, and report on each property and each clause."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import chain, repeat
from traceback import walk_tb
from typing import Literal

from attrs import evolve, frozen

from dicespec.core.catalogue import Clause, clauses
from dicespec.core.errors import Stalled
from dicespec.core.game import Action, State
from dicespec.core.house import HouseRule
from dicespec.core.wording import counted, joined
from dicespec.engine.assertions import Broken, Invariant
from dicespec.engine.oracle import Proposal
from dicespec.formats.records import Record, actions_of
from dicespec.games import GAMES
from dicespec.kits import kit_of
from dicespec.sampling.games import tried
from dicespec.sampling.reducer import shrink
from dicespec.sampling.scope import Scope
from dicespec.sampling.tally import Tally
from dicespec.sampling.workers import on_jobs
from dicespec.verification import invariants, sampler
from dicespec.verification.crashes import crash, in_the_rules, watched
from dicespec.verification.invariants import INVARIANTS
from dicespec.verification.results import Result, refuted
from dicespec.verification.sampler import Sampler, Task

Status = Literal["verified", "broken", "suspect", "amended", "not reached", "not applicable"]
OnProgress = Callable[[int, int], object]

#: Shrinking is thorough for the likeliest causes, and brief for what follows from them.
_ATTEMPTS = (200, 100, 40)


@Invariant
def every_call_of_the_rules_returns(work: Callable[[], object]) -> Iterable[str]:
    """No rule loops for ever: each call returns within a few seconds of CPU time."""
    with watched():
        work()
    return ()


#: These vouch for the clauses that they exercise. A failure of an earlier one says more.
_VOUCHING: tuple[Invariant[...], ...] = (
    invariants.setups_follow_the_box,
    invariants.apply_accepts_exactly_the_legal_actions,
    invariants.the_listed_actions_are_the_legal_ones,
    *(holds for game in INVARIANTS.values() for holds in game.values()),
    invariants.chance_outcomes_sum_to_one,
    invariants.sample_follows_the_odds,
    invariants.impossible_tables_are_refused,
)
#: These would do so too cheaply: each clause has an example, and the rest borrow the phase's.
_OTHERS: tuple[Invariant[...], ...] = (
    invariants.a_live_game_has_something_to_do,
    invariants.apply_changes_nothing_it_is_given,
    invariants.actions_and_events_read_as_text,
    invariants.any_table_can_be_saved_and_loaded,
    invariants.examples_replay_as_written,
    sampler.every_game_ends,
)
_RETURNS = every_call_of_the_rules_returns
_PROPERTIES = {holds.name: holds for holds in (_RETURNS, *_VOUCHING, *_OTHERS)}


@frozen
class ClauseStatus:
    """One clause: how many checks of each sampled property exercised it, the most first.

    ``proved_by`` names the exhaustive check that listed all that it reads, if one did.
    """

    id: str
    status: Status
    checks: Mapping[str, int]
    proved_by: str | None = None

    @property
    def exercised(self) -> int:
        """The number of checks in which the clause had a say."""
        return sum(self.checks.values())


@frozen
class Report:
    """What a run found. The ``properties`` that failed come first, the likeliest cause leading."""

    seed: int
    played: str
    properties: tuple[Result, ...]
    clauses: tuple[ClauseStatus, ...]
    house_rules: Sequence[HouseRule] = ()

    @property
    def ok(self) -> bool:
        """Whether every property held, was proved or is a finding."""
        return all(result.ok for result in self.properties)


def verify(  # noqa: PLR0913
    scopes: list[Scope],
    seed: int,
    *,
    effort: float = 1,
    jobs: int = 1,
    proofs: Sequence[Result] = (),
    on_progress: OnProgress = lambda _done, _total: None,
) -> Report:
    """Sample these scopes, with so many times the usual work, and report along with any proofs."""
    total = Sampler(depth=max(1, round(effort)))
    tasks = [task for scope in scopes for task in sampler.tasks(scope, seed, effort)]
    _perform(tasks, total, jobs, on_progress)
    tasks = [partial(Sampler.examine_chance, start=state) for state in total.chance.values()]
    _perform(tasks, total, jobs, on_progress)

    tally, played = total.tally, _played(total.tally.played)
    results = _results(tally, played, scopes, jobs)
    effects = (_effect(rule, tally, played) for rule in _house_rules(scopes))
    # Games that a failure has cut short do not show that a rule never takes effect.
    results += (effect for effect in effects if effect.cases or not tally.failures)
    statuses = tuple(_statuses(tally, [*results, *proofs], scopes))
    if scopes == [Scope(game) for game in GAMES.values()] and not tally.failures:
        results.append(_completeness(statuses, played))
    every = tuple(sorted([*results, *proofs], key=lambda result: result.ok))
    return Report(seed, played, every, statuses, _house_rules(scopes))


def stopped(seed: int, error: BaseException) -> Report:
    """Report on rules that are too broken for a run to begin."""
    result = _held(invariants.setups_follow_the_box, "nothing", Tally())
    return Report(seed, "nothing", (refuted(result, crash(error), None),), ())


def _perform(tasks: list[Task], total: Sampler, jobs: int, on_progress: OnProgress) -> None:
    """Add up the tasks in order. A rule that does not return would stall the rest, so they stop."""
    failures = total.tally.failures
    calls = [partial(_done, task, total.depth) for task in tasks if _RETURNS.name not in failures]
    with closing(on_jobs(calls, min(jobs, len(calls)))) as done:
        for count, (tally, chance) in enumerate(done, 1):
            total.tally.add(tally)
            total.chance = chance | total.chance
            on_progress(count, len(calls))
            if _RETURNS.name in failures:
                return


def _done(task: Task, depth: int) -> tuple[Tally, dict[object, State]]:
    tally = (run := Sampler(depth)).tally
    try:
        _RETURNS(partial(task, run))
    except Stalled as error:
        tally.fail(_RETURNS.name, _stall(error))
    except Exception as error:  # The rules are too broken even to read a directed case.
        tally.fail(invariants.examples_replay_as_written.name, crash(error))
    tally.cases[_RETURNS.name] += tally.cases.total()
    return tally, run.chance


def _stall(error: Stalled) -> Broken:
    """Find the table and the action among the arguments of the call that did not return."""
    call = next(filter(in_the_rules, (frame for frame, _ in walk_tb(error.__traceback__))))
    given = list(call.f_locals.values())[: call.f_code.co_argcount]
    state = next((each for each in given if isinstance(each, State)), None)
    broken = crash(error, *([state.phase.clause] if state else []))
    return broken.at(state, [each for each in given if isinstance(each, Action)])


# The verdict on each property


def _played(done: Mapping[str, int]) -> str:
    games = counted(done["games"], "whole game")
    if done["cut off"]:
        games += f" ({done['cut off']} cut off at {sampler.LONGEST_GAME:,} actions)"
    positions = counted(done["positions"], "generated position")
    return joined([games, positions, counted(done["cases"], "directed case")])


def _held(holds: Invariant[...], played: str, tally: Tally) -> Result:
    return Result(
        name=holds.name,
        claim=holds.claim,
        scope=f"a sample from {played}",
        method="sampled",
        verdict="held",
        cases=tally.cases[holds.name],
        clauses=tuple(sorted(tally.clauses(holds.name))),
    )


def _results(tally: Tally, played: str, scopes: list[Scope], jobs: int) -> list[Result]:
    failures = tally.failures
    theirs = (holds for rule in _house_rules(scopes) for holds in invariants.claims_of(rule))
    properties = _PROPERTIES | {holds.name: holds for holds in theirs}
    names = sorted(name for name in properties if tally.cases[name] or name in failures)
    held = {name: _held(properties[name], played, tally) for name in names}
    failed = [name for name in properties if name in failures]
    attempts = repeat(0) if _RETURNS.name in failed else chain(_ATTEMPTS, repeat(10))
    calls = [partial(_shrunk, name, failures[name], scopes, next(attempts)) for name in failed]
    shrunk = zip(failed, on_jobs(calls, min(jobs, len(calls))), strict=True)
    return [*[refuted(held.pop(name), *found) for name, found in shrunk], *held.values()]


def _house_rules(scopes: Iterable[Scope]) -> list[HouseRule]:
    return [rule for scope in scopes for rule in scope.house_rules]


def _effect(rule: HouseRule, tally: Tally, played: str) -> Result:
    """Say what a house rule did. That it did nothing is worth knowing, but breaks no rule."""
    checks, holds = tally.checks(rule.clause), invariants.house_rules_take_effect
    steps = checks.get(holds.name, 0)
    choices = checks.get(invariants.apply_accepts_exactly_the_legal_actions.name, 0)
    modelled = tally.cases[invariants.agrees_with_the_model.name]
    deeds = {f"changed {steps:,} steps": steps, f"took away {choices:,} choices": choices}
    did = " and ".join(filter(deeds.get, deeds))
    notes = [f"The model checked the {modelled:,} steps that no house rule changed."]
    notes += [f"It may break the claims of {joined(rule.amends)}."] if rule.amends else []
    if unlisted := sorted(rule.bears_on - {*rule.amends}):
        notes += [f"It also answers in place of {joined(unlisted)}, which it does not amend."]
    return evolve(
        _held(holds, played, tally),
        verdict="held" if did else "finding",
        cases=steps + choices,
        clauses=(rule.clause,),
        reason=f"[{rule.clause}] {did or 'never took effect'}.",
        notes=tuple(notes),
    )


def _shrunk(
    name: str, broken: Broken, scopes: list[Scope], attempts: int
) -> tuple[Broken, Record | None]:
    """Shrink within the run's scopes, to a game that involves no clause but the failure's."""
    if not isinstance(broken.start, State):
        return broken, broken.start
    plainest = broken

    def fails(candidate: Record) -> bool:
        nonlocal plainest
        again = any(scope.covers(candidate) for scope in scopes) and _retry(name, candidate)
        if again and set(again.clauses) <= set(broken.clauses):
            plainest = again
        return plainest is again

    record = None
    with suppress(Exception, Stalled), watched():  # Broken rules may fail to describe a table.
        record = Record.of(broken.start, broken.actions)
        shrink(record, fails, attempts=attempts, from_position=True)
        return plainest, Record.of(plainest.start, plainest.actions)
    return broken, record


def _retry(name: str, record: Record) -> Broken | None:
    run = Sampler(only=name)
    with suppress(Exception):  # A candidate that cannot be laid out is just no use.
        run.begin(record.start())
        if all(run.play(tried(run.state, action)) for action in actions_of(record)):
            run.examine()
            run.examine_chance()
    return run.tally.failures.get(name)


# The verdict on each clause


def _statuses(
    tally: Tally, results: Sequence[Result], scopes: Sequence[Scope]
) -> Iterator[ClauseStatus]:
    blamed = [each.clauses for each in results if each.verdict == "refuted"]
    proofs = [each for each in results if each.verdict == "proved" and not each.reasoned]
    proved_by = {clause: proof.name for proof in proofs for clause in proof.clauses}
    cheap, rules = {holds.name for holds in _OTHERS}, _house_rules(scopes)
    idle = [each.clauses[0] for each in results if each.finding and rules]
    for clause in clauses(rules).values():
        checks = {name: n for name, n in tally.checks(clause.id).items() if name not in cheap}
        status: Status = "verified"
        if any(clause.id in named[:1] for named in blamed):
            status = "broken"
        elif any(clause.id in named for named in blamed):
            status = "suspect"
        elif any(clause.id in rule.bears_on for rule in rules):
            status = "amended"
        elif clause.id in idle:
            status = "not reached"
        elif not checks and clause.id not in proved_by:
            applies = any(_applies(clause, scope) for scope in scopes)
            status = "not reached" if applies else "not applicable"
        proof = proved_by.get(clause.id) if status == "verified" else None
        yield ClauseStatus(clause.id, status, checks, proof)


def _applies(clause: Clause, scope: Scope) -> bool:
    """Whether a clause could have a say, at some number of players with every variant open."""
    section, game = clause.section.partition(".")[2], scope.game
    for seating in scope.seatings() if clause.book in game.BOOKS else ():
        players, needed = seating.players, seating.variants
        others = game.VARIANTS if scope.variants is None else ()
        names = (*needed, *(name for name in others if scope.allows(players, (*needed, name))))
        reaches = kit_of(game).positions.reaches(Proposal(players, names, scope.rulings, None))
        in_play = section in names or section not in game.VARIANTS
        if in_play and reaches.get(clause.id, reaches.get(clause.section, True)):
            return True
    return False


def _completeness(statuses: Sequence[ClauseStatus], played: str) -> Result:
    missed = tuple(clause.id for clause in statuses if not clause.exercised)
    return Result(
        name="every_clause_is_exercised",
        claim="A run that is not narrowed has something to check for every clause.",
        scope=f"the checks made in {played}",
        method="sampled",
        verdict="undecided" if missed else "held",
        cases=len(statuses),
        clauses=missed,
        reason=f"Nothing exercised {joined(missed)}." if missed else "",
    )
