"""``scaled-minimum``: more players, richer casinos."""

from attrs import evolve

from dicespec.las_vegas.ruleset import Ruleset
from dicespec.las_vegas.setup import Setup


def extend(ruleset: Ruleset, setup: Setup) -> Ruleset:
    """$30,000 for two, and $10,000 for each more (:clause:`boulevard.scaled-minimum.amount`)."""
    return evolve(ruleset, minimum=30_000 + 10_000 * (setup.players - 2))
