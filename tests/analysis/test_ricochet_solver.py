"""The race is held to the reference."""

from fractions import Fraction
from random import Random

import pytest

from dicespec import ricochet
from dicespec.analysis import odds
from dicespec.kits import kit_for
from dicespec.ricochet import Setup
from tests.analysis.tables import looked_ahead, searched
from tests.play.tables import LONGEST_LANE
from tests.playing import after
from tests.ricochet.boards import board

SHORT = "SWBRPOWPWRWOG"
SETUPS = {
    "usual": Setup(2),
    "passing": Setup(3, lane=SHORT, passing="allowed", lone_seven="use-total", chips=7),
    "overshoot": Setup(2, lane=SHORT, overshoot="optional", pot_in_purple="must-move"),
    "longest": Setup(4, lane=LONGEST_LANE, blue_capture="same-square", dead_match="stall"),
}


def boards(setup):
    for name, lay_out in kit_for(setup).positions.edge_positions().items():
        for seed in range(2):
            if not (state := lay_out(setup, Random(f"{name} {seed}"))).is_over:
                yield state


@pytest.mark.parametrize("first", [None, 1])
def test_the_opening(first):
    opening = ricochet.start(Setup(2, first=first))
    found = [odds(opening, turns=turns).value for turns in (1, 2, 3)]
    assert found == pytest.approx([0, Fraction(13, 144), Fraction(7445, 23328)], abs=1e-14)
    assert searched(opening, 2)[opening.turn] == pytest.approx(found[1], abs=1e-14)


@pytest.mark.parametrize("name", SETUPS)
def test_two_turns_are_as_the_general_search_finds(name):
    for state in boards(SETUPS[name]):
        if len(set(state.sections[state.turn].chips)) <= 3:
            assert odds(state, turns=2).value == pytest.approx(
                searched(state, 2)[state.turn], abs=1e-12
            )


@pytest.mark.parametrize(("name", "turns"), [("usual", 3), ("passing", 12), ("overshoot", 7)])
def test_a_value_is_one_step_of_look_ahead(name, turns):
    part = kit_for(SETUPS[name]).values
    for root in (part.root(state, turns) for state in boards(SETUPS[name]) if not state.roll):
        solver = part.solver(root)
        assert solver.values(root)[root.state.turn] == pytest.approx(
            looked_ahead(solver, root), abs=1e-12
        )


def test_one_chip_by_hand():
    # Three from home: only 1 2 will do, for a lone chip cannot split.
    assert odds(board([13]), turns=1).value == pytest.approx(2 / 36)
    # With a second chip, so will any roll with a 3.
    assert odds(board([0, 13]), turns=1).value == pytest.approx(13 / 36)
    assert odds(board([12]), turns=12).value == 0


def test_the_pot_is_ranked_now_and_left_alone_later():
    values = {str(c.action): c.value for c in odds(after(board([13], pot=2), "roll 6 6")).choices}
    assert values["take-pot"] == pytest.approx(odds(board([13]), turns=2).value)
    assert odds(board([13], pot=2)).value == odds(board([13])).value


def test_a_void_match_ends_the_race():
    found = odds(after(board([0], [12]), "roll 6 6"), turns=12)
    assert [(str(each.action), each.value) for each in found.choices] == [("move 0+12", 0)]
