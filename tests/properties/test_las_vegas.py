"""What is true of every game of Las Vegas. Each claim cites its clause, and uses the public API.

A ``game`` is a tuple of steps. Each has the table ``before``, the ``action``, the table ``after``
and the ``events``.
"""

from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicespec import RuleViolation, las_vegas
from dicespec.las_vegas import WHITE, WHITE_DIE, Deal, Pass, Place, Roll, score_casino
from dicespec.verification.strategies import (
    empty_decks,
    games,
    level_finishes,
    multiway_ties,
    plays,
    setups,
    standard,
)

STANDARD = standard("las-vegas")
PHANTOM = setups("las-vegas", variants=["phantom"])


def all_bills(state):
    piles = [casino.bills for casino in state.casinos]
    return sorted(
        bill for heap in (state.deck, state.returned, *piles, *state.won) for bill in heap
    )


@given(games(STANDARD))
def test_bills_are_conserved(game):
    """No bill enters or leaves the game [vegas.setup.bills]."""
    for step in game:
        assert all_bills(step.after) == all_bills(step.before)


@given(games(STANDARD))
def test_dice_are_conserved(game):
    """Each player's eight dice are in hand or on a casino [vegas.setup.dice]."""
    for step in game:
        for seat, hand in enumerate(step.after.hands):
            assert len(hand) + sum(casino.count(seat) for casino in step.after.casinos) == 8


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


# The deal


@given(games(STANDARD))
def test_every_casino_holds_the_minimum(game):
    """No die is rolled until each casino holds $50,000 [vegas.deal.minimum]."""
    for step in of_kind(Roll, game):
        assert all(sum(casino.bills) >= 50_000 for casino in step.before.casinos)


@given(games(STANDARD))
def test_a_bill_goes_to_the_first_casino_under_the_minimum(game):
    """So no casino gets one too many [vegas.deal.order] [vegas.deal.enough]."""
    for step in of_kind(Deal, game):
        piles = [sorted(casino.bills) for casino in step.before.casinos]
        next(pile for pile in piles if sum(pile) < 50_000).append(step.action.bill)
        assert [sorted(casino.bills) for casino in step.after.casinos] == list(map(sorted, piles))


@given(games(STANDARD, most=12))
def test_every_bill_in_the_deck_is_as_likely_as_another(game):
    """[vegas.deal.random]"""
    for step in of_kind(Deal, game):
        deck = step.before.deck
        odds = {Deal(bill): Fraction(deck.count(bill), len(deck)) for bill in deck}
        assert dict(las_vegas.chance_outcomes(step.before)) == odds


@given(plays(empty_decks(STANDARD)))
def test_returned_bills_are_dealt_only_when_the_deck_is_used_up(game):
    """[vegas.deal.returned] [vegas.deal.reshuffle]"""
    for step in of_kind(Deal, game):
        before, after = step.before, step.after
        assert step.action.bill in before.deck
        if len(before.deck) > 1:
            assert after.returned == before.returned
        else:
            assert (after.deck, after.returned) == (before.returned, ())


@given(plays(empty_decks(STANDARD)))
def test_a_casino_stays_short_only_if_no_bill_is_left(game):
    """[vegas.deal.short]"""
    for step in of_kind(Roll, game):
        if any(sum(casino.bills) < 50_000 for casino in step.before.casinos):
            assert step.before.deck == step.before.returned == ()


# A turn


@given(games(STANDARD))
def test_the_first_player_begins_each_round(game):
    """The card moves one seat a round [vegas.turn.first] [vegas.round.first-player]."""
    for step in of_kind(Deal, game):
        table = step.after
        assert table.turn == table.first_player == (table.round - 1) % table.setup.players


@given(games(STANDARD, most=30))
def test_a_player_rolls_every_die_in_hand(game):
    """[vegas.turn.roll]"""
    for step in of_kind(Roll, game):
        hand = step.before.hands[step.before.turn]
        assert len(step.action.dice) == len(hand)
        assert refusal(step.before, Roll([1] * (len(hand) + 1))) == "vegas.turn.roll"
        assert (step.after.turn, step.after.roll) == (step.before.turn, step.action)


@given(games(STANDARD, most=30))
def test_a_player_must_choose_a_number_that_was_rolled(game):
    """[vegas.turn.choose] [vegas.turn.no-pass]"""
    for step in of_kind(Roll, game):
        rolled = {die.face for die in step.action.dice}
        assert set(las_vegas.legal_actions(step.after)) == set(map(Place, rolled))
        assert refusal(step.after, Pass()) == "vegas.turn.no-pass"
        for number in {1, 2, 3, 4, 5, 6} - rolled:
            assert refusal(step.after, Place(number)) == "vegas.turn.choose"


@given(games(STANDARD))
def test_all_the_dice_that_show_the_number_go_on_its_casino(game):
    """[vegas.turn.place]"""
    for step in of_kind(Place, game):
        if not ends_the_round(step):
            assert [counts(step.after, casino) for casino in step.after.casinos] == placed(step)


@given(games(STANDARD))
def test_play_passes_to_the_next_seat_that_has_dice(game):
    """[vegas.turn.order] [vegas.turn.skip]"""
    for step in of_kind(Place, game):
        if not ends_the_round(step):
            players = step.before.setup.players
            clockwise = [(step.before.turn + n) % players for n in range(1, players + 1)]
            assert step.after.turn == next(seat for seat in clockwise if step.after.hands[seat])


# The payout

PILES = st.lists(st.sampled_from(range(10_000, 100_000, 10_000)), min_size=1, max_size=5)
DICE = st.lists(st.integers(0, 4) | st.integers(0, 8), min_size=2, max_size=5)
ROUND_ENDS = games(STANDARD) | plays(multiway_ties(STANDARD), most=1)


@given(games(STANDARD))
def test_the_casinos_pay_when_the_last_die_is_placed(game):
    """And not before [vegas.payout.when]."""
    for step in of_kind(Place, game):
        last = sum(map(sum, placed(step))) == 8 * step.before.setup.players
        assert ends_the_round(step) == last
        assert last or step.after.won == step.before.won


@given(ROUND_ENDS)
def test_payouts_go_by_rank_and_ties_cancel(game):
    """[vegas.payout.most-dice] [vegas.payout.runners-up] [vegas.payout.ties]"""
    for step in filter(ends_the_round, game):
        due = [list(bills) for bills in step.before.won]
        for casino, dice in zip(step.before.casinos, placed(step), strict=True):
            ranked = sorted((n for n in dice if n > 0 and dice.count(n) == 1), reverse=True)
            for count, bill in zip(ranked, sorted(casino.bills, reverse=True), strict=False):
                due[dice.index(count)].append(bill)
        assert list(map(sorted, step.after.won)) == list(map(sorted, due))


@given(ROUND_ENDS)
def test_bills_that_nobody_wins_go_back(game):
    """[vegas.payout.returned]"""
    for step in filter(ends_the_round, game):
        before, after = step.before, step.after
        offered = sum(sum(casino.bills) for casino in before.casinos)
        unwon = offered - (sum(after.money) - sum(before.money))
        assert sum(after.deck + after.returned) == sum(before.deck + before.returned) + unwon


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


# The next round, and the end


@given(games(STANDARD))
def test_a_payout_clears_the_table(game):
    """The dice go back, and a new deal begins [vegas.round.dice-back] [vegas.round.new-deal]."""
    for step in filter(ends_the_round, game):
        assert all(len(hand) == 8 for hand in step.after.hands)
        assert all(casino.bills == casino.bets == () for casino in step.after.casinos)
        assert step.after.is_over or step.after.expects == "deal"


@given(games(STANDARD))
def test_a_game_has_four_rounds(game):
    """[vegas.end.four-rounds]"""
    assert [step.before.round for step in filter(ends_the_round, game)] == [1, 2, 3, 4]
    assert [step.after.is_over for step in game] == [False] * (len(game) - 1) + [True]


@given(games(STANDARD) | plays(level_finishes(STANDARD)))
def test_the_most_money_wins_and_then_the_most_bills(game):
    """Or they share [vegas.end.most-money] [vegas.end.most-bills] [vegas.end.shared]."""
    end = game[-1].after
    scores = [(sum(bills), len(bills)) for bills in end.won]
    assert end.winners == tuple(seat for seat, score in enumerate(scores) if score == max(scores))


# The phantom player


@given(games(PHANTOM))
def test_the_eight_white_dice_are_conserved(game):
    """Three players leave two over [vegas.phantom.share] [vegas.phantom.spare]."""
    for step in of_kind(Place, game):
        table = step.before
        held = sum(hand.count(WHITE_DIE) for hand in table.hands)
        left_out = table.setup.players == 3 and table.setup.spare_white == "left-out"
        assert held + sum(casino.count(WHITE) for casino in table.casinos) == 8 - 2 * left_out


@given(games(PHANTOM))
def test_white_dice_go_with_the_number(game):
    """[vegas.phantom.place] [vegas.phantom.white-number]"""
    for step in of_kind(Place, game):
        if not ends_the_round(step):
            number = step.action.number
            white = step.before.roll.dice.count(las_vegas.Die(number, WHITE_DIE))
            before, after = (table.casinos[number - 1] for table in (step.before, step.after))
            assert after.count(WHITE) == before.count(WHITE) + white


@given(PILES, DICE, st.integers(0, 8))
def test_white_ranks_as_a_player_and_keeps_nothing(bills, dice, white):
    """[vegas.phantom.rank] [vegas.phantom.returned]"""
    payout = score_casino(bills, dice, white)
    assert payout.won == score_casino(bills, [*dice, white]).won[:-1]
    assert Counter(filter(None, payout.won)) + Counter(payout.returned) == Counter(bills)


# What the claims above are written in


def of_kind(kind, game):
    return (step for step in game if isinstance(step.action, kind))


def ends_the_round(step):
    return step.after.is_over or step.after.round > step.before.round


def counts(table, casino):
    return [casino.count(seat) for seat in range(table.setup.players)]


def placed(step):
    """Each seat's dice on each casino, once the chosen number has been put down."""
    table, number = step.before, step.action.number
    dice = [counts(table, casino) for casino in table.casinos]
    dice[number - 1][table.turn] += [die.face for die in table.roll.dice].count(number)
    return dice


def refusal(table, action):
    with pytest.raises(RuleViolation) as refused:
        las_vegas.apply(table, action)
    return refused.value.clause
