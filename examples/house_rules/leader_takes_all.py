"""Las Vegas: the leader takes the pile."""

from collections.abc import Callable

from dicespec import HouseRule, las_vegas
from dicespec.las_vegas import Places, Shares, State

text = "Whoever wins a casino's largest bill takes its other bills too."
amends = ["vegas.payout.most-dice", "vegas.payout.runners-up"]
rule = HouseRule(las_vegas, "leader-takes-all", text, amends)


@rule.replaces("payout")
def whole_pile(usual: Callable[..., Shares], state: State, casino: int, places: Places) -> Shares:
    """Ties cancel as usual, so there may be no leader."""
    shares = usual(state, casino, places)
    bills = state.casinos[casino - 1].bills if shares else ()
    return [dict.fromkeys(shares[0], bill) for bill in bills]
