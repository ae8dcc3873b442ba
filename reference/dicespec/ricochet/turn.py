"""A turn: roll, then move, take the POT or pass."""

from dicespec.core.errors import RuleViolation
from dicespec.ricochet import colours, match, move, pot
from dicespec.ricochet.actions import Choice, Move, Pass, Roll, Split, TakePot
from dicespec.ricochet.events import MovedOneDie, Passed, Rolled, SecondDieDropped
from dicespec.ricochet.speed import changed
from dicespec.ricochet.state import ROLLING, Choosing, Events, State, Update


def roll(state: State, action: Roll) -> Update:
    """Every turn opens with a roll (:clause:`ricochet.turn.roll`).

    That holds for a player with no chips, too (:clause:`ricochet.turn.no-chips`).
    """
    return changed(state, phase=Choosing(action)), (Rolled(state.turn, action),)


def choices(state: State, dice: Roll) -> tuple[Choice, ...]:
    """List the ways to play a roll."""
    actions: tuple[Choice, ...] = move.moves(state, dice)
    if pot.refusal(state, dice) is None:
        actions += (TakePot(),)
    if not actions or may_wait(state, dice):
        actions += (Pass(),)
    return actions


def may_wait(state: State, dice: Roll) -> bool:
    """Whether a switch lets this player pass of their own free will."""
    if state.setup.overshoot == "optional" and move.must_overshoot(state, dice):
        return True
    return state.setup.passing == "allowed" and colours.bound_chip(state) is None


def play_total(state: State, dice: Roll, action: Move) -> Update:
    """Move one chip."""
    move.check_total(state, dice, action)
    after, events = move.advance(state, action, move.total_event(state, action))
    return end_move(state, after, events)


def play_split(state: State, dice: Roll, action: Split) -> Update:
    """Move two chips in the order named (:clause:`ricochet.move.order`).

    If the first fills a GREEN, the second stays put (:clause:`ricochet.match.at-once`).
    """
    move.check_split(state, dice, action)
    after, events = move.advance(state, action.first, MovedOneDie)
    if filled_green(state, after):
        return match.win_match(after, (*events, SecondDieDropped(state.turn)))
    after, more = move.advance(after, action.second, MovedOneDie)
    return end_move(state, after, events + more)


def take_pot(state: State, dice: Roll, _action: TakePot) -> Update:
    """Taking the POT is the whole turn."""
    return end_turn(*pot.take(state, dice))


def pass_turn(state: State, dice: Roll, _action: Pass) -> Update:
    """Pass only when nothing else is legal (:clause:`ricochet.turn.pass`).

    A chip may rest in WHITE, but its owner must still move (:clause:`ricochet.white.no-waiting`),
    or else take the POT (:clause:`ricochet.pot.forced`).
    """
    if not may_wait(state, dice):
        if move.moves(state, dice):
            raise RuleViolation("ricochet.turn.pass", "a player who can move may not pass")
        if pot.refusal(state, dice) is None:
            raise RuleViolation("ricochet.pot.forced", "a player who cannot move must take the POT")
    return end_turn(state, (Passed(state.turn),))


def filled_green(before: State, after: State) -> bool:
    """Whether the mover has filled a GREEN in between."""
    return after.sections[before.turn].greens > before.sections[before.turn].greens


def end_move(before: State, after: State, events: Events) -> Update:
    """Filling a GREEN wins the match (:clause:`ricochet.match.won`)."""
    return (
        match.win_match(after, events) if filled_green(before, after) else end_turn(after, events)
    )


def end_turn(state: State, events: Events) -> Update:
    """Play passes clockwise (:clause:`ricochet.turn.order`)."""
    if match.is_dead(state) and state.setup.dead_match == "void":
        return match.void_match(state, events)
    return changed(state, turn=match.next_seat(state), phase=ROLLING), events
