"""A shortcut to the model's account of a play: the chips that stay put have no say in it.

They keep their squares, unless the play wins the match, and then it matters only how many are on
START. The rules are still given the whole board.
"""

from collections.abc import Callable
from functools import cache, lru_cache

from attrs import evolve, frozen

from dicespec.core.game import replaced
from dicespec.kits.ricochet.model import Model
from dicespec.kits.ricochet.oracle.moves import steps
from dicespec.ricochet import Action, State
from dicespec.ricochet.state import Squares, changed

Due = tuple[State, list[str]]
"""The next board, and the clauses of the events, sorted."""


@frozen(eq=False)
class _Account:
    """What the model says of a play. Plays that come to the same thing share one account."""

    moved: Squares
    after: State
    told: tuple[str, ...]
    won: bool


def due_after(table: State) -> Callable[[Action], Due]:
    """Return a quick way to what is due after any play. A rival must keep the match alive."""
    seat, chips = table.turn, table.sections[table.turn].chips
    account_of = _accounts(_with_chips(table, seat, []))
    known: dict[_Account, Due] = {}

    def due(action: Action) -> Due:
        if (alone := account_of(action)) not in known:
            account, others = alone, list(chips)
            for square in account.moved:
                others.remove(square)
            if account.won:
                account, others = account_of(action, *[min(square, 1) for square in others]), []
            others += account.after.sections[seat].chips
            known[alone] = _with_chips(account.after, seat, others), list(account.told)
        return known[alone]

    return due


@lru_cache(maxsize=32)
def _accounts(table: State) -> Callable[..., _Account]:
    """Ask the model once about each play, when the mover has only its chips and some others."""
    shared = cache(_Account)

    @cache
    def account_of(action: Action, *others: int) -> _Account:
        moved = tuple(sorted(square for square, _ in steps(action)))
        model = Model(_with_chips(table, table.turn, [*others, *moved]))
        model.play(action)
        return shared(moved, model.table(), tuple(sorted(model.told)), model.outcome != "goes on")

    return account_of


def _with_chips(table: State, seat: int, chips: list[int]) -> State:
    section = evolve(table.sections[seat], chips=tuple(sorted(chips)))
    return changed(table, sections=replaced(table.sections, seat, section))
