"""Both fast solvers are held to the reference."""

from random import Random

import pytest
from attrs import evolve

from dicespec import las_vegas, ricochet
from dicespec.analysis import Study, odds
from dicespec.engine.kit import Node
from dicespec.kits import kit_for
from dicespec.las_vegas import Setup
from dicespec.sampling.games import fair, walk
from tests.playing import after
from tests.ricochet.boards import board
from tests.tables import EVERY_MODULE, LONGEST_LANE, dealt, late_in_a_round

PLAIN = {
    "base": Setup(2),
    "richer": Setup(2, ["big-bills", "scaled-minimum", "extra-dice"], first=1),
    "switches": Setup(2, dice=12, rounds=1, minimum=120_000, deal_order="one-each"),
    "equal-bills": Setup(2, dice=3, deck={10_000: 40}, first_player="fixed"),
    "short-deck": Setup(2, dice=5, deck={1: 2, 50_000: 2}),
}


def searched(state, turns=3):
    return Study(state, (), turns).search(10**6)[0]


def check_one_step_of_look_ahead(state, turns=1, within=1e-6):
    """A value must be that of one roll and one choice through ``apply``, and the solver after."""
    study, seat, expected = Study(state, (), turns), state.turn, 0
    for roll, chance in study.game.chance_outcomes(study.root.state):
        rolled = study.values.step(study.root, roll)
        ends = [study.values.step(rolled, each) for each in study.game.legal_actions(rolled.state)]
        expected += chance * max(study.solved(end)[seat].value for end in ends)
    assert study.solver(study.root, False)[seat] == pytest.approx(expected, abs=within)


def solver_at(state):
    return Study(state, (), 1).solver


def test_a_whole_round_from_its_opening():
    opening = dealt()
    found = odds(opening)
    first, second = (figure.value for figure in found.measures["money"])
    assert (found.method, found.value) == ("exact", pytest.approx(-7_007.20, abs=0.005))
    assert first - second == pytest.approx(found.value)

    solver = solver_at(opening)
    played = (step.after for step in walk(opening, fair, Random(1)))
    for state in (opening, *(at for at in played if at.round == 1 and at.expects == "roll")):
        assert solver_at(state) == solver
        check_one_step_of_look_ahead(state)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", PLAIN)
def test_every_figure_is_the_search_s_and_a_value_is_one_step_of_look_ahead(name, seed):
    state = late_in_a_round(PLAIN[name], 4, seed)
    assert solver_at(state)(Node(state, 1), True) == pytest.approx(searched(state), abs=1e-8)
    check_one_step_of_look_ahead(late_in_a_round(PLAIN[name], 10, seed))


def test_a_kept_solver_changes_no_figure_and_is_not_used_for_other_dice_or_bills():
    earlier, later = dealt([4, 0], [0, 4]), dealt([5, 1], [0, 5])
    other_bills = evolve(later, casinos=(*later.casinos[:2], *later.casinos[:1:-1]))
    for other in (dealt([0, 5], [5, 0]), other_bills):
        kept = solver_at(earlier)
        assert solver_at(later) == kept
        found = odds(later).value
        assert solver_at(other) != kept
        assert odds(later).value == found


@pytest.mark.parametrize("variant", EVERY_MODULE)
def test_the_las_vegas_solver_leaves_alone_the_variants_that_change_play(variant):
    state = late_in_a_round(Setup(2, [variant]), 3, 0)
    assert (solver_at(state) is not None) == (variant in PLAIN["richer"].variants)


def test_the_las_vegas_solver_leaves_alone_what_it_cannot_hold():
    assert solver_at(dealt(players=3)) is None
    assert solver_at(las_vegas.start(Setup(2))) is None
    assert solver_at(late_in_a_round(Setup(2, dice=9), 18, 0)) is None


SHORT = "SWBRPOWPWRWOG"
RACES = {
    "usual": ricochet.Setup(2),
    "passing": ricochet.Setup(3, lane=SHORT, passing="allowed", lone_seven="use-total", chips=7),
    "overshoot": ricochet.Setup(2, lane=SHORT, overshoot="optional", pot_in_purple="must-move"),
    "longest": ricochet.Setup(4, lane=LONGEST_LANE, blue_capture="same-square", dead_match="stall"),
}


def boards(setup):
    for name, lay_out in enumerate(kit_for(setup).positions.edges):
        for seed in range(2):
            if not (state := lay_out(setup, Random(f"{name} {seed}"))).is_over:
                yield state


@pytest.mark.parametrize("name", RACES)
def test_two_turns_are_as_the_general_search_finds(name):
    for state in boards(RACES[name]):
        if len(set(state.sections[state.turn].chips)) <= 3:
            expected = searched(state, 2)[state.turn]
            assert odds(state, turns=2).value == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(("name", "turns"), [("usual", 3), ("passing", 12), ("overshoot", 7)])
def test_a_value_is_one_step_of_look_ahead(name, turns):
    for state in (state for state in boards(RACES[name]) if not state.roll):
        check_one_step_of_look_ahead(state, turns, within=1e-12)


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
