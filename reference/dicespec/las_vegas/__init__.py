"""Las Vegas, with its phantom variant and the Boulevard expansion.

The rules read in the rulebook's order: ``setup``, ``deal``, ``turn``, ``payout``, ``round``,
``end``, ``phantom``.
"""

from dicespec.las_vegas.actions import Action, Deal, Pass, Place, Roll
from dicespec.las_vegas.assembly import VARIANTS
from dicespec.las_vegas.dice import PLAIN, WHITE, WHITE_DIE, Die
from dicespec.las_vegas.game import apply, chance_outcomes, legal_actions, sample, start
from dicespec.las_vegas.payout import Payout, score_casino
from dicespec.las_vegas.setup import Setup
from dicespec.las_vegas.state import Casino, State

NAME = "las-vegas"
BOOKS = ("vegas", "boulevard")

__all__ = [
    "BOOKS",
    "NAME",
    "PLAIN",
    "VARIANTS",
    "WHITE",
    "WHITE_DIE",
    "Action",
    "Casino",
    "Deal",
    "Die",
    "Pass",
    "Payout",
    "Place",
    "Roll",
    "Setup",
    "State",
    "apply",
    "chance_outcomes",
    "legal_actions",
    "sample",
    "score_casino",
    "start",
]
