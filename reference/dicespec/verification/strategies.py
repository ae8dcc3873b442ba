"""Hypothesis strategies for set-ups, positions, actions and whole games.

Each strategy for positions takes a strategy for set-ups, such as ``standard("ricochet")``. When a
test fails, Hypothesis prints the shrunk table, and a record that ``dicespec replay`` takes.
"""

# mypy: disable-error-code="overload-overlap"
from collections.abc import Iterable
from typing import Any, TypeVar, overload

from attrs import evolve
from hypothesis.strategies import SearchStrategy as Strategy

from dicespec import las_vegas, ricochet
from dicespec.core.checks import whole
from dicespec.core.game import Action, Game, Setup, State
from dicespec.engine import strategies as engine
from dicespec.engine.step import Step
from dicespec.formats.tables import LasVegas, Ricochet, Rulings
from dicespec.games import game_of
from dicespec.sampling.scope import scope_of

__all__ = [
    "actions",
    "empty_decks",
    "everyone_broke",
    "games",
    "last_greens",
    "level_finishes",
    "multiway_ties",
    "plays",
    "positions",
    "setups",
    "standard",
    "void_matches",
]

S = TypeVar("S", bound=State)
Played = Strategy[tuple[Step[S], ...]]
Names = Iterable[str] | None


@overload
def standard(game: LasVegas, players: int | None = None) -> Strategy[las_vegas.Setup]: ...
@overload
def standard(game: Ricochet, players: int | None = None) -> Strategy[ricochet.Setup]: ...
@overload
def standard(game: Game | str, players: int | None = None) -> Strategy[Setup]: ...
def standard(game: Any, players: int | None = None) -> Strategy[Setup]:
    """Draw set-ups of the standard game: no variant and no switch, for any number of players."""
    return engine.setups(evolve(scope_of(game, players, ()), varied=False))


@overload
def setups(
    game: LasVegas, players: int | None = None, variants: Names = None, rulings: Rulings = None
) -> Strategy[las_vegas.Setup]: ...
@overload
def setups(
    game: Ricochet, players: int | None = None, variants: Names = None, rulings: Rulings = None
) -> Strategy[ricochet.Setup]: ...
@overload
def setups(
    game: Game | str, players: int | None = None, variants: Names = None, rulings: Rulings = None
) -> Strategy[Setup]: ...
def setups(
    game: Any, players: int | None = None, variants: Names = None, rulings: Rulings = None
) -> Strategy[Setup]:
    """Draw playable set-ups. Whatever is not given varies; ``variants=()`` is the base game."""
    return engine.setups(scope_of(game, players, variants, rulings))


@overload
def positions(setups: Strategy[las_vegas.Setup]) -> Strategy[las_vegas.State]: ...
@overload
def positions(setups: Strategy[ricochet.Setup]) -> Strategy[ricochet.State]: ...
@overload
def positions(setups: Strategy[Setup]) -> Strategy[State]: ...
def positions(setups: Strategy[Setup]) -> Strategy[State]:
    """Draw live tables, from any stage of play and of every rare kind."""
    return engine.positions(setups)


@overload
def actions(state: las_vegas.State) -> Strategy[las_vegas.Action]: ...
@overload
def actions(state: ricochet.State) -> Strategy[ricochet.Action]: ...
@overload
def actions(state: State) -> Strategy[Action]: ...
def actions(state: State) -> Strategy[Action]:
    """Draw what may happen next: a legal choice, or an outcome of chance."""
    return engine.actions(state)


@overload
def games(setups: Strategy[las_vegas.Setup], most: int = 1_000) -> Played[las_vegas.State]: ...
@overload
def games(setups: Strategy[ricochet.Setup], most: int = 1_000) -> Played[ricochet.State]: ...
@overload
def games(setups: Strategy[Setup], most: int = 1_000) -> Played[State]: ...
def games(setups: Strategy[Setup], most: int = 1_000) -> Played[State]:
    """Draw games from the opening to the end, or to ``most`` actions: some switches can stall."""
    return plays(setups.map(lambda setup: game_of(setup).start(setup)), most)


def plays(positions: Strategy[S], most: int = 20) -> Played[S]:
    """Draw the next ``most`` actions from each of these tables, or fewer if the game ends."""
    played: Any = engine.games(positions, whole(most, "the most actions", 0))
    return played  # type: ignore[no-any-return]


def _edge(game: Game, kind: str, setups: Strategy[Setup]) -> Strategy[Any]:
    return engine.positions(setups, kind, of=game.NAME)


def multiway_ties(setups: Strategy[Setup]) -> Strategy[las_vegas.State]:
    """Draw Las Vegas tables at which placing the last die leaves several colours level."""
    return _edge(las_vegas, "multiway_tie", setups)


def empty_decks(setups: Strategy[Setup]) -> Strategy[las_vegas.State]:
    """Draw Las Vegas tables at the end of a round, with the deck used up or nearly so."""
    return _edge(las_vegas, "empty_deck", setups)


def level_finishes(setups: Strategy[Setup]) -> Strategy[las_vegas.State]:
    """Draw Las Vegas tables at the last die of a game that is level on money, or nearly so."""
    return _edge(las_vegas, "level_finish", setups)


def void_matches(setups: Strategy[Setup]) -> Strategy[ricochet.State]:
    """Draw Ricochet boards on which the last movable chip is about to be lost."""
    return _edge(ricochet, "void_match", setups)


def everyone_broke(setups: Strategy[Setup]) -> Strategy[ricochet.State]:
    """Draw Ricochet boards on which nobody has a chip to move or to stake."""
    return _edge(ricochet, "everyone_broke", setups)


def last_greens(setups: Strategy[Setup]) -> Strategy[ricochet.State]:
    """Draw Ricochet boards one move from the end, with two players about level on chips."""
    return _edge(ricochet, "last_green", setups)
