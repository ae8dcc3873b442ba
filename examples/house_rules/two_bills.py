"""Las Vegas: two bills a casino."""

from dicespec import HouseRule, las_vegas
from dicespec.las_vegas import State

text = "Each casino is dealt two bills, whatever they are worth."
rule = HouseRule(las_vegas, "two-bills", text, ["vegas.deal.minimum", "vegas.deal.enough"])


@rule.replaces("needs_bill")
def fewer_than_two(usual: object, state: State, casino: int) -> bool:
    """Casinos are numbered from 1."""
    return len(state.casinos[casino - 1].bills) < 2
