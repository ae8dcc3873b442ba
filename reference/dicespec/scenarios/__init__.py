"""Directed cases: short games, each aimed at a few clauses, for corners that chance seldom finds.

The cases are data, in one TOML file for each section of a rulebook. ``script`` gives their form.
"""

from dicespec.scenarios.case import Case, PayoutCase
from dicespec.scenarios.collection import cases, payout_cases

__all__ = ["Case", "PayoutCase", "cases", "payout_cases"]
