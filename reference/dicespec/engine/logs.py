"""The part of a kit that follows a log."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

from attrs import frozen

from dicespec.core.game import Action, State
from dicespec.engine.assertions import Broken
from dicespec.engine.step import Step

View = dict[str, Any]


class Dealt(NamedTuple):
    """The deals that a view implies, the table after them, and why no deal could make it.

    ``at_random`` says that the steps are as likely as if the log had given them itself.
    """

    after: State
    steps: Sequence[Step[Any]] = ()
    broken: Sequence[Broken] = ()
    at_random: bool = False


def illegal(step: Step[Any]) -> Broken:
    """Say that a program has played an action that the rules refuse."""
    assert step.refusal
    reason = f"The program plays '{step.action}', but {step.refusal.message}."
    return Broken((step.refusal.clause,), reason)


@frozen(kw_only=True)
class Logs:
    """What a log may leave out, and which clauses its faults point to."""

    #: The clauses that say who starts, and when the game is over.
    starts: tuple[str, ...]
    ends: tuple[str, ...]
    #: List the numbers of a roll of six-sided dice. Any other action has none.
    faces: Callable[[Action], Sequence[int]]
    #: Make the deals that a view shows and the log has left out, if there are any.
    dealt: Callable[[Any, View, Random], Dealt | None] = lambda *_: None
    #: Say what is wrong with an action, and give a table that would allow it, if one does.
    refused: Callable[[Step[Any]], tuple[Broken, State | None]] = lambda step: (illegal(step), None)
