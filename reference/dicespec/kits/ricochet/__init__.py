"""What the tools know of Ricochet."""

from dicespec import ricochet
from dicespec.engine.kit import Kit
from dicespec.kits.ricochet.values import BOTS, VALUES

KIT = Kit(game=ricochet, bots=BOTS, values=VALUES)
