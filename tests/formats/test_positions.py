import copy
import json
from random import Random

import pytest

from dicespec import InputError, RuleViolation, las_vegas, ricochet
from dicespec.formats import Record, dumps, from_position, loads, position, view
from dicespec.games import game_of
from tests.formats.games import SETUPS, next_action, samples

VEGAS, BOARD = las_vegas.Setup(2), ricochet.Setup(2)
PHANTOM, KICKERS = las_vegas.Setup(2, ["phantom"]), las_vegas.Setup(2, ["kickers"])
SLOT = las_vegas.Setup(2, ["slot-machine"])
SOLITAIRE = las_vegas.Setup(1, ["solitaire"])


def dealt(first=None, **fields):
    """Return a table with $50,000 on each casino, and these fields on the first."""
    casinos = [{"bills": [50_000], **(first or {})}, *[{"bills": [50_000]}] * 5]
    return {"casinos": casinos, **fields}


def test_a_las_vegas_view_works_out_hands_and_orders_bills():
    first = {"bills": ["30k", "$80,000"], "dice": [2, 0], "white": 1}
    state = from_position(PHANTOM, dealt(first, round=1, turn=1, white=[3, 4]))
    assert view(state) == {
        "round": 1,
        "turn": 1,
        "expects": "roll",
        "roll": None,
        "casinos": [
            {"bills": [80_000, 30_000], "dice": [2, 0], "white": 1},
            *[{"bills": [50_000], "dice": [0, 0], "white": 0}] * 5,
        ],
        "hands": [6, 8],
        "white": [3, 4],
        "won": [[], []],
        "money": [0, 0],
        "winners": [],
    }
    assert len(position(state)["deck"]) == 54 - 7


def test_a_ricochet_view_works_out_reserves_and_orders_chips():
    state = from_position(BOARD, {"Chips": [[12, 0, 8], [0]], "greens": [1, 0], "roll": [4, 3]})
    assert view(state) == {
        "turn": 0,
        "expects": "choice",
        "roll": "3 4",
        "chips": [[0, 8, 12], [0]],
        "greens": [1, 0],
        "reserve": [16, 19],
        "pot": 0,
        "finisher": None,
        "winners": [],
    }


def test_casinos_may_be_given_by_number():
    numbered = {str(number): {"bills": ["50k"]} for number in range(6, 0, -1)}
    assert from_position(VEGAS, {"casinos": numbered}) == from_position(VEGAS, dealt())


@pytest.mark.parametrize("name", SETUPS)
def test_a_whole_position_and_a_brief_one_both_give_the_state_back(name):
    for state in samples(name):
        assert from_position(state.setup, json.loads(json.dumps(position(state)))) == state
        assert Record.of(state, []).start() == state


@pytest.mark.parametrize(
    ("setup", "fields", "clause"),
    [
        (VEGAS, dealt(won=[["90k"] * 6, []]), "vegas.setup.bills"),
        (VEGAS, dealt(deck=["10k"]), "vegas.setup.bills"),
        (VEGAS, dealt({"dice": [9, 0]}), "vegas.setup.dice"),
        (VEGAS, dealt(hands=[7, 8]), "vegas.setup.dice"),
        (VEGAS, dealt({"white": 1}), "vegas.phantom.share"),
        (VEGAS, dealt({"bills": ["40k"]}), "vegas.deal.minimum"),
        (VEGAS, dealt({"bills": ["60k", "70k"]}), "vegas.deal.enough"),
        (VEGAS, dealt(money=[1, 0]), "vegas.end.most-money"),
        (VEGAS, dealt(roll="1 2"), "vegas.turn.roll"),
        (VEGAS, dealt(round=5), "vegas.end.four-rounds"),
        (VEGAS, dealt(expects="none"), "vegas.end.four-rounds"),
        (VEGAS, {"casinos": [{}] * 7}, "vegas.setup.casinos"),
        (KICKERS, dealt(kick={"casino": 1, "targets": [1]}), "boulevard.kickers.must-kick"),
        (SOLITAIRE, dealt({"rivals": [8, 0, 0, 0, 0]}, rival=2), "boulevard.solitaire.opening"),
        (SLOT, {"casinos": {"7": {"faces": ["2b", ""]}}}, "vegas.setup.dice"),
        (BOARD, {"reserve": [16, 15]}, "ricochet.setup.chips"),
        (BOARD, {"chips": [[6], []]}, "ricochet.red.pot"),
        (BOARD, {"chips": [[16], []]}, "ricochet.move.exact"),
        (BOARD, {"turn": 2}, "ricochet.turn.order"),
        (BOARD, {"winners": [0]}, "ricochet.end.most-chips"),
        (BOARD, {"expects": "choice"}, "ricochet.turn.roll"),
    ],
)
def test_an_impossible_position_is_refused_with_its_clause(setup, fields, clause):
    with pytest.raises(RuleViolation) as refused:
        from_position(setup, fields)
    assert refused.value.clause == clause


@pytest.mark.parametrize(
    ("setup", "fields", "cause"),
    [
        (VEGAS, [], "must be a table"),
        (VEGAS, {1: 2}, "a key in the position must be a text"),
        (VEGAS, {"rond": 1}, "did you mean 'round'"),
        (VEGAS, {"round": 1, "Round": 2}, "gives 'round' twice"),
        (VEGAS, {"round": True}, "whole number, not True"),
        (VEGAS, {"kick": {"casino": 1, "targets": [1]}}, "unknown key in the position: 'kick'"),
        (VEGAS, {"expects": "rol"}, "did you mean 'roll'"),
        (VEGAS, dealt({"dice": [1]}), "must have 2 entries, not 1"),
        (VEGAS, dealt({"dice": [10**9, 0]}), "'dice' in casino 1 must be at most"),
        (PHANTOM, dealt({"white": 1}), "needs 'white'"),
        (SLOT, {"casinos": {"7": {"white_faces": "2b"}}}, "only white dice"),
        (BOARD, {"pot": 1}, "needs 'reserve'"),
        (BOARD, {"chips": [0, 0]}, "must be a list"),
        (BOARD, {"roll_off": {}}, "needs 'contenders'"),
    ],
)
def test_a_malformed_position_is_refused_with_the_cause(setup, fields, cause):
    with pytest.raises(InputError, match=cause):
        from_position(setup, fields)


JUNK = [
    *(None, True, -1, 0, 1, 2, 7, 10**30, 1.5, 50_000, "", "none", "1 2", "3k", "used", "deal"),
    *([], [0], [1, 1], [[]], {}, {1: 2}, {"casino": 1, "targets": ["0"]}, {"contenders": [0, 1]}),
]


def damage(data, rng):
    """Drop, nudge or replace one value, at any depth."""
    key = rng.choice(list(data) if isinstance(data, dict) else range(len(data)))
    if data[key] and isinstance(data[key], list | dict) and rng.random() < 0.8:
        damage(data[key], rng)
    elif rng.random() < 0.2:
        del data[key]
    elif isinstance(data[key], int) and rng.random() < 0.6:
        data[key] += rng.choice([-1, 1])
    else:
        data[key] = copy.deepcopy(rng.choice(JUNK))


@pytest.mark.parametrize("name", SETUPS)
def test_a_damaged_position_is_refused_or_else_plays_on_to_possible_tables(name):
    rng, outcomes = Random(name), set()
    for original in samples(name):
        brief = Record.of(original, []).position or position(original)
        for fields in [position(original)] * 8 + [brief] * 16:
            damage(damaged := copy.deepcopy(fields), rng)
            try:
                state = from_position(original.setup, damaged)
            except (InputError, RuleViolation) as error:
                outcomes.add("broken" if isinstance(error, RuleViolation) else "unusable")
                continue
            outcomes.add("accepted")
            for _ in range(3):
                if not state.is_over:
                    state, _ = game_of(state.setup).apply(state, next_action(state, rng))
            assert loads(dumps(state)) == state
    assert outcomes == {"accepted", "broken", "unusable"}
