import pytest

from tests.las_vegas.tables import casino, opening
from tests.playing import after


@pytest.mark.parametrize(("players", "minimum"), [(2, 30_000), (3, 40_000), (8, 90_000)])
def test_the_minimum_rises_with_the_players(players, minimum):
    """[boulevard.scaled-minimum.amount]"""
    state = opening(players, "scaled-minimum", "extra-dice", deck={minimum - 1: 1, 1: 3})
    state = after(state, f"deal {minimum - 1}", "deal 1", "deal 1")
    assert casino(state, 1)["bills"] == [minimum - 1, 1]
