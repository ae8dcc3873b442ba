"""Bots, simulation, pictures and charts."""

from dicespec.play import charts, pictures
from dicespec.play.bots import Bot, BotError, expert_bot, greedy_bot, random_bot
from dicespec.play.simulation import Outcome, Simulation, csv_rows, simulate

__all__ = [
    "Bot",
    "BotError",
    "Outcome",
    "Simulation",
    "charts",
    "csv_rows",
    "expert_bot",
    "greedy_bot",
    "pictures",
    "random_bot",
    "simulate",
]
