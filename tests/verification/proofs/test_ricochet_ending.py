"""Whether games end: proofs, refutations, and the cases in between."""

import sys
from itertools import combinations_with_replacement
from random import Random

import pytest

from dicespec import ricochet
from dicespec.core.checks import readings, switches
from dicespec.engine.proofs import Work, reach
from dicespec.formats import Record, make_setup, replay
from dicespec.kits.ricochet.proofs import ending, moves
from dicespec.ricochet import Section, Setup, State, match
from dicespec.ricochet.state import Rolling
from tests.rows import for_each

ENDS = "SWWRRRRRRRRRG"
LONGEST = "SWWWBBRWWPPWOWPWWWWBBWWPPWWWPWG"


@pytest.fixture(autouse=True)
def few_tables(monkeypatch):
    monkeypatch.setattr(ending, "MOST_TABLES", 25)


def ends(players=2, *, mapped=None, **switches):
    """Decide the ending from an unchecked map of so many chips, or else from a mere sketch."""
    setup = make_setup("ricochet", players, rulings=switches)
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


@for_each(
    "choices, words",
    ({"lane": f"S{'W' * 29}G", "refill": "never"}, "too few chips left"),
    ({"lane": "SRRRRRRRRRRRRWG"}, "No chip can get past square 12"),
    ({"lane": f"S{'W' * 8}{'ORO' * 4}{'W' * 9}G"}, "No chip can get past square 20"),
    ({"lane": "SWRRRRRORRRRRRG"}, "No chip can get past square 13"),
    ({"lane": "SRRRRRRRRRRRWG", "mapped": 5}, "every match can be void"),
    ({"lane": "SRRWRRRRRWWWWG", "mapped": 5, "players": 3}, "can answer every roll for ever"),
)
def test_a_lane_can_be_a_trap(choices, words):
    trapped(result := ends(**choices))
    assert words in result.reason


def test_the_position_that_the_manual_shows_can_circle_for_ever():
    among = combinations_with_replacement([4, 9, 10, 11, 13, 14], 5)
    graph = ending.sketch(Setup(2, lane="SWWBBRPPOWWWPWWG"), among)
    assert (4, 9, 9, 10, 10) in ending.circling(graph, graph)


def test_what_is_neither_proved_nor_refuted_is_undecided():
    result = ends(lane="SRRRRWRRRRRRG", mapped=5)
    assert (result.verdict, result.reason[:15]) == ("undecided", "No run of rolls")


def test_captures_count_against_a_proof():
    setup, lone = Setup(2, lane="SRRRBRRRRRRRRRRG"), {(), (0,), (4,)}
    assert ending.escaping(setup, ending.sketch(setup), lone) == {()}
    # With one more position in BLUE that no roll can force, a captor might escape.
    stuck = {**ending.sketch(setup), (4, 4): (((4, 4),),) * 21}
    assert ending.escaping(setup, stuck, {*lone, (4, 4)}) == {*lone, (4, 4)}


@pytest.mark.parametrize("chips", [(), (0,) * 5], ids=["never entered", "left at once"])
def test_a_trap_that_does_not_hold_refutes_nothing(chips):
    trap = ending.Trap(lambda table, seat: table.sections[seat].chips != chips, "", "", ())
    assert not ending.refute(ending.ENDING, Setup(2, lane=ENDS), trap)


@pytest.mark.parametrize("switch", [{"chips": 5}, {"overshoot": "optional"}])
def test_the_fewest_chips_and_an_optional_overshoot_are_decided(switch):
    assert ends(lane=ENDS, mapped=5, **switch).verdict == "proved"


def can_go_on_for_ever(setup):
    """Whether some reachable set of tables has an answer within it to every roll."""
    options = {}

    def following(table):
        rolls = (ending.answers(table, roll) for roll in moves.rolls())
        options[table] = [{after for _, after in each if not after.is_over} for each in rolls]
        return set().union(*options[table])

    kept = set(reach([State(setup, 0, Rolling(), (Section((0, 0), 0, 1),) * 2, 0)], following))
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
    return {"lane": f"S{''.join(squares)}G", **rulings}


def test_no_verdict_contradicts_a_search_of_every_table_with_two_lanes_and_three_chips(monkeypatch):
    monkeypatch.setattr(ending, "STARTS", ((0,), (0, 0)))
    for name, module in list(sys.modules.items()):
        if name.startswith("dicespec.") and "ricochet" in name and "LANES" in vars(module):
            monkeypatch.setattr(module, "LANES", 2)
    verdicts = []
    for result in (ends(mapped=2, **small_game(seed)) for seed in (8, 10, 29)):
        endless = can_go_on_for_ever(result.setups[0])
        assert result.verdict in {"undecided", "refuted" if endless else "proved"}
        verdicts.append(result.verdict)
    assert {"proved", "refuted"} <= set(verdicts)
