"""``rainbow-bills``: bills whose value is drawn just before the payout."""

from attrs import evolve, frozen

from dicespec.core.game import Event, Phase
from dicespec.core.tuples import replaced, without
from dicespec.core.wording import Named
from dicespec.las_vegas.actions import Deal
from dicespec.las_vegas.boulevard.events import RainbowLost, RainbowReplaced
from dicespec.las_vegas.deal import draw, next_bill
from dicespec.las_vegas.payout import close_round
from dicespec.las_vegas.ruleset import Ruleset
from dicespec.las_vegas.setup import Setup
from dicespec.las_vegas.state import Bills, State, Transition, changed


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


def extend(ruleset: Ruleset, _setup: Setup) -> Ruleset:
    """Six rainbow bills join the deck (:clause:`boulevard.rainbow-bills.deck`)."""
    return evolve(
        ruleset,
        deck=ruleset.deck + (RAINBOW,) * 6,
        spendable=(*ruleset.spendable, RAINBOW),
        rules={**ruleset.rules, (Replacing, Deal): replace},
        chances={**ruleset.chances, Replacing: next_bill},
        worth=worth,
        before_payout=(*ruleset.before_payout, replacing),
        clearing=(*ruleset.clearing, drop_unreplaced),
    )


def worth(bills: Bills) -> int:
    """A rainbow bill counts as $40,000 (:clause:`boulevard.rainbow-bills.minimum`)."""
    return sum(40_000 if bill == RAINBOW else bill for bill in bills)


def first_rainbow(state: State) -> int | None:
    """Take the casinos in order (:clause:`boulevard.rainbow-bills.order`)."""
    numbers = state.setup.ruleset.casinos
    return next((number for number in numbers if RAINBOW in state.casinos[number - 1].bills), None)


def replacing(state: State) -> Phase | None:
    """No casino pays while one holds a rainbow bill that the deck can replace.

    That includes one dealt as a replacement (:clause:`boulevard.rainbow-bills.again`).
    """
    return Replacing() if state.deck and first_rainbow(state) else None


def replace(state: State, action: Deal) -> Transition:
    """Deal a bill in place of a rainbow bill (:clause:`boulevard.rainbow-bills.replace`)."""
    casino = first_rainbow(state)
    assert casino is not None
    event = RainbowReplaced(casino, action.bill)
    return close_round(*draw(discard(state, casino), casino, action.bill, event))


def drop_unreplaced(state: State) -> Transition:
    """With nothing left to deal, they just go (:clause:`boulevard.rainbow-bills.unreplaced`)."""
    events: tuple[Event, ...] = ()
    while casino := first_rainbow(state):
        state = discard(state, casino)
        events += (RainbowLost(casino),)
    return state, events


def discard(state: State, number: int) -> State:
    """A dealt rainbow bill leaves the game (:clause:`boulevard.rainbow-bills.leave`)."""
    casino = state.casinos[number - 1]
    casino = evolve(casino, bills=without(casino.bills, RAINBOW))
    return changed(state, casinos=replaced(state.casinos, number - 1, casino))
