"""The part of a kit that tells the referee why a game went as it did."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from attrs import frozen

from dicespec.core.game import Event
from dicespec.engine.step import Refusal
from dicespec.kit import Part

E = TypeVar("E", bound=Event)


@frozen
class Assumption:
    """One thing that a verdict rests on: a ``switch``, something ``reconstructed``, or a ruling."""

    message: str
    clauses: tuple[str, ...]
    switch: str | None = None
    reconstructed: bool = False


class Cause(NamedTuple):
    """A clause that brought about the table at which an action was refused."""

    clause: str
    message: str


class Change(NamedTuple):
    """One legal action, and the tables on either side of it."""

    before: Any
    action: Any
    after: Any
    events: Sequence[Event]

    def told(self, kind: type[E]) -> list[E]:
        """List the events of one kind."""
        return [event for event in self.events if isinstance(event, kind)]


class Reasons(Part):
    """What the referee cannot find out by replaying a record with another switch."""

    module = "reasons"

    def assumptions(self, start: Any, told: Sequence[Event]) -> Iterator[Assumption]:
        """Yield what a whole game rests on."""
        return iter(())

    def decided(self, change: Change) -> dict[str, object]:
        """Say, of rulings with no switch, whether another reading would alter this change."""
        return {}

    def causes(
        self, state: Any, foul: Refusal, told: Sequence[Event], names: Sequence[str]
    ) -> Iterator[Cause]:
        """Yield what lies behind a refusal, given the table and all the events that led to it."""
        if foul.seat != state.turn and state.expects == "choice":
            yield Cause(state.phase.clause, f"The turn is not over: {state.phase.awaits}.")

    def values(self, setup: Any, switch: str) -> Iterable[object]:
        """List values to try for a switch that has no named ones, the likeliest first."""
        value = getattr(setup, switch.replace("-", "_"))
        return nearest(range(1, 101), value) if isinstance(value, int) else ()


def nearest(numbers: Iterable[int], value: int) -> list[int]:
    """Order numbers by their distance from a value."""
    return sorted(numbers, key=lambda number: abs(number - value))
