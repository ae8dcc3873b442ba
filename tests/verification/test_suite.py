"""A whole run: what it covers, that its result is the seed's alone, and that it always ends."""

import multiprocessing
import subprocess
import sys

import pytest

from dicespec import las_vegas, ricochet
from dicespec.core.catalogue import clauses
from dicespec.engine import watchdog
from dicespec.sampling.scope import scopes
from dicespec.verification import plan, proofs
from dicespec.verification.suite import verify

EVERYTHING = scopes(None, None, (), {})
RICOCHET = scopes("ricochet", 2, (), {})
forks = pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="patches a worker")


def test_play_exercises_every_clause_whatever_the_seed(monkeypatch):
    """With all that depends on the seed left out, the invariants still meet every clause."""
    monkeypatch.setattr(plan, "_sample", lambda *_: None)
    report = verify(EVERYTHING, seed=0)
    assert [clause.id for clause in report.clauses if clause.status != "verified"] == []
    assert [clause.id for clause in report.clauses if clause.exercised] == list(clauses())


def test_a_full_run_that_misses_a_clause_is_not_ok(monkeypatch):
    monkeypatch.setattr(plan, "_sample", lambda *_: None)
    monkeypatch.setattr(plan, "_directed", lambda *_: None)
    report = verify(EVERYTHING, seed=0)
    (gap,) = (each for each in report.properties if not each.ok)
    assert (report.ok, gap.name, gap.verdict) == (False, "every_clause_is_exercised", "undecided")
    assert "vegas.payout.ties" in gap.clauses
    assert {c.status for c in report.clauses if c.id in gap.clauses} == {"not reached"}


def test_any_number_of_jobs_gives_one_result():
    one, three = (verify(RICOCHET, seed=5, effort=0.1, jobs=jobs) for jobs in (1, 3))
    assert one == three
    assert one != verify(RICOCHET, seed=6, effort=0.1)


@forks
def test_a_failure_too_is_the_same_for_any_number_of_jobs(monkeypatch):
    monkeypatch.setattr(ricochet.colours, "exposed", lambda *_: False)
    one, two = (verify(RICOCHET, seed=5, effort=0.1, jobs=jobs) for jobs in (1, 2))
    assert (one.ok, one) == (False, two)


def test_workers_that_are_spawned_give_that_result_too():
    program = (
        "import multiprocessing; multiprocessing.set_start_method('spawn');"
        "from dicespec.sampling.scope import scopes;"
        "from dicespec.verification.suite import verify;"
        "scope = scopes('las-vegas', 2, ['kickers'], {});"
        "assert verify(scope, 5, effort=0.05, jobs=2) == verify(scope, 5, effort=0.05)"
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
    monkeypatch.setattr(watchdog, "PATIENCE", 0.5)
    monkeypatch.setattr(las_vegas.turn, "Skipped", for_ever)
    report = verify(scopes("las-vegas", None, (), {}), seed=1, jobs=jobs)
    failure = report.properties[0]
    assert (report.ok, failure.name) == (False, "every_call_of_the_rules_returns")
    assert "dicespec.las_vegas.turn.next_turn" in failure.reason
    assert "vegas.turn.skip" in failure.clauses
    assert failure.counterexample.actions[0].startswith("place")


def test_the_proofs_do_not_wait_for_it_either(monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", 0.5)
    monkeypatch.setattr(las_vegas.deal, "BillDealt", for_ever)
    results = proofs.each_proof(proofs.work_on("las-vegas", 2))
    result = next(result for result in results if not result.ok)
    assert (result.verdict, "Stalled" in result.reason) == ("refuted", True)
