"""``rainbow-bills``: bills whose value is drawn just before the payout."""

from attrs import frozen

from dicespec.core.game import Events, Phase, replaced, without
from dicespec.core.wording import Named
from dicespec.las_vegas.boulevard.events import RainbowLost, RainbowReplaced
from dicespec.las_vegas.deal import draw, next_bill
from dicespec.las_vegas.dice import Deal
from dicespec.las_vegas.round import Rule, close_round
from dicespec.las_vegas.setup import Ruleset
from dicespec.las_vegas.state import Bills, Casino, State, Update, changed


class Bill(Named):
    """The bill that shows no amount."""

    RAINBOW = -1


RAINBOW = Bill.RAINBOW


@frozen
class Replacing(Phase):
    """The dice are placed, and a casino still holds a rainbow bill."""

    expects = "deal"
    clause = "boulevard.rainbow-bills.replace"
    awaits = "a bill must be dealt in place of a rainbow bill"


def extend(ruleset: Ruleset) -> None:
    """Six rainbow bills join the deck (:clause:`boulevard.rainbow-bills.deck`)."""
    ruleset.deck += (RAINBOW,) * 6
    ruleset.spendable += (RAINBOW,)
    ruleset.worth = worth
    ruleset.add(Rule(Replacing, Deal, replace, odds=next_bill, then=resume))
    ruleset.after_placing += (hold_up_payout,)


def worth(bills: Bills) -> int:
    """A rainbow bill counts as $40,000 (:clause:`boulevard.rainbow-bills.minimum`)."""
    return sum(40_000 if bill == RAINBOW else bill for bill in bills)


def first_rainbow(state: State) -> int | None:
    """Take the casinos in order (:clause:`boulevard.rainbow-bills.order`)."""
    numbers = state.setup.ruleset.casinos
    return next((number for number in numbers if RAINBOW in state.casinos[number - 1].bills), None)


def replaceable(state: State) -> bool:
    """No casino pays while one holds a rainbow bill that the deck can replace.

    That includes one dealt as a replacement (:clause:`boulevard.rainbow-bills.again`).
    """
    return bool(state.deck and first_rainbow(state))


def hold_up_payout(state: State, events: Events) -> Update:
    """The rainbow bills are dealt with once the last die is placed."""
    if any(state.hands):
        return state, events
    if replaceable(state):
        return changed(state, turn=state.first_player, phase=Replacing()), events
    return drop_unreplaced(state, events)


def resume(state: State, events: Events) -> Update:
    """The casinos pay after the last replacement."""
    return (state, events) if replaceable(state) else close_round(*drop_unreplaced(state, events))


def replace(state: State, action: Deal) -> Update:
    """Deal a bill in place of a rainbow bill (:clause:`boulevard.rainbow-bills.replace`)."""
    casino = first_rainbow(state)
    assert casino is not None
    event = RainbowReplaced(casino, action.bill)
    return draw(discard(state, casino), casino, action.bill, event)


def drop_unreplaced(state: State, events: Events) -> Update:
    """With nothing left to deal, they just go (:clause:`boulevard.rainbow-bills.unreplaced`)."""
    while casino := first_rainbow(state):
        state = discard(state, casino)
        events += (RainbowLost(casino),)
    return state, events


def discard(state: State, number: int) -> State:
    """A dealt rainbow bill leaves the game (:clause:`boulevard.rainbow-bills.leave`)."""
    casino = state.casinos[number - 1]
    casino = Casino(without(casino.bills, RAINBOW), casino.bets)
    return changed(state, casinos=replaced(state.casinos, number - 1, casino))
