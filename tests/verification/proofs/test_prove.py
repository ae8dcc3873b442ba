"""What holds for every proof: scopes, counts, progress, limits and errors."""

import pytest

from dicespec import RuleViolation, las_vegas
from dicespec.core.errors import InputError
from dicespec.kits.las_vegas.proofs.payouts import PAYOUTS, of_counts
from dicespec.las_vegas import setup
from dicespec.sampling.scope import Scope
from dicespec.verification.proofs import each_proof, prove, work_on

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
def test_a_whole_run_on_one_process_and_its_main_claims_on_two(table):
    calls = []
    results = prove(*table, TINY[table], every_claim=True, on_progress=lambda *c: calls.append(c))
    assert {(result.method, result.verdict) for result in results} == {("exhaustive", "proved")}
    assert all(result.claim and result.scope and result.cases for result in results)
    assert [result for result in results if result.reasoned] == results[-1:]
    for name, total in {name: total for name, _, total in calls}.items():
        done = [count for each, count, _ in calls if each == name]
        assert (done[0], done[-1], done) == (0, total, sorted(done))
    main = prove(*table, TINY[table], jobs=2)
    assert [result.name for result in main] == MAIN[table[0]].split()
    assert main == results[-len(main) :]


def test_the_standard_deck_makes_86_piles(check):
    """[vegas.deal.minimum] [vegas.deal.enough]"""
    result = check("every_pile_is", "las-vegas", rounds=1, deal_order="by-casino")
    assert (result.verdict, "86 different piles" in result.scope) == ("proved", True)
    assert result.notes == ("Bills in a pile: 1 to 5. Worth: $50,000 to $130,000.",)


def test_the_payouts_are_counted_exactly(check):
    """[vegas.payout.ties] [vegas.payout.runners-up]"""
    result = check("every_payout", "las-vegas", 2, "big-bills", deck={50_000: 9})
    orders, counts, piles, patterns = 3 * 2, 9**2 // 2 + 1, 3, 2 * 2
    assert (result.verdict, result.cases) == ("proved", 6 * (orders + counts) + piles * patterns)


def test_a_scope_names_each_shortcut_that_it_takes():
    crowded = of_counts(PAYOUTS, [las_vegas.Setup(6, ["extra-dice"])]).scope
    assert "every two colours' counts instead" in crowded
    assert "those that rise or fall round the table" in crowded


def test_a_clause_that_had_no_say_is_not_claimed(check):
    claimed = check("every_pot", "ricochet", **LANE).clauses
    assert ("ricochet.pot.take" in claimed, "ricochet.pot.in-purple" in claimed) == (True, False)


def test_without_players_every_number_that_can_play_is_covered(check):
    cards = check("card_is_played", "las-vegas", None, "action-cards", action_deck={"reroll": 3})
    assert cards.scope.endswith("for 2 to 3 players with action-cards")


@pytest.mark.parametrize(
    ("word", "game", "switches", "words"),
    [
        ("pile_is", "las-vegas", {"deck": dict.fromkeys(range(100, 10_100, 100), 9)}, "is 100,000"),
        ("payout", "las-vegas", {"deck": dict.fromkeys(range(100, 10_100, 100), 9)}, "is 100,000"),
        ("payout", "las-vegas", {"deck": dict.fromkeys([1_000, 2_000, 3_000], 99)}, "is 300,000"),
        ("payout", "las-vegas", {"deck": {1: 500}}, "is 300,000"),
        (
            "move",
            "ricochet",
            {"lane": f"S{'WWWP' * 7}WG"},
            "324,632 positions; the limit is 35,000",
        ),
    ],
)
def test_a_claim_over_its_limit_is_undecided_at_once(check, word, game, switches, words):
    result = check(word, game, 4, **switches)
    assert (result.verdict, result.cases, result.ok) == ("undecided", 0, False)
    assert words in result.reason


def test_the_conclusions_need_every_kind_of_step_and_their_checks(alone):
    _, conserved, ending = alone("roll_off", "ricochet")
    assert conserved.reason == "No check plays every step when Rolling."
    assert (ending.verdict, "rests on every_move_is_lawful" in ending.reason) == ("undecided", True)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (("chess",), InputError, "unknown game"),
        (("ricochet", 5), RuleViolation, "2 to 4 players"),
        (("ricochet", None, (), {"lane": "SWG"}), RuleViolation, "a lane has 11 to 29"),
        (("ricochet", None, (), {"refil": "never"}), InputError, "did you mean 'refill'"),
        (("las-vegas", None, "phantom"), InputError, "must be a list"),
        (("las-vegas", None, ["solitaire", "kickers"]), RuleViolation, "combines only"),
    ],
)
def test_a_set_up_that_cannot_be_played_is_refused(arguments, error, words):
    with pytest.raises(error, match=words):
        prove(*arguments)


def test_rules_that_crash_while_the_cases_are_listed_prove_nothing(monkeypatch):
    monkeypatch.setattr(setup, "largest_first", len)
    (result,) = each_proof(scope := Scope(las_vegas, 2, ()), work_on(scope))
    assert (result.verdict, "TypeError" in result.reason) == ("refuted", True)
