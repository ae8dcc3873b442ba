"""Ricochet. The default lane is this project's own reconstruction.

The rules follow the rulebook: ``setup``, ``game``, ``turn``, ``pot``, ``colours``, ``match``.
"""

from dicespec.ricochet.game import apply, chance_outcomes, legal_actions, sample, start
from dicespec.ricochet.setup import POINTS, Setup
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
BOOKS: tuple[str, ...] = ("ricochet",)
VARIANTS: tuple[str, ...] = ()

__all__ = [
    "BOOKS",
    "NAME",
    "POINTS",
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
