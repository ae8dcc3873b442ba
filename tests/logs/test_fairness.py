"""Unfair dice and deals are found, and the chance of a false alarm is as stated."""

from collections import Counter
from itertools import chain, count, islice, permutations, product
from math import exp
from random import Random

import pytest
from attrs import evolve

from dicespec import las_vegas
from dicespec.conformance.logs import fairness
from dicespec.conformance.logs.piles import _shuffled
from tests.logs.writing import HEADER, fair_dice, judged, piles, played, reference_game
from tests.rows import for_each

OPENING = las_vegas.start(las_vegas.Setup(2))
DECK = Counter(OPENING.deck)
CLOCK = count()


@for_each(
    "game, lines, dice, among",
    ("las-vegas", 300, lambda rng, n, _: rng.choices([1, 2, 3, 4, 5, 6, 6, 6], k=n), "all dice"),
    ("las-vegas", 400, lambda rng, n, seat: rng.choices(range(1, 7 - seat), k=n), "seat 1"),
    ("ricochet", 600, lambda rng, n, _: rng.sample(range(1, 7), n), "the rolls of 2 dice"),
    # Like a generator that is seeded with the time at each roll.
    (
        "ricochet",
        200,
        lambda _, n, __: fair_dice(Random(next(CLOCK) // 2), n, 0),
        "same roll again",
    ),
)
def test_unfair_dice(game, lines, dice, among):
    log = played(game=game, dice=dice, count=9, shown=["casinos" if game == "las-vegas" else "pot"])
    (failure,) = judged(islice(log, lines)).failures
    assert (failure.kind, failure.clauses[0].partition(".")[2]) == ("unfair", "turn.roll")
    assert among in failure.message


def deals(deck, rng, rounds=4):
    """Deal the rounds of one game."""
    bills = iter(rng.sample([*deck.elements()], deck.total()))
    for _ in range(rounds):
        yield [fill([], bills) for _ in range(6)]


def fill(pile, bills):
    while sum(pile) < 50000:
        pile.append(next(bills))
    return tuple(pile)


def watched(deck, games, *, reseeded=False):
    """Show the piles of so many games to the tests, with none of the play."""
    tests, rng = fairness.Fairness(las_vegas), Random(0)
    rolling = evolve(OPENING, phase=las_vegas.state.ROLLING)
    for _ in range(games):
        tests.start()
        for number, dealt in enumerate(deals(deck, Random(0) if reseeded else rng), 1):
            casinos = tuple(map(las_vegas.Casino, dealt))
            tests.watch(1, (), evolve(rolling, round=number, casinos=casinos))
    return tests


@for_each(
    "arrange, games, clauses",
    (list, 60, []),
    (lambda dealt: sorted(dealt, key=sum), 8, ["vegas.deal.order"]),
    (lambda dealt: sorted(dealt, key=sum, reverse=True), 8, ["vegas.deal.order"]),
    (lambda dealt: sorted(dealt, key=max), 60, ["vegas.deal.random"]),
    (lambda _: next(deals(DECK, Random(0))), 60, ["vegas.deal.random"]),
)
def test_piles_that_are_sorted_or_the_same_each_time(arrange, games, clauses):
    rng = Random(0)
    log = chain(*((HEADER, piles(*arrange(*deals(DECK, rng, 1)))) for _ in range(games)))
    assert [failure.clauses[0] for failure in judged(log).failures] == clauses


@for_each(
    "missing, switch",
    (DECK - Counter(dict(las_vegas.Setup(2, deck=2018).deck)), "deck=2018"),
    ({90000: 2}, ""),
    ({10000: 1, 50000: 1}, ""),
    ({10000: 1, 20000: 1, 30000: 1, 40000: 1, 80000: 1, 90000: 3}, ""),
)
def test_a_deck_that_lacks_bills_is_found_or_the_log_is_called_too_short(missing, switch):
    deck = DECK - Counter(missing)
    short, long = watched(deck, 3), watched(deck, 150)
    assert ([*short.faults()], "too short to show two bills" in next(short.not_checked())) == (
        [],
        True,
    )
    (fault,) = long.faults()
    assert (fault.clauses[0], str(fault.reading or "")) == ("vegas.setup.deck", switch)
    assert ",".join(f"{bill}:{deck[bill]}" for bill in sorted(deck)) in fault.message


def test_the_report_tells_of_the_2018_box():
    rng, rulings = Random(0), {"dice": 1}  # One die each makes the games short.
    options = {"deals": False, "shown": ["casinos"], "rulings": rulings | {"deck": "2018"}}
    lines = (line for _ in range(20) for line in reference_game(2, rng, **options))
    report = judged(line | {"rulings": rulings} if "game" in line else line for line in lines)
    assert [(f.clauses[0], f.switches) for f in report.failures] == [
        ("vegas.setup.deck", ("deck=2018",))
    ]


def test_a_long_log_shows_a_sound_deck_whole_and_the_counts_of_a_larger_one():
    sound, larger = watched(DECK, 150), watched(DECK + Counter([90000, 100000]), 50)
    assert ([*sound.faults()], [*sound.not_checked()], sound.counts()) == ([], [], "")
    assert "90000:6,100000:1." in larger.counts()
    assert not any(watched(DECK, 50, reseeded=True).faults())  # It lacks no bill for that.


def test_the_evidence_has_a_mean_of_one_over_every_run_of_outcomes():
    """That is all that Ville's inequality asks, so this tests the stated chance exactly."""
    odds = [{"a": 0.5, "b": 0.3, "c": 0.2}, {"a": 0.1, "b": 0.9}, {"b": 0.6, "c": 0.4}]
    mean = 0
    for run in product(*(product(each, repeat=2) for each in odds)):
        test, chance = fairness.Test(1), 1
        for each, outcomes in zip(odds, run, strict=True):
            test.fails(each, outcomes)
            chance *= each[outcomes[0]] * each[outcomes[1]]
        mean += chance * exp(test._evidence)
    assert mean == pytest.approx(1)


def test_the_chances_that_a_deck_gives_all_deals_add_up_to_one():
    """At this minimum a pile is one bill, so a deal is any six. So is the evidence of sorting."""
    setup = las_vegas.Setup(2, deck={10000: 8, 20000: 7}, minimum=10000)
    opening, total, rising = las_vegas.start(setup), 0, 0
    for bills in product([10000, 20000], repeat=6):
        census, casinos = fairness.Census(setup, 1), [las_vegas.Casino((bill,)) for bill in bills]
        census.count(1, evolve(opening, casinos=tuple(casinos)), Counter())
        total += (chance := exp(census._likelihood(census.box)))
        rising += chance * exp(census._sorted["rising"])
    assert (total, rising) == pytest.approx((1, 1))


@pytest.mark.parametrize("dice", [1, 2, 4])
def test_the_odds_of_a_roll_are_those_of_counting(dice):
    rolls = [tuple(sorted(roll)) for roll in product(range(1, 7), repeat=dice)]
    variety = Counter(fairness._showing(len(set(roll))) for roll in rolls)
    assert fairness._variety(dice) == pytest.approx({k: n / 6**dice for k, n in variety.items()})
    assert all(fairness._arrangements(roll) == ways for roll, ways in Counter(rolls).items())


def test_each_order_that_makes_a_pile_is_picked_as_often():
    rng, pile = Random(0), (10000, 10000, 20000, 20000)
    orders = Counter(chain(*(_shuffled(OPENING, [pile], rng) for _ in range(1500))))
    assert set(orders) == {order for order in permutations(pile) if sum(order[:-1]) < 50000}
    assert all(440 < times < 560 for times in orders.values())
