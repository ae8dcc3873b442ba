"""The one list of the games. Find one by its name, or from a set-up or a state."""

from collections.abc import Mapping

from dicespec import las_vegas, ricochet
from dicespec.core.checks import one_of, wrong_type
from dicespec.core.game import Game, Setup, State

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


def game_at(state: State) -> Game:
    """Return the game that is being played at a table."""
    if not isinstance(state, State):
        raise wrong_type(state, "the state", "a Las Vegas or Ricochet State")
    return game_of(state.setup)
