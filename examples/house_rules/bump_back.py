"""Ricochet: a captured chip is bumped back instead of taken."""

from dicespec import HouseRule, ricochet
from dicespec.ricochet import State

text = "A chip that is caught in BLUE goes back to its owner's START."
rule = HouseRule(ricochet, "bump-back", text, ["ricochet.blue.capture", "ricochet.blue.reserve"])


@rule.replaces("captured")
def to_start(usual: object, state: State, rival: int, square: int) -> int:
    """START is square 0."""
    return 0
