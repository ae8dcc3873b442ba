"""What holds for every proof: scopes, progress, limits and errors."""

import pytest

from dicespec import RuleViolation, las_vegas, ricochet
from dicespec.core.catalogue import clauses
from dicespec.core.errors import InputError
from dicespec.engine.proofs import Proofs, Work
from dicespec.kits.ricochet.proofs import turns
from dicespec.las_vegas import setup as assembly
from dicespec.sampling.scope import Scope
from dicespec.verification import exhaustive
from dicespec.verification.proofs import each_proof, prove, work_on

TINY = {"las-vegas": {"dice": 1, "rounds": 1}, "ricochet": {"lane": "SWWRRRRRRRRRG", "chips": 6}}


@pytest.fixture(scope="module", params=TINY)
def proved(request):
    calls, game = [], request.param
    results = prove(
        game, 2, rulings=TINY[game], every_claim=True, on_progress=lambda *call: calls.append(call)
    )
    return game, results, calls


def test_each_result_states_its_claim_scope_and_cases(proved):
    _, results, _ = proved
    for result in results:
        assert (result.method, result.verdict) == ("exhaustive", "proved")
        assert all([result.claim, result.scope, result.cases])
        assert set(result.clauses) <= set(clauses())
    assert [result for result in results if result.reasoned] == results[-1:]


def test_the_main_results_come_alone_by_default_and_the_same_on_two_processes(proved):
    game, results, _ = proved
    main = prove(game, 2, rulings=TINY[game], jobs=2)
    assert [result.name for result in main] == {
        "las-vegas": [
            "every_pile_is_just_enough",
            "every_payout_is_by_rank",
            "the_deck_never_runs_out",
        ],
        "ricochet": ["every_move_is_lawful", "every_game_ends"],
    }[game]
    assert main == results[-len(main) :]


def test_work_is_announced_and_then_counted_to_its_end(proved):
    _, _, calls = proved
    for name, total in {name: total for name, _, total in calls}.items():
        done = [count for each, count, _ in calls if each == name]
        assert (done[0], done[-1], done) == (0, total, sorted(done))


def test_a_clause_that_had_no_say_is_not_claimed(check):
    claimed = check("move", "ricochet", **TINY["ricochet"]).clauses
    assert "ricochet.move.split" in claimed
    assert "ricochet.purple.first" not in claimed


def test_a_claim_over_its_limit_is_undecided_before_any_work(monkeypatch):
    monkeypatch.setattr(exhaustive, "run", None)
    first = next(each_proof(work_on("ricochet", rulings={"lane": "S" + "WWWP" * 7 + "WG"})))
    assert (first.verdict, first.cases) == ("undecided", 0)
    assert "324,632 positions; the limit is 35,000" in first.reason


def test_the_induction_needs_every_kind_of_step(monkeypatch):
    kit = type(Proofs.of(ricochet, ()))
    monkeypatch.setattr(kit, "checks", lambda _, work: iter([turns.roll_offs(work)]))
    results = {result.name: result for result in prove("ricochet", 2, every_claim=True)}
    assert results["every_piece_is_conserved"].reason == "No check plays every step when Rolling."
    assert results["every_game_ends"].verdict == "undecided"


def test_without_players_every_number_is_covered(check):
    assert "2 to 4 players" in check("final", "ricochet", None, **TINY["ricochet"]).scope
    cards = check("card_is_played", "las-vegas", None, "action-cards", action_deck={"reroll": 3})
    assert "2 to 3 players" in cards.scope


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
    monkeypatch.setattr(assembly, "largest_first", len)
    work = Work(Scope(las_vegas, 2, ()))
    (result,) = each_proof(work)
    assert result.verdict == "refuted"
    assert "TypeError" in result.reason
