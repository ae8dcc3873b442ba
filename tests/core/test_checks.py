import pickle

import pytest

from dicespec import RuleViolation
from dicespec.core.checks import listed, one_of, shown, whole
from tests.playing import unusable


def test_a_value_is_shown_on_one_short_line():
    assert shown("a\n\x1b[2J") == r"'a\n\x1b[2J'"
    assert len(shown("a" * 1_000)) == len(shown(b"a" * 1_000)) == 70
    assert [shown(10**24), shown(-(10**24) - 1)] == [str(10**24), "a huge number"]


def test_a_whole_number_has_bounds_even_when_none_are_named():
    assert [whole(-(10**12), "n"), whole(10**12, "n")] == [-(10**12), 10**12]
    assert (
        unusable(whole, 10**5000, "n") == "n must be at most 1,000,000,000,000, not a huge number"
    )


@pytest.mark.parametrize("value", ["ab", b"ab", {"a": 1}, 3, None])
def test_texts_and_tables_are_not_lists(value):
    with pytest.raises(TypeError, match="x must be a list"):
        listed(value, "x")


def test_the_nearest_name_is_suggested_whatever_the_case():
    assert unusable(one_of, "KICKER", ["kick", "kickers"], "word") == (
        "unknown word 'KICKER'; did you mean 'kickers'?"
    )
    assert unusable(one_of, 3, ["a"], "word") == "the word must be a name, not 3"


@pytest.mark.parametrize(
    ("count", "hint"),
    [
        (30, f"choose from {', '.join(repr(str(n)) for n in range(30))}"),
        (31, "none has a name like it"),
    ],
    ids=["30", "31"],
)
def test_a_long_list_of_names_is_not_spelt_out(count, hint):
    known = [str(number) for number in range(count)]
    assert unusable(one_of, "x", known, "word") == f"unknown word 'x'; {hint}"


def test_the_truth_value_of_numpy_1_is_refused_though_it_has_an_index():
    old_true = type("bool_", (), {"__index__": lambda _: 1})()
    assert unusable(whole, old_true, "n").startswith("n must be a whole number")


def test_a_violation_crosses_process_boundaries_whole():
    copy = pickle.loads(pickle.dumps(RuleViolation("vegas.turn.roll", "why")))
    assert copy.args == (copy.clause, copy.message) == ("vegas.turn.roll", "why")
