"""The table: casinos, hands, bills, and what the game is waiting for."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from attrs import frozen

from dicespec.core import game
from dicespec.core.game import Event, Phase
from dicespec.las_vegas.actions import Roll
from dicespec.las_vegas.dice import Bet, Colour, Hand

if TYPE_CHECKING:
    from dicespec.las_vegas.setup import Setup

Bills = tuple[int, ...]
"""Bills in dollars, largest first."""


def largest_first(bills: Iterable[int]) -> Bills:
    """Sort bills the one way that states keep them, so that equal tables compare equal."""
    return tuple(sorted(bills, reverse=True))


@frozen
class Casino:
    """The bills on a casino, and the dice bet on it (sorted)."""

    bills: Bills = ()
    bets: tuple[Bet, ...] = ()


@frozen
class Dealing(Phase):
    """The casinos are getting their bills."""

    expects = "deal"
    clause = "vegas.deal.minimum"
    awaits = "a casino is still short of the minimum, so a bill must be dealt"


@frozen
class Rolling(Phase):
    """A turn is beginning."""

    expects = "roll"
    clause = "vegas.turn.roll"
    awaits = "the dice in hand must be rolled"


@frozen
class Choosing(Phase):
    """The dice have been rolled."""

    expects = "choice"
    clause = "vegas.turn.choose"
    awaits = "one of the numbers rolled must be placed on its casino"

    roll: Roll


@frozen
class Over(Phase):
    """The game has ended, with these colours first."""

    expects = None
    clause = "vegas.end.four-rounds"
    awaits = "the game is over"

    leaders: tuple[Colour, ...]


DEALING = Dealing()
ROLLING = Rolling()


@frozen
class State(game.State):
    """A Las Vegas table. Get one from ``start``, ``apply`` or ``dicespec.formats``.

    ``casinos[0]`` is casino 1. ``deck`` holds the undealt bills, in no order of play, and
    ``returned`` the heap under it. ``extras`` holds one record for each variant that needs one.
    """

    setup: "Setup"
    round: int
    turn: int
    phase: Phase
    casinos: tuple[Casino, ...]
    hands: tuple[Hand, ...]
    won: tuple[Bills, ...]
    deck: Bills
    returned: Bills
    extras: tuple[object, ...]

    @property
    def winners(self) -> tuple[int, ...]:
        """The winning seats, ascending. Empty until the game is over."""
        leaders = self.phase.leaders if isinstance(self.phase, Over) else ()
        return tuple(colour for colour in leaders if colour < self.setup.players)

    @property
    def roll(self) -> Roll | None:
        """The roll that the player is choosing from, if there is one."""
        return self.phase.roll if isinstance(self.phase, Choosing) else None

    @property
    def first_player(self) -> int:
        """The seat that holds the First Player card (:clause:`vegas.round.first-player`)."""
        return (self.setup.first + self.round - 1) % self.setup.players


Transition = tuple[State, tuple[Event, ...]]


class _Draft(State):
    """A state that is still being filled in."""

    __slots__ = ()
    __init__: Any = object.__init__
    __setattr__ = object.__setattr__
    __delattr__ = object.__delattr__


def changed(  # noqa: PLR0913, PLR0917 (keyword-only defaults are slower)
    state: State,
    round: int | None = None,
    turn: int | None = None,
    phase: Phase | None = None,
    casinos: tuple[Casino, ...] | None = None,
    hands: tuple[Hand, ...] | None = None,
    won: tuple[Bills, ...] | None = None,
    deck: Bills | None = None,
    returned: Bills | None = None,
) -> State:
    """Do what ``attrs.evolve`` does, several times as fast.

    A frozen class pays for each field that it sets, so this fills in a draft and then freezes it.
    """
    new: Any = _Draft()
    new.setup = state.setup
    new.round = state.round if round is None else round
    new.turn = state.turn if turn is None else turn
    new.phase = state.phase if phase is None else phase
    new.casinos = state.casinos if casinos is None else casinos
    new.hands = state.hands if hands is None else hands
    new.won = state.won if won is None else won
    new.deck = state.deck if deck is None else deck
    new.returned = state.returned if returned is None else returned
    new.extras = state.extras
    new.__class__ = State
    return new  # type: ignore[no-any-return]
