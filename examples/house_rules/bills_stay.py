"""Las Vegas: unwon bills stay on the casino."""

from dicespec import HouseRule, las_vegas
from dicespec.las_vegas import Bills, State

text = "Bills that nobody wins stay on their casino, and count towards its next minimum."
amends = ["vegas.payout.returned", "vegas.payout.all-tied", "vegas.round.new-deal"]
rule = HouseRule(las_vegas, "bills-stay", text, amends)


@rule.replaces("bills_left")
def all_of_them(usual: object, state: State, casino: int, unwon: Bills) -> Bills:
    """None goes under the deck."""
    return unwon
