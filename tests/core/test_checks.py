import pickle

import numpy as np
import pytest

from dicespec import RuleViolation, las_vegas, ricochet
from dicespec.core.checks import listed, one_of, shown, whole
from dicespec.core.wording import bill_of, thousands_hint
from dicespec.formats import Record, from_position, make_setup
from dicespec.las_vegas import boulevard
from tests.playing import unusable


def test_a_value_is_shown_on_one_short_line_and_a_number_has_bounds():
    assert shown("a\n\x1b[2J") == r"'a\n\x1b[2J'"
    assert len(shown("a" * 1_000)) == len(shown(b"a" * 1_000)) == 70
    assert [shown(10**24), shown(-(10**24) - 1)] == [str(10**24), "a huge number"]
    assert [whole(-(10**12), "n"), whole(10**12, "n")] == [-(10**12), 10**12]
    said = unusable(whole, 10**5000, "n")
    assert said == "n must be at most 1,000,000,000,000, not a huge number"


@pytest.mark.parametrize("value", ["ab", b"ab", {"a": 1}, 3, None])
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


def test_a_violation_crosses_process_boundaries_whole():
    copy = pickle.loads(pickle.dumps(RuleViolation("vegas.turn.roll", "why")))
    assert copy.args == (copy.clause, copy.message) == ("vegas.turn.roll", "why")


MAKERS = {
    "Deal": lambda n: las_vegas.Deal(n(50)),
    "Die": lambda n: las_vegas.Die(n(3)).face,
    "Roll": lambda n: las_vegas.Roll([n(3), n(1)]),
    "Place": lambda n: las_vegas.Place(n(3)),
    "Slot": lambda n: boulevard.Slot(n(3)),
    "Kick": lambda n: boulevard.Kick(n(1)),
    "TakeBack": lambda n: boulevard.TakeBack(n(1)),
    "DealBonusCard": lambda n: boulevard.DealBonusCard(n(10)),
    "DrawRival": lambda n: boulevard.DrawRival(n(1)),
    "score_casino": lambda n: las_vegas.score_casino([n(80), n(30)], [n(1), n(2)], n(0)),
    "las-vegas": lambda n: las_vegas.Setup(
        n(3), first=n(1), rounds=n(2), minimum=n(50), deck={n(10): n(60)}
    ),
    "a year": lambda n: las_vegas.Setup(2, deck=n(2018)),
    "ricochet": lambda n: ricochet.Setup(n(3), first=n(1), chips=n(10)),
    "a pair": lambda n: ricochet.Roll(n(4), n(3)),
    "Move": lambda n: ricochet.Move(n(4), n(3)),
    "make_setup": lambda n: make_setup("las-vegas", n(2), (), {"deck": n(2018), "dice": n(5)}),
    "a position": lambda n: from_position(ricochet.Setup(2), {"greens": [n(1), n(0)]}),
    "Record": lambda n: Record(game="ricochet", players=n(2), first=n(1)),
}


@pytest.mark.parametrize("name", MAKERS)
def test_a_numpy_integer_becomes_a_plain_one(name):
    made = MAKERS[name](np.int64)
    assert made == MAKERS[name](int)
    assert b"numpy" not in pickle.dumps(made)


def test_an_array_is_a_list_and_the_truth_of_numpy_1_is_no_number():
    assert las_vegas.Roll(np.array([3, 1], np.uint8)) == las_vegas.Roll([1, 3])
    old_true = type("bool_", (), {"__index__": lambda _: 1})()
    assert unusable(whole, old_true, "n").startswith("n must be a whole number")


@pytest.mark.parametrize("value", [True, np.True_, np.float64(1), np.array([1, 2])], ids=repr)
def test_truth_values_and_floats_are_still_refused(value):
    said = unusable(las_vegas.Place, value)
    assert said == f"a die's number must be a whole number, not {value!r}"


def test_an_amount_that_is_said_with_a_vowel_takes_an():
    for amount in (8, 11, 18, 800, 11_000, 18_500, 80_000, 85_000, 11_000_000):
        assert bill_of(amount) == f"an ${amount:,} bill"
    for amount in (1, 110, 1_100, 1_800, 10_000, 28_000, 180_000):
        assert bill_of(amount) == f"a ${amount:,} bill"


def test_thousands_are_suggested_only_for_a_number_that_is_not_known_itself():
    assert thousands_hint([20_000, 7, 50, 20], [20_000, 50_000]) == " (did you mean 50k?)"
    assert thousands_hint([0, 50, 7], [0, 50, 50_000]) == ""
