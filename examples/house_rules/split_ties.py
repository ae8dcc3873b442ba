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


@rule.claim
def nobody_wins_more_than_the_casinos_held(step: Transition[State]) -> None:
    """Making change creates no money."""
    held = sum(sum(casino.bills) for casino in step.before.casinos)
    assert sum(step.after.money) - sum(step.before.money) <= held
