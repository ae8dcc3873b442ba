"""Directed cases: short games, each aimed at a few clauses, that chance would seldom find.

The cases are data, in a kit's ``cases`` folder: one TOML file for each section of a rulebook,
and an index. ``script`` gives their form.
"""

from dicespec.scenarios.case import Case
from dicespec.scenarios.collection import cases
from dicespec.scenarios.payouts import PayoutCase, payout_cases

__all__ = ["Case", "PayoutCase", "cases", "payout_cases"]
