"""What holds for every proof: scopes, progress, limits and errors."""

import pytest

from dicespec import RuleViolation, las_vegas
from dicespec.core.catalogue import clauses
from dicespec.core.errors import InputError
from dicespec.verification.proofs import prove

TINY = {"las-vegas": {}, "ricochet": {"lane": "SWWRRRRRRRRRG"}}


@pytest.mark.parametrize("game", TINY)
def test_each_result_states_its_claim_scope_and_cases(game):
    results = prove(game, 2, rulings=TINY[game])
    for result in results:
        assert (result.method, result.verdict) == ("exhaustive", "proved")
        assert all([result.claim, result.scope, result.cases, result.clauses])
        assert set(result.clauses) <= set(clauses())
    assert results == prove(game, 2, rulings=TINY[game])


def test_work_is_announced_and_then_counted_to_its_end():
    calls = []
    prove("ricochet", 2, rulings=TINY["ricochet"], on_progress=lambda *call: calls.append(call))
    assert calls[0] == ("every_move_is_lawful", 0, 56)
    assert calls[-1] == ("every_move_is_lawful", 56, 56)


def test_without_players_every_number_is_covered():
    assert "2 to 4 players" in prove("ricochet", rulings=TINY["ricochet"])[-1].scope
    assert (
        "2 to 3 players"
        in prove(las_vegas, variants=["action-cards"], rulings={"action-deck": {"reroll": 3}})[
            -1
        ].scope
    )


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


def test_rules_that_crash_prove_nothing(monkeypatch):
    monkeypatch.setattr(las_vegas, "score_casino", lambda bills, *_: bills[9])
    (result,) = prove("las-vegas", 2)
    assert not result.ok
    assert "IndexError" in result.reason
