"""A shortcut to the model's account of a move: the chips that stay put have no say in it.

They keep their squares, unless the move wins the match, and then it matters only how many are on
START. The rules are still given the whole board.
"""

from collections.abc import Callable
from functools import cache, lru_cache

from dicespec.core.tuples import replaced
from dicespec.kits.ricochet.model import Model
from dicespec.kits.ricochet.oracle.moves import Steps, action_of
from dicespec.ricochet import State
from dicespec.ricochet.speed import changed, changed_section
from dicespec.ricochet.state import Squares

Due = tuple[State, list[str]]
"""The next board, and the clauses of the events, sorted."""


def due_after(table: State) -> Callable[[Steps], Due]:
    """Return a quick way to what is due after any move. A rival must keep the match alive."""
    seat, chips = table.turn, table.sections[table.turn].chips
    stated = _model_at(_with_chips(table, seat, ()))

    def due(move: Steps) -> Due:
        others = list(chips)
        for square, _ in move:
            others.remove(square)
        (after, told), won = stated(move, ())
        if won:
            return stated(move, tuple([min(square, 1) for square in others]))[0]
        return _with_chips(after, seat, (*others, *after.sections[seat].chips)), told

    return due


@lru_cache(maxsize=32)
def _model_at(table: State) -> Callable[[Steps, Squares], tuple[Due, bool]]:
    @cache
    def stated(move: Steps, others: Squares) -> tuple[Due, bool]:
        model = Model(_with_chips(table, table.turn, (*others, *(square for square, _ in move))))
        model.play(action_of(move))
        return (model.table(), sorted(model.told)), model.outcome != "goes on"

    return stated


def _with_chips(table: State, seat: int, chips: Squares) -> State:
    section = changed_section(table.sections[seat], chips=tuple(sorted(chips)))
    return changed(table, sections=replaced(table.sections, seat, section))
