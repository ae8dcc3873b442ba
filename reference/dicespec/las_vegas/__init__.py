"""Las Vegas, with its phantom variant and the Boulevard expansion.

Read ``box`` for the numbers, and ``round`` for the whole of a round. Its parts are in ``deal``,
``turn`` and ``payout``. ``phantom`` and ``solo`` are the box's own variants.
"""

from typing import TYPE_CHECKING

from dicespec.las_vegas.dice import PLAIN, WHITE, WHITE_DIE, Action, Deal, Die, Pass, Place, Roll
from dicespec.las_vegas.game import apply, chance_outcomes, legal_actions, sample, start
from dicespec.las_vegas.payout import Payout, score_casino
from dicespec.las_vegas.points import POINTS, Places, Shares
from dicespec.las_vegas.setup import Setup, extensions
from dicespec.las_vegas.state import Bills, Casino, State

if TYPE_CHECKING:
    from dicespec.las_vegas.boulevard import Chance, Choice

    VARIANTS: tuple[str, ...]
else:

    def __getattr__(name: str) -> object:
        # These names need every variant, and the base game need not wait for them.
        if name not in {"VARIANTS", "Chance", "Choice"}:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from dicespec.las_vegas.boulevard import Chance, Choice  # noqa: PLC0415

        return {"VARIANTS": tuple(extensions()), "Chance": Chance, "Choice": Choice}[name]


NAME = "las-vegas"
BOOKS: tuple[str, ...] = ("vegas", "boulevard")

__all__ = [
    "BOOKS",
    "NAME",
    "PLAIN",
    "POINTS",
    "VARIANTS",
    "WHITE",
    "WHITE_DIE",
    "Action",
    "Bills",
    "Casino",
    "Chance",
    "Choice",
    "Deal",
    "Die",
    "Pass",
    "Payout",
    "Place",
    "Places",
    "Roll",
    "Setup",
    "Shares",
    "State",
    "apply",
    "chance_outcomes",
    "legal_actions",
    "sample",
    "score_casino",
    "start",
]
