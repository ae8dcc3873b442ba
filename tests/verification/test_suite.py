"""A whole run: what it covers, that its result is the seed's alone, and that it always ends."""

import multiprocessing
import subprocess
import sys

import pytest

from dicespec import las_vegas, ricochet
from dicespec.sampling.scope import scopes
from dicespec.verification import invariants, sampler
from dicespec.verification.suite import verify

EVERYTHING = scopes(None, None, (), {})
RICOCHET = scopes("ricochet", 2, (), {})
forks = pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="patches a worker")


def test_a_full_run_that_misses_a_clause_is_not_ok(monkeypatch):
    monkeypatch.setattr(sampler, "_sample", lambda *_: None)
    monkeypatch.setattr(sampler, "_directed", lambda *_: None)
    report = verify(EVERYTHING, seed=0, effort=0.01)
    (gap,) = (each for each in report.properties if not each.ok)
    assert (report.ok, gap.name, gap.verdict) == (False, "every_clause_is_exercised", "undecided")
    assert "vegas.payout.ties" in gap.clauses
    assert {c.status for c in report.clauses if c.id in gap.clauses} == {"not reached"}


def test_any_number_of_jobs_gives_one_result():
    one = verify(RICOCHET, seed=5, effort=0.05)
    assert one == verify(RICOCHET, seed=5, effort=0.05, jobs=3)
    assert one != verify(RICOCHET, seed=6, effort=0.05)


@forks
def test_a_failure_too_is_the_same_for_any_number_of_jobs(monkeypatch):
    monkeypatch.setattr(ricochet.colours, "exposed", lambda *_: False)
    one, two = (verify(RICOCHET, seed=5, effort=0.05, jobs=jobs) for jobs in (1, 2))
    assert (one.ok, one) == (False, two)


def test_workers_that_are_spawned_give_that_result_too():
    program = (
        "import multiprocessing; multiprocessing.set_start_method('spawn');"
        "from dicespec.sampling.scope import scopes;"
        "from dicespec.verification.suite import verify;"
        "scope = scopes('ricochet', 2, [], {'chips': 6});"
        "assert verify(scope, 5, effort=0.01, jobs=2) == verify(scope, 5, effort=0.01)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def for_ever(*_):
    while True:
        try:
            sum(range(100))
        except Exception:  # Not even this keeps the watchdog out.
            continue


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=forks)])
def test_a_rule_that_loops_for_ever_is_reported(monkeypatch, jobs):
    monkeypatch.setattr(invariants, "PATIENCE", 0.5)
    monkeypatch.setattr(las_vegas.turn, "Skipped", for_ever)
    report = verify(scopes("las-vegas", None, (), {}), seed=1, jobs=jobs)
    failure = report.properties[0]
    assert (report.ok, failure.name) == (False, "every_call_of_the_rules_returns")
    assert "dicespec.las_vegas.turn.next_turn" in failure.reason
    assert "vegas.turn.skip" in failure.clauses
    assert failure.counterexample.actions[0].startswith("place")
