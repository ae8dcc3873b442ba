"""What is true of every game of Las Vegas. Each claim cites its clause.

A ``game`` is a tuple of steps. Each has the table ``before``, the ``action``, the table ``after``
and the ``events``. The other claims about a step are in ``kits/las_vegas/claims.py``.
"""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicespec import RuleViolation, las_vegas
from dicespec.kits.las_vegas.oracle import all_bills, payout
from dicespec.las_vegas import Roll, score_casino
from dicespec.verification.strategies import games, standard

STANDARD = standard("las-vegas")


@given(games(STANDARD))
def test_bills_are_conserved(game):
    """No bill enters or leaves the game [vegas.setup.bills]."""
    for step in game:
        assert all_bills(step.after) == all_bills(step.before)


@given(games(STANDARD))
def test_every_casino_holds_the_minimum(game):
    """No die is rolled until each casino holds $50,000 [vegas.deal.minimum]."""
    for step in game:
        if isinstance(step.action, Roll):
            assert all(sum(casino.bills) >= 50_000 for casino in step.before.casinos)


# The set-up


@given(st.integers(0, 9))
def test_two_to_five_play(players):
    """[vegas.setup.players]"""
    if 2 <= players <= 5:
        assert len(las_vegas.start(las_vegas.Setup(players)).hands) == players
    else:
        with pytest.raises(RuleViolation, match=r"vegas\.setup\.players"):
            las_vegas.Setup(players)


@given(STANDARD)
def test_the_box_holds_six_casinos_and_54_bills(setup):
    """[vegas.setup.casinos] [vegas.setup.deck]"""
    table = las_vegas.start(setup)
    assert len(table.casinos) == 6
    assert [table.deck.count(tens * 10_000) for tens in range(1, 10)] == [6, 8, 8, 6, 6, 5, 5, 5, 5]
    assert len(table.deck) == 54


# One casino

PILES = st.lists(st.sampled_from(range(10_000, 100_000, 10_000)), min_size=1, max_size=5)
DICE = st.lists(st.integers(0, 4) | st.integers(0, 8), min_size=2, max_size=5)


@given(PILES, DICE)
def test_players_who_tie_win_nothing(bills, dice):
    """At any rank [vegas.payout.ties], even if that is all of them [vegas.payout.all-tied]."""
    won = score_casino(bills, dice).won
    assert all(won[seat] == 0 for seat, count in enumerate(dice) if dice.count(count) > 1)


@given(PILES, DICE)
def test_a_player_with_no_dice_there_wins_nothing(bills, dice):
    """However many bills are left [vegas.payout.no-dice]."""
    assert score_casino(bills, [*dice, 0]).won == (*score_casino(bills, dice).won, 0)


@given(PILES, DICE)
def test_seat_order_does_not_change_a_payout(bills, dice):
    """[vegas.payout.most-dice]"""
    assert score_casino(bills, dice[::-1]).won == score_casino(bills, dice).won[::-1]


# A whole game


@given(games(STANDARD))
def test_a_game_has_four_rounds(game):
    """[vegas.end.four-rounds]"""
    assert list(dict.fromkeys(step.before.round for step in game)) == [1, 2, 3, 4]
    assert [step.after.is_over for step in game] == [False] * (len(game) - 1) + [True]


# The phantom player


@given(PILES, DICE, st.integers(0, 8))
def test_scoring_a_casino_agrees_with_the_oracle(bills, dice, white):
    """With white dice or without [vegas.payout.runners-up] [vegas.payout.returned]."""
    scored = score_casino(bills, dice, white)
    assert (scored.won, scored.returned) == payout(bills, dice, white)


@given(PILES, DICE, st.integers(0, 8))
def test_white_ranks_as_a_player_and_keeps_nothing(bills, dice, white):
    """[vegas.phantom.rank] [vegas.phantom.returned]"""
    scored = score_casino(bills, dice, white)
    assert scored.won == score_casino(bills, [*dice, white]).won[:-1]
    assert Counter(filter(None, scored.won)) + Counter(scored.returned) == Counter(bills)
