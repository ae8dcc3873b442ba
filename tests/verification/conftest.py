from functools import partial

import pytest

from dicespec.verification import sampler, suite


@pytest.fixture
def brief(monkeypatch):
    """Make a run take a moment: little play, little shrinking and no directed cases."""

    def tasks(scope, seed, _effort):
        yield partial(sampler._borderline_setups, scope)
        yield partial(sampler._endings, scope, str(seed), 3)
        yield partial(sampler._sample, scope, str(seed), [2, 12, 2])

    monkeypatch.setattr(sampler, "tasks", tasks)
    monkeypatch.setattr(sampler, "chance_task", lambda *_: None)
    monkeypatch.setattr(suite, "_ATTEMPTS", (60,))
    monkeypatch.setattr("dicespec.cli.verify.cores", lambda: 1)
