"""The proofs about piles and payouts pass the real rules, and fail broken ones."""

import pytest

from dicespec import las_vegas
from dicespec.formats import replay
from dicespec.kits.las_vegas.proofs import payouts
from dicespec.las_vegas import WHITE, deal, payout

PILES, PAYOUTS, DECK = (
    "every_pile_is_just_enough",
    "every_payout_is_by_rank",
    "the_deck_never_runs_out",
)


def test_the_standard_deck_makes_86_piles(proofs):
    """[vegas.deal.minimum] [vegas.deal.enough]"""
    result = proofs("las-vegas")[PILES]
    assert result.verdict == "proved"
    assert "86 different piles" in result.scope
    assert result.notes == ("Bills in a pile: 1 to 5. Worth: $50,000 to $130,000.",)


def test_the_payouts_are_counted_exactly(proofs):
    """[vegas.payout.ties] [vegas.payout.runners-up]"""
    result = proofs("las-vegas")[PAYOUTS]
    ascending, every_order, whites = 45, 9**2, 9
    assert (result.verdict, result.cases) == ("proved", (98 * ascending + 2 * every_order) * whites)


@pytest.mark.parametrize("variant", sorted(set(las_vegas.VARIANTS) - {"solitaire"}))
def test_piles_and_payouts_hold_in_each_variant(proofs, variant):
    results = proofs("las-vegas", 2, variant)
    assert results[PILES].verdict == results[PAYOUTS].verdict == "proved"


def test_what_a_payout_proof_leaves_out_is_said(proofs, monkeypatch):
    monkeypatch.setattr(payouts, "MOST_COLOURS", 3)
    result = proofs("las-vegas", 8, "extra-dice", "slot-machine", deck={50_000: 30})[PAYOUTS]
    assert "for 3 colours" in result.scope
    assert ["five colours" in note or "slot" in note for note in result.notes] == [True, True]


def short_while(test):
    def short_casino(state):
        piles = enumerate(state.casinos, 1)
        return next((number for number, casino in piles if test(number, casino.bills)), None)

    return short_casino


@pytest.mark.parametrize(
    "is_short",
    [
        lambda _, bills: sum(bills) <= 50_000,
        lambda _, bills: sum(bills) < 40_000,
        lambda _, bills: sum(bills) < 50_000 and len(bills) < 4,
        lambda number, bills: sum(bills) < 50_000 and number < 6,
        lambda number, bills: sum(bills) < 50_000 + (number == 6),
    ],
)
def test_a_broken_deal_is_refuted(proofs, monkeypatch, is_short):
    monkeypatch.setattr(deal, "short_casino", short_while(is_short))
    results = proofs("las-vegas")
    assert results[PILES].verdict == "refuted"
    assert results[PILES].counterexample.position is None
    assert results[PAYOUTS].verdict == results[DECK].verdict == "undecided"


def ranked(order):
    return lambda _casino, stakes: (order(stakes), [])


def untied(stakes, rank=payout.rank):
    return rank(1, stakes)[0]


@pytest.mark.parametrize(
    "order",
    [
        lambda stakes: sorted(stakes, key=stakes.get, reverse=True),
        lambda stakes: untied(stakes)[::-1],
        lambda stakes: untied(stakes)[:2],
        lambda stakes: untied({colour: n for colour, n in stakes.items() if colour != WHITE}),
        # Right whenever the counts ascend, so only the check of the symmetry can see it.
        lambda stakes: [] if stakes.get(0) == 8 and stakes.get(1) == 3 else untied(stakes),
    ],
)
def test_a_broken_payout_is_refuted_with_a_round_that_shows_it(proofs, monkeypatch, order):
    with monkeypatch.context() as broken:
        broken.setattr(payout, "rank", ranked(order))
        result = proofs("las-vegas", 3, deck={20_000: 9})[PAYOUTS]
        assert result.verdict == "refuted"
        assert not replay(result.counterexample).ok
    assert replay(result.counterexample).ok


def test_too_many_piles_are_refused_at_once_with_the_limit(proofs):
    results = proofs("las-vegas", deck=dict.fromkeys(range(100, 10_100, 100), 10))
    assert [results[name].verdict for name in (PILES, PAYOUTS)] == ["undecided"] * 2
    assert "limit is 100,000" in results[PILES].reason
    assert results[DECK].verdict == "undecided"


@pytest.mark.parametrize(
    ("players", "deck"), [(5, dict.fromkeys([3_000, 7_000, 11_000, 13_000], 99)), (2, {1: 400})]
)
def test_too_many_payouts_are_refused_at_once_with_the_limit(proofs, players, deck):
    results = proofs("las-vegas", players, deck=deck)
    assert (results[PILES].verdict, results[PAYOUTS].verdict) == ("proved", "undecided")
    assert "limit is 2,000,000" in results[PAYOUTS].reason
