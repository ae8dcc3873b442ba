"""The cases of every check are possible tables that the real rules pass, under any switches."""

import re
from contextlib import suppress
from itertools import islice
from math import comb
from pathlib import Path

import pytest

from dicespec.core.catalogue import clauses
from dicespec.engine.proofs import Proofs, orders
from dicespec.formats import from_position, position
from dicespec.games import GAMES
from dicespec.kits.las_vegas.proofs import payouts
from dicespec.kits.las_vegas.proofs.tables import parts_of, rankings
from dicespec.las_vegas import PLAIN, WHITE_DIE, Setup
from dicespec.verification.checker import Checker
from dicespec.verification.proofs import work_on

ALL = ("large-dice", "slot-machine", "kickers", "bonus-cards", "action-cards", "phantom")
SETUPS = [
    ("las-vegas", 3, (), {"dice": 3, "rounds": 1}),
    ("las-vegas", 2, (), {"dice": 1, "minimum": 1, "deck": {"1": 3}}),
    ("las-vegas", 2, ("big-bills",), {"dice": 12, "minimum": 100_000, "deal-order": "one-each"}),
    ("las-vegas", 3, ALL, {"dice": 3, "first-player": "fixed"}),
    ("las-vegas", 2, ("kickers",), {"dice": 2}),
    ("las-vegas", 6, ("extra-dice", "scaled-minimum", "rainbow-bills"), {"dice": 2, "rounds": 2}),
    ("las-vegas", 1, ("solitaire",), {"dice": 2}),
    ("las-vegas", 1, ("solo",), {"dice": 4, "own-dice": 2, "openers": 2}),
    ("ricochet", 3, (), {"lane": "SWBBRPRORWRRG", "blue-capture": "same-square"}),
    ("ricochet", 2, (), {"lane": "SBRRRRRRRRRRBG", "chips": 5, "overshoot": "optional"}),
    ("ricochet", 2, (), {"lane": "SRRRRRRRRRRRRRG", "refill": "never", "dead-match": "stall"}),
]


class Strict(Checker):
    """Also loads the tables that it is given, so that a counterexample can be replayed."""

    #: A case is left after so many steps.
    steps = 0

    def play(self, table, action):
        self.steps -= 1
        if self.steps < 0:
            raise StopIteration
        # A rainbow bill's replacement can leave a pile that no position has before the last die.
        if self.steps % 5 == 0 and "rainbow-bills" not in table.setup.variants:
            assert from_position(table.setup, position(table)) == table
        return super().play(table, action)


@pytest.mark.parametrize(("game", "players", "variants", "rulings"), SETUPS)
def test_cases_from_all_over_each_check_pass(game, players, variants, rulings):
    work = work_on(game, players, variants, rulings)
    checker = Strict(game)
    for check in Proofs.of(work.scope.game, variants or None).checks(work):
        cases = list(islice(check.cases, 2_000))
        for case in cases[len(cases) // 20 :: len(cases) // 10 + 1]:
            checker.steps = 11
            with suppress(StopIteration):
                case(checker)
    assert checker.outcome.cases


def claimed_in(game):
    kit = Proofs.of(game)
    return [
        *kit.opening,
        *(clause for each in kit.conserved.values() for clause in each),
        *(clause for _, clause in kit.also_claimed()),
        *(clause for check in kit.checks(work_on(game)) for clause in check.claim.clauses),
    ]


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_nine_in_ten_base_clauses_are_claimed_and_none_twice(game):
    claimed = claimed_in(game)
    assert len(claimed) == len(set(claimed))
    assert set(claimed) <= set(clauses())
    base = [c.id for c in clauses().values() if c.book == game.BOOKS[0] and ".solo." not in c.id]
    assert len(set(base) & set(claimed)) >= 0.9 * len(base)


def test_the_manual_lists_the_clauses_that_no_check_claims():
    page = (Path(__file__).parents[3] / "docs/findings.md").read_text(encoding="utf-8")
    section = page.partition("### What is only sampled")[2].partition("\n#")[0]
    claimed = {clause for game in GAMES.values() for clause in claimed_in(game)}
    assert set(re.findall("{clause}`(.+?)`", section)) == set(clauses()) - claimed
    assert f"{len(claimed)} of the {len(clauses())}" in page


def test_orders_with_ties_are_as_many_as_fubini_counted():
    assert [len(orders(count)) for count in range(1, 6)] == [1, 3, 13, 75, 541]


def test_the_shortcut_for_many_colours_has_every_order_of_any_three():
    for three in [(0, 1, 2), (0, 3, 7), (2, 5, 6)]:
        ranks = ([each[at] for at in three] for each in rankings(8, in_full=5))
        assert {tuple(sorted(set(r)).index(n) + 1 for n in r) for r in ranks} == set(orders(3))


@pytest.mark.parametrize(("players", "white"), [(5, 10), (6, 0), (8, 0)])
def test_a_crowded_payout_meets_every_set_of_counts(players, white):
    setup = Setup(players, ["extra-dice", "phantom"][: 1 + bool(white)])
    met = set()
    for stakes in payouts.ways_to_bet(setup):
        counts, whites = [len(dice) for dice in stakes[:players]], sum(map(len, stakes[players:]))
        met |= {(*sorted(counts), whites), (*sorted(8 - n for n in counts), white - whites)}
    assert len(met) == comb(8 + players, players) * (white + 1)


def test_the_parts_of_a_hand_pair_off_with_what_they_leave():
    hand = (PLAIN, PLAIN, WHITE_DIE)
    parts = parts_of(hand)
    assert len(set(parts)) == 6
    assert {tuple(sorted(a + b)) for a, b in zip(parts, parts[::-1], strict=True)} == {hand}
