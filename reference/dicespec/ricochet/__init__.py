"""Ricochet. The default lane is this project's own reconstruction.

Read ``box`` for the numbers. The rules then follow the rulebook's order: ``setup``, ``turn``,
``move``, ``pot``, ``colours``, ``match``, ``end``.
"""

from dicespec.ricochet.game import apply, chance_outcomes, legal_actions, sample, start
from dicespec.ricochet.setup import Setup
from dicespec.ricochet.state import (
    Action,
    Chance,
    Choice,
    Move,
    Pass,
    Roll,
    Section,
    Split,
    State,
    TakePot,
)

NAME = "ricochet"
BOOKS = ("ricochet",)
VARIANTS: tuple[str, ...] = ()

__all__ = [
    "BOOKS",
    "NAME",
    "VARIANTS",
    "Action",
    "Chance",
    "Choice",
    "Move",
    "Pass",
    "Roll",
    "Section",
    "Setup",
    "Split",
    "State",
    "TakePot",
    "apply",
    "chance_outcomes",
    "legal_actions",
    "sample",
    "start",
]
