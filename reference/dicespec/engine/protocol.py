"""What the protocol has of its own for one game."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from random import Random
from typing import Any, NamedTuple

from attrs import Factory, frozen

from dicespec.core.catalogue import clauses
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Action, Event, State
from dicespec.core.house import HouseRule
from dicespec.engine.step import Step
from dicespec.las_vegas import WHITE, score_casino

Message = dict[str, Any]
Steps = Sequence[Step[Any]]


class Casino(NamedTuple):
    """The fields of a ``payout`` request."""

    bills: tuple[int, ...]
    dice: tuple[int, ...]
    white: int

    @property
    def stakes(self) -> dict[int, int]:
        """The dice of each colour that has any."""
        return {colour: n for colour, n in [*enumerate(self.dice), (WHITE, self.white)] if n}

    def request(self) -> Message:
        """Write the request."""
        bills, dice, white = self
        return {"op": "payout", "bills": list(bills), "dice": list(dice), "white": white}


class Exchange(NamedTuple):
    """One request, and the ``steps`` that the reference takes on it.

    ``start`` has no ``action``, and no table ``after`` it if it is refused. ``payout`` has only a
    ``casino``. A program that deals for itself takes its deals, from the list ``order``, in the
    exchange before them, which is ``blind`` if nothing fixes them.
    """

    action: Action | None = None
    steps: tuple[Step[Any], ...] = ()
    after: State | None = None
    refusal: RuleViolation | None = None
    blind: bool = False
    order: tuple[Action, ...] = ()
    casino: Casino | None = None

    @classmethod
    def of(cls, step: Step[Any]) -> "Exchange":
        """Return the exchange of one action."""
        return cls(step.action, (step,), step.after, step.refusal)

    @property
    def is_start(self) -> bool:
        """Whether the request is ``start``."""
        return not (self.action or self.casino)

    @property
    def house_rules(self) -> Sequence[HouseRule]:
        """Those of the game, if there is one."""
        return self.after.setup.house_rules if self.after else ()

    @property
    def events(self) -> list[Event]:
        """All that happens at the casino, or in the steps."""
        if self.casino:
            return list(score_casino(*self.casino).events)
        return [event for step in self.steps for event in step.events or ()]


class Reading(NamedTuple):
    """A value of a switch. One that ``mimics`` may stand for a fault in quite another rule."""

    switch: str
    value: Any
    mimics: bool = False

    @property
    def clause(self) -> str:
        """The clause that sets the switch."""
        return next(clause.id for clause in clauses().values() if clause.switch == self.switch)

    def __str__(self) -> str:
        value = self.value
        if isinstance(value, tuple):
            value = ",".join(f"{item}:{count}" for item, count in value)
        return f"{self.switch}={value}"


@frozen(kw_only=True, eq=False)
class GameProtocol:
    """How a game's tables are compared, and how a difference between two is traced."""

    #: The fields that are fixed once the game is over.
    result: tuple[str, ...]
    #: The lists whose order the protocol fixes, though no rule depends on it.
    sorted_fields: tuple[str, ...]
    #: Given a finished game, its result and a program's view, return what is compared of each.
    compared: Callable[[Any, Message, Message], tuple[Message, Message]]
    #: The fields that ``compared`` adds to a view, and those from which it works them out.
    derived: Mapping[str, tuple[str, ...]] = Factory(dict)

    #: Whether it is fair to demand that a program refuse this illegal action.
    must_refuse: Callable[[Any, Action], bool] = lambda *_: True
    #: List the actions by which, of so many seats, this one comes to start.
    roll_off: Callable[[int, int], Sequence[str]] = lambda *_: ()
    #: Play so as to disturb a directed case little, in one of several ways.
    idle: Callable[[int, Any, Random], Action]

    #: Map clauses to the fields in which they take effect, parted by spaces. After a semicolon
    #: come further fields that a breach may spoil. The longest key that begins an id applies.
    shown_in: Callable[[], Mapping[str, str]]
    #: Name the fields that could make the last step's action legal, and the steps that set them.
    behind: Callable[[Steps], tuple[set[str], Steps]] = lambda _: (set(), ())
    #: Say how far a game has come, in words that change only where a program might end it.
    progress: Callable[[Any], str]
    #: Suggest values that may explain a reply, for the switches that have no named ones.
    other_values: Callable[[Exchange, Message], Iterable[Reading]]
    #: Return a table as it would be in another set-up, if it could be there at all.
    switched: Callable[[Any, Any], State | None]
    #: Pick, of the fields that are wrong, some that one fault may spoil without the others.
    first_fault: Callable[[frozenset[str]], frozenset[str]]
    #: Return the state from which a program will play on, if its view tells. It is given a state,
    #: its view with the program's values in the wrong fields, those fields, and the unseen ones.
    resumed: Callable[[Any, Message, Set[str], Set[str]], State | None]
