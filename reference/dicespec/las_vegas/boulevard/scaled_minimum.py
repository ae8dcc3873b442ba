"""``scaled-minimum``: more players, richer casinos."""

from attrs import evolve

from dicespec.core.errors import RuleViolation
from dicespec.las_vegas import box
from dicespec.las_vegas.ruleset import Ruleset
from dicespec.las_vegas.setup import Setup


def extend(ruleset: Ruleset, setup: Setup) -> Ruleset:
    """$30,000 for two, and $10,000 for each more (:clause:`boulevard.scaled-minimum.amount`)."""
    if setup.minimum != box.MINIMUM:
        raise RuleViolation(
            "boulevard.scaled-minimum.amount",
            "scaled-minimum sets the minimum itself, so the switch cannot",
        )
    return evolve(ruleset, minimum=30_000 + 10_000 * (setup.players - 2))
