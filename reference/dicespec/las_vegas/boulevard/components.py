"""``extra-dice``: three more colours, and two more white dice."""

from attrs import evolve

from dicespec.core.errors import RuleViolation
from dicespec.las_vegas import box
from dicespec.las_vegas.dice import Kind, exchanged
from dicespec.las_vegas.state import Ruleset, Seats, largest_first


def add_extra_dice(ruleset: Ruleset) -> Ruleset:
    """Seat up to eight (:clause:`boulevard.extra-dice.players`).

    Ten white dice let five play with the phantom (:clause:`boulevard.extra-dice.white`), but
    no more than five (:clause:`boulevard.extra-dice.phantom-limit`).
    """
    setup = ruleset.setup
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


def scale_minimum(ruleset: Ruleset) -> Ruleset:
    """$30,000 for two, and $10,000 for each more (:clause:`boulevard.scaled-minimum.amount`)."""
    setup = ruleset.setup
    if setup.minimum != box.MINIMUM:
        raise RuleViolation(
            "boulevard.scaled-minimum.amount",
            "scaled-minimum sets the minimum itself, so the switch cannot",
        )
    return evolve(ruleset, minimum=30_000 + 10_000 * (setup.players - 2))


BIG_BILL = 100_000


def add_big_bills(ruleset: Ruleset) -> Ruleset:
    """Five of them join the deck (:clause:`boulevard.big-bills.deck`)."""
    return evolve(ruleset, deck=largest_first(ruleset.deck + (BIG_BILL,) * 5))


LARGE = Kind("b", "large", weight=2)


def add_large_dice(ruleset: Ruleset) -> Ruleset:
    """One of each player's dice is large (:clause:`boulevard.large-dice.hand`).

    It counts as two (:clause:`boulevard.large-dice.weight`). The box has seven
    (:clause:`boulevard.large-dice.players`).
    """
    setup = ruleset.setup
    if setup.players > 7:
        raise RuleViolation(
            "boulevard.large-dice.players", f"there are 7 large dice, too few for {setup.players}"
        )
    return evolve(ruleset, hand=exchanged(ruleset.hand, LARGE, 1))
