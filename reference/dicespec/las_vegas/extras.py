"""The records that variants keep in a state, found by their types."""

from typing import TypeVar

from attrs import evolve

from dicespec.las_vegas.state import State

T = TypeVar("T")


def extra(state: State, kind: type[T]) -> T:
    """Return a variant's record."""
    return next(record for record in state.extras if isinstance(record, kind))


def with_extra(state: State, record: object) -> State:
    """Replace a variant's record."""
    extras = tuple(record if type(old) is type(record) else old for old in state.extras)
    return evolve(state, extras=extras)
