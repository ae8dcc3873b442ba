"""What holds for every proof: its cases, scope, counts, progress, limits and errors."""

import re
from contextlib import suppress
from itertools import chain, islice
from math import comb
from pathlib import Path

import pytest

from dicespec import las_vegas
from dicespec.core.catalogue import clauses
from dicespec.formats import from_position, position
from dicespec.games import GAMES
from dicespec.kits import kit_of
from dicespec.kits.las_vegas.proofs.payouts import ways_to_bet
from dicespec.kits.las_vegas.proofs.piles import every_pile
from dicespec.kits.las_vegas.proofs.tables import is_short, parts_of, rankings
from dicespec.las_vegas import PLAIN, WHITE_DIE, Setup, setup
from dicespec.sampling.scope import Scope, scope_of
from dicespec.verification.checker import Checker
from dicespec.verification.proofs import checks_of, each_proof, prove, work_on
from tests.playing import unusable, violation
from tests.rows import for_each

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
LANE = {"lane": "SWRRRRRRRRRRG", "chips": 5}
TINY = {
    ("las-vegas", 2, ("big-bills",)): {"dice": 1, "rounds": 1, "deck": {50_000: 9}},
    ("ricochet", 2, ()): LANE,
}
MAIN = {
    "las-vegas": "every_pile_is_just_enough every_payout_is_by_rank the_deck_never_runs_out",
    "ricochet": "every_move_is_lawful every_game_ends",
}


@pytest.mark.parametrize("table", TINY)
def test_a_whole_run(table):
    calls = []
    results = prove(*table, TINY[table], every_claim=True, on_progress=lambda *c: calls.append(c))
    assert {(result.method, result.verdict) for result in results} == {("exhaustive", "proved")}
    assert all(result.claim and result.scope and result.cases for result in results)
    assert [result for result in results if result.reasoned] == results[-1:]
    for name, total in {name: total for name, _, total in calls}.items():
        done = [count for each, count, _ in calls if each == name]
        assert (done[0], done[-1], done) == (0, total, sorted(done))
    main = MAIN[table[0]].split()
    assert [result.name for result in results[-len(main) :]] == main
    if table[0] == "las-vegas":  # The quicker game.
        assert prove(*table, TINY[table], jobs=2) == results[-len(main) :]


def test_the_standard_deck_makes_86_piles_and_12_short_ones():
    """[vegas.deal.minimum] [vegas.deal.enough]"""
    short = [is_short(Setup(2), pile) for pile in every_pile(Setup(2))]
    assert (short.count(False), short.count(True)) == (86, 12)


def test_the_payouts_are_counted_exactly(check):
    """[vegas.payout.ties] [vegas.payout.runners-up]"""
    result = check("every_payout", "las-vegas", 2, "big-bills", deck={50_000: 9})
    orders, counts, piles, patterns = 3 * 2, 9**2 // 2 + 1, 3, 2 * 2
    assert (result.verdict, result.cases) == ("proved", 6 * (orders + counts) + piles * patterns)


def test_a_clause_that_had_no_say_is_not_claimed(check):
    claimed = check(
        "every_pot", "ricochet", passing="when-stuck", pot_in_purple="allowed", **LANE
    ).clauses
    assert ("ricochet.pot.take" in claimed, "ricochet.pot.in-purple" in claimed) == (True, False)


def test_without_players_every_number_that_can_play_is_covered(check):
    cards = check("card_is_played", "las-vegas", None, "action-cards", action_deck={"reroll": 3})
    assert cards.scope.endswith("for 2 to 3 players with action-cards")


@for_each(
    "word, game, switches, words",
    ("pile_is", "las-vegas", {"deck": dict.fromkeys(range(100, 10_100, 100), 9)}, "is 100,000"),
    ("payout", "las-vegas", {"deck": dict.fromkeys(range(100, 10_100, 100), 9)}, "is 100,000"),
    ("payout", "las-vegas", {"deck": dict.fromkeys([1_000, 2_000, 3_000], 99)}, "is 300,000"),
    ("payout", "las-vegas", {"deck": {1: 500}}, "is 300,000"),
    ("move", "ricochet", {"lane": f"S{'WWWP' * 7}WG"}, "324,632 positions; the limit is 35"),
)
def test_a_claim_over_its_limit_is_undecided_at_once(check, word, game, switches, words):
    result = check(word, game, 4, **switches)
    assert (result.verdict, result.cases, result.ok) == ("undecided", 0, False)
    assert words in result.reason


def test_the_conclusions_need_every_kind_of_step_and_their_checks(alone):
    _, conserved, ending = alone("roll_off", "ricochet")
    assert conserved.reason == "No check plays every step when Rolling."
    assert (ending.verdict, "rests on every_move_is_lawful" in ending.reason) == ("undecided", True)


def test_a_set_up_that_cannot_be_played_is_refused():
    assert "2 to 4 players" in violation(prove, "ricochet", 5)
    assert "must be a list" in unusable(prove, "las-vegas", None, "phantom")


def test_rules_that_crash_while_the_cases_are_listed_prove_nothing(monkeypatch):
    monkeypatch.setattr(setup, "largest_first", len)
    (result,) = each_proof(scope := Scope(las_vegas, 2, ()), work_on(scope))
    assert (result.verdict, "TypeError" in result.reason) == ("refuted", True)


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
    for check in (each for each in checks_of(scope, work_on(scope)) if not each.reason):
        cases = list(islice(check.cases(check.setups), 1_000))
        for case in cases[len(cases) // 10 :: len(cases) // 5 + 1]:
            checker.left = 11
            with suppress(StopIteration):
                case(checker)
    assert checker.cases


def test_no_clause_is_claimed_twice_and_the_manual_lists_those_that_are_not_claimed():
    claimed = []
    for game in GAMES.values():
        scope = scope_of(game, None, ())
        claimed += chain(*(check.clauses for check in checks_of(scope, work_on(scope))))
        claimed += kit_of(game).proofs.conserved
    page = (Path(__file__).parents[3] / "docs/findings.md").read_text(encoding="utf-8")
    section = page.partition("### What is only sampled")[2].partition("\n#")[0]
    assert sorted(claimed + re.findall(r"\[`(.+?)`\]", section)) == sorted(clauses())
    assert f"{len(claimed)} of the {len(clauses())}" in page


def test_every_order_is_listed_and_the_shortcut_has_every_order_of_any_three():
    assert [len(rankings(count)) for count in range(1, 6)] == [1, 3, 13, 75, 541]  # Fubini's.
    for three in [(0, 1, 2), (0, 3, 7), (2, 5, 6)]:
        ranks = ([each[at] for at in three] for each in rankings(8))
        assert {tuple(sorted(set(r)).index(n) + 1 for n in r) for r in ranks} == set(rankings(3))


@pytest.mark.parametrize(("players", "white"), [(5, 10), (6, 0), (8, 0)])
def test_a_crowded_payout_meets_every_set_of_counts(players, white):
    setup = Setup(players, ["extra-dice", "phantom"][: 1 + bool(white)])
    met = set()
    for stakes in ways_to_bet(setup):
        counts, whites = [len(dice) for dice in stakes[:players]], sum(map(len, stakes[players:]))
        met |= {(*sorted(counts), whites), (*sorted(8 - n for n in counts), white - whites)}
    assert len(met) == comb(8 + players, players) * (white + 1)


def test_the_parts_of_a_hand_pair_off_with_what_they_leave():
    parts = parts_of(hand := (PLAIN, PLAIN, WHITE_DIE))
    assert len(set(parts)) == 6
    assert {tuple(sorted(a + b)) for a, b in zip(parts, parts[::-1], strict=True)} == {hand}
