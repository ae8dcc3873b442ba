"""Moving: which chips may take a roll, and where they come to rest."""

from itertools import permutations

from dicespec.core.errors import RuleViolation
from dicespec.ricochet import colours
from dicespec.ricochet.actions import Move, Roll, Split
from dicespec.ricochet.events import Moved, MovedFromPurple, Ricocheted
from dicespec.ricochet.lane import PURPLE
from dicespec.ricochet.speed import move_of, splits_of
from dicespec.ricochet.state import Squares, State, Update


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
    return tuple(listed)


def total_allowed(state: State, dice: Roll, chips: Squares) -> bool:
    """A seven must be split (:clause:`ricochet.move.seven`).

    A lone chip cannot split it, and so cannot move (:clause:`ricochet.move.lone-seven`).
    """
    return dice.total != 7 or (len(chips) == 1 and state.setup.lone_seven == "use-total")


def check_chip(state: State, square: int) -> None:
    """Players move their own chips (:clause:`ricochet.move.own-chip`), unless frozen."""
    chips = state.sections[state.turn].chips
    if square not in chips:
        raise RuleViolation("ricochet.move.own-chip", f"the player has no chip on square {square}")
    colours.check_not_frozen(state.setup.lane, square)


def check_total(state: State, dice: Roll, action: Move) -> None:
    """One chip takes the whole roll (:clause:`ricochet.move.total`).

    From PURPLE, that holds for a seven too (:clause:`ricochet.purple.seven`).
    """
    check_chip(state, action.square)
    if action.pips != dice.total:
        raise RuleViolation(
            "ricochet.move.total",
            f"a chip that moves alone takes the total, {dice.total}, not {action.pips}",
        )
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
        raise RuleViolation(
            "ricochet.move.split", f"a split moves one chip by {dice.low} and one by {dice.high}"
        )
    others = state.sections[state.turn].chips.count(second.square) - (first.square == second.square)
    if not others and second.square in (first.square, landing(state.setup.lane, first)):
        raise RuleViolation("ricochet.move.two-chips", "a split moves two different chips")
    check_chip(state, second.square)


def landing(lane: str, action: Move) -> int:
    """Find where a move ends. Only an exact count stops on GREEN (:clause:`ricochet.move.exact`).

    A chip heads for GREEN (:clause:`ricochet.move.forward`). With pips left there, it turns back
    (:clause:`ricochet.move.ricochet`) at the double line (:clause:`ricochet.move.double-line`),
    whether its owner likes it or not (:clause:`ricochet.move.always`).
    """
    green = len(lane) - 1
    return green - abs(green - action.square - action.pips)


def must_overshoot(state: State, dice: Roll) -> bool:
    """Whether the player can move, but only by carrying a chip past the double line."""
    green, legal = len(state.setup.lane) - 1, moves(state, dice)

    def overshoots(action: Move | Split) -> bool:
        if isinstance(action, Move):
            return action.square + action.pips > green
        fills_green = action.first.square + action.first.pips == green
        return overshoots(action.first) or (not fills_green and overshoots(action.second))

    return bool(legal) and all(map(overshoots, legal))


def total_event(state: State, action: Move) -> type[Moved]:
    """Tell a move that PURPLE forced from a free one."""
    return MovedFromPurple if state.setup.lane[action.square] == PURPLE else Moved


def advance(state: State, action: Move, moved: type[Moved]) -> Update:
    """Move one chip. Only the square it lands on acts (:clause:`ricochet.move.landing`)."""
    square = landing(state.setup.lane, action)
    event = moved(state.turn, action.square, action.pips, square)
    if square == action.square + action.pips:
        return colours.land(state, action.square, square, (event,))
    return colours.land(state, action.square, square, (event, Ricocheted(state.turn, square)))
