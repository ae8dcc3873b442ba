"""What is true of every game of Ricochet. Each claim cites its clause, and uses the public API.

A ``game`` is a tuple of steps. Each has the board ``before``, the ``action``, the board ``after``
and the ``events``. Most start from a generated board, so that rare turns come up often.
"""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicespec import RuleViolation, ricochet
from dicespec.ricochet import Move, Pass, Roll, Split, TakePot
from dicespec.ricochet.events import MatchVoided, MatchWon
from dicespec.verification.strategies import (
    games,
    last_greens,
    plays,
    positions,
    standard,
    void_matches,
)

STANDARD = standard("ricochet")
PLAYS = plays(positions(STANDARD), most=60)
LANE = "SWWWBBRWWPPWOWPWG"  # This project's own [ricochet.setup.lane].
GREEN = 16


def all_chips(board):
    return board.pot + sum(len(each.chips) + each.greens + each.reserve for each in board.sections)


@given(games(STANDARD) | PLAYS)
def test_chips_are_conserved(game):
    """There are always twenty chips for each player [ricochet.setup.chips]."""
    for step in game:
        assert all_chips(step.after) == 20 * step.after.setup.players


@given(PLAYS)
def test_a_lane_holds_one_chip(game):
    """So no section has more than five out [ricochet.setup.lanes]."""
    for step in game:
        assert all(len(each.chips) + each.greens <= 5 for each in step.after.sections)


# The set-up


@given(st.integers(0, 9))
def test_two_to_four_start_with_five_chips_on_start(players):
    """[ricochet.setup.players] [ricochet.setup.start]"""
    if 2 <= players <= 4:
        board = ricochet.start(ricochet.Setup(players))
        assert (
            board.sections == (ricochet.Section((0, 0, 0, 0, 0), greens=0, reserve=15),) * players
        )
        assert board.setup.lane == LANE
    else:
        with pytest.raises(RuleViolation, match=r"ricochet\.setup\.players"):
            ricochet.Setup(players)


@given(games(STANDARD, most=40))
def test_the_highest_roll_starts(game):
    """Those tied for it roll again [ricochet.setup.roll-off] [ricochet.setup.roll-off-tie]."""
    steps, seats = list(game), range(game[0].before.setup.players)
    while len(seats) > 1:
        rolls, steps = steps[: len(seats)], steps[len(seats) :]
        assert [step.before.turn for step in rolls] == list(seats)
        highest = max(step.action.total for step in rolls)
        seats = [step.before.turn for step in rolls if step.action.total == highest]
    assert (steps[0].before.turn, steps[0].before.expects) == (seats[0], "roll")


# A turn


@given(PLAYS)
def test_the_dice_are_a_fair_pair(game):
    """[ricochet.turn.roll]"""
    for step in of_kind(Roll, game[:6]):
        odds = dict(ricochet.chance_outcomes(step.before))
        assert odds[step.action] == Fraction(1 if step.action.low == step.action.high else 2, 36)
        assert sum(odds.values()) == 1


@given(PLAYS)
def test_play_passes_clockwise(game):
    """Even to a player with no chips [ricochet.turn.order] [ricochet.turn.no-chips]."""
    for step in within_a_match(game):
        assert step.after.turn == (step.before.turn + 1) % step.before.setup.players
        assert step.after.expects == "roll"


@given(PLAYS)
def test_a_player_passes_only_with_nothing_else_to_do(game):
    """[ricochet.turn.pass] [ricochet.pot.forced] [ricochet.white.no-waiting]"""
    for board, legal in choices(game):
        assert (Pass() in legal) == (legal == [Pass()])
        assert Pass() in legal or refusal(board, Pass())


# Moving


@given(PLAYS)
def test_any_free_chip_may_take_the_total_of_any_roll_but_seven(game):
    """[ricochet.move.total] [ricochet.move.seven] [ricochet.move.lone-seven]"""
    for board, legal in choices(game):
        if not own(board, "P"):
            total = board.roll.total
            totals = {Move(square, total) for square in own(board, "SWB") if total != 7}
            assert {move for move in legal if isinstance(move, Move)} == totals


@given(PLAYS)
def test_any_two_free_chips_may_take_one_die_each(game):
    """[ricochet.move.split] [ricochet.move.two-chips] [ricochet.move.own-chip]"""
    for board, legal in choices(game):
        if not own(board, "P"):
            chips, low, high = list(enumerate(own(board, "SWB"))), board.roll.low, board.roll.high
            pairs = [(one, other) for i, one in chips for j, other in chips if i != j]
            dice = [(low, high), (high, low)]
            splits = {Split(Move(a, x), Move(b, y)) for a, b in pairs for x, y in dice}
            assert {move for move in legal if isinstance(move, Split)} == splits


@given(PLAYS)
def test_a_chip_moves_its_pips_and_ricochets_off_green(game):
    """[ricochet.move.forward] [ricochet.move.ricochet] [ricochet.move.landing]"""
    for step in within_a_match(game):
        chips = own(step.before, "SWBPO")
        for move in moves(step.action):
            chips.remove(move.square)
            chips += [landing(move)] if LANE[landing(move)] != "R" else []
        assert list(step.after.sections[step.before.turn].chips) == sorted(chips)


@given(PLAYS)
def test_only_an_exact_count_fills_a_green_and_wins_the_match(game):
    """[ricochet.move.exact] [ricochet.match.won]"""
    for step in of_kind(Move | Split, game):
        exact = any(move.square + move.pips == GREEN for move in moves(step.action))
        before, after = (board.sections[step.before.turn] for board in (step.before, step.after))
        assert told(MatchWon, step) == exact
        assert step.after.is_over or after.greens == before.greens + exact


# The colours and the POT


@given(PLAYS)
def test_a_chip_that_lands_in_red_goes_to_the_pot(game):
    """[ricochet.red.pot]"""
    for step in within_a_match(game):
        if step.action != TakePot():
            assert step.after.pot == step.before.pot + landed(step).count("R")


@given(PLAYS)
def test_doubles_may_take_a_pot_that_has_chips(game):
    """[ricochet.pot.doubles] [ricochet.pot.empty] [ricochet.pot.in-purple]"""
    for board, legal in choices(game):
        assert (TakePot() in legal) == (board.roll.low == board.roll.high and board.pot > 0)


@given(PLAYS)
def test_taking_the_pot_moves_all_of_it_to_the_reserve(game):
    """[ricochet.pot.take]"""
    for step in of_kind(TakePot, within_a_match(game)):
        before, after = (board.sections[step.before.turn] for board in (step.before, step.after))
        assert (step.after.pot, after.reserve) == (0, before.reserve + step.before.pot)


@given(PLAYS)
def test_blue_captures(game):
    """Every rival chip in BLUE is taken [ricochet.blue.capture] [ricochet.blue.reserve]."""
    for step in within_a_match(game):
        if "B" in landed(step):
            mover, before, after = step.before.turn, step.before.sections, step.after.sections
            taken = len(rivals(step.before, mover, "B"))
            assert rivals(step.after, mover, "B") == []
            assert after[mover].reserve == before[mover].reserve + taken


@given(PLAYS)
def test_nothing_else_touches_a_rival(game):
    """[ricochet.white.safe] [ricochet.blue.safe]"""
    for step in within_a_match(game):
        mover, safe = step.before.turn, "SWPO" if "B" in landed(step) else "SWPOB"
        assert rivals(step.after, mover, safe) == rivals(step.before, mover, safe)


@given(PLAYS)
def test_the_chip_in_purple_nearest_green_must_take_the_total(game):
    """[ricochet.purple.first] [ricochet.purple.nearest] [ricochet.purple.total]"""
    for board, legal in choices(game):
        if purple := own(board, "P"):
            assert set(legal) - {TakePot()} == {Move(max(purple), board.roll.total)}


@given(PLAYS)
def test_a_chip_in_orange_is_frozen(game):
    """[ricochet.orange.frozen]"""
    for board, _ in choices(game):
        for square in own(board, "O"):
            assert refusal(board, Move(square, board.roll.total)) == "ricochet.orange.frozen"


# The end of a match, and of the game


@given(PLAYS)
def test_the_match_winner_takes_the_chips_in_play(game):
    """But none from START or the POT [ricochet.match.spoils] [ricochet.match.pot]."""
    for step in game:
        if told(MatchWon, step) and not step.after.is_over:
            kept, now, winner = holdings(step.before), holdings(step.after), step.before.turn
            assert now[:winner] + now[winner + 1 :] == kept[:winner] + kept[winner + 1 :]
            assert all(square == 0 for each in step.after.sections for square in each.chips)
            assert step.after.pot == step.before.pot + landed(step).count("R")


@given(PLAYS | plays(void_matches(STANDARD)))
def test_each_open_lane_is_staked_for_the_next_match(game):
    """While the reserve lasts [ricochet.match.refill] [ricochet.match.starter]."""
    for step in game:
        if (told(MatchWon, step) or told(MatchVoided, step)) and not step.after.is_over:
            for each in step.after.sections:
                assert len(each.chips) + each.greens == 5 or each.reserve == 0
            assert step.after.turn == (step.before.turn + 1) % step.before.setup.players


@given(plays(void_matches(STANDARD)))
def test_a_match_that_nobody_can_move_in_is_void(game):
    """Its frozen chips go to the POT, and nobody gains [ricochet.match.void]."""
    for step in of_kind(Move | Split | Pass, game):
        board = step.after
        if told(MatchVoided, step):
            assert sum(holdings(board)) <= sum(holdings(step.before))
            assert all(square == 0 for each in board.sections for square in each.chips)
        elif not told(MatchWon, step):
            assert any(LANE[square] != "O" for each in board.sections for square in each.chips)


@given(plays(last_greens(STANDARD)))
def test_the_fifth_green_ends_the_game(game):
    """Its player takes all but START [ricochet.end.five-greens] [ricochet.end.spoils]."""
    for step in game:
        mover, board = step.before.turn, step.after
        assert board.is_over == (told(MatchWon, step) and step.before.sections[mover].greens == 4)
        if board.is_over:
            others = sum(holdings(step.before)) - holdings(step.before)[mover]
            assert board.finisher == mover
            assert holdings(board)[mover] == all_chips(step.before) - others


@given(plays(last_greens(STANDARD)))
def test_the_most_chips_win(game):
    """[ricochet.end.most-chips] [ricochet.end.start-chips] [ricochet.end.shared]"""
    end = game[-1].after
    chips = holdings(end)
    leaders = tuple(seat for seat, count in enumerate(chips) if count == max(chips))
    assert end.winners == (leaders if end.is_over else ())


# What the claims above are written in


def of_kind(kind, game):
    return (step for step in game if isinstance(step.action, kind))


def told(kind, step):
    return any(isinstance(event, kind) for event in step.events)


def within_a_match(game):
    """The choices after which the same match goes on."""
    steps = of_kind(Move | Split | TakePot | Pass, game)
    return (step for step in steps if not told(MatchWon | MatchVoided, step))


def choices(game):
    """Each board at which a roll is to be played, with its legal actions."""
    boards = (step.before for step in game if step.before.expects == "choice")
    return ((board, list(ricochet.legal_actions(board))) for board in boards)


def moves(action):
    halves = [action.first, action.second] if isinstance(action, Split) else [action]
    return [half for half in halves if isinstance(half, Move)]


def landing(move):
    overshoot = max(0, move.square + move.pips - GREEN)
    return move.square + move.pips - 2 * overshoot


def landed(step):
    """The colours that the mover's chips come down on. No die is played after a GREEN."""
    return "".join(LANE[landing(move)] for move in moves(step.action)).partition("G")[0]


def own(board, colours):
    return [square for square in board.sections[board.turn].chips if LANE[square] in colours]


def rivals(board, mover, colours):
    chips = [(seat, square) for seat, each in enumerate(board.sections) for square in each.chips]
    return [(seat, square) for seat, square in chips if seat != mover and LANE[square] in colours]


def holdings(board):
    """Each seat's chips on START and in reserve."""
    return [each.chips.count(0) + each.reserve for each in board.sections]


def refusal(board, action):
    with pytest.raises(RuleViolation) as refused:
        ricochet.apply(board, action)
    return refused.value.clause
