import gc

import pytest

from dicespec.sampling.scope import scope_of
from dicespec.verification import proofs


@pytest.fixture(autouse=True)
def collect_seldom():
    """As the command does: tables are many small objects with no cycles."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    yield
    gc.set_threshold(*usual)


@pytest.fixture
def alone(monkeypatch):
    """Yield the results when only the check whose name has this word is run."""
    every = proofs.checks_of

    def results(word, game, players=2, *variants, **switches):
        scope = scope_of(game, players, variants, switches)
        work = proofs.work_on(scope)
        chosen = next(check for check in every(scope, work) if word in check.name)
        monkeypatch.setattr(proofs, "checks_of", lambda *_: [chosen])
        return proofs.each_proof(scope, work)

    return results


@pytest.fixture
def check(alone):
    """Give that check's own result. Switches are keywords."""
    return lambda *arguments, **switches: next(alone(*arguments, **switches))
