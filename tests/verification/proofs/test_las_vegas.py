"""The piles and payouts of the real rules, and their limits."""

import pytest


def test_the_standard_deck_makes_86_piles(check):
    """[vegas.deal.minimum] [vegas.deal.enough]"""
    result = check("every_pile_is", "las-vegas")
    assert result.verdict == "proved"
    assert "86 different piles" in result.scope
    assert result.notes == ("Bills in a pile: 1 to 5. Worth: $50,000 to $130,000.",)


def test_the_payouts_are_counted_exactly(check):
    """[vegas.payout.ties] [vegas.payout.runners-up]"""
    result = check("every_payout", "las-vegas", 2, "big-bills", deck={50_000: 9})
    orders, counts, piles, patterns = 3 * 2, 9**2 // 2 + 1, 3, 2 * 2
    assert (result.verdict, result.cases) == ("proved", 6 * (orders + counts) + piles * patterns)


def test_a_scope_names_each_shortcut_that_it_takes(check):
    scope = check("every_payout", "las-vegas", 6, "extra-dice", deck={50_000: 9}, dice=6).scope
    assert "every two colours' counts instead" in scope
    assert "those that rise or fall round the table" in scope


@pytest.mark.parametrize("word", ["every_pile_is", "every_payout"])
def test_too_many_piles_are_refused_at_once_with_the_limit(check, word):
    result = check(word, "las-vegas", deck=dict.fromkeys(range(100, 10_100, 100), 10))
    assert (result.verdict, result.cases) == ("undecided", 0)
    assert "limit is 100,000" in result.reason


@pytest.mark.parametrize("deck", [dict.fromkeys([1_000, 2_000, 3_000], 99), {1: 500}])
def test_too_many_payouts_are_refused_at_once_with_the_limit(check, deck):
    result = check("every_payout", "las-vegas", 5, deck=deck)
    assert (result.verdict, result.cases) == ("undecided", 0)
    assert "limit is 300,000" in result.reason
