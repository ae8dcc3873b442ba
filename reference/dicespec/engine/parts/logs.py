"""The part of a kit that follows a log. The defaults suit a game with nothing special."""

from collections.abc import Iterator, Mapping, Sequence, Set
from random import Random
from typing import Any, ClassVar, NamedTuple

from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action, State
from dicespec.engine.parts.protocol import Message
from dicespec.engine.step import Step
from dicespec.formats import from_position, position
from dicespec.formats.notation import Notation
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
    """What a log may leave out, what chance owes it, and how to go on after a fault."""

    module = "logs"

    #: The clauses that say who starts, and when the game is over.
    starts: ClassVar[tuple[str, ...]] = ()
    ends: ClassVar[tuple[str, ...]] = ()
    #: The fields that still show what an action did, however many turns later.
    lasting: ClassVar[frozenset[str]] = frozenset(["winners"])
    #: For a fault's likeliest clause, those of faults that would follow from it.
    entails: ClassVar[Mapping[str, tuple[str, ...]]] = {}

    def dealt(self, state: Any, view: Message, rng: Random) -> Dealt | None:
        """Make the deals that a view shows and the log has left out, if there are any."""
        return None

    def refused(self, step: Step[Any]) -> tuple[Breach, State | None]:
        """Say what is wrong with an action, and give a table that would allow it, if one does."""
        assert step.refusal
        message = f"The program plays '{step.action}', but {step.refusal.message}."
        return Breach((step.refusal.clause,), message), None

    def guesses(self, step: Step[Any] | None, state: Any, view: Message) -> Iterator[Message]:
        """Suggest values of numeric switches that might explain a line, as in ``rulings``."""
        return iter(())

    def apart(self, wrong: Set[str]) -> list[Set[str]]:
        """Split the wrong fields of one view into those that cannot share a cause."""
        return [wrong]

    def accounting_for(
        self, steps: Sequence[Step[Any]], expected: Message, got: Message
    ) -> Iterator[str]:
        """Yield clauses that act in nearly every such step, if ignoring one would give this view.

        How often they act says little of them, since a log is aimed at nothing.
        """
        return iter(())

    def resumed(self, state: Any, view: Message, wrong: Set[str]) -> State | None:
        """Lay out the program's own table, if the view shows enough of it and it is possible."""
        basics = set(Notation.of(self.game).basics)
        if wrong != {"turn"} and not basics - {"turn"} <= view.keys():
            return None
        # A refused action or a wrong turn of phase leaves nothing to say what the table waits for.
        kept = basics if wrong & {"action", "expects"} else position(state).keys() - {"winners"}
        if "action" in wrong and "turn" not in view:
            return None
        fields = {name: value for name, value in position(state).items() if name in kept}
        try:
            table: State = from_position(state.setup, fields | view)
        except (InputError, RuleViolation):
            return None
        return table

    def unknown(self, state: Any) -> Set[str]:
        """Name the fields that cannot be judged at a table that was taken over from the log."""
        return set()

    def faces(self, action: Action) -> Sequence[int]:
        """List the numbers of a roll of six-sided dice. Any other action has none."""
        return ()

    def odds(self, state: Any) -> Mapping[str, float]:
        """Give the chance of each action, where chance is next and is no such roll."""
        return {str(action): float(p) for action, p in self.game.chance_outcomes(state)}

    def target(self, step: Step[Any]) -> str:
        """Say where such an action of chance goes, since it should make no difference."""
        return f"for seat {step.before.turn}"

    def unfair(self, step: Step[Any]) -> tuple[str, ...]:
        """Name the clauses that are broken if actions like this one are not fair."""
        return (step.events[0].clause if step.events else step.before.phase.clause,)
