"""Bots, simulation and pictures."""

from dicespec.play import pictures
from dicespec.play.bots import Bot, BotError, expert_bot, greedy_bot, random_bot
from dicespec.play.results import Outcome, Simulation, csv_rows
from dicespec.play.simulation import simulate

__all__ = [
    "Bot",
    "BotError",
    "Outcome",
    "Simulation",
    "csv_rows",
    "expert_bot",
    "greedy_bot",
    "pictures",
    "random_bot",
    "simulate",
]
