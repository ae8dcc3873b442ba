"""``extra-dice``: three more colours, and two more white dice."""

from attrs import evolve

from dicespec.core.errors import RuleViolation
from dicespec.las_vegas.ruleset import Ruleset, Seats
from dicespec.las_vegas.setup import Setup


def extend(ruleset: Ruleset, setup: Setup) -> Ruleset:
    """Seat up to eight (:clause:`boulevard.extra-dice.players`).

    Ten white dice let five play with the phantom (:clause:`boulevard.extra-dice.white`), but
    no more than five (:clause:`boulevard.extra-dice.phantom-limit`).
    """
    if "phantom" in setup.variants and setup.players > 5:
        raise RuleViolation(
            "boulevard.extra-dice.phantom-limit",
            f"the white dice are enough for 5 players, not {setup.players}",
        )
    return evolve(
        ruleset,
        seats=Seats(2, 8, "boulevard.extra-dice.players"),
        white_dice=10 if setup.players == 5 else ruleset.white_dice,
    )
