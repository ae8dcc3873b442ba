"""The one interface between the base game and its variants.

A variant is a module with a function ``extend(ruleset, setup)``. It refuses a set-up that it
cannot play, or returns the ruleset with its components changed and its steps filled in.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from attrs import frozen

from dicespec.core.chance import Chance
from dicespec.core.game import Event, Phase
from dicespec.las_vegas.actions import Action
from dicespec.las_vegas.dice import Bet, Colour, Hand, Kind
from dicespec.las_vegas.state import Bills, State, Transition

Stakes = Mapping[Colour, Any]
"""How strongly each colour has bet on a casino: a count, or anything else that can be ordered."""

Ranking = Callable[[tuple[Bet, ...]], tuple[Stakes, tuple[Event, ...]]]


class Seats(NamedTuple):
    """How many may play, and the clause that says so."""

    fewest: int
    most: int
    clause: str


@frozen(kw_only=True)
class Ruleset:
    """The components that a set-up plays with, and the steps at which variants have a say."""

    seats: Seats
    casinos: tuple[int, ...]
    deck: Bills
    minimum: int
    hand: Hand
    white_dice: int
    #: The colours that keep what they win.
    contenders: Sequence[Colour]
    #: Bills and kinds of dice that leave play when they are used.
    spendable: tuple[int | Kind, ...] = ()
    #: Makers of the records that variants keep in a state, given the number of players.
    extras: tuple[Callable[[int], object], ...] = ()

    #: The rule for each kind of action in each phase.
    rules: Mapping[tuple[type[Phase], type[Action]], Callable[[State, Any], Transition]]
    #: The odds in each phase that chance decides.
    chances: Mapping[type[Phase], Callable[[State], Chance[Action]]]
    #: The sources of legal actions in each phase that a player decides.
    choices: Mapping[type[Phase], tuple[Callable[[State], tuple[Action, ...]], ...]]

    #: What a pile counts towards the minimum.
    worth: Callable[[Bills], int] = sum
    #: Each names a phase that must still come between the deal and the first turn.
    openings: tuple[Callable[[State], Phase | None], ...] = ()
    #: Each is told the casino and the new bets. One that changes the phase holds up the turn.
    after_placing: tuple[Callable[[State, int, tuple[Bet, ...]], Transition], ...] = ()
    #: Each names a phase that must still come between the last turn and the payout.
    before_payout: tuple[Callable[[State], Phase | None], ...] = ()
    #: Each takes off the casinos whatever must not be paid out.
    clearing: tuple[Callable[[State], Transition], ...] = ()
    #: Casinos that rank their bets in a way of their own.
    rankings: Mapping[int, Ranking] = {}
    #: Each is told the bills that every contender has just won.
    after_payout: tuple[Callable[[State, tuple[Bills, ...]], Transition], ...] = ()
    #: Money that a contender has besides bills.
    income: tuple[Callable[[State, Colour], int], ...] = ()
    #: Each refuses a table that its variant could not have.
    checks: tuple[Callable[[State], None], ...] = ()


def pending(state: State, steps: Iterable[Callable[[State], Phase | None]]) -> Phase | None:
    """Return the first phase that one of these steps still asks for."""
    for step in steps:
        if phase := step(state):
            return phase
    return None


def run(
    steps: Iterable[Callable[..., Transition]],
    state: State,
    events: tuple[Event, ...],
    *details: object,
) -> Transition:
    """Take each of these steps in turn, and add what it did to the events."""
    for step in steps:
        state, more = step(state, *details)
        events += more
    return state, events
