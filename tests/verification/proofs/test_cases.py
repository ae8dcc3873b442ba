"""The cases of every check are possible tables that the real rules pass, under any switches."""

import re
from contextlib import suppress
from itertools import chain, islice
from math import comb
from pathlib import Path

import pytest

from dicespec.core.catalogue import clauses
from dicespec.formats import from_position, position
from dicespec.games import GAMES
from dicespec.kits import kit_of
from dicespec.kits.las_vegas.proofs import payouts
from dicespec.kits.las_vegas.proofs.tables import parts_of, rankings
from dicespec.las_vegas import PLAIN, WHITE_DIE, Setup
from dicespec.sampling.scope import scope_of
from dicespec.verification.checker import Checker
from dicespec.verification.proofs import checks_of, work_on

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
    left = 0

    def play(self, table, action):
        self.left -= 1
        if self.left < 0:
            raise StopIteration
        # A rainbow bill's replacement can leave a pile that no position has before the last die.
        if self.left % 5 == 0 and "rainbow-bills" not in table.setup.variants:
            assert from_position(table.setup, position(table)) == table
        return super().play(table, action)


@pytest.mark.parametrize(("game", "players", "variants", "rulings"), SETUPS)
def test_cases_from_all_over_each_check_pass(game, players, variants, rulings):
    scope, checker = scope_of(game, players, variants, rulings), Strict(game)
    for check in checks_of(scope, work_on(scope)):
        cases = list(islice(check.cases, 1_000))
        for case in cases[len(cases) // 20 :: len(cases) // 10 + 1]:
            checker.left = 11
            with suppress(StopIteration):
                case(checker)
    assert checker.cases


def test_no_clause_is_claimed_twice_and_the_manual_lists_those_that_are_not_claimed():
    claimed = []
    for game in GAMES.values():
        scope = scope_of(game, None, ())
        claimed += chain(*(check.claim.clauses for check in checks_of(scope, work_on(scope))))
        claimed += chain(*kit_of(game).proofs.conserved.values())
    page = (Path(__file__).parents[3] / "docs/findings.md").read_text(encoding="utf-8")
    section = page.partition("### What is only sampled")[2].partition("\n#")[0]
    assert sorted(claimed + re.findall(r"\[`(.+?)`\]", section)) == sorted(clauses())
    assert f"{len(claimed)} of the {len(clauses())}" in page


def test_orders_with_ties_are_as_many_as_fubini_counted():
    assert [len(rankings(count)) for count in range(1, 6)] == [1, 3, 13, 75, 541]


def test_the_shortcut_for_many_colours_has_every_order_of_any_three():
    for three in [(0, 1, 2), (0, 3, 7), (2, 5, 6)]:
        ranks = ([each[at] for at in three] for each in rankings(8))
        assert {tuple(sorted(set(r)).index(n) + 1 for n in r) for r in ranks} == set(rankings(3))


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
