"""A turn: roll the dice in hand, choose a number, and place the dice that show it."""

from collections import Counter
from collections.abc import Callable
from functools import reduce

from dicespec.core.chance import Distribution
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Events, remembered, replaced, without
from dicespec.core.wording import counted, joined
from dicespec.las_vegas.dice import Bet, Die, Hand, Pass, Place, Roll, bets_of, showing, throw
from dicespec.las_vegas.events import Placed, Rolled, Skipped
from dicespec.las_vegas.state import ROLLING, Casino, Choosing, State, Update, changed

Casinos = tuple[Casino, ...]

_placed = remembered(Placed)


def next_roll(state: State) -> Distribution[Roll]:
    """Every die in hand is fair."""
    return throw(state.hands[state.turn])


def roll(state: State, action: Roll) -> Update:
    """Roll all the dice in hand (:clause:`vegas.turn.roll`)."""
    require_dice(action, state.hands[state.turn], "vegas.turn.roll")
    choosing, event = _after_rolling(state.turn, action)
    return changed(state, phase=choosing), (event,)


@remembered
def _after_rolling(seat: int, action: Roll) -> tuple[Choosing, Rolled]:
    return Choosing(action), Rolled(seat, action.dice)


def placings(state: State) -> tuple[Place, ...]:
    """Offer every number rolled (:clause:`vegas.turn.choose`).

    It makes no difference which dice show it (:clause:`vegas.phantom.white-number`).
    """
    return places_of(rolled(state).numbers)


def refuse_pass(_state: State, _action: Pass) -> Update:
    """A player with dice must bet (:clause:`vegas.turn.no-pass`)."""
    raise RuleViolation("vegas.turn.no-pass", "a player who has dice must roll and place some")


def place(state: State, action: Place) -> Update:
    """Bet a number on the casino that bears it."""
    return bet(state, action.number, action.number, _placed)


def bet(state: State, number: int, casino: int, placed: Callable[..., Placed]) -> Update:
    """Place every die that shows the number (:clause:`vegas.turn.place`); the rest stay in hand.

    White dice go with the player's own (:clause:`vegas.phantom.place`).
    """
    seat = state.turn
    dice, hand = showing(rolled(state), number)
    if not dice:
        raise RuleViolation("vegas.turn.choose", f"no die in the roll shows a {number}")
    casinos = with_bets(state.casinos, casino, bets_of(seat, dice))
    state = changed(state, casinos=casinos, hands=replaced(state.hands, seat, hand))
    return state, (placed(seat, casino, dice),)


def next_turn(state: State, events: Events) -> Update:
    """Play passes clockwise (:clause:`vegas.turn.order`).

    Only an empty hand is skipped (:clause:`vegas.turn.skip`); white dice are enough to take a
    turn (:clause:`vegas.phantom.white-hand`).
    """
    seat = state.turn
    while not state.hands[seat := (seat + 1) % state.setup.players]:
        events += (Skipped(seat),)
    return changed(state, turn=seat, phase=ROLLING), events


def rolled(state: State) -> Roll:
    """Return the roll that the player is choosing from."""
    assert isinstance(state.phase, Choosing)
    return state.phase.roll


def fair(dice: Callable[[State], Hand]) -> Callable[[State], Distribution[Roll]]:
    """Give the odds of a variant's roll, from the function that picks its dice."""
    return lambda state: throw(dice(state))


def require_dice(action: Roll, hand: Hand, clause: str) -> None:
    """Refuse a roll of any dice but these."""
    if action.hand != hand:
        raise RuleViolation(clause, f"{_listing(hand)} must be rolled, not {_listing(action.hand)}")


def _listing(hand: Hand) -> str:
    kinds = Counter(kind.name for kind in hand)
    dice = [counted(count, f"{name} die", f"{name} dice") for name, count in kinds.items()]
    return joined(dice or ["no dice"])


def with_bets(casinos: Casinos, number: int, bets: tuple[Bet, ...]) -> Casinos:
    """Add bets to one casino."""
    casino = casinos[number - 1]
    casino = Casino(casino.bills, tuple(sorted(casino.bets + bets)))
    return replaced(casinos, number - 1, casino)


def without_bets(casinos: Casinos, number: int, bets: tuple[Bet, ...]) -> Casinos:
    """Take bets off one casino."""
    casino = casinos[number - 1]
    casino = Casino(casino.bills, reduce(without, bets, casino.bets))
    return replaced(casinos, number - 1, casino)


def scatter(state: State, dice: tuple[Die, ...]) -> State:
    """Put each of these dice on the casino that it shows, with no choice made."""
    casinos = state.casinos
    for each in bets_of(state.turn, dice):
        casinos = with_bets(casinos, each.die.face, (each,))
    return changed(state, casinos=casinos)


@remembered
def places_of(numbers: tuple[int, ...]) -> tuple[Place, ...]:
    """Make a ``Place`` of each number."""
    return tuple(map(Place, numbers))
