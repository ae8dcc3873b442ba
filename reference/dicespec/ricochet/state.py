"""The board, what the game is waiting for, and what chance and the players can do."""

from typing import Any

from attrs import field, frozen

from dicespec.core import game
from dicespec.core.checks import whole, wrong_type
from dicespec.core.game import Events, Phase, replaced
from dicespec.ricochet.setup import Setup


class Action(game.Action):
    """Any Ricochet action. A square is enough to say which chip moves."""

    __slots__ = ()


@frozen(init=False)
class Roll(Action):
    """Chance: the pair of dice, in either order."""

    low: int
    high: int
    total: int = field(eq=False, repr=False)

    def __init__(self, one: int, other: int) -> None:
        low, high = sorted(whole(face, "a die's number", 1, 6) for face in (one, other))
        self.__attrs_init__(low, high, low + high)

    def __str__(self) -> str:
        return f"roll {self.low} {self.high}"


def _a_square(square: int) -> int:
    return whole(square, "a square", 0)


def _pips(pips: int) -> int:
    return whole(pips, "the pips of a move", 1, 12)


@frozen
class Move(Action):
    """Choice: the chip on ``square`` moves so many ``pips``. On its own, that is the total."""

    square: int = field(converter=_a_square)
    pips: int = field(converter=_pips)

    def __str__(self) -> str:
        return f"move {self.square}+{self.pips}"


@frozen(cache_hash=True)
class Split(Action):
    """Choice: two chips take one die each, in this order."""

    first: Move
    second: Move

    def __attrs_post_init__(self) -> None:
        for half in (self.first, self.second):
            if not isinstance(half, Move):
                raise wrong_type(half, "each half of a split", "a Move")

    def __str__(self) -> str:
        return f"{self.first} {self.second.square}+{self.second.pips}"


@frozen
class TakePot(Action):
    """Choice: take the POT instead of moving."""

    def __str__(self) -> str:
        return "take-pot"


@frozen
class Pass(Action):
    """Choice: lose the turn."""

    def __str__(self) -> str:
        return "pass"


Choice = Move | Split | TakePot | Pass
Chance = Roll


Squares = tuple[int, ...]
"""Where chips stand, ascending. START is 0."""


@frozen
class Section:
    """One player's five lanes (:clause:`ricochet.setup.lanes`), and their chips off the board.

    ``chips`` includes those on START and ORANGE; those on GREEN are counted in ``greens``.
    """

    chips: Squares
    greens: int
    reserve: int


Sections = tuple[Section, ...]


@frozen
class RollingOff(Phase):
    """These seats are rolling to start, and the first few have rolled these totals."""

    expects = "roll"
    clause = "ricochet.setup.roll-off"
    awaits = "the players must roll to see who starts"

    contenders: tuple[int, ...]
    totals: tuple[int, ...] = ()


@frozen
class Rolling(Phase):
    """A turn is beginning."""

    expects = "roll"
    clause = "ricochet.turn.roll"
    awaits = "the dice must be rolled"


@frozen
class Choosing(Phase):
    """The dice have been rolled."""

    expects = "choice"
    clause = "ricochet.turn.roll"
    awaits = "the dice have been rolled, and that roll must be played"

    roll: Roll


@frozen
class Over(Phase):
    """The ``finisher`` has filled five GREENs, and the ``leaders`` have the most chips."""

    expects = None
    clause = "ricochet.end.five-greens"
    awaits = "the game is over"

    finisher: int
    leaders: tuple[int, ...]


ROLLING = Rolling()


@frozen
class State(game.State):
    """A Ricochet board. Get one from ``start``, ``apply`` or ``dicespec.formats``."""

    setup: Setup
    turn: int
    phase: Phase
    sections: Sections
    pot: int

    @property
    def winners(self) -> tuple[int, ...]:
        """The ultimate winners, ascending. Empty until the game is over."""
        return self.phase.leaders if isinstance(self.phase, Over) else ()

    @property
    def roll(self) -> Roll | None:
        """The roll that the player is choosing how to play, if there is one."""
        return self.phase.roll if isinstance(self.phase, Choosing) else None

    @property
    def finisher(self) -> int | None:
        """The game winner: the seat that filled five GREENs, if one has."""
        return self.phase.finisher if isinstance(self.phase, Over) else None


Update = tuple[State, Events]
"""What a rule gives back: the new state, and what happened."""


def paid(sections: Sections, seat: int, chips: int) -> Sections:
    """Add chips to a seat's reserve."""
    section = sections[seat]
    return replaced(sections, seat, Section(section.chips, section.greens, section.reserve + chips))


class _Draft(State):
    """A state that is still being filled in. A frozen class pays a call for each field."""

    __slots__ = ()
    __init__ = object.__init__
    __setattr__ = object.__setattr__
    __delattr__ = object.__delattr__


def changed(
    state: State,
    turn: int | None = None,
    phase: Phase | None = None,
    sections: Sections | None = None,
    pot: int | None = None,
) -> State:
    """Copy a state with some fields replaced, as ``attrs.evolve`` does more slowly."""
    new: Any = _Draft()
    new.setup = state.setup
    new.turn = state.turn if turn is None else turn
    new.phase = state.phase if phase is None else phase
    new.sections = state.sections if sections is None else sections
    new.pot = state.pot if pot is None else pot
    new.__class__ = State
    return new  # type: ignore[no-any-return]
