"""What a table and each choice at it are worth: exactly if that is in reach, or else estimated."""

from dicespec.analysis.ranking import odds
from dicespec.analysis.results import Figure, Odds, RankedChoice

__all__ = ["Figure", "Odds", "RankedChoice", "odds"]
