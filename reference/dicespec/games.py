"""The one list of the games. Find one by its name, or from a set-up or a state."""

from collections.abc import Mapping

from dicespec import las_vegas, ricochet
from dicespec.core.checks import one_of, wrong_type
from dicespec.core.game import Game, Setup, State

__all__ = ["GAMES", "Game", "game_named", "game_of"]

_games: dict[str, Game] = {}
_kits: dict[str, str] = {}

GAMES: Mapping[str, Game] = _games


def add_game(game: Game, kit: str) -> None:
    """Make a game known to every tool. ``kit`` names its kit's package, which loads on demand."""
    _games[game.NAME], _kits[game.NAME] = game, kit


add_game(las_vegas, "dicespec.kits.las_vegas")
add_game(ricochet, "dicespec.kits.ricochet")


def kit_of(game: Game) -> str:
    """Name the package that holds a game's kit."""
    return _kits[game.NAME]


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
