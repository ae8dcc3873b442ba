"""What is true of every game of Ricochet. Each claim cites its clause.

A ``game`` is a tuple of steps. Each has the board ``before``, the ``action``, the board ``after``
and the ``events``. The other claims about a step are in ``kits/ricochet/claims.py``.
"""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicespec import RuleViolation, ricochet
from dicespec.ricochet import Move, Pass, Split, TakePot
from dicespec.verification.strategies import games, plays, positions, standard

STANDARD = standard("ricochet")
PLAYS = plays(positions(STANDARD), most=20)
LANE = "SWWWBBRWWPPWOWPWG"  # This project's own [ricochet.setup.lane].


def all_chips(board):
    return board.pot + sum(len(each.chips) + each.greens + each.reserve for each in board.sections)


@given(games(STANDARD) | PLAYS)
def test_chips_are_conserved(game):
    """There are always twenty chips for each player [ricochet.setup.chips]."""
    for step in game:
        assert all_chips(step.after) == 20 * step.after.setup.players


# The set-up


@given(st.integers(0, 9))
def test_two_to_four_start_with_five_chips_on_start(players):
    """[ricochet.setup.players] [ricochet.setup.start]"""
    if 2 <= players <= 4:
        board = ricochet.start(ricochet.Setup(players))
        section = ricochet.Section((0, 0, 0, 0, 0), greens=0, reserve=15)
        assert board.sections == (section,) * players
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


# What a player may choose


@given(PLAYS)
def test_a_player_passes_only_with_nothing_else_to_do(game):
    """[ricochet.turn.pass] [ricochet.pot.forced] [ricochet.white.no-waiting]"""
    for board, legal in choices(game):
        assert (Pass() in legal) == (legal == [Pass()])
        assert Pass() in legal or refusal(board, Pass())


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
def test_doubles_may_take_a_pot_that_has_chips(game):
    """[ricochet.pot.doubles] [ricochet.pot.empty] [ricochet.pot.in-purple]"""
    for board, legal in choices(game):
        assert (TakePot() in legal) == (board.roll.low == board.roll.high and board.pot > 0)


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


# What the claims above are written in


def choices(game):
    """Each board at which a roll is to be played, with its legal actions."""
    boards = (step.before for step in game if step.before.expects == "choice")
    return ((board, list(ricochet.legal_actions(board))) for board in boards)


def own(board, colours):
    return [square for square in board.sections[board.turn].chips if LANE[square] in colours]


def refusal(board, action):
    with pytest.raises(RuleViolation) as refused:
        ricochet.apply(board, action)
    return refused.value.clause
