"""The one interface between the base game and its variants.

A variant is a module with a function ``extend(ruleset, setup)``. It refuses a set-up that it
cannot play, or returns the ruleset with its components changed and its rules and hooks added.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from attrs import field, frozen

from dicespec.core.chance import Distribution
from dicespec.core.game import Phase
from dicespec.las_vegas.actions import Action
from dicespec.las_vegas.dice import Bet, Colour, Hand, Kind
from dicespec.las_vegas.state import Bills, Events, Extra, State, Update

Stakes = Mapping[Colour, Any]
"""How strongly each colour has bet on a casino: a count, or anything else that can be ordered."""

Ranking = Callable[[tuple[Bet, ...]], tuple[Stakes, Events]]

Stage = Callable[[State, Events], Update]
"""A part of a round that needs no action. It adds to the events of the action that led to it."""


class Seats(NamedTuple):
    """How many may play, and the clause that says so."""

    fewest: int
    most: int
    clause: str


@frozen
class Rule:
    """One kind of action in one phase."""

    phase: type[Phase]
    action: type[Action]
    #: Carries the action out, or refuses it.
    play: Callable[[State, Any], Update]
    #: The odds, if chance decides.
    odds: Callable[[State], Distribution[Any]] | None = None
    #: The legal actions of this kind, if a player decides.
    options: Callable[[State], tuple[Any, ...]] | None = None
    #: What follows at once. With nothing, the game waits for the next action.
    then: Stage | None = None


@frozen(kw_only=True)
class Ruleset:
    """The components that a set-up plays with, its rules, and the variants' hooks."""

    seats: Seats
    casinos: tuple[int, ...]
    deck: Bills
    minimum: int
    hand: Hand
    white_dice: int
    #: The colours that keep what they win.
    contenders: Sequence[Colour]
    #: Bills and kinds of dice that leave play when they are used.
    spendable: tuple[int | Kind, ...] = ()
    #: Whether a white die can pass from one player's hand to another's.
    white_changes_hands: bool = False
    #: The records that variants keep in a state, as a game starts with them.
    extras: tuple[Extra, ...] = ()
    #: What a pile counts towards the minimum.
    worth: Callable[[Bills], int] = sum
    #: Casinos that rank their bets in a way of their own.
    rankings: Mapping[int, Ranking] = {}
    #: Says who has won, after the last round.
    ending: Stage

    #: The base game's rules, and then the variants'. A later one replaces an earlier.
    table: tuple[Rule, ...]

    #: Each names a phase that must still come between the deal and the first turn.
    openings: tuple[Callable[[State], Phase | None], ...] = ()
    #: Each follows a placing. One that changes the phase holds up play, and later resumes it.
    after_placing: tuple[Stage, ...] = ()
    #: Each follows the payout.
    after_payout: tuple[Stage, ...] = ()
    #: Each refuses a position that its variant could not have.
    checks: tuple[Callable[[State], None], ...] = ()

    # The table again, for looking up.
    rules: Mapping[tuple[type[Phase], type[Action]], Rule] = field(init=False)
    chances: Mapping[type[Phase], Callable[[State], Distribution[Any]]] = field(init=False)
    choices: Mapping[type[Phase], list[Callable[[State], tuple[Any, ...]]]] = field(init=False)

    @rules.default
    def _rules(self) -> object:
        return {(rule.phase, rule.action): rule for rule in self.table}

    @chances.default
    def _chances(self) -> object:
        return {rule.phase: rule.odds for rule in self.table if rule.odds}

    @choices.default
    def _choices(self) -> object:
        return {
            phase: [rule.options for rule in self.table if rule.phase is phase and rule.options]
            for phase, _ in self.rules
        }


def pending(state: State, openings: Iterable[Callable[[State], Phase | None]]) -> Phase | None:
    """Return the first phase that one of these openings still asks for."""
    for opening in openings:
        if phase := opening(state):
            return phase
    return None
