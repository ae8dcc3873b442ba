import pytest

from dicespec.verification.proofs import prove


@pytest.fixture(scope="session")
def proofs():
    """Run the proofs, and find their results by name. Switches are keywords."""

    def run(game, players=2, *variants, **switches):
        results = prove(game, players, variants, switches)
        return {result.name: result for result in results}

    return run
