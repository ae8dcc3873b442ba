"""What the protocol has of its own for one game. The defaults suit a game with nothing special."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, NamedTuple

from attrs import frozen

from dicespec.core.errors import RuleViolation
from dicespec.core.game import Action, Event, State
from dicespec.engine.step import Step
from dicespec.formats import Record
from dicespec.kit import Part

Message = dict[str, Any]


class Exchange(NamedTuple):
    """One request of a game, and the ``steps`` that the reference takes on it.

    ``number`` is the action's, from 1, or 0 for ``start``, which has no ``action``. A program that
    deals for itself takes its deals in the exchange before them, which is ``blind`` if nothing
    fixes their order. ``after`` is ``None`` only for a refused ``start``.
    """

    number: int
    action: Action | None
    steps: tuple[Step[Any], ...]
    after: State | None
    refusal: RuleViolation | None = None
    blind: bool = False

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
    """A value of a switch."""

    switch: str
    value: str

    def __str__(self) -> str:
        return f"{self.switch}={self.value}"


Fits = Callable[[Reading], bool]


class GameProtocol(Part):
    """How a game's tables are compared, and how its requests differ from another game's."""

    module = "protocol"

    #: The fields that are fixed once the game is over.
    result: ClassVar[tuple[str, ...]] = ("expects", "winners")
    #: The fields that are compared in a blind exchange.
    before_the_deal: ClassVar[tuple[str, ...]] = ()
    #: The lists whose order the protocol fixes, though no rule depends on it.
    sorted_fields: ClassVar[tuple[str, ...]] = ("winners",)
    #: The fields that ``compared`` adds to a view, and those from which it works them out.
    derived: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    #: The reference's reply to each ``op`` that asks a question.
    answers: ClassVar[Mapping[str, Callable[[Message], Message]]] = {}

    def shown_in(self) -> dict[str, str]:
        """Map clauses to the fields of a view in which they take effect, parted by spaces.

        A reply checks a clause only if it has one of them. After a semicolon come further fields
        that a breach may spoil. The longest key that begins a clause's id applies, and a clause
        with none shows in any field.
        """
        return {}

    def compared(self, ours: Message, theirs: Message) -> tuple[Message, Message]:
        """Return what is compared of the reference's view of a finished game, and a program's."""
        return {name: ours[name] for name in self.result if name in ours}, theirs

    def questions(self, rng: Random | None = None) -> Iterable[Question]:
        """List the directed questions and then, given ``rng``, generated ones."""
        return ()

    def is_sent_as_position(self, state: State) -> bool:
        """Whether a program may be asked to start from this table."""
        return state.expects == "roll"

    def must_refuse(self, state: Any, action: Action) -> bool:
        """Whether it is fair to demand that a program refuse this illegal action."""
        return True

    def fitted(self, record: Record, *, takes_first: bool) -> Record:
        """Write a game's ``first`` in another way, where that asks less of a program."""
        return record

    def start_fields(self, exchanges: Sequence[Exchange]) -> Message:
        """Return the game's own fields of the ``start`` request that opens these exchanges."""
        return {}

    def has_dealt(self, view: Message) -> bool | None:
        """Tell from its opening view whether a program deals for itself, if the view says."""
        return False

    def dealt_by_program(self, exchanges: Sequence[Exchange], record: Record) -> list[Exchange]:
        """Rewrite a game for a program that deals for itself, as far as that can be done."""
        return list(exchanges)

    def other_reading(
        self, game: Sequence[Exchange], kind: str, agreed: Iterable[Step[Any]], fits: Fits
    ) -> Reading | None:
        """Find a value, of a switch with no named ones, that explains a game's last exchange.

        ``kind`` is the failure's, and the program had the ``agreed`` steps right. ``fits`` tries a
        reading on all of them.
        """
        return None
