"""Whether a deck can run out, against a search of every order of small decks."""

from random import Random

import pytest

from dicespec import las_vegas
from dicespec.core.game import without
from dicespec.formats import Record, replay
from dicespec.kits.las_vegas.proofs import piles
from dicespec.las_vegas.boulevard import RAINBOW
from dicespec.sampling.scope import scope_of
from dicespec.verification.proofs import work_on


def decide(players, *variants, deep=False, **switches):
    work = work_on(scope_of(las_vegas, players, variants, switches), deep=deep)
    result = piles.prove_deck(work, "")
    if result.verdict == "finding":  # Its game must really need one bill more than there are.
        (setup,), (actions, _) = result.setups, result.example
        verdict = replay(Record.of(las_vegas.start(setup), actions))
        dealt = sum(isinstance(action, las_vegas.Deal) for action in actions)
        clauses = {event.clause for event in verdict.steps[-1].events}
        missed = clauses & {"vegas.deal.short", "boulevard.rainbow-bills.unreplaced"}
        assert verdict.ok
        assert missed or dealt > len(setup.ruleset.deck)
    return result


LASTING = [
    (5, (), {}),
    (2, ("slot-machine",), {"rounds": 3}),
    (4, ("phantom", "kickers", "scaled-minimum"), {}),
    (1, ("solitaire",), {}),
    (2, ("slot-machine", "big-bills"), {}),
    (2, ("rainbow-bills", "big-bills"), {}),
    (2, (), {"deck": {50_000: 24}}),
    (2, (), {"deck": {10_000: 120}}),
    (2, (), {"deck": {25_000: 1, 30_000: 47}}),
]
RUNNING_OUT = [
    (2, ("slot-machine",), {}),
    (2, ("rainbow-bills",), {}),
    (None, ("scaled-minimum",), {}),  # Only five players can, and that is enough.
    (8, ("scaled-minimum", "extra-dice", "big-bills", "rainbow-bills"), {}),
    (3, ("slot-machine", "phantom", "kickers", "bonus-cards", "action-cards"), {}),
    (1, ("solitaire",), {"deck": {50_000: 23}}),
    (2, (), {"deck": {10_000: 119}}),
    (2, ("rainbow-bills",), {"deck": {1: 1}}),
    (2, (), {"deck": {1: 1000}}),
    (2, (), {"rounds": 5, "deal_order": "one-each"}),
    (2, (), {"minimum": 60_000}),
]


@pytest.mark.parametrize(("players", "variants", "switches"), LASTING + RUNNING_OUT)
def test_decks_that_last_and_decks_that_can_run_out(players, variants, switches):
    """[vegas.setup.deck] [vegas.deal.reshuffle] [vegas.deal.short]"""
    result = decide(players, *variants, **switches)
    assert result.verdict == ("proved" if (players, variants, switches) in LASTING else "finding")


def some_order_runs_out(bills, casinos):
    """Try every order: a stage is the deck, the piles closed, the open pile, and bills owed."""
    stages = {(bills, 0, 0, 0)}
    for _ in bills:
        following = set()
        for left, closed, held, owed in stages:
            for bill in set(left):
                rest, rainbow = without(left, bill), bill == RAINBOW
                if closed < casinos:
                    total = held + (40_000 if rainbow else bill)
                    full = total >= 50_000
                    following.add((rest, closed + full, 0 if full else total, owed + rainbow))
                elif owed:
                    following.add((rest, closed, 0, owed - 1 + rainbow))
        stages = following
    return any(closed < casinos or owed for _, closed, _, owed in stages)


@pytest.mark.parametrize("order", ["by-casino", "one-each"])
@pytest.mark.parametrize("variants", [(), ("rainbow-bills",)])
def test_the_count_agrees_with_trying_every_order_in_one_round(variants, order):
    rng, verdicts = Random(1), []
    for _ in range(40):
        amounts = rng.sample([10, 15, 20, 25, 30, 40, 45, 50, 90], 3)
        table = {1_000 * amount: rng.randint(1, 8) for amount in amounts}
        result = decide(2, *variants, deck=table, rounds=1, deal_order=order)
        runs_out = some_order_runs_out(result.setups[0].ruleset.deck, casinos=6)
        assert result.verdict == ("finding" if runs_out else "proved"), table
        verdicts.append(result.verdict)
    assert min(verdicts.count("proved"), verdicts.count("finding")) >= 5


def test_the_exact_search_finds_what_first_fit_misses():
    heaps, _ = piles.pack([5, 4, 4, 3, 2, 2], 2, 11, limit=100)
    assert sorted(map(sorted, heaps)) == [[2, 3, 5], [2, 4, 4]]
    assert piles.pack([7, 7, 4, 1], 2, 11, limit=100) == (None, 12)


def test_a_search_over_the_limit_waits_for_a_deep_run(monkeypatch):
    monkeypatch.setattr(piles, "MOST_PARTS", 2_000)
    # Each pile has just room for 24, 13 and 12 thousand, which first fit misses.
    deck = {90_000: 23, 24_000: 24, 13_000: 24, 12_000: 24}
    assert "the limit is 2,000 (20,000 with --deep)" in decide(2, deck=deck).reason
    assert decide(2, deck=deck, deep=True).verdict == "finding"
