"""Find a game by its name, or from one of its set-ups."""

from collections.abc import Mapping

from dicespec import las_vegas, ricochet
from dicespec.core.checks import one_of, wrong_type
from dicespec.core.game import Game, Setup

__all__ = ["GAMES", "Game", "game_named", "game_of"]

GAMES: Mapping[str, Game] = {las_vegas.NAME: las_vegas, ricochet.NAME: ricochet}


def game_named(name: str) -> Game:
    """Return the game called ``las-vegas`` or ``ricochet``."""
    return GAMES[one_of(name, GAMES, "game")]


def game_of(setup: Setup) -> Game:
    """Return the game that a set-up, such as ``state.setup``, belongs to."""
    for game in GAMES.values():
        if isinstance(setup, game.Setup):
            return game
    raise wrong_type(setup, "the set-up", "a Las Vegas or Ricochet Setup")
