"""Changes to the box alone: ``extra-dice``, ``scaled-minimum``, ``big-bills``, ``large-dice``."""

from dicespec.core.errors import RuleViolation
from dicespec.las_vegas import box
from dicespec.las_vegas.dice import Kind, exchanged
from dicespec.las_vegas.setup import Ruleset
from dicespec.las_vegas.state import largest_first


def add_extra_dice(ruleset: Ruleset) -> None:
    """Seat up to eight (:clause:`boulevard.extra-dice.players`).

    Ten white dice let five play with the phantom (:clause:`boulevard.extra-dice.white`), but
    no more than five (:clause:`boulevard.extra-dice.phantom-limit`).
    """
    setup = ruleset.setup
    if "phantom" in setup.variants and setup.players > 5:
        reason = f"the white dice are enough for 5 players, not {setup.players}"
        raise RuleViolation("boulevard.extra-dice.phantom-limit", reason)
    ruleset.seats = 2, 8, "boulevard.extra-dice.players"
    if setup.players == 5:
        ruleset.white_dice = 10


def scale_minimum(ruleset: Ruleset) -> None:
    """$30,000 for two, and $10,000 for each more (:clause:`boulevard.scaled-minimum.amount`)."""
    setup = ruleset.setup
    if setup.minimum != box.MINIMUM:
        reason = "scaled-minimum sets the minimum itself, so the switch cannot"
        raise RuleViolation("boulevard.scaled-minimum.amount", reason)
    ruleset.minimum = 30_000 + 10_000 * (setup.players - 2)


BIG_BILL = 100_000


def add_big_bills(ruleset: Ruleset) -> None:
    """Five of them join the deck (:clause:`boulevard.big-bills.deck`)."""
    ruleset.deck = largest_first(ruleset.deck + (BIG_BILL,) * 5)


LARGE = Kind("b", "large", weight=2)


def add_large_dice(ruleset: Ruleset) -> None:
    """One of each player's dice is large (:clause:`boulevard.large-dice.hand`).

    It counts as two (:clause:`boulevard.large-dice.weight`). The box has seven
    (:clause:`boulevard.large-dice.players`).
    """
    setup = ruleset.setup
    if setup.players > 7:
        reason = f"there are 7 large dice, too few for {setup.players}"
        raise RuleViolation("boulevard.large-dice.players", reason)
    ruleset.hand = exchanged(ruleset.hand, LARGE, 1)
