"""Hypothesis strategies for set-ups, positions, actions and whole games.

Each strategy for positions takes a strategy for set-ups, such as ``setups("ricochet", players=2)``.
"""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

from hypothesis import strategies as st

from dicespec import las_vegas, ricochet
from dicespec.core.checks import whole, wrong_type
from dicespec.core.game import Action, Game, Setup, State
from dicespec.formats import Record
from dicespec.games import game_of
from dicespec.verification import generation
from dicespec.verification.claims import Transition
from dicespec.verification.generation import generators
from dicespec.verification.las_vegas import corners as tables
from dicespec.verification.ricochet import corners as boards
from dicespec.verification.rulebooks import RULEBOOKS, Corner
from dicespec.verification.scope import scope_of
from dicespec.verification.styles import Style, fair, hasty

__all__ = [
    "actions",
    "empty_decks",
    "everyone_broke",
    "games",
    "last_greens",
    "level_finishes",
    "multiway_ties",
    "positions",
    "setups",
    "void_matches",
]

Setups = st.SearchStrategy[Setup]
Positions = st.SearchStrategy[State]


def setups(
    game: Game | str,
    players: int | None = None,
    variants: Iterable[str] | None = None,
    rulings: Mapping[str, Any] | None = None,
) -> Setups:
    """Draw playable set-ups. Whatever is not given varies; ``variants=()`` is the base game."""
    return generation.choices(scope_of(game, players, variants, rulings)).map(Record.setup)


def positions(setups: Setups) -> Positions:
    """Draw live tables of either game, from any stage of play and from every rare corner."""

    def lay_out(setup: Setup, rng: Random) -> State:
        return rng.choice(RULEBOOKS[game_of(setup).NAME].corners)(setup, rng)

    return st.builds(lay_out, setups, generators)


def actions(state: State) -> st.SearchStrategy[Action]:
    """Draw what may happen next: a legal choice, or an outcome of chance."""
    game = game_of(state.setup)
    if state.expects in {"choice", None}:
        return st.sampled_from(legal) if (legal := game.legal_actions(state)) else st.nothing()
    return generators.map(lambda rng: game.sample(state, rng))


def games(setups: Setups, most: int = 1_000) -> st.SearchStrategy[tuple[Transition[State], ...]]:
    """Draw games from the opening to the end, or to ``most`` actions: some switches can stall."""
    whole(most, "the most actions", 0)

    def play(setup: Setup, style: Style, rng: Random) -> tuple[Transition[State], ...]:
        game, steps = game_of(setup), list[Transition[State]]()
        state = game.start(setup)
        while not state.is_over and len(steps) < most:
            action = style(game, state, rng)
            steps.append(Transition(state, action, *game.apply(state, action)))
            state = steps[-1].after
        return tuple(steps)

    return st.builds(play, setups, st.sampled_from([fair, hasty]), generators)


def _corner(game: Game, build: Corner, setups: Setups) -> Positions:
    def lay_out(setup: Setup, rng: Random) -> State:
        if game_of(setup) is not game:
            raise wrong_type(setup, "the set-up for this corner", f"one of {game.NAME}")
        return build(setup, rng)

    return st.builds(lay_out, setups, generators)


def multiway_ties(setups: Setups) -> Positions:
    """Draw Las Vegas tables at which placing the last die leaves several colours level."""
    return _corner(las_vegas, tables.multiway_tie, setups)


def empty_decks(setups: Setups) -> Positions:
    """Draw Las Vegas tables at the end of a round, with the deck used up or nearly so."""
    return _corner(las_vegas, tables.empty_deck, setups)


def level_finishes(setups: Setups) -> Positions:
    """Draw Las Vegas tables at the last die of a game that is level on money, or nearly so."""
    return _corner(las_vegas, tables.level_finish, setups)


def void_matches(setups: Setups) -> Positions:
    """Draw Ricochet boards on which the last movable chip is about to be lost."""
    return _corner(ricochet, boards.void_match, setups)


def everyone_broke(setups: Setups) -> Positions:
    """Draw Ricochet boards on which nobody has a chip to move or to stake."""
    return _corner(ricochet, boards.everyone_broke, setups)


def last_greens(setups: Setups) -> Positions:
    """Draw Ricochet boards one move from the end, with two players about level on chips."""
    return _corner(ricochet, boards.last_green, setups)
