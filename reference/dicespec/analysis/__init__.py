"""The chance of winning: at a table, after each choice there, and through a played game."""

from dicespec.analysis.advice import Odds, RankedChoice, odds
from dicespec.analysis.findings import Figure
from dicespec.analysis.hindsight import Review, ReviewedChoice, ReviewedSeat, review

__all__ = [
    "Figure",
    "Odds",
    "RankedChoice",
    "Review",
    "ReviewedChoice",
    "ReviewedSeat",
    "odds",
    "review",
]
