"""A whole round: the deal, the opening, the turns, the payout, and the next round or the end.

``RULES``, at the foot, says what each phase waits for and which of these stages follows. A stage
leads into the next, until the game needs a bill, a roll or a choice.

The ruleset's ``openings``, ``after_placing`` and ``after_payout`` are for variants, and are empty
in the base game. A ``@point`` is a question that a house rule may answer otherwise. ``changed``
copies a state with some fields replaced.
"""

from collections.abc import Callable
from typing import Any

from attrs import frozen

from dicespec.core.chance import Distribution
from dicespec.core.game import Events, Phase
from dicespec.core.house import a_seat, answerer, point, yes_or_no
from dicespec.las_vegas import deal, payout, turn
from dicespec.las_vegas.dice import Action, Deal, Pass, Place, Roll
from dicespec.las_vegas.events import CardKept, LeftShort, PlayBegan, RoundBegan
from dicespec.las_vegas.state import (
    DEALING,
    ROLLING,
    Casino,
    Choosing,
    Dealing,
    Rolling,
    State,
    Update,
    changed,
    holding_the_card,
    pending,
)

_EMPTY = Casino()


def continue_deal(state: State, events: Events) -> Update:
    """1. Deal on until no casino is short, or no bill is left (:clause:`vegas.deal.short`)."""
    if state.deck and answerer(deal.needs_bill, state)(state, len(state.casinos)):
        return state, events  # While the last casino is short, no other need be asked.
    casino = deal.short_casino(state)
    if casino is None:
        return open_round(state, events)
    if not state.deck:
        return open_round(state, (*events, LeftShort(casino)))
    return state, events


def open_round(state: State, events: Events) -> Update:
    """2. Once the variants are ready, the First Player rolls (:clause:`vegas.turn.first`)."""
    if opening := pending(state, state.setup.ruleset.openings):
        return changed(state, phase=opening), events
    return changed(state, phase=ROLLING), (*events, PlayBegan(state.turn))


def opening_due(state: State) -> Phase | None:
    """Find what must still happen before the round's first turn."""
    # A house rule is shown the table as the deal left it, and may answer otherwise of a later one.
    if state.deck and deal.short_casino(changed(cleared(state), phase=DEALING)):
        return DEALING
    return pending(state, state.setup.ruleset.openings)


def end_turn(state: State, events: Events) -> Update:
    """3. After each placing the next player rolls, until nobody has a die left."""
    for hook in state.setup.ruleset.after_placing:
        state, events = hook(state, events)
        if not isinstance(state.phase, Choosing):  # A variant holds up play, as for a kick.
            return state, events
    if any(state.hands):
        return turn.next_turn(state, events)
    return close_round(state, events)


def close_round(state: State, events: Events) -> Update:
    """4. Every casino pays, now that all the dice are placed (:clause:`vegas.payout.when`)."""
    state, events = payout.pay_casinos(state, events)
    for hook in state.setup.ruleset.after_payout:
        state, events = hook(state, events)
    state, events = deal.restock(deal.with_next_deck(state), events)
    return next_round(state, events)


def next_round(state: State, events: Events) -> Update:
    """5. Stop after the last round, or deal the casinos afresh (:clause:`vegas.round.new-deal`).

    The usual ending is ``payout.end_game``.
    """
    if is_last_round(state):
        return state.setup.ruleset.ending(cleared(state), events)
    starter = next_starter(state)
    began = CardKept if starter == state.first_player else RoundBegan
    state = holding_the_card(changed(state, round=state.round + 1, phase=DEALING), starter)
    return continue_deal(cleared(state), (*events, began(state.round, starter)))


@point(yes_or_no)
def is_last_round(state: State) -> bool:
    """A game has four rounds (:clause:`vegas.end.four-rounds`)."""
    return state.round >= state.setup.rounds


@point(a_seat)
def next_starter(state: State) -> int:
    """The First Player card passes to the next seat (:clause:`vegas.round.first-player`)."""
    return (state.first_player + (state.setup.first_player == "rotates")) % state.setup.players


def cleared(state: State) -> State:
    """Give all the dice back (:clause:`vegas.round.dice-back`). The First Player is on turn."""
    return changed(
        state,
        turn=state.first_player,
        casinos=tuple([Casino(each.bills) if each.bills else _EMPTY for each in state.casinos]),
        hands=(state.setup.ruleset.hand,) * state.setup.players,
    )


Stage = Callable[[State, Events], Update]
"""A part of a round that needs no action. It adds to the events of the action that led to it."""


@frozen
class Rule:
    """One kind of action in one phase."""

    phase: type[Phase]
    action: type[Action]
    #: Carries the action out, or refuses it.
    play: Callable[[State, Any], Update]
    #: The odds, if chance decides.
    odds: Callable[[State], Distribution[Any]] | None = None
    #: The legal actions of this kind, if a player decides.
    options: Callable[[State], tuple[Any, ...]] | None = None
    #: What follows at once. With nothing, the game waits for the next action.
    then: Stage | None = None


RULES = (
    Rule(Dealing, Deal, deal.deal_bill, odds=deal.next_bill, then=continue_deal),
    Rule(Rolling, Roll, turn.roll, odds=turn.next_roll),
    Rule(Choosing, Place, turn.place, options=turn.placings, then=end_turn),
    Rule(Rolling, Pass, turn.refuse_pass),
    Rule(Choosing, Pass, turn.refuse_pass),
)
