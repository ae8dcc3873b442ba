"""The board: each player's section, the POT, and what the game is waiting for."""

from attrs import frozen

from dicespec.core import game
from dicespec.core.game import Event, Phase
from dicespec.core.tuples import replaced
from dicespec.ricochet.actions import Roll
from dicespec.ricochet.setup import Setup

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


Events = tuple[Event, ...]
Update = tuple[State, Events]
"""What a rule gives back: the new state, and what happened."""


def paid(sections: Sections, seat: int, chips: int) -> Sections:
    """Add chips to a seat's reserve."""
    section = sections[seat]
    return replaced(sections, seat, Section(section.chips, section.greens, section.reserve + chips))
