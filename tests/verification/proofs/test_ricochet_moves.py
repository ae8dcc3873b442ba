"""The proof about moves passes the real rules, and fails each kind of broken ones."""

import pytest

from dicespec import ricochet
from dicespec.formats import replay
from dicespec.ricochet import colours, match, move, pot, turn
from dicespec.ricochet.state import paid

#: Every colour, and so few squares to rest on that all the positions take a second.
LANE = "SRBRORRPRRRRPRG"


@pytest.mark.parametrize(
    "switches",
    [
        {},
        {"lone_seven": "use-total", "pot_in_purple": "must-move", "blue_capture": "same-square"},
        {"passing": "allowed", "match_pot": "to-winner", "next_starter": "winner"},
    ],
)
def test_every_move_is_lawful(proofs, switches):
    """[ricochet.move.total] [ricochet.move.split] [ricochet.red.pot] [ricochet.setup.chips]"""
    result = proofs("ricochet", lane=LANE, **switches)["every_move_is_lawful"]
    assert result.verdict == "proved"
    assert "all 252 positions" in result.scope
    assert result.cases > 252 * 21


def nearest_start(state):
    chips = state.sections[state.turn].chips
    return next((square for square in chips if state.setup.lane[square] == "P"), None)


def stop_on_green(lane, action):
    return min(action.square + action.pips, len(lane) - 1)


def refuse(*_):
    raise ricochet.turn.RuleViolation("ricochet.move.split", "no")


FAULTS = {
    "a seven as a total": (move, "total_allowed", lambda *_: True, "rules list"),
    "the wrong chip in PURPLE": (colours, "bound_chip", nearest_start, "rules list"),
    "ORANGE does not freeze": (colours, "movable", lambda _, chips: chips, "rules list"),
    "the POT on any roll": (pot, "refusal", lambda *_: None, "rules list"),
    "no ricochet": (move, "landing", stop_on_green, "After 'move"),
    "a chip rests on RED": (colours, "RED", "?", "the POT holds"),
    "captured chips vanish": (colours, "paid", lambda sections, *_: sections, "holds 39 chips"),
    "the POT pays double": (pot, "paid", lambda s, seat, n: paid(s, seat, 2 * n), "holds 41 chips"),
    "START is not safe": (colours, "exposed", lambda *_: True, "was safe"),
    "the turn does not pass": (match, "next_seat", lambda state: state.turn, "seat 0 is to roll"),
    "GREEN wins nothing": (turn, "filled_green", lambda *_: False, "fifth GREEN"),
    "a listed move is refused": (move, "check_split", refuse, "is legal, but"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_broken_rules_are_refuted_with_a_record(proofs, monkeypatch, fault):
    *patch, words = FAULTS[fault]
    with monkeypatch.context() as broken:
        broken.setattr(*patch)
        results = proofs("ricochet", lane=LANE)
    moves = results["every_move_is_lawful"]
    assert moves.verdict == "refuted"
    assert words in moves.reason
    assert replay(moves.counterexample).ok
    assert results["every_game_ends"].verdict != "proved"


def test_a_long_lane_is_refused_at_once_with_the_limit(proofs):
    results = proofs("ricochet", lane="S" + "WWWP" * 7 + "WG")
    assert [(result.verdict, result.cases) for result in results.values()] == [("undecided", 0)] * 2
    assert "324,632 positions; the limit is 35,000" in results["every_move_is_lawful"].reason
