"""A shortcut to the model's account of a play: the chips that stay put have no say in it.

They keep their squares, unless the play wins the match, and then it matters only how many are on
START. The rules are still given the whole board.
"""

from collections.abc import Callable
from functools import cache, lru_cache

from dicespec.core.tuples import replaced
from dicespec.kits.ricochet.model import Model
from dicespec.kits.ricochet.oracle.moves import steps
from dicespec.ricochet import Action, State
from dicespec.ricochet.speed import changed, changed_section
from dicespec.ricochet.state import Squares

Due = tuple[State, list[str]]
"""The next board, and the clauses of the events, sorted."""


class _Account:
    """The model's account of a play, when the mover has only its chips and these others."""

    def __init__(self, table: State, action: Action, others: Squares) -> None:
        self.moved = [square for square, _ in steps(action)]
        model = Model(_with_chips(table, table.turn, [*others, *self.moved]))
        model.play(action)
        self.after, self.told = model.table(), sorted(model.told)
        self.won = model.outcome != "goes on"


def due_after(table: State) -> Callable[[Action], Due]:
    """Return a quick way to what is due after any play. A rival must keep the match alive."""
    seat, chips = table.turn, table.sections[table.turn].chips
    account_of = _accounts(_with_chips(table, seat, []))

    def due(action: Action) -> Due:
        account, others = account_of(action, ()), list(chips)
        for square in account.moved:
            others.remove(square)
        if account.won:
            account = account_of(action, tuple([min(square, 1) for square in others]))
            return account.after, account.told
        others += account.after.sections[seat].chips
        return _with_chips(account.after, seat, others), account.told

    return due


@lru_cache(maxsize=32)
def _accounts(table: State) -> Callable[[Action, Squares], _Account]:
    return cache(lambda action, others: _Account(table, action, others))


def _with_chips(table: State, seat: int, chips: list[int]) -> State:
    section = changed_section(table.sections[seat], chips=tuple(sorted(chips)))
    return changed(table, sections=replaced(table.sections, seat, section))
