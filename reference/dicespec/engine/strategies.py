"""Hypothesis strategies over any game. A failing example prints its table and its record."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from random import Random
from typing import Any

from attrs import frozen
from hypothesis import currently_in_test_context, note
from hypothesis import strategies as st

from dicespec.core.checks import wrong_type
from dicespec.core.game import Action, Setup, State
from dicespec.core.wording import counted
from dicespec.engine.parts.positions import Positions
from dicespec.engine.step import Step
from dicespec.formats import Record
from dicespec.games import game_of
from dicespec.sampling.games import fair, hasty, walk
from dicespec.sampling.scope import Scope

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
class Shown:
    """A table, and the record that leads to it. It is written only if an example fails."""

    title: str
    start: State
    actions: Sequence[Action]
    table: State

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        record = Record.of(self.start, self.actions).text()
        printer.text(f"{self.title}\n{self.table}\n\n# A record for dicespec replay\n{record}")


class Steps(tuple[Step[State], ...]):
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
                note(Shown(title, step.before, [step.action], step.before))
            raise

    def __repr__(self) -> str:
        return f"<a game of {counted(len(self), 'action')}>"


def setups(scope: Scope) -> st.SearchStrategy[Setup]:
    """Draw a set-up in a scope."""
    seatings = scope.seatings()

    @st.composite
    def setups(draw: st.DrawFn) -> Setup:
        return scope.draw(lambda options: draw(st.sampled_from(options)), seatings).setup()

    return setups()


@st.composite
def positions(
    draw: st.DrawFn, setups: st.SearchStrategy[Any], edge: str = "", of: str = ""
) -> State:
    """Draw a table of any kind that the kit has, or of one kind for the game named by ``of``."""
    setup = draw(setups)
    if of and of != game_of(setup).NAME:
        raise wrong_type(setup, "the set-up for this kind of table", f"one of {of}")
    edges = Positions.at(setup).edge_positions()
    lay_out = edges[edge or draw(st.sampled_from(list(edges)))]
    state = lay_out(setup, _Waning(draw(_seeds), draw(st.integers(0, 10_000))))
    note(Shown("The table:", state, (), state))
    return state


def actions(state: State) -> st.SearchStrategy[Action]:
    """Draw a legal choice, or an outcome of chance."""
    game = game_of(state.setup)
    if state.expects in {"choice", None}:
        return st.sampled_from(legal) if (legal := game.legal_actions(state)) else st.nothing()
    return _outcomes(lambda rng: game.sample(state, rng))


@st.composite
def _outcomes(draw: st.DrawFn, sample: Callable[[Random], Action]) -> Action:
    return sample(Random(draw(_seeds)))


@st.composite
def games(draw: st.DrawFn, starts: st.SearchStrategy[State], most: int) -> Steps:
    """Draw the play from a table to the end, or to ``most`` actions.

    Play is fair for so many actions, and then hasty. A game gets shorter as that number shrinks.
    """
    start, rng = draw(starts), Random(draw(_seeds))
    at_leisure, played = draw(st.just(0) | st.integers(0, 4 * most)), count()

    def policy(state: State, rng: Random) -> Action:
        return (fair if next(played) < at_leisure else hasty)(state, rng)

    steps = list(islice(walk(start, policy, rng), most))
    for step in steps[-1:]:
        if step.refusal:  # The rules have refused an action that they offered.
            raise step.refusal
    actions, end = [step.action for step in steps], steps[-1].after if steps else start
    note(Shown(f"The table after all {counted(len(steps), 'action')}:", start, actions, end))
    return Steps(steps)
