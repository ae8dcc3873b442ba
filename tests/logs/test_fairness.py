"""Unfair dice and deals are found, and the chance of a false alarm is as stated."""

from collections import Counter
from itertools import chain, permutations, product
from math import exp
from random import Random

import pytest

from dicespec import las_vegas
from dicespec.conformance.logs import fairness
from dicespec.kits.las_vegas.logs import _shuffled
from tests.logs.writing import HEADER, fair_dice, judged, program_games, reference_game
from tests.logs.writing import piles as shown


def loaded(rng, count, _seat):
    return rng.choices(range(1, 7), [1, 1, 1, 1, 1, 2], k=count)


def loaded_for_one_seat(rng, count, seat):
    return [rng.randint(1, 5) for _ in range(count)] if seat == 1 else fair_dice(rng, count, seat)


def never_doubles(rng, count, _seat):
    return rng.sample(range(1, 7), count)


def reseeded(rng, count, seat):
    """Like a generator that is seeded with the time at each roll."""
    reseeded.clock += 1
    return fair_dice(Random(reseeded.clock // 2), count, seat)


reseeded.clock = 0


@pytest.mark.parametrize(
    ("game", "dice", "among"),
    [
        ("las-vegas", loaded, "all dice"),
        ("las-vegas", loaded_for_one_seat, "the dice of seat 1"),
        ("ricochet", loaded, "dice"),
        ("ricochet", never_doubles, "the rolls of 2 dice"),
        ("ricochet", reseeded, "the same roll again"),
    ],
)
def test_unfair_dice(game, dice, among):
    (failure,) = judged(program_games(game, dice=dice, count=4)).failures
    assert (failure.kind, failure.clauses[0].partition(".")[2]) == ("unfair", "turn.roll")
    assert among in failure.message


def first_deals(count, arrange):
    rng, deck = Random(0), las_vegas.start(las_vegas.Setup(2)).deck
    for _ in range(count):
        bills, dealt = iter(rng.sample(deck, len(deck))), [[] for _ in range(6)]
        for pile in dealt:
            while sum(pile) < 50000:
                pile.append(next(bills))
        yield from (HEADER, shown(*arrange(dealt)))


def test_unfair_deals():
    assert judged(first_deals(300, list)).ok
    (failure,) = judged(first_deals(60, lambda dealt: sorted(dealt, key=max))).failures
    assert (failure.kind, failure.clauses[0]) == ("unfair", "vegas.deal.random")
    (failure,) = judged([*first_deals(1, list)] * 30).failures
    assert failure.kind == "unfair"


@pytest.mark.parametrize(("year", "kinds"), [("2012", []), ("2018", ["unfair"])])
def test_missing_bills_show_within_a_hundred_games(year, kinds):
    rng, rulings = Random(0), {"dice": 1}  # One die each makes the games short.
    options = {"deals": False, "shown": ["casinos"], "rulings": rulings | {"deck": year}}
    lines = (line for _ in range(100) for line in reference_game("las-vegas", 2, rng, **options))
    report = judged(line | {"rulings": rulings} if "game" in line else line for line in lines)
    assert [failure.kind for failure in report.failures] == kinds


def test_the_evidence_has_a_mean_of_one_over_every_run_of_outcomes():
    """That is all that Ville's inequality asks, so this tests the stated chance exactly."""
    odds = [{"a": 0.5, "b": 0.3, "c": 0.2}, {"a": 0.1, "b": 0.9}, {"b": 0.6, "c": 0.4}]
    mean = 0
    for run in product(*(product(each, repeat=2) for each in odds)):
        test, chance = fairness.Test(1), 1
        for each, outcomes in zip(odds, run, strict=True):
            test.fails(fairness.Trial("", each, outcomes))
            chance *= each[outcomes[0]] * each[outcomes[1]]
        mean += chance * exp(test._evidence)
    assert mean == pytest.approx(1)


@pytest.mark.parametrize("dice", [1, 2, 4])
def test_the_odds_of_a_roll_are_those_of_counting(dice):
    rolls = [tuple(sorted(roll)) for roll in product(range(1, 7), repeat=dice)]
    variety = Counter(fairness._showing(len(set(roll))) for roll in rolls)
    assert fairness._variety(dice) == pytest.approx({k: n / 6**dice for k, n in variety.items()})
    for roll, ways in Counter(rolls).items():
        assert fairness._chance(roll) == pytest.approx(ways / 6**dice)


def test_each_order_that_makes_a_pile_is_picked_as_often():
    state, rng, pile = las_vegas.start(las_vegas.Setup(2)), Random(0), (10000, 10000, 20000, 20000)
    orders = Counter(chain(*(_shuffled(state, [pile], rng) for _ in range(3000))))
    assert set(orders) == {order for order in permutations(pile) if sum(order[:-1]) < 50000}
    assert all(900 < times < 1100 for times in orders.values())
