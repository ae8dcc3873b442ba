"""Put a set-up's ruleset together: the base game, then each variant that it names."""

from importlib import import_module
from typing import TYPE_CHECKING

from dicespec.core.errors import RuleViolation
from dicespec.las_vegas import box
from dicespec.las_vegas.dice import PLAIN
from dicespec.las_vegas.end import end_game
from dicespec.las_vegas.round import RULES
from dicespec.las_vegas.ruleset import Ruleset, Seats
from dicespec.las_vegas.state import largest_first

if TYPE_CHECKING:
    from dicespec.las_vegas.setup import Setup

# Variants join in this order, which is also the order in which they open a round.
_MODULES = {
    "solitaire": "boulevard.solitaire",
    "solo": "solo",
    "extra-dice": "boulevard.extra_dice",
    "scaled-minimum": "boulevard.scaled_minimum",
    "big-bills": "boulevard.big_bills",
    "large-dice": "boulevard.large_dice",
    "slot-machine": "boulevard.slot_machine",
    "kickers": "boulevard.kickers",
    "rainbow-bills": "boulevard.rainbow_bills",
    "bonus-cards": "boulevard.bonus_cards",
    "action-cards": "boulevard.action_cards",
    "phantom": "phantom",
}
VARIANTS = tuple(_MODULES)


def base_game(setup: "Setup") -> Ruleset:
    """Lay out the box.

    It seats two to five (:clause:`vegas.setup.players`) at six casinos
    (:clause:`vegas.setup.casinos`) with their dice (:clause:`vegas.setup.dice`), and
    holds the set-up's deck (:clause:`vegas.setup.deck`).
    """
    return Ruleset(
        seats=Seats(box.FEWEST_PLAYERS, box.MOST_PLAYERS, "vegas.setup.players"),
        casinos=box.CASINOS,
        deck=largest_first(bill for bill, count in setup.deck for _ in range(count)),
        minimum=setup.minimum,
        hand=(PLAIN,) * setup.dice,
        white_dice=box.WHITE_DICE,
        contenders=range(setup.players),
        table=RULES,
        ending=end_game,
    )


def assemble(setup: "Setup") -> Ruleset:
    """Return the ruleset of a set-up, or refuse one that cannot be played."""
    ruleset = base_game(setup)
    for variant in setup.variants:
        module = import_module(f"dicespec.las_vegas.{_MODULES[variant]}")
        ruleset = module.extend(ruleset, setup)
    fewest, most, clause = ruleset.seats
    if not fewest <= setup.players <= most:
        allowed = f"{fewest} to {most} players" if fewest < most else "one player"
        raise RuleViolation(clause, f"this game is for {allowed}, not {setup.players}")
    return ruleset
