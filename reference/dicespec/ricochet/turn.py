"""A turn: roll, then move, take the POT or pass. The rules of moving are in the second half."""

from collections.abc import Callable, Mapping
from itertools import permutations
from typing import Any

from dicespec.core.checks import whole
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Events, remembered
from dicespec.core.house import a_seat, point
from dicespec.ricochet import colours, match, pot
from dicespec.ricochet import events as event
from dicespec.ricochet.setup import ORANGE, PURPLE
from dicespec.ricochet.state import (
    ROLLING,
    Choice,
    Choosing,
    Move,
    Pass,
    Roll,
    Split,
    Squares,
    State,
    TakePot,
    Update,
    changed,
)


def roll(state: State, action: Roll) -> Update:
    """Every turn opens with a roll (:clause:`ricochet.turn.roll`).

    That holds for a player with no chips, too (:clause:`ricochet.turn.no-chips`).
    """
    return changed(state, phase=Choosing(action)), (event.Rolled(state.turn, action),)


def choices(state: State, dice: Roll) -> tuple[Choice, ...]:
    """List the ways to play a roll."""
    actions: tuple[Choice, ...] = moves(state, dice)
    if pot.refusal(state, dice) is None:
        actions += (TakePot(),)
    if not actions or may_wait(state, dice):
        actions += (Pass(),)
    return actions


def may_wait(state: State, dice: Roll) -> bool:
    """Whether a switch lets this player pass of their own free will."""
    legal = moves(state, dice) if state.setup.overshoot == "optional" else ()
    if legal and all(overshoots(state.setup.lane, action) for action in legal):
        return True
    return state.setup.passing == "allowed" and colours.bound_chip(state) is None


def play_total(state: State, dice: Roll, action: Move) -> Update:
    """Move one chip."""
    check_total(state, dice, action)
    moved = event.MovedFromPurple if state.setup.lane[action.square] == PURPLE else event.Moved
    return end_move(state, dice, *advance(state, action, moved))


def play_split(state: State, dice: Roll, action: Split) -> Update:
    """Move two chips in the order named (:clause:`ricochet.move.order`).

    If the first fills a GREEN, the second stays put (:clause:`ricochet.match.at-once`).
    """
    check_split(state, dice, action)
    after, events = advance(state, action.first, event.MovedOneDie)
    if filled_green(state, after):
        return match.win_match(after, (*events, event.SecondDieDropped(state.turn)))
    after, more = advance(after, action.second, event.MovedOneDie)
    return end_move(state, dice, after, events + more)


def take_pot(state: State, dice: Roll, _action: TakePot) -> Update:
    """Taking the POT is the whole turn."""
    return end_turn(dice, *pot.take(state, dice))


def pass_turn(state: State, dice: Roll, _action: Pass) -> Update:
    """Pass only when nothing else is legal (:clause:`ricochet.turn.pass`).

    A chip may rest in WHITE, but its owner must still move (:clause:`ricochet.white.no-waiting`),
    or else take the POT (:clause:`ricochet.pot.forced`).
    """
    if not may_wait(state, dice):
        if moves(state, dice):
            raise RuleViolation("ricochet.turn.pass", "a player who can move may not pass")
        if pot.refusal(state, dice) is None:
            raise RuleViolation("ricochet.pot.forced", "a player who cannot move must take the POT")
    return end_turn(dice, state, (event.Passed(state.turn),))


def filled_green(before: State, after: State) -> bool:
    """Whether the mover has filled a GREEN in between."""
    return after.sections[before.turn].greens > before.sections[before.turn].greens


def end_move(before: State, dice: Roll, after: State, events: Events) -> Update:
    """Filling a GREEN wins the match (:clause:`ricochet.match.won`)."""
    if filled_green(before, after):
        return match.win_match(after, events)
    return end_turn(dice, after, events)


def end_turn(dice: Roll, state: State, events: Events) -> Update:
    """The next seat rolls, unless the match is dead."""
    if match.is_dead(state) and state.setup.dead_match == "void":
        return match.void_match(state, events)
    return changed(state, turn=next_seat(state, dice), phase=ROLLING), events


@point(a_seat)
def next_seat(state: State, roll: Roll) -> int:
    """Play passes clockwise, whatever the roll (:clause:`ricochet.turn.order`)."""
    return match.seat_after(state)


def moves(state: State, dice: Roll) -> tuple[Move | Split, ...]:
    """List every legal move once.

    Any movable chip may be left where it is (:clause:`ricochet.white.free`), unless it is the
    one that PURPLE binds.
    """
    if (bound := colours.bound_chip(state)) is not None:
        return (move_of(bound, dice.total),)
    chips = colours.movable(state.setup.lane, state.sections[state.turn].chips)
    listed: list[Move | Split] = []
    if total_allowed(state, dice, chips):
        listed += [move_of(square, dice.total) for square in dict.fromkeys(chips)]
    for one, other in dict.fromkeys(permutations(chips, 2)):
        listed += splits_of(one, other, dice.low, dice.high)
    if state.setup.overshoot == "total-only":
        listed = [each for each in listed if not half_overshoots(state.setup.lane, each)]
    return tuple(listed)


def total_allowed(state: State, dice: Roll, chips: Squares) -> bool:
    """A seven must be split (:clause:`ricochet.move.seven`).

    A lone chip cannot split it, and so cannot move (:clause:`ricochet.move.lone-seven`).
    """
    return dice.total != 7 or (len(chips) == 1 and state.setup.lone_seven == "use-total")


def check_chip(state: State, square: int) -> None:
    """Players move their own chips (:clause:`ricochet.move.own-chip`), unless frozen."""
    if square not in state.sections[state.turn].chips:
        raise RuleViolation("ricochet.move.own-chip", f"the player has no chip on square {square}")
    if state.setup.lane[square] == ORANGE:
        reason = f"the chip in ORANGE on square {square} is frozen"
        raise RuleViolation("ricochet.orange.frozen", reason)


def check_total(state: State, dice: Roll, action: Move) -> None:
    """One chip takes the whole roll (:clause:`ricochet.move.total`).

    From PURPLE, that holds for a seven too (:clause:`ricochet.purple.seven`).
    """
    check_chip(state, action.square)
    if action.pips != dice.total:
        reason = f"a chip that moves alone takes the total, {dice.total}, not {action.pips}"
        raise RuleViolation("ricochet.move.total", reason)
    if (bound := colours.bound_chip(state)) is not None:
        colours.check_bound(state.setup.lane, bound, action.square)
        return
    chips = colours.movable(state.setup.lane, state.sections[state.turn].chips)
    if not total_allowed(state, dice, chips):
        if len(chips) == 1:
            raise RuleViolation("ricochet.move.lone-seven", "one chip alone cannot play a seven")
        raise RuleViolation("ricochet.move.seven", "a seven must be split between two chips")


def check_split(state: State, dice: Roll, action: Split) -> None:
    """Each die moves one chip (:clause:`ricochet.move.split`).

    They are two different chips (:clause:`ricochet.move.two-chips`). A player with a chip in
    PURPLE cannot split (:clause:`ricochet.purple.total`), judged as the board stood when the
    dice were rolled (:clause:`ricochet.purple.when`).
    """
    first, second = action.first, action.second
    check_chip(state, first.square)
    if (bound := colours.bound_chip(state)) is not None:
        if bound in (first.square, second.square):
            raise RuleViolation("ricochet.purple.total", "a chip in PURPLE must take the total")
        colours.check_bound(state.setup.lane, bound, first.square)
    if (first.pips, second.pips) not in ((dice.low, dice.high), (dice.high, dice.low)):
        reason = f"a split moves one chip by {dice.low} and one by {dice.high}"
        raise RuleViolation("ricochet.move.split", reason)
    others = state.sections[state.turn].chips.count(second.square) - (first.square == second.square)
    lane = state.setup.lane
    if not others and second.square in (first.square, stop(lane, first.square, first.pips)):
        raise RuleViolation("ricochet.move.two-chips", "a split moves two different chips")
    check_chip(state, second.square)
    if state.setup.overshoot == "total-only" and half_overshoots(state.setup.lane, action):
        raise RuleViolation("ricochet.move.always", "half of a split may not pass the double line")


def stop(lane: str, square: int, pips: int) -> int:
    """Find where a move ends. Only an exact count stops on GREEN (:clause:`ricochet.move.exact`).

    A chip heads for GREEN (:clause:`ricochet.move.forward`). With pips left there, it turns back
    (:clause:`ricochet.move.ricochet`) at the double line (:clause:`ricochet.move.double-line`),
    whether its owner likes it or not (:clause:`ricochet.move.always`).
    """
    green = len(lane) - 1
    return green - abs(green - square - pips)


def _a_square(state: State, answer: object) -> int:
    return whole(answer, "a square", 0, len(state.setup.lane) - 1)


@point(_a_square)
def landing(state: State, square: int, pips: int) -> int:
    """A chip lands where its count ends."""
    return stop(state.setup.lane, square, pips)


def overshoots(lane: str, action: Move | Split) -> bool:
    """Whether a move carries a chip past the double line. A die that is not played carries none."""
    if isinstance(action, Move):
        return action.square + action.pips >= len(lane)
    fills_green = action.first.square + action.first.pips == len(lane) - 1
    return not fills_green and half_overshoots(lane, action)


def half_overshoots(lane: str, action: Move | Split) -> bool:
    """Whether this is a split, and either die is too much for its chip."""
    halves = (action.first, action.second) if isinstance(action, Split) else ()
    return any(overshoots(lane, half) for half in halves)


def advance(state: State, action: Move, moved: type[event.Moved]) -> Update:
    """Move one chip. Only the square it lands on acts (:clause:`ricochet.move.landing`)."""
    square = landing(state, action.square, action.pips)
    events: Events = (moved(state.turn, action.square, action.pips, square),)
    if square < len(state.setup.lane) - 1 < action.square + action.pips:
        events += (event.Ricocheted(state.turn, square),)
    return colours.land(state, action.square, square, events)


move_of = remembered(Move)


@remembered
def splits_of(one: int, other: int, low: int, high: int) -> tuple[Split, ...]:
    """Make a ``Split`` of two squares for each different order of the two dice."""
    orders = dict.fromkeys([(low, high), (high, low)])
    return tuple(Split(Move(one, first), Move(other, second)) for first, second in orders)


PLAYS: Mapping[type, Callable[[State, Roll, Any], Update]]
PLAYS = {Move: play_total, Split: play_split, TakePot: take_pot, Pass: pass_turn}
