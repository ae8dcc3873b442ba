"""What the tools know of Ricochet."""

from dicespec import ricochet
from dicespec.engine.kit import Kit

KIT = Kit(game=ricochet)
