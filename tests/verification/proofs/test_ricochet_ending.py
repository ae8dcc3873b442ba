"""Whether games end: proofs, refutations, and the cases in between."""

from random import Random

import pytest
from attrs import evolve

from dicespec import ricochet
from dicespec.formats import parse_record, replay
from dicespec.kits.ricochet.proofs import boards, ending, graph, steering, traps
from dicespec.ricochet import Setup, match
from dicespec.verification.proofs import work_on

ENDS = "SWWRRRRRRRRRG"
LONGEST = "SWWWBBRWWPPWOWPWWWWBBWWPPWWWPWG"


@pytest.fixture
def ends(monkeypatch):
    """Decide the ending from a map of the lane, without checking its moves first."""
    monkeypatch.setattr(steering, "MOST_TABLES", 200)

    def decide(players=2, **switches):
        setups = work_on("ricochet", players, (), switches).setups()
        lane = setups[0].lane
        small = len(boards.squares(lane, "SWBP")) < 14
        every = boards.positions(lane, colours="SWBP")
        return ending.prove_ending(setups, graph.mapped(setups[0], every) if small else None)

    return decide


def trapped(result):
    """Replay a refutation as a user would, and return its last table."""
    assert result.verdict == "refuted"
    record = parse_record(result.counterexample.text())
    verdict = replay(record)
    assert verdict.ok
    assert record.position is None
    assert len(record.actions) <= 12 * record.players + 6
    return verdict.state


def test_dead_squares_are_reported_and_refute_nothing(ends):
    """[ricochet.match.void]"""
    result = ends(None, lane="SWWWWRRRRRRRRRRWG")
    assert result.verdict == "proved"
    assert result.notes[0].startswith("Dead squares: 3 and 15.")


def test_waiting_does_not_make_a_square_dead(ends):
    assert ends(lane=ENDS, passing="allowed").notes == ends(lane=ENDS).notes


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("lane", [ENDS, LONGEST])
class TestTheLiteralReadings:
    def test_without_refills_nobody_has_five_chips(self, ends, lane, players):
        """[ricochet.match.refill]"""
        table = trapped(ends(players, lane=lane, refill="never"))
        assert all(len(section.chips) + section.greens < 5 for section in table.sections)

    def test_a_dead_match_stalls(self, ends, lane, players):
        """[ricochet.match.void]"""
        assert match.is_dead(trapped(ends(players, lane=lane, dead_match="stall")))

    def test_players_who_may_pass_can_wait(self, ends, lane, players):
        """[ricochet.turn.pass]"""
        result = ends(players, lane=lane, passing="allowed")
        assert trapped(result).sections == ricochet.start(Setup(players)).sections
        assert result.counterexample.actions[-1] == "pass"
        assert f"the trap is {players} whole tables" in result.scope


def test_without_refills_even_a_lane_with_no_red_fails(ends):
    table = trapped(ends(lane="S" + "W" * 29 + "G", refill="never"))
    assert all(section.chips.count(0) <= 3 for section in table.sections)


@pytest.mark.parametrize(
    "lane", ["SRRRRRRRRRRRRWG", "S" + "W" * 8 + "ORO" * 4 + "W" * 9 + "G", "SWRRRRRORRRRRRG"]
)
def test_a_wall_keeps_every_chip_from_green(ends, lane):
    result = ends(lane=lane)
    table, rng = trapped(result), Random(0)
    assert "No chip can get past" in result.reason
    for _ in range(1000):
        legal = ricochet.legal_actions(table)
        table, _ = ricochet.apply(
            table, rng.choice(legal) if legal else ricochet.sample(table, rng)
        )
        assert not any(section.greens for section in table.sections)


def test_players_may_be_able_to_void_every_match(ends):
    result = ends(lane="SRRRRRRRRRRRWG")
    trapped(result)
    assert "every match can be void" in result.reason


def test_a_circle_of_positions_is_found_and_reached(ends):
    result = ends(3, lane="SRRWRRRRRWWWWG")
    table = trapped(result)
    assert "can answer every roll for ever" in result.reason
    assert [bool(section.chips) for section in table.sections] == [True, False, False]


def test_a_trap_that_random_play_never_finds(ends):
    result = ends(lane="SWWBBRPPOWWWPWWG")
    trapped(result)
    assert "the trap is" in result.scope
    # This is the position that the page of findings shows.
    way_in = evolve(result.counterexample, actions=result.counterexample.actions[:-4], expect={})
    assert [section.chips for section in replay(way_in).state.sections] == [(4, 9, 9, 10, 10), ()]


def test_what_is_neither_proved_nor_refuted_is_undecided(ends):
    result = ends(lane="SRRRRWRRRRRRG")
    assert (result.verdict, result.ok) == ("undecided", False)
    assert "No run of rolls was found" in result.reason


def test_captures_count_against_a_proof():
    setup = Setup(2, lane="SRRRBRRRRRRRRRRG")
    moves = graph.sketch(setup)
    lone = {(), (0,), (4,)}
    assert graph.dodging(moves, lone) == {()}
    # With one more position in BLUE that no roll can force, a captor might escape.
    stuck = {**moves, (4, 4): (((4, 4),),) * 21}
    assert ending.escaping(setup, moves, lone) == {()}
    assert ending.escaping(setup, stuck, {*lone, (4, 4)}) == {*lone, (4, 4)}


def test_a_trap_that_does_not_hold_refutes_nothing():
    setup = Setup(2, lane=ENDS)
    dead = traps.dead_table(ENDS, graph.sketch(setup))
    assert ending.refute(ending.ENDING, setup, dead) is None
    on_start = traps.Trap(
        distance=lambda table, seat: table.sections[seat].chips != (0,) * 5,
        reason=str,
        closed="",
        clauses=(),
    )
    game = steering.enter(setup, on_start)
    assert steering.survey(game.table, on_start) is None
    assert ending.refute(ending.ENDING, setup, on_start) is None


def test_the_fewest_chips_and_an_optional_overshoot_are_decided(ends):
    assert ends(lane=ENDS, chips=5).verdict == "proved"
    assert ends(lane=ENDS, overshoot="optional").verdict == "proved"
