"""All that the tools know of each game."""

from dicespec.core.game import Setup
from dicespec.engine.kit import Kit
from dicespec.games import Game, game_of
from dicespec.kits import las_vegas, ricochet

_KITS = {kit.game: kit for kit in (las_vegas.KIT, ricochet.KIT)}


def kit_of(game: Game) -> Kit:
    """Return a game's kit."""
    return _KITS[game]


def kit_for(setup: Setup) -> Kit:
    """Return the kit of the game that a set-up belongs to."""
    return _KITS[game_of(setup)]
