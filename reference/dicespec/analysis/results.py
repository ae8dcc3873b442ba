"""What an analysis found."""

from collections.abc import Mapping
from typing import Any, Literal

from attrs import asdict, frozen

from dicespec.core.game import Action


@frozen
class Figure:
    """An expected amount or a chance. Only an estimate has an ``interval``, which is a 95% one."""

    value: float
    interval: tuple[float, float] | None = None


@frozen
class RankedChoice:
    """A legal action, with the value that it leaves its player and that value's ``interval``."""

    action: Action
    value: float
    interval: tuple[float, float] | None = None


@frozen(kw_only=True)
class Odds:
    """The result of ``odds``, for the ``seat`` that is to play.

    ``meaning`` says in words what the ``value`` is, and ``how`` says how it was found.
    ``choices`` has the best first, and is empty unless a choice is next. ``measures`` holds a
    figure for each seat under each name, given that the best choice is made. ``playouts`` is the
    number behind each figure of an estimate, and 0 if the ``method`` is exact.
    """

    seat: int
    meaning: str
    method: Literal["exact", "estimated"]
    how: str
    playouts: int
    value: float
    interval: tuple[float, float] | None
    choices: tuple[RankedChoice, ...]
    measures: Mapping[str, tuple[Figure, ...]]

    def to_dict(self) -> dict[str, Any]:
        """Return everything, ready for JSON."""
        return asdict(self, value_serializer=_written)


def _written(_owner: object, _field: object, value: object) -> object:
    return str(value) if isinstance(value, Action) else value
