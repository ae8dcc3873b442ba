"""Whether a deck can run out, against a search of every order of small decks."""

from collections import Counter
from random import Random

import pytest

from dicespec import las_vegas
from dicespec.core.game import without
from dicespec.formats import parse_record, replay
from dicespec.kits.las_vegas.proofs import deck
from dicespec.kits.las_vegas.proofs.piles import best_fit, first_fit, pack
from dicespec.las_vegas import Setup
from dicespec.las_vegas.boulevard import RAINBOW
from dicespec.verification.proofs import work_on

WORK = work_on("las-vegas")


def decide(players, *variants, **switches):
    return deck.decide(deck.DECK, Setup(players, variants, **switches), WORK)


def check_runs_out(result):
    assert (result.verdict, result.finding) == ("refuted", True)
    record = parse_record(result.counterexample.text())
    verdict = replay(record)
    assert verdict.ok
    assert record.position is None
    dealt = sum(isinstance(step.action, las_vegas.Deal) for step in verdict.steps)
    clauses = {event.clause for event in verdict.steps[-1].events}
    missed = clauses & {"vegas.deal.short", "boulevard.rainbow-bills.unreplaced"}
    assert missed or dealt > len(record.setup().ruleset.deck)


@pytest.mark.parametrize(
    ("players", "variants", "switches"),
    [
        (5, (), {}),
        (2, ("slot-machine",), {"rounds": 3}),
        (4, ("phantom", "kickers", "scaled-minimum"), {}),
        (1, ("solitaire",), {}),
        (2, ("slot-machine", "big-bills"), {}),
        (2, ("rainbow-bills", "big-bills"), {}),
        (2, (), {"deck": {50_000: 24}}),
        (2, (), {"deck": {10_000: 120}}),
        (2, (), {"deck": {25_000: 1, 30_000: 47}}),
    ],
)
def test_decks_that_last(players, variants, switches):
    """[vegas.setup.deck]"""
    assert decide(players, *variants, **switches).verdict == "proved"


@pytest.mark.parametrize(
    ("players", "variants", "switches"),
    [
        (2, ("slot-machine",), {}),
        (2, ("rainbow-bills",), {}),
        (5, ("scaled-minimum",), {}),
        (8, ("scaled-minimum", "extra-dice", "big-bills", "rainbow-bills"), {}),
        (3, ("slot-machine", "phantom", "kickers", "bonus-cards", "action-cards"), {}),
        (1, ("solitaire",), {"deck": {50_000: 23}}),
        (2, (), {"deck": {10_000: 119}}),
        (2, ("rainbow-bills",), {"deck": {1: 1}}),
        (2, (), {"deck": {1: 1000}}),
        (2, (), {"rounds": 5, "deal_order": "one-each"}),
        (2, (), {"minimum": 60_000}),
    ],
)
def test_decks_that_can_run_out(players, variants, switches):
    """[vegas.deal.reshuffle] [vegas.deal.short]"""
    check_runs_out(decide(players, *variants, **switches))


def test_one_number_of_players_is_enough_to_refute():
    setups = [Setup(players, ["scaled-minimum"]) for players in range(2, 6)]
    result = deck.prove_deck(setups, "", WORK)
    check_runs_out(result)
    assert result.counterexample.players == 5


def some_order_runs_out(bills, piles):
    """Try every order: a stage is the deck, the piles closed, the open pile, and bills owed."""
    stages = {(bills, 0, 0, 0)}
    for _ in bills:
        following = set()
        for left, closed, held, owed in stages:
            for bill in set(left):
                rest, rainbow = without(left, bill), bill == RAINBOW
                if closed < piles:
                    total = held + (40_000 if rainbow else bill)
                    full = total >= 50_000
                    following.add((rest, closed + full, 0 if full else total, owed + rainbow))
                elif owed:
                    following.add((rest, closed, 0, owed - 1 + rainbow))
        stages = following
    return any(closed < piles or owed for _, closed, _, owed in stages)


@pytest.mark.parametrize("order", ["by-casino", "one-each"])
@pytest.mark.parametrize("variants", [(), ("rainbow-bills",)])
def test_the_count_agrees_with_trying_every_order_in_one_round(variants, order):
    rng, verdicts = Random(1), Counter()
    for _ in range(40):
        amounts = rng.sample([10, 15, 20, 25, 30, 40, 45, 50, 90], 3)
        table = {1_000 * amount: rng.randint(1, 8) for amount in amounts}
        result = decide(2, *variants, deck=table, rounds=1, deal_order=order)
        runs_out = some_order_runs_out(Setup(2, variants, deck=table).ruleset.deck, piles=6)
        assert result.verdict == ("refuted" if runs_out else "proved"), table
        verdicts[result.verdict] += 1
    assert min(verdicts["proved"], verdicts["refuted"]) >= 5


def test_the_exact_search_finds_what_first_fit_misses():
    bills = [5, 4, 4, 3, 2, 2]
    assert len(first_fit(bills, 10)) == 3
    assert sorted(map(sorted, best_fit(bills, 10))) == [[2, 3, 5], [2, 4, 4]]
    assert len(pack(bills, 2, 11, limit=100).heaps) == 2
    assert pack(bills, 2, 11, limit=10) is None
    assert pack([7, 7, 4, 1], 2, 11, limit=100).heaps is None


def test_a_search_over_the_limit_waits_for_a_deep_run(monkeypatch):
    monkeypatch.setattr(deck, "MOST_PARTS", 2_000)
    # Each pile has just room for 24, 13 and 12 thousand, which first fit misses.
    setup = Setup(2, deck={90_000: 23, 24_000: 24, 13_000: 24, 12_000: 24})
    result = deck.decide(deck.DECK, setup, WORK)
    assert result.verdict == "undecided"
    assert "the limit is 2,000 (20,000 with --deep)" in result.reason
    check_runs_out(deck.decide(deck.DECK, setup, work_on("las-vegas", deep=True)))
