"""The properties that ``dicespec verify`` checks, on a fixed seed and a smaller sample."""

import pytest

from dicespec.core.catalogue import clauses
from dicespec.verification import fairness, laws, sampling
from dicespec.verification.invariants import INVARIANTS, Invariant
from dicespec.verification.scope import scopes
from dicespec.verification.suite import verify

PROPERTIES = [
    *(name for invariants in INVARIANTS.values() for name in invariants),
    *(
        name
        for name, value in (vars(laws) | vars(fairness)).items()
        if isinstance(value, Invariant)
    ),
    "every_clause_is_exercised",
]
EVERYTHING = scopes(None, None, (), {})


def test_every_property_holds():
    report = verify(EVERYTHING, seed=1, effort=0.2)
    assert [(each.name, each.reason) for each in report.properties if not each.ok] == []
    assert sorted(each.name for each in report.properties) == sorted(PROPERTIES)
    assert all(each.cases and each.method == "sampled" for each in report.properties)
    assert {clause for each in report.properties for clause in each.clauses} == set(clauses())


@pytest.fixture
def no_chance(monkeypatch):
    monkeypatch.setattr(sampling, "_themes", lambda scope: [scope])
    monkeypatch.setattr(sampling.Sampler, "_each", lambda *_: None)
    monkeypatch.setattr(sampling.Sampler, "_machines", lambda *_: None)


@pytest.mark.usefixtures("no_chance")
def test_play_exercises_every_clause_whatever_the_seed():
    """With all that depends on the seed left out, the invariants still meet every clause."""
    report = verify(EVERYTHING, seed=0)
    assert [clause.id for clause in report.clauses if clause.status != "verified"] == []
    assert [clause.id for clause in report.clauses if clause.exercised] == list(clauses())


@pytest.mark.usefixtures("no_chance", "brief")
def test_a_full_run_that_misses_a_clause_is_not_ok():
    report = verify(EVERYTHING, seed=0)
    (gap,) = (each for each in report.properties if not each.ok)
    assert (report.ok, gap.name, gap.verdict) == (False, "every_clause_is_exercised", "undecided")
    assert "vegas.payout.ties" in gap.clauses
    assert {c.status for c in report.clauses if c.id in gap.clauses} == {"not reached"}
