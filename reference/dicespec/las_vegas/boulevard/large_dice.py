"""``large-dice``: one die in each hand counts double."""

from attrs import evolve

from dicespec.core.errors import RuleViolation
from dicespec.las_vegas.dice import Kind, exchanged
from dicespec.las_vegas.ruleset import Ruleset
from dicespec.las_vegas.setup import Setup

LARGE = Kind("b", "large", weight=2)


def extend(ruleset: Ruleset, setup: Setup) -> Ruleset:
    """One of each player's dice is large (:clause:`boulevard.large-dice.hand`).

    It counts as two (:clause:`boulevard.large-dice.weight`). The box has seven
    (:clause:`boulevard.large-dice.players`).
    """
    if setup.players > 7:
        raise RuleViolation(
            "boulevard.large-dice.players", f"there are 7 large dice, too few for {setup.players}"
        )
    return evolve(ruleset, hand=exchanged(ruleset.hand, LARGE, 1))
