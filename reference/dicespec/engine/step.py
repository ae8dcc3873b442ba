"""One action, and what the rules made of it."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from attrs import frozen

from dicespec.core.errors import RuleViolation
from dicespec.core.game import Action, Event, State
from dicespec.games import game_of

S_co = TypeVar("S_co", bound=State, covariant=True)
S = TypeVar("S", bound=State)
E = TypeVar("E", bound=Event)


@frozen(eq=False)
class Step(Generic[S_co]):
    """One action, the tables on either side of it, and the events if they are known.

    An action that the rules refuse has a ``refusal``, and leaves the table as it was.
    """

    before: S_co
    action: Action
    after: S_co
    events: Sequence[Event] | None = None
    refusal: RuleViolation | None = None

    def told(self, kind: type[E]) -> list[E]:
        """List the events of one kind."""
        return [event for event in self.events or () if isinstance(event, kind)]


@frozen
class Refusal:
    """What the rules refused. ``number`` counts actions from 1; 0 is the set-up or position.

    ``seat`` is the player whom the action names, or else the one on turn, if anyone is.
    """

    number: int
    clause: str
    message: str
    seat: int | None = None
    action: Action | None = None


def attempt(state: S, action: Action) -> Step[S]:
    """Try one action on the reference."""
    try:
        after, events = game_of(state.setup).apply(state, action)
    except RuleViolation as refusal:
        return Step(state, action, state, (), refusal.with_traceback(None))
    return Step(state, action, after, events)  # type: ignore[arg-type]


def cited(step: Step[State]) -> tuple[str, ...]:
    """Say what kind of step this is: the clause of its refusal, or those of its events."""
    if step.refusal:
        return (f"refused {step.refusal.clause}",)
    return tuple([event.clause for event in step.events or ()])
