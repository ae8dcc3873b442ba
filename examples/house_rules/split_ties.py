"""Las Vegas: tied players split the bill."""

from dicespec import HouseRule, las_vegas
from dicespec.las_vegas import Places, Shares, State
from dicespec.verification.invariants import Transition

text = "Colours that tie split the bill of their place, in change from the bank."
amends = ["vegas.payout.ties", "vegas.payout.all-tied", "vegas.setup.bills"]
rule = HouseRule(las_vegas, "split-ties", text, amends)


@rule.replaces("payout")
def split(usual: object, state: State, casino: int, places: Places) -> Shares:
    """Each place takes one bill, however many colours share it."""
    prizes = zip(places, state.casinos[casino - 1].bills, strict=False)
    return [dict.fromkeys(level, bill // len(level)) for level, bill in prizes]


def money(state: State) -> int:
    """Add up the bills, wherever they are. A rainbow bill has no amount."""
    heaps = state.deck, state.returned, *state.won, *(casino.bills for casino in state.casinos)
    return sum(bill for heap in heaps for bill in heap if bill > 0)


@rule.claim
def making_change_creates_no_money(step: Transition[State]) -> None:
    """The bills in the game never come to more than they did."""
    assert money(step.after) <= money(step.before)
