"""``big-bills``: $100,000 bills."""

from attrs import evolve

from dicespec.las_vegas.ruleset import Ruleset
from dicespec.las_vegas.setup import Setup
from dicespec.las_vegas.state import largest_first

BIG_BILL = 100_000


def extend(ruleset: Ruleset, _setup: Setup) -> Ruleset:
    """Five of them join the deck (:clause:`boulevard.big-bills.deck`)."""
    return evolve(ruleset, deck=largest_first(ruleset.deck + (BIG_BILL,) * 5))
