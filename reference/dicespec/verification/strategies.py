"""Hypothesis strategies for set-ups, positions, actions and whole games.

Each strategy for positions takes a strategy for set-ups, such as ``standard("ricochet")``. When a
test fails, Hypothesis prints the shrunk table, and a record that ``dicespec replay`` takes.
"""

# mypy: disable-error-code="overload-overlap"
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from random import Random
from typing import Any, TypeVar, overload

from attrs import evolve, frozen
from hypothesis import currently_in_test_context, note
from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy as Strategy

from dicespec import las_vegas, ricochet
from dicespec.core.checks import whole, wrong_type
from dicespec.core.game import Action, Game, Setup, State
from dicespec.core.wording import counted
from dicespec.engine.step import Step
from dicespec.formats.records import Record
from dicespec.formats.tables import LasVegas, Ricochet, Rulings
from dicespec.games import game_of
from dicespec.kits import kit_for
from dicespec.kits.las_vegas import positions as tables
from dicespec.kits.ricochet import positions as boards
from dicespec.sampling.games import fair, hasty, walk
from dicespec.sampling.scope import Scope, scope_of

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
    scope = evolve(scope_of(game, players, ()), varied=False)
    return _setups(scope, scope.seatings())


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
    scope = scope_of(game, players, variants, rulings)
    return _setups(scope, scope.seatings())


@overload
def positions(setups: Strategy[las_vegas.Setup]) -> Strategy[las_vegas.State]: ...
@overload
def positions(setups: Strategy[ricochet.Setup]) -> Strategy[ricochet.State]: ...
@overload
def positions(setups: Strategy[Setup]) -> Strategy[State]: ...
def positions(setups: Strategy[Setup]) -> Strategy[State]:
    """Draw live tables, from any stage of play and of every rare kind."""
    return _positions(setups)


@overload
def actions(state: las_vegas.State) -> Strategy[las_vegas.Action]: ...
@overload
def actions(state: ricochet.State) -> Strategy[ricochet.Action]: ...
@overload
def actions(state: State) -> Strategy[Action]: ...
def actions(state: State) -> Strategy[Action]:
    """Draw what may happen next: a legal choice, or an outcome of chance."""
    game = game_of(state.setup)
    if state.expects in {"choice", None}:
        return st.sampled_from(legal) if (legal := game.legal_actions(state)) else st.nothing()
    return _seeds.map(lambda seed: game.sample(state, Random(seed)))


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
    return _played(positions, whole(most, "the most actions", 0))


def multiway_ties(setups: Strategy[Setup]) -> Strategy[las_vegas.State]:
    """Draw Las Vegas tables at which placing the last die leaves several colours level."""
    return _positions(setups, las_vegas, tables.multiway_tie)


def empty_decks(setups: Strategy[Setup]) -> Strategy[las_vegas.State]:
    """Draw Las Vegas tables at the end of a round, with the deck used up or nearly so."""
    return _positions(setups, las_vegas, tables.empty_deck)


def level_finishes(setups: Strategy[Setup]) -> Strategy[las_vegas.State]:
    """Draw Las Vegas tables at the last die of a game that is level on money, or nearly so."""
    return _positions(setups, las_vegas, tables.level_finish)


def void_matches(setups: Strategy[Setup]) -> Strategy[ricochet.State]:
    """Draw Ricochet boards on which the last movable chip is about to be lost."""
    return _positions(setups, ricochet, boards.void_match)


def everyone_broke(setups: Strategy[Setup]) -> Strategy[ricochet.State]:
    """Draw Ricochet boards on which nobody has a chip to move or to stake."""
    return _positions(setups, ricochet, boards.everyone_broke)


def last_greens(setups: Strategy[Setup]) -> Strategy[ricochet.State]:
    """Draw Ricochet boards one move from the end, with two players about level on chips."""
    return _positions(setups, ricochet, boards.last_green)


# How they are drawn

# Drawing every die of a game would be too slow to run and to shrink, so Hypothesis draws a seed.
# It favours certain numbers, and repeats itself less with four small ones than with one large.
_seeds = st.tuples(*[st.integers(0, 99)] * 4).map(str)


class _Waning(Random):
    """A generator that makes so many draws, and then always takes the first option.

    As Hypothesis shrinks that number, a table loses the details that a failure does not need.
    """

    def __init__(self, seed: str, draws: int) -> None:
        super().__init__(seed)
        self._draws = draws

    def random(self) -> float:
        self._draws -= 1
        return super().random() if self._draws >= 0 else 0.0


@frozen
class _Shown:
    """A table, and the record that leads to it. It is written only if an example fails."""

    title: str
    start: State
    actions: Sequence[Action]
    table: State

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        record = Record.of(self.start, self.actions).text()
        printer.text(f"{self.title}\n{self.table}\n\n# A record for dicespec replay\n{record}")


class _Steps(tuple[Step[State], ...]):
    """The steps of a game. A test that stops part of the way through is told where."""

    __slots__ = ()

    def __iter__(self) -> Iterator[Step[State]]:
        number = 0
        try:
            for number, step in enumerate(super().__iter__(), 1):  # noqa: B007
                yield step
        except GeneratorExit:
            if currently_in_test_context():
                step = self[number - 1]
                title = f"The test stopped at action {number}, '{step.action}', at this table:"
                note(_Shown(title, step.before, [step.action], step.before))
            raise

    def __repr__(self) -> str:
        return f"<a game of {counted(len(self), 'action')}>"


@st.composite
def _setups(draw: st.DrawFn, scope: Scope, seatings: Sequence[Record]) -> Setup:
    return scope.draw(lambda options: draw(st.sampled_from(options)), seatings).setup()


@st.composite
def _positions(
    draw: st.DrawFn, setups: Strategy[Setup], game: Game | None = None, lay_out: Any = None
) -> Any:
    """Draw a table of any kind that the kit has, or of one kind that is this game's."""
    setup = draw(setups)
    if game and game is not game_of(setup):
        raise wrong_type(setup, "the set-up for this kind of table", f"one of {game.NAME}")
    edges = [_reached] if setup.house_rules else kit_for(setup).positions.edges
    lay_out = lay_out or draw(st.sampled_from(edges))
    state = lay_out(setup, _Waning(draw(_seeds), draw(st.integers(0, 10_000))))
    note(_Shown("The table:", state, (), state))
    return state


def _reached(setup: Setup, rng: Random) -> State:
    """Play to some table. Only play can tell which tables a house rule leads to."""
    steps = islice(walk(game_of(setup).start(setup), fair, Random(rng.random())), 600)
    return rng.choice([step.before for step in steps])


@st.composite
def _played(draw: st.DrawFn, starts: Strategy[State], most: int) -> Any:
    """Draw the play from a table to the end, or to ``most`` actions.

    Play is fair for so many actions, and then hasty. A game gets shorter as that number shrinks.
    """
    start, rng = draw(starts), Random(draw(_seeds))
    at_leisure, played = draw(st.just(0) | st.integers(0, 4 * most)), count()

    def policy(state: State, rng: Random) -> Action:
        return (fair if next(played) < at_leisure else hasty)(state, rng)

    steps = list(islice(walk(start, policy, rng), most))
    if steps and steps[-1].refusal:  # The rules have refused an action that they offered.
        raise steps[-1].refusal
    actions, end = [step.action for step in steps], steps[-1].after if steps else start
    note(_Shown(f"The table after all {counted(len(steps), 'action')}:", start, actions, end))
    return _Steps(steps)
