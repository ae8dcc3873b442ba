"""Whether games end: proofs, refutations, and the cases in between."""

import sys
from itertools import combinations_with_replacement
from random import Random

import pytest
from attrs import evolve

from dicespec import ricochet
from dicespec.core.checks import readings, switches
from dicespec.engine.proofs import Conclusion, Work
from dicespec.formats import Record, make_setup, replay
from dicespec.kits.ricochet.proofs import ending, moves
from dicespec.ricochet import Setup, match
from dicespec.ricochet.state import Rolling

ENDS = "SWWRRRRRRRRRG"
LONGEST = "SWWWBBRWWPPWOWPWWWWBBWWPPWWWPWG"


@pytest.fixture(autouse=True)
def _small_traps(monkeypatch):
    monkeypatch.setattr(ending, "MOST_TABLES", 60)


def ends(players=2, *, mapped=None, **switches):
    """Decide the ending from an unchecked map of so many chips, or else from a mere sketch."""
    return decide(make_setup("ricochet", players, rulings=switches), mapped)


def decide(setup, mapped):
    graph = mapped and ending.sketch(setup, moves.positions(setup.lane, mapped, "SWBP"))
    work = Work(lambda: [setup], (), named=False, deep=False)
    return ending.prove_ending(work, "" if mapped else "The moves are unchecked.", graph)


def trapped(result):
    """Replay a refutation, and return its last table."""
    assert result.verdict == "refuted"
    (setup,), (actions, _) = result.setups, result.example
    verdict = replay(Record.of(ricochet.start(setup), actions))
    assert (verdict.ok, len(actions) <= 12 * setup.players + 6) == (True, True)
    return verdict.state


@pytest.mark.parametrize("passing", ["when-stuck", "allowed"])
def test_dead_squares_are_reported_whether_or_not_players_may_wait(passing):
    (note,) = ends(lane="SWWWWRRRRRRRRRRWG", passing=passing).notes
    assert note.startswith("Dead squares: 3 and 15.")


@pytest.mark.parametrize(("lane", "players"), [(ENDS, 2), (ENDS, 4), (LONGEST, 3)])
def test_each_literal_reading_has_a_trap(lane, players):
    """[ricochet.match.refill] [ricochet.match.void] [ricochet.turn.pass]"""
    table = trapped(ends(players, lane=lane, refill="never"))
    assert all(len(section.chips) + section.greens < 5 for section in table.sections)
    assert match.is_dead(trapped(ends(players, lane=lane, dead_match="stall")))
    waiting = ends(players, lane=lane, passing="allowed")
    assert trapped(waiting).sections == ricochet.start(Setup(players)).sections
    assert f"the trap is {players} whole tables" in waiting.scope


def test_without_refills_even_a_lane_with_no_red_fails():
    table = trapped(ends(lane="S" + "W" * 29 + "G", refill="never"))
    assert all(section.chips.count(0) <= 3 for section in table.sections)


@pytest.mark.parametrize(
    "lane", ["SRRRRRRRRRRRRWG", "S" + "W" * 8 + "ORO" * 4 + "W" * 9 + "G", "SWRRRRRORRRRRRG"]
)
def test_a_wall_keeps_every_chip_from_green(lane):
    result = ends(lane=lane)
    trapped(result)
    assert "No chip can get past square" in result.reason
    assert result.claim.clauses[0] == "ricochet.setup.lane"


def test_players_may_be_able_to_void_every_match():
    result = ends(lane="SRRRRRRRRRRRWG", mapped=5)
    trapped(result)
    assert "every match can be void" in result.reason


def test_a_circle_of_positions_is_found_and_reached():
    result = ends(3, lane="SRRWRRRRRWWWWG", mapped=5)
    table = trapped(result)
    assert "can answer every roll for ever" in result.reason
    assert [bool(section.chips) for section in table.sections] == [True, False, False]


def test_the_position_that_the_manual_shows_can_circle_for_ever():
    among = combinations_with_replacement([4, 9, 10, 11, 13, 14], 5)
    graph = ending.sketch(Setup(2, lane="SWWBBRPPOWWWPWWG"), among)
    assert (4, 9, 9, 10, 10) in ending.circling(graph, graph)


def test_what_is_neither_proved_nor_refuted_is_undecided():
    result = ends(lane="SRRRRWRRRRRRG", mapped=5)
    assert result.verdict == "undecided"
    assert "No run of rolls was found" in result.reason


def test_captures_count_against_a_proof():
    setup, lone = Setup(2, lane="SRRRBRRRRRRRRRRG"), {(), (0,), (4,)}
    assert ending.escaping(setup, ending.sketch(setup), lone) == {()}
    # With one more position in BLUE that no roll can force, a captor might escape.
    stuck = {**ending.sketch(setup), (4, 4): (((4, 4),),) * 21}
    assert ending.escaping(setup, stuck, {*lone, (4, 4)}) == {*lone, (4, 4)}


@pytest.mark.parametrize("chips", [(), (0,) * 5], ids=["never entered", "left at once"])
def test_a_trap_that_does_not_hold_refutes_nothing(chips):
    trap = ending.Trap(lambda table, seat: table.sections[seat].chips != chips, "", "", ())
    assert not ending.refute(Conclusion(ending.ENDING, (), ""), Setup(2, lane=ENDS), trap)


@pytest.mark.parametrize("switch", [{"chips": 5}, {"overshoot": "optional"}])
def test_the_fewest_chips_and_an_optional_overshoot_are_decided(switch):
    assert ends(lane=ENDS, mapped=5, **switch).verdict == "proved"


def can_go_on_for_ever(setup):
    """Whether some reachable set of tables has an answer within it to every roll."""
    tables = [evolve(ricochet.start(setup), phase=Rolling())]
    numbers, options = {tables[0]: 0}, []
    for table in tables:
        options.append([set() for _ in moves.ROLLS])
        for ends, roll in zip(options[-1], moves.ROLLS, strict=True):
            for _, after in ending.answers(table, roll):
                if not after.is_over:
                    ends.add(numbers.setdefault(after, len(tables)))
                    if len(numbers) > len(tables):
                        tables.append(after)
    kept = set(range(len(tables)))
    while dropped := {each for each in kept if any(map(kept.isdisjoint, options[each]))}:
        kept -= dropped
    return bool(kept)


def small_game(seed):
    rng = Random(seed)
    squares = ["R"] * rng.randint(11, 15)
    for square in rng.sample(range(len(squares)), rng.randint(1, 3)):
        squares[square] = rng.choice("WWBBPO")
    varied = "lone-seven", "pot-in-purple", "blue-capture", "match-pot", "next-starter"
    rulings = {name: rng.choice(readings(switches(Setup)[name])) for name in varied}
    setup = make_setup("ricochet", 2, rulings={"lane": f"S{''.join(squares)}G", **rulings})
    object.__setattr__(setup, "chips", 3)  # No real game has so few.
    return setup


def test_no_verdict_contradicts_a_search_of_every_table_with_two_lanes_and_three_chips(monkeypatch):
    monkeypatch.setattr(ending, "STARTS", ((0,), (0, 0)))
    for name, module in list(sys.modules.items()):
        if name.startswith("dicespec.") and "ricochet" in name and "LANES" in vars(module):
            monkeypatch.setattr(module, "LANES", 2)
    verdicts = []
    for setup in map(small_game, (0, 8, 10, 22, 29, 31, 41, 46, 69)):
        verdicts.append(decide(setup, mapped=2).verdict)
        assert verdicts[-1] in {"undecided", "refuted" if can_go_on_for_ever(setup) else "proved"}
    assert {"proved", "refuted"} <= set(verdicts)
