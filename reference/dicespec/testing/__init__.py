"""Test a Python engine against the rules, with a few lines of glue and one assertion."""

from dicespec.testing.assertion import assert_conforms
from dicespec.testing.games import LasVegasAdapter, RicochetAdapter

__all__ = ["LasVegasAdapter", "RicochetAdapter", "assert_conforms"]
