"""Las Vegas Boulevard. Name a variant in a ``Setup`` to play it."""

from dicespec.las_vegas.boulevard.action_cards import DealActionCard, Reroll, TakeBack
from dicespec.las_vegas.boulevard.bonus_cards import DealBonusCard
from dicespec.las_vegas.boulevard.components import LARGE
from dicespec.las_vegas.boulevard.kickers import KICKER, Kick
from dicespec.las_vegas.boulevard.rainbow_bills import RAINBOW
from dicespec.las_vegas.boulevard.slot_machine import Slot
from dicespec.las_vegas.dice import Deal, Place, Roll
from dicespec.las_vegas.solo import RIVAL_DICE, DrawRival

__all__ = [
    "KICKER",
    "LARGE",
    "RAINBOW",
    "RIVAL_DICE",
    "DealActionCard",
    "DealBonusCard",
    "DrawRival",
    "Kick",
    "Reroll",
    "Slot",
    "TakeBack",
]


#: Every kind of action that can be offered, whatever the variants.
Choice = Place | Slot | Kick | Reroll | TakeBack
Chance = Deal | Roll | DealBonusCard | DealActionCard | DrawRival
