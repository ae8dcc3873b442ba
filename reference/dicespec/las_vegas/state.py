"""The table, and what the game is waiting for."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import evolve, field, frozen

from dicespec.core import game
from dicespec.core.checks import whole
from dicespec.core.game import Events, Phase
from dicespec.las_vegas.dice import WHITE, Bet, Colour, Hand, Roll, counts

if TYPE_CHECKING:
    from dicespec.las_vegas.setup import Setup

T = TypeVar("T", bound="Extra")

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

    def count(self, colour: Colour) -> int:
        """Count the dice that a seat, or ``WHITE``, has here. A large die counts as two."""
        return counts(self.bets).get(whole(colour, "a colour", WHITE.value), 0)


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


class Extra:
    """A record that a variant keeps in the state."""

    __slots__ = ()

    def money(self, colour: Colour) -> int:
        """Return the money, besides bills, that this record holds for a colour."""
        return 0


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
    extras: tuple[Extra, ...]
    #: How many seats further than usual house rules have passed the First Player card.
    card_ahead: int = field(default=0, repr=False)

    @property
    def winners(self) -> tuple[int, ...]:
        """The winning seats, ascending. Empty until the game is over."""
        leaders = self.phase.leaders if isinstance(self.phase, Over) else ()
        return tuple(colour for colour in leaders if colour < self.setup.players)

    @property
    def money(self) -> tuple[int, ...]:
        """The dollars that each seat has won so far, bonuses included."""
        return tuple(money(self, seat) for seat in range(self.setup.players))

    @property
    def roll(self) -> Roll | None:
        """The roll that the player is choosing from, if there is one."""
        return self.phase.roll if isinstance(self.phase, Choosing) else None

    @property
    def first_player(self) -> int:
        """The seat that holds the First Player card (:clause:`vegas.round.first-player`)."""
        passed = self.round - 1 if self.setup.first_player == "rotates" else 0
        return (self.setup.first + passed + self.card_ahead) % self.setup.players


Update = tuple[State, Events]
"""What a rule gives back: the new state, and what happened."""


def money(state: State, colour: Colour) -> int:
    """Add up what a contender has won: its bills, and any money that a variant has paid it."""
    return sum(state.won[colour]) + sum(extra.money(colour) for extra in state.extras)


def holding_the_card(state: State, seat: int) -> State:
    """Hand the First Player card to a seat."""
    if seat == state.first_player:
        return state
    ahead = state.card_ahead + seat - state.first_player
    return evolve(state, card_ahead=ahead % state.setup.players)


def pending(state: State, openings: Iterable[Callable[[State], Phase | None]]) -> Phase | None:
    """Return the first phase that one of these openings still asks for."""
    return next((phase for opening in openings if (phase := opening(state))), None)


def extra(state: State, kind: type[T]) -> T:
    """Return a variant's record."""
    return next(record for record in state.extras if isinstance(record, kind))


def with_extra(state: State, record: Extra) -> State:
    """Replace a variant's record."""
    extras = tuple(record if type(old) is type(record) else old for old in state.extras)
    return changed(state, extras=extras)


class _Draft(State):
    """A state that is still being filled in. A frozen class pays a call for each field."""

    __slots__ = ()
    __init__ = object.__init__
    __setattr__ = object.__setattr__
    __delattr__ = object.__delattr__


def changed(  # noqa: PLR0913, PLR0917
    state: State,
    round: int | None = None,
    turn: int | None = None,
    phase: Phase | None = None,
    casinos: tuple[Casino, ...] | None = None,
    hands: tuple[Hand, ...] | None = None,
    won: tuple[Bills, ...] | None = None,
    deck: Bills | None = None,
    returned: Bills | None = None,
    extras: tuple[Extra, ...] | None = None,
) -> State:
    """Copy a state with some fields replaced, as ``attrs.evolve`` does more slowly."""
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
    new.extras = state.extras if extras is None else extras
    new.card_ahead = state.card_ahead
    new.__class__ = State
    return new  # type: ignore[no-any-return]
