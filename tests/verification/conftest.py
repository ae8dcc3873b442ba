import pytest

from dicespec.verification import plan, suite


@pytest.fixture
def brief(monkeypatch):
    """Make a run take a moment: little play, little shrinking and no directed cases."""
    sample = plan._sample

    def tasks(scope, seed, _effort):
        yield lambda tally: plan._borderline_setups(scope, tally)
        yield lambda tally: sample(scope, str(seed), [4, 16, 2], tally)

    monkeypatch.setattr(plan, "tasks", tasks)
    monkeypatch.setattr(suite, "_ATTEMPTS", (60,))
    monkeypatch.setattr("dicespec.cli.verify.cores", lambda: 1)
