"""Las Vegas's solver for two is held to the reference."""

import pytest
from attrs import evolve

from dicespec import las_vegas
from dicespec.analysis import odds
from dicespec.analysis.study import Study
from dicespec.engine.kit import Node
from dicespec.las_vegas import Setup
from tests.tables import EVERY_MODULE, dealt, late_in_a_round

PLAIN = {
    "base": Setup(2),
    "richer": Setup(2, ["big-bills", "scaled-minimum", "extra-dice"], first=1),
    "switches": Setup(2, dice=12, rounds=1, minimum=120_000, deal_order="one-each"),
    "equal-bills": Setup(2, dice=3, deck={10_000: 40}, first_player="fixed"),
    "short-deck": Setup(2, dice=5, deck={1: 2, 50_000: 2}),
}


def searched(state, goal="round"):
    return Study(state, goal=goal).search(10**6)[0]


def check_one_step_of_look_ahead(state, goal="round"):
    """A value must be that of one roll and one choice through ``apply``, and the solver after."""
    study, seat, expected = Study(state, goal=goal), state.turn, 0
    for roll, chance in las_vegas.chance_outcomes(state):
        rolled = study.goal.step(study.root, roll)
        ends = [study.goal.step(rolled, each) for each in las_vegas.legal_actions(rolled.state)]
        expected += chance * max(study.solved(end)[seat] for end in ends)
    assert study.solver(study.root, False)[seat] == pytest.approx(expected, abs=1e-6)


def solver_at(state, goal="round"):
    return Study(state, goal=goal).solver


def test_a_whole_round_from_its_opening():
    found = odds(dealt(), goal="round")
    first, second = (figure.value for figure in found.measures["money"])
    assert (found.method, found.value) == ("exact", pytest.approx(-7_007.20, abs=0.005))
    assert first - second == pytest.approx(found.value)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", PLAIN)
def test_every_figure_is_the_search_s_and_a_value_is_one_step_of_look_ahead(name, seed):
    state = late_in_a_round(PLAIN[name], 4, seed)
    assert solver_at(state)(Node(state, 1), True) == pytest.approx(searched(state), abs=1e-8)
    check_one_step_of_look_ahead(late_in_a_round(PLAIN[name], 10, seed))


@pytest.mark.parametrize("tie_break", ["most-bills", "shared"])
@pytest.mark.parametrize("won", [[[30_000], [20_000, 10_000]], [[10_000], [40_000, 40_000]]])
def test_the_last_round_is_solved_for_the_chance_of_winning(won, tie_break):
    setup = Setup(2, tie_break=tie_break)
    for dice in ([[3, 3], [3, 3]], [[1, 0], [0, 2], [4, 4], [0, 1]]):
        state = evolve(dealt(*dice, round=4, won=won), setup=setup)
        chances = solver_at(state, "win")(Node(state, 1), True)
        assert chances == pytest.approx(searched(state, "win"))
    check_one_step_of_look_ahead(evolve(dealt([2, 2], round=4, won=won), setup=setup), "win")


def test_the_solver_leaves_alone_the_variants_that_change_play_and_what_it_cannot_hold():
    solved = {name for name in EVERY_MODULE if solver_at(late_in_a_round(Setup(2, [name]), 3, 0))}
    assert solved == {*PLAIN["richer"].variants}
    assert solver_at(dealt(players=3)) is None
    assert solver_at(las_vegas.start(Setup(2))) is None
    assert solver_at(late_in_a_round(Setup(2, dice=9), 18, 0)) is None
    assert solver_at(dealt([6, 6], round=3), "win") is None
    assert solver_at(dealt(round=4), "win") is None
