"""What an action does to the table by itself, before any payout that it sets off."""

from functools import lru_cache
from typing import TypeVar

from attrs import evolve

from dicespec.las_vegas import WHITE, Casino, Deal, Die, Place, Roll, State
from dicespec.las_vegas.boulevard import KICKER, RAINBOW, RIVAL_DICE, Kick, Slot, TakeBack
from dicespec.las_vegas.boulevard.kickers import Kicking
from dicespec.las_vegas.boulevard.rainbow_bills import Replacing
from dicespec.las_vegas.dice import Bet, Hand
from dicespec.las_vegas.state import Choosing, Rolling
from dicespec.verification import claims
from dicespec.verification.las_vegas.box import (
    RIVALS,
    SLOT_MACHINE,
    colour_of,
    descending,
    first_short,
)

T = TypeVar("T")
Transition = claims.Transition[State]


def record_of(state: State, kind: type[T]) -> T | None:
    """Find a variant's record, if the variant is in play."""
    return next((record for record in state.extras if isinstance(record, kind)), None)


def all_bets(state: State) -> list[Bet]:
    """List the dice on all the casinos."""
    return [bet for casino in state.casinos for bet in casino.bets]


def rainbows(state: State) -> list[int]:
    """Give the index of each casino that holds a rainbow bill."""
    return [at for at, casino in enumerate(state.casinos) if RAINBOW in casino.bills]


def rival_dice(bets: list[Bet]) -> Hand:
    """Take one die of each rival that has not placed all eight."""
    colours = [bet.colour for bet in bets]
    return tuple(RIVAL_DICE[rival] for rival in RIVALS if colours.count(rival) < 8)


class Effect:
    """The table that an action leaves, with the details that decide which clauses apply."""

    def __init__(self, before: State, action: object) -> None:
        self._before = before
        self._piles = [list(casino.bills) for casino in before.casinos]
        self._bets = [list(casino.bets) for casino in before.casinos]
        self._hands = [list(hand) for hand in before.hands]
        self._deck, self._returned = list(before.deck), before.returned
        #: The index of the casino that was dealt to, bet on or taken from.
        self.casino = 0
        #: The dice that were put down, kickers included.
        self.placed: list[Bet] = []
        #: The kicks that are still owed.
        self.kicking: Kicking | None = None
        self.reshuffled = False
        self._act(action)
        self.table = self._table()

        over = isinstance(action, Place | Slot | Kick) or isinstance(before.phase, Replacing)
        self.all_placed = over and not self.kicking and not any(self._hands)
        self.pays = self.all_placed and not (self._deck and rainbows(self.table))

    def _act(self, action: object) -> None:
        phase = self._before.phase
        match action:
            case Deal(bill):
                self._deal(bill)
            case Roll(dice) if not isinstance(phase, Rolling):
                for die in dice:
                    self._put(die.face - 1, die)
            case Place(number) | Slot(number) if isinstance(phase, Choosing):
                self.casino = (number if isinstance(action, Place) else SLOT_MACHINE) - 1
                self._place([die for die in phase.roll.dice if die.face == number])
            case Kick(colour, kind) if isinstance(phase, Kicking):
                self._kick(phase, Bet(colour, Die(phase.casino, kind)))
            case TakeBack(casino):
                self.casino, seat = casino - 1, self._before.turn
                for bet in [bet for bet in self._bets[self.casino] if bet.colour == seat]:
                    self._lift(bet, seat)

    def _deal(self, bill: int) -> None:
        before = self._before
        if isinstance(before.phase, Replacing):
            self.casino = rainbows(before)[0]
            self._piles[self.casino].remove(RAINBOW)
        else:
            self.casino = first_short(before.setup, before.casinos) or 0
        self._deck.remove(bill)
        self._piles[self.casino].append(bill)
        if self._returned and not self._deck:
            self._deck, self._returned, self.reshuffled = list(self._returned), (), True

    def _put(self, casino: int, die: Die) -> None:
        self.placed.append(Bet(colour_of(die.kind, self._before.turn), die))
        if die.kind != KICKER:
            self._bets[casino].append(self.placed[-1])

    def _place(self, dice: list[Die]) -> None:
        for die in dice:
            self._hands[self._before.turn].remove(die.kind)
            self._put(self.casino, die)
        kickers = [die.kind for die in dice].count(KICKER)
        targets = self._before.casinos[self.casino].bets
        if kickers and targets and self.casino + 1 != SLOT_MACHINE:
            self.kicking = Kicking(self.casino + 1, kickers, targets)

    def _kick(self, phase: Kicking, target: Bet) -> None:
        self.casino = phase.casino - 1
        self._lift(target, self._before.turn if target.colour == WHITE else target.colour)
        targets = list(phase.targets)
        targets.remove(target)
        if phase.kickers > 1 and targets:
            self.kicking = Kicking(phase.casino, phase.kickers - 1, tuple(targets))

    def _lift(self, bet: Bet, seat: int) -> None:
        self._bets[self.casino].remove(bet)
        self._hands[seat].append(bet.die.kind)

    def _table(self) -> State:
        if self.placed and "solitaire" in self._before.setup.variants:
            own = [kind for kind in self._hands[0] if not kind.mark]
            self._hands[0] = [*own, *rival_dice([bet for bets in self._bets for bet in bets])]
        casinos = zip(self._piles, self._bets, strict=True)
        return evolve(
            self._before,
            casinos=tuple(
                [Casino(descending(pile), tuple(sorted(bets))) for pile, bets in casinos]
            ),
            hands=tuple([tuple(sorted(hand)) for hand in self._hands]),
            deck=descending(self._deck),
            returned=self._returned,
        )


@lru_cache(maxsize=1)
def effect_of(step: Transition) -> Effect:
    """Work out the effect once for all the invariants that look at a transition."""
    return Effect(step.before, step.action)
