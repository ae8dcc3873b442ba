"""What can happen in Boulevard, and the words for it.

``SlotPlayed`` is a kind of the base game's ``Placed``, and the rivals' events are kinds of its own.
"""

from attrs import frozen

from dicespec.core.game import Event, Who
from dicespec.core.wording import bill_of, counted, dollars
from dicespec.las_vegas import events as base
from dicespec.las_vegas.dice import Bet, Colour
from dicespec.las_vegas.events import Placed, casino_name


class SlotPlayed(Placed):
    __slots__ = ()
    clause = "boulevard.slot-machine.place"


@frozen
class SlotRanked(Event):
    clause = "boulevard.slot-machine.ranking"
    colour: Colour
    dice: int
    pips: int
    highest: int

    def _words(self, who: Who) -> str:
        dice, pips = counted(self.dice, "die", "dice"), counted(self.pips, "pip")
        return f"{who(self.colour)} has {dice} on the slot machine: {pips}, highest {self.highest}"


@frozen
class KickersSpent(Event):
    clause = "boulevard.kickers.spent"
    seat: int
    casino: int
    kickers: int

    def _words(self, who: Who) -> str:
        kickers = counted(self.kickers, "kicker")
        return f"{who(self.seat)} spends {kickers} at {casino_name(self.casino)}"


@frozen
class Kicked(Event):
    clause = "boulevard.kickers.kick"
    seat: int
    casino: int
    target: Bet
    to: int

    def _words(self, who: Who) -> str:
        die, casino = f"a {self.target.die.kind.name} die", casino_name(self.casino)
        return f"{who(self.seat)} kicks {die} off {casino}, and {who(self.to)} takes it up"


@frozen
class RainbowReplaced(Event):
    clause = "boulevard.rainbow-bills.replace"
    casino: int
    bill: int

    def _words(self, who: Who) -> str:
        bill = bill_of(self.bill).capitalize()
        return f"{bill} replaces a rainbow bill at {casino_name(self.casino)}"


@frozen
class RainbowLost(Event):
    clause = "boulevard.rainbow-bills.unreplaced"
    casino: int

    def _words(self, who: Who) -> str:
        return f"No bill is left to replace a rainbow bill at {casino_name(self.casino)}"


@frozen
class BonusCardDealt(Event):
    clause = "boulevard.bonus-cards.deal"
    seat: int
    bill: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} is dealt the bonus card for {dollars(self.bill)}"


@frozen
class BonusPaid(Event):
    clause = "boulevard.bonus-cards.bonus"
    seat: int
    bill: int
    bonus: int

    def _words(self, who: Who) -> str:
        bonus, bill = dollars(self.bonus), bill_of(self.bill)
        return f"{who(self.seat)} gets a bonus of {bonus} for winning {bill}"


@frozen
class ActionCardDealt(Event):
    clause = "boulevard.action-cards.deal"
    seat: int
    card: str

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} is dealt a {self.card} card"


@frozen
class Rerolled(Event):
    clause = "boulevard.action-cards.reroll"
    seat: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} uses the reroll card"


@frozen
class TakenBack(Event):
    clause = "boulevard.action-cards.take-back"
    seat: int
    casino: int
    dice: int

    def _words(self, who: Who) -> str:
        dice = counted(self.dice, "die", "dice")
        return f"{who(self.seat)} takes {dice} back from {casino_name(self.casino)}"


class RivalDrawn(base.RivalDrawn):
    __slots__ = ()
    clause = "boulevard.solitaire.opening"


class RivalRolled(base.RivalRolled):
    __slots__ = ()
    clause = "boulevard.solitaire.opening"
