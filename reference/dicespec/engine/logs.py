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
    #: If a refused step deals a bill too many, say so, and deal it in spite of the rules.
    overdrawn: Callable[[Step[Any]], tuple[Broken, Step[Any]] | None] = lambda _: None
    #: Give the clauses behind a refusal, where they need not be inferred, and any hint.
    advice: Callable[[Step[Any]], tuple[tuple[str, ...], str]] = lambda _: ((), "")
    #: Whether an action and a view come after the payout of the round at this table.
    is_paid: Callable[[Any, Action | None, View], bool] = lambda *_: True
    #: Lay out a table of the same round, at which this choice would end it.
    last_turn: Callable[[Any, Action | None], State | None] = lambda *_: None
