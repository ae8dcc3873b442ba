"""What can happen in Boulevard, and the words for it.

``SlotPlayed`` is a kind of the base game's ``Placed``, and the rivals' events are kinds of its own.
"""

from dicespec.core.game import Event, Who, under
from dicespec.core.wording import bill_of, counted, dollars
from dicespec.las_vegas import events as base
from dicespec.las_vegas.dice import Bet, Colour
from dicespec.las_vegas.events import Placed, casino_name


@under("boulevard.slot-machine.place")
class SlotPlayed(Placed):
    """The dice go on the slot machine."""


@under("boulevard.slot-machine.ranking")
class SlotRanked(Event):
    colour: Colour
    dice: int
    pips: int
    highest: int

    def _words(self, who: Who) -> str:
        dice, pips = counted(self.dice, "die", "dice"), counted(self.pips, "pip")
        return f"{who(self.colour)} has {dice} on the slot machine: {pips}, highest {self.highest}"


@under("boulevard.kickers.spent")
class KickersSpent(Event):
    seat: int
    casino: int
    kickers: int

    def _words(self, who: Who) -> str:
        kickers = counted(self.kickers, "kicker")
        return f"{who(self.seat)} spends {kickers} at {casino_name(self.casino)}"


@under("boulevard.kickers.kick")
class Kicked(Event):
    seat: int
    casino: int
    target: Bet
    to: int

    def _words(self, who: Who) -> str:
        die, casino = f"a {self.target.die.kind.name} die", casino_name(self.casino)
        return f"{who(self.seat)} kicks {die} off {casino}, and {who(self.to)} takes it up"


@under("boulevard.rainbow-bills.replace")
class RainbowReplaced(Event):
    casino: int
    bill: int

    def _words(self, who: Who) -> str:
        bill = bill_of(self.bill).capitalize()
        return f"{bill} replaces a rainbow bill at {casino_name(self.casino)}"


@under("boulevard.rainbow-bills.unreplaced")
class RainbowLost(Event):
    casino: int

    def _words(self, who: Who) -> str:
        return f"No bill is left to replace a rainbow bill at {casino_name(self.casino)}"


@under("boulevard.bonus-cards.deal")
class BonusCardDealt(Event):
    seat: int
    bill: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} is dealt the bonus card for {dollars(self.bill)}"


@under("boulevard.bonus-cards.bonus")
class BonusPaid(Event):
    seat: int
    bill: int
    bonus: int

    def _words(self, who: Who) -> str:
        bonus, bill = dollars(self.bonus), bill_of(self.bill)
        return f"{who(self.seat)} gets a bonus of {bonus} for winning {bill}"


@under("boulevard.action-cards.deal")
class ActionCardDealt(Event):
    seat: int
    card: str

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} is dealt a {self.card} card"


@under("boulevard.action-cards.reroll")
class Rerolled(Event):
    seat: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} uses the reroll card"


@under("boulevard.action-cards.take-back")
class TakenBack(Event):
    seat: int
    casino: int
    dice: int

    def _words(self, who: Who) -> str:
        dice = counted(self.dice, "die", "dice")
        return f"{who(self.seat)} takes {dice} back from {casino_name(self.casino)}"


@under("boulevard.solitaire.opening")
class RivalDrawn(base.RivalDrawn):
    """The same draw, under solitaire's clause."""


@under("boulevard.solitaire.opening")
class RivalRolled(base.RivalRolled):
    """The same roll, under solitaire's clause."""
