"""The fast solver is held to the reference."""

import subprocess
import sys
from random import Random

import pytest

from dicespec import las_vegas
from dicespec.analysis import odds
from dicespec.engine.values import Node
from dicespec.formats import from_position
from dicespec.kits import kit_for
from dicespec.las_vegas import Setup
from dicespec.sampling.games import fair, walk
from tests.analysis.tables import dealt, late_in_a_round, looked_ahead, searched
from tests.play.tables import EVERY_MODULE

PLAIN = {
    "base": Setup(2),
    "richer": Setup(2, ["big-bills", "scaled-minimum", "extra-dice"], first=1),
    "switches": Setup(2, dice=12, rounds=1, minimum=120_000, deal_order="one-each"),
    "equal-bills": Setup(2, dice=3, deck={10_000: 40}, first_player="fixed"),
    "short-deck": Setup(2, dice=5, deck={1: 2, 50_000: 2}),
}


def solver_at(state):
    return kit_for(state.setup).values.solver(Node(state, 1))


def test_a_whole_round_from_its_opening():
    opening = dealt()
    found = odds(opening)
    first, second = (figure.value for figure in found.measures["money"])
    assert (found.method, found.value) == ("exact", pytest.approx(-7_007.20, abs=0.005))
    assert first - second == pytest.approx(found.value)

    solver = solver_at(opening)
    played = (step.after for step in walk(opening, fair, Random(1)))
    for state in (opening, *(at for at in played if at.round == 1 and at.expects == "roll")):
        node = Node(state, 1)
        assert solver_at(state) is solver
        assert solver.values(node)[state.turn] == pytest.approx(
            looked_ahead(solver, node), abs=1e-6
        )


def test_five_dice_against_five():
    state = dealt([5, 0], [0, 5])
    assert odds(state).value == pytest.approx(-11_540.54, abs=0.005)
    assert solver_at(state).payoffs(Node(state, 1)) == pytest.approx(searched(state))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", PLAIN)
def test_every_figure_is_the_general_search_s(name, seed):
    state = late_in_a_round(PLAIN[name], 4, seed)
    assert solver_at(state).payoffs(Node(state, 1)) == pytest.approx(searched(state), abs=1e-8)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", PLAIN)
def test_a_value_is_one_step_of_look_ahead(name, seed):
    state = late_in_a_round(PLAIN[name], 10, seed)
    node, solver = Node(state, 1), solver_at(state)
    assert solver.values(node)[state.turn] == pytest.approx(looked_ahead(solver, node), abs=1e-6)


def test_a_kept_solver_changes_no_figure():
    earlier, later = dealt([4, 0], [0, 4]), dealt([5, 1], [0, 5])
    kept = solver_at(earlier)
    assert solver_at(later) is kept
    found = odds(later).value
    assert solver_at(dealt([0, 5], [5, 0])) is not kept
    assert odds(later).value == found


def test_a_kept_solver_is_not_used_for_other_bills():
    state = dealt([6, 0], [0, 6])
    casinos = [{"bills": [50_000]}, *({"bills": list(each.bills)} for each in state.casinos[:0:-1])]
    casinos[0]["dice"], casinos[1]["dice"] = [6, 0], [0, 6]
    other = from_position(state.setup, {"casinos": casinos})
    assert [odds(each).value for each in (state, other)] == pytest.approx(
        [searched(state)[0], searched(other)[0]]
    )


@pytest.mark.parametrize("variant", EVERY_MODULE)
def test_it_leaves_alone_the_variants_that_change_play(variant):
    state = late_in_a_round(Setup(2, [variant]), 3, 0)
    assert (solver_at(state) is not None) == (variant in PLAIN["richer"].variants)


def test_it_leaves_alone_what_it_cannot_hold():
    assert solver_at(dealt(players=3)) is None
    assert solver_at(las_vegas.start(Setup(2))) is None
    assert solver_at(late_in_a_round(Setup(2, dice=9), 18, 0)) is None


def test_nothing_else_loads_numpy():
    program = (
        "import sys, dicespec.cli.odds, dicespec.play; from dicespec import las_vegas, ricochet;"
        "from dicespec.analysis import odds; odds(ricochet.start(ricochet.Setup(2)));"
        "odds(las_vegas.start(las_vegas.Setup(2)), work=1); sys.exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
