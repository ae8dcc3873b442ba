"""Las Vegas: all unwon bills are shuffled back each round."""

from dicespec import HouseRule, las_vegas
from dicespec.las_vegas import Bills, State

text = "After each payout, the bills that nobody won are shuffled into the deck."
amends = ["vegas.deal.returned", "vegas.deal.reshuffle"]
rule = HouseRule(las_vegas, "shuffle-back", text, amends)


@rule.replaces("next_deck")
def with_the_unwon(usual: object, state: State) -> Bills:
    """A deck has no order, so there is nothing to shuffle."""
    return state.deck + state.returned
