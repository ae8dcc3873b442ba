import pytest

from dicespec.verification import sampling, suite


@pytest.fixture
def brief(monkeypatch):
    """Make a run take a moment: little play, little shrinking and no directed cases."""
    monkeypatch.setattr(sampling, "_WORK", dict.fromkeys(sampling._WORK, (1, 16, 1)))
    monkeypatch.setattr(sampling.Sampler, "_directed", lambda *_: None)
    monkeypatch.setattr(suite, "_ATTEMPTS", (60,))
