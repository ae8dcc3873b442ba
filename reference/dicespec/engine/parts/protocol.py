"""What the protocol has of its own for one game. The defaults suit a game with nothing special."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from random import Random
from typing import Any, ClassVar, NamedTuple

from attrs import evolve, frozen

from dicespec.core.errors import RuleViolation
from dicespec.core.game import Action, Event, State
from dicespec.engine.step import Step
from dicespec.formats import Record
from dicespec.kit import Part

Message = dict[str, Any]


class Exchange(NamedTuple):
    """One request of a game, and the ``steps`` that the reference takes on it.

    ``number`` is the action's, from 1, or 0 for ``start``, which has no ``action``. A program that
    deals for itself takes its deals, from the list ``order``, in the exchange before them, which is
    ``blind`` if nothing fixes them. ``after`` is ``None`` only for a refused ``start``.
    """

    number: int
    action: Action | None
    steps: tuple[Step[Any], ...]
    after: State | None
    refusal: RuleViolation | None = None
    blind: bool = False
    order: tuple[Action, ...] = ()

    @property
    def last_number(self) -> int:
        """``number``, counted on over the deals that the program makes."""
        return self.number + len(self.steps) - (self.action is not None)

    @property
    def events(self) -> list[Event]:
        """All that happens in the steps."""
        return [event for step in self.steps for event in step.events or ()]


@frozen(eq=False)
class Question(ABC):
    """A request that needs no game in progress, and its right ``answer``.

    A directed one has a ``name`` and ``aims``. ``size`` is how much a reader has to take in.
    """

    #: What one is about, and what a wrong answer is called, for a report.
    about: ClassVar[str]
    wrong: ClassVar[str]
    unanswered: ClassVar[str]

    request: Message
    answer: Message
    events: Sequence[Event]
    players: int
    variants: tuple[str, ...]
    size: int
    name: str = ""
    aims: tuple[str, ...] = ()

    @abstractmethod
    def at_work(self) -> list[str]:
        """List the clauses that have a say in the answer."""

    @abstractmethod
    def record(self) -> Record | None:
        """Return a game in which the question comes up, if there can be one."""


class Reading(NamedTuple):
    """A value of a switch. One that ``mimics`` may stand for a fault in quite another rule."""

    switch: str
    value: Any
    mimics: bool = False

    def __str__(self) -> str:
        value = self.value
        if isinstance(value, tuple):
            value = ",".join(f"{item}:{count}" for item, count in value)
        return f"{self.switch}={value}"


class GameProtocol(Part):
    """How a game's tables are compared, and how its requests differ from another game's."""

    module = "protocol"

    # Comparing tables.

    #: The fields that are fixed once the game is over.
    result: ClassVar[tuple[str, ...]] = ("expects", "winners")
    #: The lists whose order the protocol fixes, though no rule depends on it.
    sorted_fields: ClassVar[tuple[str, ...]] = ("winners",)
    #: The fields that ``compared`` adds to a view, and those from which it works them out.
    derived: ClassVar[Mapping[str, tuple[str, ...]]] = {}

    def shown_in(self) -> dict[str, str]:
        """Map clauses to the fields of a view in which they take effect, parted by spaces.

        A reply checks a clause only if it has one of them. After a semicolon come further fields
        that a breach may spoil. The longest key that begins a clause's id applies, and a clause
        with none shows in any field.
        """
        return {}

    def compared(self, state: Any, ours: Message, theirs: Message) -> tuple[Message, Message]:
        """Return what is compared of the reference's view of a finished game, and a program's."""
        return {name: ours[name] for name in self.result if name in ours}, theirs

    # Choosing what to send.

    #: The reference's reply to each ``op`` that asks a question.
    answers: ClassVar[Mapping[str, Callable[[Message], Message]]] = {}

    def questions(self, rng: Random | None = None) -> Iterable[Question]:
        """List the directed questions and then, given ``rng``, generated ones."""
        return ()

    def is_sent_as_position(self, state: State) -> bool:
        """Whether a program may be asked to start from this table."""
        return state.expects == "roll"

    def is_choice(self, action: Action) -> bool:
        """Whether an action is a player's, and not one of chance."""
        return not str(action).startswith("roll")

    def must_refuse(self, state: Any, action: Action) -> bool:
        """Whether it is fair to demand that a program refuse this illegal action."""
        return True

    def fitted(self, record: Record, *, takes_first: bool) -> Record:
        """Write a game's ``first`` in another way, where that asks less of a program."""
        return record

    def idle(self, state: Any, rng: Random, way: int) -> Action:
        """Play so as to disturb a directed case little, in one of several ways."""
        legal = self.game.legal_actions(state)
        return rng.choice(legal) if legal else self.game.sample(state, rng)

    # Programs that deal from a list.

    #: The fields that are compared in a blind exchange.
    before_the_deal: ClassVar[tuple[str, ...]] = ()
    #: The clause by which the deck is made up anew, which ends any list of it.
    reshuffle: ClassVar[str] = ""

    def start_fields(self, exchanges: Sequence[Exchange]) -> Message:
        """Return the game's own fields of the ``start`` request that opens these exchanges."""
        return {}

    def deck_order(self, exchanges: Sequence[Exchange]) -> tuple[Action, ...]:
        """List the deals of the whole deck, beginning with those that a game makes."""
        return ()

    def has_dealt(self, view: Message) -> bool | None:
        """Tell from its opening view whether a program deals for itself, if the view says."""
        return False

    def is_dealing(self, step: Step[Any]) -> bool:
        """Whether a step is part of a deal, and so not sent to a program that deals for itself."""
        return False

    def dealt_on(self, exchange: Exchange) -> Exchange | None:
        """Add the deals that such a program makes next, if anything can be compared after them."""
        return exchange

    def about_the_deck(self) -> set[str]:
        """Name the clauses that are not put to the test in a program that takes any deal."""
        return set()

    # Explaining a difference and going on after it, in a driven check or a log.

    #: The fields that hold dollars.
    money_fields: ClassVar[tuple[str, ...]] = ()
    #: The variants that programs tend to play unasked, each with the field that gives it away.
    often_on: ClassVar[Mapping[str, str]] = {}

    def other_values(self, exchange: Exchange, got: Message) -> Iterable[Reading]:
        """Suggest values that may explain a reply, for the switches that have no named ones."""
        return ()

    def switched(self, state: Any, setup: Any) -> State | None:
        """Return a table as it would be under other switches, if it could be there at all."""
        other: State = evolve(state, setup=setup)
        return other

    def first_fault(self, fields: frozenset[str]) -> frozenset[str]:
        """Pick, of the fields that are wrong, some that one fault may spoil without the others."""
        return fields

    def resumed(
        self, state: Any, table: Message, wrong: Set[str], unseen: Set[str]
    ) -> State | None:
        """Return the state from which a program will play on, if its view tells.

        ``table`` is the view of ``state`` with the program's values in the ``wrong`` fields.
        """
        return None
