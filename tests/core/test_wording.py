import pytest

from dicespec.core.wording import bill_of, thousands_hint
from dicespec.las_vegas.events import BillDealt
from tests.playing import unusable


@pytest.mark.parametrize("amount", [8, 11, 18, 800, 11_000, 18_500, 80_000, 85_000, 11_000_000])
def test_an_amount_that_is_said_with_a_vowel_takes_an(amount):
    assert bill_of(amount) == f"an ${amount:,} bill"


@pytest.mark.parametrize("amount", [1, 110, 1_100, 1_800, 10_000, 28_000, 180_000])
def test_any_other_amount_takes_a(amount):
    assert bill_of(amount) == f"a ${amount:,} bill"


def test_thousands_are_suggested_only_for_a_number_that_is_not_known_itself():
    assert thousands_hint([20_000, 7, 50, 20], [20_000, 50_000]) == " (did you mean 50k?)"
    assert thousands_hint([0, 50, 7], [0, 50, 50_000]) == ""


def test_one_name_is_not_a_list_of_names():
    event = BillDealt(1, 80_000)
    assert unusable(event.describe, "Ann") == "the names must be a list, not 'Ann'"
