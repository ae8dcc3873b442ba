"""The part of a kit that follows a log. The defaults suit a game with nothing special."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, ClassVar, NamedTuple

from dicespec.core.game import Action, State
from dicespec.engine.parts.protocol import Message
from dicespec.engine.step import Step
from dicespec.kit import Part


class Breach(NamedTuple):
    """Something in a log that breaks a rule, and the clauses at stake, likeliest first."""

    clauses: tuple[str, ...]
    message: str


class Dealt(NamedTuple):
    """The deals that a view implies, the table after them, and why no deal could make it.

    ``at_random`` says that the steps are as likely as if the log had given them itself.
    """

    after: State
    steps: Sequence[Step[Any]] = ()
    breaches: Sequence[Breach] = ()
    at_random: bool = False


class Logs(Part):
    """What a log may leave out, and which clauses its faults point to."""

    module = "logs"

    #: The clauses that say who starts, and when the game is over.
    starts: ClassVar[tuple[str, ...]] = ()
    ends: ClassVar[tuple[str, ...]] = ()

    def dealt(self, state: Any, view: Message, rng: Random) -> Dealt | None:
        """Make the deals that a view shows and the log has left out, if there are any."""
        return None

    def refused(self, step: Step[Any]) -> tuple[Breach, State | None]:
        """Say what is wrong with an action, and give a table that would allow it, if one does."""
        assert step.refusal
        message = f"The program plays '{step.action}', but {step.refusal.message}."
        return Breach((step.refusal.clause,), message), None

    def ignored(self, steps: Sequence[Step[Any]], expected: Message, got: Message) -> Iterable[str]:
        """Name clauses that act in nearly every such step, if ignoring one would give this view.

        How often they act says little of them, since a log is aimed at nothing.
        """
        return ()

    def faces(self, action: Action) -> Sequence[int]:
        """List the numbers of a roll of six-sided dice. Any other action has none."""
        return ()

    def target(self, step: Step[Any]) -> str:
        """Say where any other action of chance goes, since that should make no difference."""
        return f"for seat {step.before.turn}"

    def unfair(self, step: Step[Any]) -> tuple[str, ...]:
        """Name the clauses that are broken if actions like this one are not fair."""
        return (step.events[0].clause if step.events else step.before.phase.clause,)
