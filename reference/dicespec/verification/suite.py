"""Run every sampled property, and report on each and on every clause."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from traceback import walk_tb

from attrs import frozen

from dicespec.core.game import Action, State
from dicespec.core.wording import counted, joined
from dicespec.engine import watchdog
from dicespec.engine.assertions import Broken, Invariant
from dicespec.engine.watchdog import Stalled, in_the_rules, watched
from dicespec.games import GAMES
from dicespec.sampling.scope import Scope
from dicespec.sampling.workers import on_jobs
from dicespec.verification import plan
from dicespec.verification.api_properties import examples_replay_as_written
from dicespec.verification.counterexamples import shrunk
from dicespec.verification.crashes import crash
from dicespec.verification.results import Result, refuted
from dicespec.verification.statuses import ClauseStatus, statuses
from dicespec.verification.tally import Failure, Tally

#: Shrinking is thorough for the likeliest causes, and brief for what follows from them.
_ATTEMPTS = (200, 100, 40)


@frozen
class Report:
    """What a run found. The ``properties`` that failed come first, the likeliest cause leading."""

    seed: int
    played: str
    properties: tuple[Result, ...]
    clauses: tuple[ClauseStatus, ...]

    @property
    def ok(self) -> bool:
        """Whether every property held or was proved."""
        return all(result.ok for result in self.properties)


def verify(  # noqa: PLR0913
    scopes: list[Scope],
    seed: int,
    *,
    effort: float = 1,
    jobs: int = 1,
    proofs: Sequence[Result] = (),
    on_progress: Callable[[int, int], object] = lambda _done, _total: None,
) -> Report:
    """Sample these scopes, with so many times the usual work, and report along with any proofs."""
    tally = Tally(depth=max(1, round(effort)))
    tasks = [task for scope in scopes for task in plan.tasks(scope, seed, effort)]
    _perform(tasks, tally, jobs, on_progress)
    tables = tally.chance.values()
    _perform([partial(plan.chance_task, state) for state in tables], tally, jobs, on_progress)
    played = _played(tally.played)
    results = _results(tally, played, scopes, jobs)
    clauses = tuple(statuses(tally.coverage, [*results, *proofs], scopes))
    if scopes == [Scope(game) for game in GAMES.values()] and not tally.failures:
        results.append(_completeness(clauses, played))
    ordered = sorted([*results, *proofs], key=lambda result: result.ok)
    return Report(seed, played, tuple(ordered), clauses)


@Invariant
def every_call_of_the_rules_returns(work: Callable[[], object]) -> Iterable[str]:
    """No rule loops for ever: each call returns within a few seconds of CPU time."""
    with watched():
        work()
    return ()


def _perform(
    tasks: list[plan.Task], total: Tally, jobs: int, on_progress: Callable[[int, int], object]
) -> None:
    """Add up the tasks in order. A rule that does not return would stall the rest, so they stop."""
    stalled = every_call_of_the_rules_returns.name
    calls = [
        partial(_tallied, task, total.depth) for task in tasks if stalled not in total.failures
    ]
    with closing(on_jobs(calls, min(jobs, len(calls)))) as tallies:
        for done, tally in enumerate(tallies, 1):
            total.add(tally)
            on_progress(done, len(calls))
            if stalled in total.failures:
                return


def _tallied(task: plan.Task, depth: int) -> Tally:
    tally, returns = Tally(depth), every_call_of_the_rules_returns
    try:
        returns(partial(task, tally))
    except Stalled as error:
        tally.fail(returns, _stall(error))
    except Exception as error:  # The rules are too broken even to read a directed case.
        tally.fail(examples_replay_as_written, Failure(crash(error), None), first=False)
    else:
        tally.claims[returns.name] = returns.claim
        tally.cases[returns.name] += tally.cases.total()
    return tally


def _stall(error: Stalled) -> Failure:
    """Find the table and the action among the arguments of the call that did not return."""
    call = next(filter(in_the_rules, (frame for frame, _ in walk_tb(error.__traceback__))), None)
    given = list(call.f_locals.values())[: call.f_code.co_argcount] if call else []
    state = next((each for each in given if isinstance(each, State)), None)
    broken = crash(error, *([state.phase.clause] if state else []))
    reason = f"{broken.reason}it had not returned after {watchdog.PATIENCE:g} s, so the run stopped"
    return Failure(
        Broken(broken.clauses, reason), state, [a for a in given if isinstance(a, Action)]
    )


def _results(tally: Tally, played: str, scopes: list[Scope], jobs: int) -> list[Result]:
    held = {
        name: Result(
            name=name,
            claim=claim,
            scope=f"a sample from {played}",
            method="sampled",
            verdict="held",
            cases=tally.cases[name],
            clauses=tuple(sorted(tally.coverage.clauses(name))),
        )
        for name, claim in sorted(tally.claims.items())
    }
    # A fault in the table is the better one to read, so it is reported before one in the events.
    failed = sorted(
        tally.failures,
        key=lambda name: (name.startswith("events_"), -tally.broke_first[name], name),
    )
    stalled = every_call_of_the_rules_returns.name in failed
    calls = [
        partial(shrunk, name, tally.failures[name], scopes, 0 if stalled else attempts)
        for name, attempts in zip(failed, (*_ATTEMPTS, *[10] * len(failed)), strict=False)
    ]
    failures = [
        refuted(held.pop(name), *found)
        for name, found in zip(failed, on_jobs(calls, min(jobs, len(calls))), strict=True)
    ]
    return [*failures, *held.values()]


def _played(done: Mapping[str, int]) -> str:
    stopped = f" ({done['stopped']} stopped at {plan.LONGEST_GAME:,} actions)"
    return joined(
        [
            counted(done["games"], "whole game") + stopped * bool(done["stopped"]),
            counted(done["positions"], "generated position"),
            counted(done["cases"], "directed case"),
        ]
    )


def _completeness(clauses: Sequence[ClauseStatus], played: str) -> Result:
    missed = tuple(clause.id for clause in clauses if not clause.exercised)
    return Result(
        name="every_clause_is_exercised",
        claim="A run that is not narrowed has something to check for every clause.",
        scope=f"the checks made in {played}",
        method="sampled",
        verdict="undecided" if missed else "held",
        cases=len(clauses),
        clauses=missed,
        reason=f"Nothing exercised {joined(missed)}." if missed else "",
    )
