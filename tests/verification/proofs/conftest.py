import pytest

from dicespec.engine.proofs import Proofs
from dicespec.verification.exhaustive import decide
from dicespec.verification.proofs import work_on


@pytest.fixture(scope="session")
def check():
    """Run the one check whose name has this word. Switches are keywords."""

    def run(word, game, players=2, *variants, **switches):
        work = work_on(game, players, variants, switches)
        (chosen,) = (
            each
            for each in Proofs.of(work.scope.game, variants or None).checks(work)
            if word in each.claim.name
        )

        class Alone(Proofs):
            def checks(self, work):
                yield chosen

        results = decide(Alone(work.scope.game), work, 1, lambda *_: None)
        return next(result for result in results if word in result.name)

    return run
