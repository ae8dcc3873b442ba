"""The records that variants keep in a state, found by their types."""

from typing import TypeVar

from dicespec.las_vegas.speed import changed
from dicespec.las_vegas.state import Extra, State

T = TypeVar("T", bound=Extra)


def extra(state: State, kind: type[T]) -> T:
    """Return a variant's record."""
    return next(record for record in state.extras if isinstance(record, kind))


def with_extra(state: State, record: Extra) -> State:
    """Replace a variant's record."""
    extras = tuple(record if type(old) is type(record) else old for old in state.extras)
    return changed(state, extras=extras)
