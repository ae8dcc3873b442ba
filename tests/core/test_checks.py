import pickle
from functools import partial

import numpy as np
import pytest

from dicespec import RuleViolation, las_vegas, ricochet
from dicespec.core.checks import listed, one_of, shown, whole
from dicespec.core.wording import bill_of, thousands_hint
from dicespec.formats import Record, from_position, make_setup
from dicespec.las_vegas import boulevard
from tests.playing import unusable
from tests.rows import for_each

LARGEST = 10**12


def test_a_value_is_shown_on_one_short_line_and_a_number_has_bounds():
    assert shown("a\n\x1b[2J") == r"'a\n\x1b[2J'"
    assert len(shown("a" * 1_000)) == len(shown(b"a" * 1_000)) == 70
    assert [shown(10**24), shown(-(10**24) - 1)] == [str(10**24), "a huge number"]
    said = unusable(whole, 10**5000, "n")
    assert said == "n must be at most 1,000,000,000,000, not a huge number"


@for_each("value", "ab", b"ab", {"a": 1}, 3, None)
def test_texts_and_tables_are_not_lists(value):
    with pytest.raises(TypeError, match="x must be a list"):
        listed(value, "x")


def test_the_nearest_name_is_suggested_or_else_a_short_list():
    said = unusable(one_of, "KICKER", ["kick", "kickers"], "word")
    assert said == "unknown word 'KICKER'; did you mean 'kickers'?"
    assert unusable(one_of, 3, ["a"], "word") == "the word must be a name, not 3"
    known = [str(number) for number in range(31)]
    assert unusable(one_of, "x", known, "word") == "unknown word 'x'; none has a name like it"
    assert unusable(one_of, "x", known[1:], "word").endswith("choose from " + str(known[1:])[1:-1])


HOW = "(for a house rule, give its file with --variant FILE.py, or in Python the rule itself)"
MEANINGLESS = {
    partial(las_vegas.Setup, players=2): [
        ({"players": True}, "players must be a whole number, not True"),
        ({"first": "0"}, "first must be a whole number, not '0'"),
        ({"variants": "phantom"}, "variants must be a list, not 'phantom'"),
        ({"variants": ["fantom"]}, f"unknown variant 'fantom'; did you mean 'phantom'? {HOW}"),
        ({"tie_break": "?"}, "unknown tie-break value '?'; choose from 'most-bills', 'shared'"),
        ({"first_player": "?"}, "unknown first-player value '?'; choose from 'rotates', 'fixed'"),
        ({"deal_order": "?"}, "unknown deal-order value '?'; choose from 'by-casino', 'one-each'"),
        ({"deck": [10]}, "the deck must be a table of counts, not [10]"),
        ({"deck": (10,)}, "the deck must be a table of counts, not (10,)"),
        ({"deck": ((1, 2, 3),)}, "the deck must be a table of counts, not ((1, 2, 3),)"),
        ({"deck": {}}, "the size of the deck must be at least 1, not 0"),
        ({"deck": {10: 1_001}}, "the size of the deck must be at most 1,000, not 1001"),
        ({"deck": {10: -1}}, "a count in the deck must be at least 0, not -1"),
        ({"deck": {0: 1}}, "a bill must be at least 1, not 0"),
        ({"deck": {"ten": 1}}, "a bill must be a whole number, not 'ten'"),
        ({"deck": {"9" * 19: 1}}, f"a bill must be at most 1,000,000,000,000, not {'9' * 19}"),
        ({"deck": {"9" * 20: 1}}, f"a bill must be a whole number, not '{'9' * 20}'"),
        ({"deck": {10: 1, "10": 1}}, "the deck names one bill twice"),
        ({"action_deck": {"rerol": 5}}, "unknown action card 'rerol'; did you mean 'reroll'?"),
        ({"action_deck": 5}, "the action deck must be a table of counts, not 5"),
        ({"deck": "x"}, "the deck must be a table of counts, or the year 2012 or 2018, not 'x'"),
    ],
    partial(ricochet.Setup, players=2): [
        ({"players": 2.0}, "players must be a whole number, not 2.0"),
        ({"first": False}, "first must be a whole number, not False"),
        ({"variants": "x"}, "variants must be a list, not 'x'"),
        ({"variants": ["phantom"]}, f"unknown variant 'phantom'; there are none {HOW}"),
        ({"passing": "?"}, "unknown passing value '?'; choose from 'when-stuck', 'allowed'"),
        ({"lane": 5}, "the lane must be a text such as SWWWBBRWWPPWOWPWG, not 5"),
    ],
    partial(las_vegas.score_casino, bills=[10], dice=[1]): [
        ({"bills": "80k"}, "bills must be a list, not '80k'"),
        ({"dice": 3}, "dice must be a list, not 3"),
    ],
    las_vegas.Roll: [
        ({"dice": []}, "a roll needs at least one die"),
        ({"dice": "123"}, "a roll must be a list, not '123'"),
    ],
    las_vegas.Die: [({"face": 1, "kind": 2}, "a die's kind must be a kind such as PLAIN, not 2")],
    partial(ricochet.Split, ricochet.Move(0, 1)): [
        ({"second": (0, 1)}, "each half of a split must be a Move, not (0, 1)")
    ],
    boulevard.DealActionCard: [
        ({"card": "?"}, "unknown action card '?'; choose from 'reroll', 'take-back'")
    ],
}


@for_each("make", *MEANINGLESS)
def test_meaningless_input_is_refused_with_the_cause(make):
    for keywords, message in MEANINGLESS[make]:
        assert unusable(make, **keywords) == message


@for_each(
    "make, name, low, high",
    (las_vegas.Deal, "a bill", 1, LARGEST),
    (las_vegas.Die, "a die's number", 1, 6),
    (las_vegas.Place, "a die's number", 1, 6),
    (lambda n: las_vegas.Roll([n]), "a die's number", 1, 6),
    (las_vegas.Casino().count, "a colour", -1, LARGEST),
    (lambda n: las_vegas.Setup(2, minimum=n), "minimum", 1, LARGEST),
    (lambda n: las_vegas.score_casino([n], [1]), "a bill", 1, LARGEST),
    (lambda n: las_vegas.score_casino([], [n]), "a count of dice", 0, LARGEST),
    (lambda n: las_vegas.score_casino([], [], n), "white", 0, LARGEST),
    (lambda n: las_vegas.score_casino([], [], casino=n), "casino", 1, 6),
    (boulevard.Slot, "a die's number", 1, 6),
    (boulevard.Kick, "the seat to kick", 0, LARGEST),
    (boulevard.TakeBack, "a numbered casino", 1, 6),
    (boulevard.DealBonusCard, "a bonus card", 1, LARGEST),
    (boulevard.DrawRival, "a rival", 1, 5),
    (lambda n: ricochet.Roll(n, 1), "a die's number", 1, 6),
    (lambda n: ricochet.Move(n, 1), "a square", 0, LARGEST),
    (lambda n: ricochet.Move(0, n), "the pips of a move", 1, 12),
    (lambda n: whole(n, "n"), "n", -LARGEST, LARGEST),
)
def test_a_number_is_whole_and_within_bounds_and_numpys_becomes_a_plain_one(make, name, low, high):
    for edge in (low, high):
        assert pickle.dumps(make(np.int64(edge))) == pickle.dumps(make(edge))
    assert unusable(make, low - 1) == f"{name} must be at least {low:,}, not {low - 1}"
    assert unusable(make, high + 1) == f"{name} must be at most {high:,}, not {high + 1}"
    for value in (True, 1.0, np.True_, np.float64(1), np.array([1, 2])):
        assert unusable(make, value) == f"{name} must be a whole number, not {value!r}"


RANGES = {"rounds": (1, 20), "dice": (1, 12), "openers": (1, 2), "own_dice": (1, 8)}


@for_each("switch, bounds", *RANGES.items(), ("chips", (5, 100)))
def test_a_switch_out_of_range_is_refused_with_its_range(switch, bounds):
    setup = (las_vegas if switch in RANGES else ricochet).Setup
    name, (low, high) = switch.replace("_", "-"), bounds
    assert tuple(getattr(setup(2, **{switch: value}), switch) for value in bounds) == bounds
    for value in (low - 1, high + 1, False, "2", 2.0):
        wanted = f"from {low} to {high}" if type(value) is int else "a whole number"
        assert unusable(setup, 2, **{switch: value}) == f"{name} must be {wanted}, not {value!r}"


def test_a_violation_crosses_process_boundaries_whole():
    copy = pickle.loads(pickle.dumps(RuleViolation("vegas.turn.roll", "why")))
    assert copy.args == (copy.clause, copy.message) == ("vegas.turn.roll", "why")


MAKERS = {
    "las-vegas": lambda n: las_vegas.Setup(
        n(3), first=n(1), rounds=n(2), minimum=n(50), deck={n(10): n(60)}
    ),
    "a year": lambda n: las_vegas.Setup(2, deck=n(2018)),
    "ricochet": lambda n: ricochet.Setup(n(3), first=n(1), chips=n(10)),
    "make_setup": lambda n: make_setup("las-vegas", n(2), (), {"deck": n(2018), "dice": n(5)}),
    "a position": lambda n: from_position(ricochet.Setup(2), {"greens": [n(1), n(0)]}),
    "Record": lambda n: Record(game="ricochet", players=n(2), first=n(1)),
}


@for_each("name", *MAKERS)
def test_a_numpy_integer_becomes_a_plain_one(name):
    made = MAKERS[name](np.int64)
    assert made == MAKERS[name](int)
    assert b"numpy" not in pickle.dumps(made)


def test_an_array_is_a_list_and_the_truth_of_numpy_1_is_no_number():
    assert las_vegas.Roll(np.array([3, 1], np.uint8)) == las_vegas.Roll([1, 3])
    old_true = type("bool_", (), {"__index__": lambda _: 1})()
    assert unusable(whole, old_true, "n").startswith("n must be a whole number")


def test_an_amount_that_is_said_with_a_vowel_takes_an():
    for amount in (8, 11, 18, 800, 11_000, 18_500, 80_000, 85_000, 11_000_000):
        assert bill_of(amount) == f"an ${amount:,} bill"
    for amount in (1, 110, 1_100, 1_800, 10_000, 28_000, 180_000):
        assert bill_of(amount) == f"a ${amount:,} bill"


def test_thousands_are_suggested_only_for_a_number_that_is_not_known_itself():
    assert thousands_hint([20_000, 7, 50, 20], [20_000, 50_000]) == " (did you mean 50k?)"
    assert thousands_hint([0, 50, 7], [0, 50, 50_000]) == ""
