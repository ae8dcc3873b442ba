"""Every kind of action that can be offered, whatever the variants.

This module names Boulevard's actions, so it is loaded only when a program asks for a union.
"""

from dicespec.las_vegas.actions import Deal, Place, Roll
from dicespec.las_vegas.boulevard import (
    DealActionCard,
    DealBonusCard,
    DrawRival,
    Kick,
    Reroll,
    Slot,
    TakeBack,
)

Choice = Place | Slot | Kick | Reroll | TakeBack
Chance = Deal | Roll | DealBonusCard | DealActionCard | DrawRival
