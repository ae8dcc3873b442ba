"""What both games are made of: actions, events, phases and states, and the five functions."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from random import Random
from types import ModuleType, NoneType
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol, TypeVar, dataclass_transform

from attrs import asdict, field, frozen

from dicespec.core.checks import wrong_type
from dicespec.core.errors import RuleViolation
from dicespec.core.wording import Named

if TYPE_CHECKING:
    from dicespec.core.house import HouseRule

Expects = Literal["deal", "roll", "choice"] | None
Who = Callable[[int], str]
T = TypeVar("T")

#: A cache for pure functions, with room for every plain roll and choice.
remembered = lru_cache(maxsize=16_384)


class Action:
    """Something that chance or a player does. ``str(action)`` is its text."""

    __slots__ = ()


class Event(ABC):
    """Something that happened, and the clause that made it so. ``str(event)`` is a sentence."""

    __slots__ = ()
    __attrs_attrs__: ClassVar[Any]  # Tells a type checker that attrs.asdict takes an event.
    clause: ClassVar[str]

    def describe(self, names: Sequence[str] = ()) -> str:
        """Tell the event in one sentence, calling the seats by these names."""
        if isinstance(names, str):
            raise wrong_type(names, "the names", "a list")

        def who(colour: int) -> str:
            if isinstance(colour, Named):
                return str(colour).capitalize()
            return names[colour] if names else f"Seat {colour}"

        return f"{self._words(who)}."

    def to_dict(self, names: Sequence[str] = ()) -> dict[str, Any]:
        """Return the event's class, its clause, its sentence and its fields, ready for JSON."""
        own = {name: _plain(value) for name, value in asdict(self, recurse=False).items()}
        kind, message = type(self).__name__, self.describe(names)
        return {"event": kind, "clause": self.clause, "message": message, **own}

    @abstractmethod
    def _words(self, who: Who) -> str: ...

    def __str__(self) -> str:
        return self.describe()


def _plain(value: object) -> object:
    """Write a die, an action or a number that has a name as its text."""
    if isinstance(value, tuple) and type(value).__str__ is object.__str__:
        return [*map(_plain, value)]
    return value if type(value) in {int, NoneType} else str(value)


Events = tuple[Event, ...]
E = TypeVar("E", bound=Event)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def under(clause: str) -> Callable[[type[E]], type[E]]:
    """Declare an event: a frozen record of something that happens under this clause."""

    def declare(event: type[E]) -> type[E]:
        event.clause = clause
        return frozen(event)

    return declare


class Phase:
    """What a game is waiting for, and the clause that any other kind of action breaks."""

    __slots__ = ()
    expects: ClassVar[Expects]
    clause: ClassVar[str]
    awaits: ClassVar[str]


class Setup(Protocol):
    """What every game's set-up has."""

    @property
    def players(self) -> int:
        """The number of seats."""

    @property
    def variants(self) -> tuple[str, ...]:
        """The variants in play, and then any house rules."""

    @property
    def house_rules(self) -> tuple["HouseRule", ...]:
        """The house rules among the variants."""

    @property
    def first(self) -> int | None:
        """The seat that starts, unless the dice decide."""

    def __hash__(self) -> int: ...


class State(ABC):
    """A whole table. ``print(state)`` draws it, as do Rich, notebooks and Hypothesis."""

    __slots__ = ()
    #: Gives the module that draws. The top of the package sets it, so core imports no picture.
    _pictures: ClassVar["staticmethod[[], ModuleType]"]

    if TYPE_CHECKING:  # Each game has these as fields.

        @property
        def setup(self) -> Setup: ...  # noqa: D102
        @property
        def turn(self) -> int: ...  # noqa: D102
        @property
        def phase(self) -> Phase: ...  # noqa: D102

    @property
    def expects(self) -> Expects:
        """What comes next: ``"deal"``, ``"roll"``, ``"choice"``, or ``None`` at the end."""
        return self.phase.expects

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.phase.expects is None

    @property
    @abstractmethod
    def winners(self) -> tuple[int, ...]:
        """The winning seats, ascending. Empty until the game is over."""

    def __str__(self) -> str:
        return str(self._pictures().text(self))

    def __rich__(self) -> object:
        return self._pictures().terminal(self)

    def _repr_svg_(self) -> object:
        return self._pictures().svg(self)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))


class Game(Protocol):
    """A game's module, such as ``dicespec.ricochet``."""

    #: The name used in records and on the command line.
    NAME: str
    #: The rulebooks that govern the game, as the first parts of clause ids.
    BOOKS: tuple[str, ...]
    VARIANTS: tuple[str, ...]
    #: What a house rule may replace, with the clauses that each point carries out.
    POINTS: Mapping[str, tuple[str, ...]]

    @property
    def Setup(self) -> type[Any]:  # noqa: N802
        """The game's set-up class."""

    def __hash__(self) -> int: ...

    def start(self, setup: Any) -> State:
        """Return the opening state."""

    def chance_outcomes(self, state: Any) -> Iterator[tuple[Action, Fraction]]:
        """Yield what chance can do next, with exact probabilities."""

    def sample(self, state: Any, rng: Random) -> Action:
        """Draw what chance does next."""

    def legal_actions(self, state: Any) -> Sequence[Action]:
        """List what the player may choose next."""

    def apply(self, state: Any, action: Any) -> tuple[State, Sequence[Event]]:
        """Return the next state and what happened, or raise ``RuleViolation``."""


def out_of_place(phase: Phase, action: object, kind: type[Action], title: str) -> Exception:
    """Make the error for an action that the phase has no rule for."""
    if not isinstance(action, kind):
        return wrong_type(action, "the action", f"a {title} action")
    return RuleViolation(phase.clause, f"'{action}' is not possible now: {phase.awaits}")


def no_chance(phase: Phase) -> RuleViolation:
    """Make the error for sampling when chance is not next."""
    return RuleViolation(phase.clause, f"chance decides nothing now: {phase.awaits}")


def replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """Put ``item`` at ``index``."""
    copy = [*items]
    copy[index] = item
    return tuple(copy)


def without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    """Take out one ``item``."""
    copy = [*items]
    copy.remove(item)
    return tuple(copy)
