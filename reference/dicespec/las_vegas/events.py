"""What can happen in the base game, and the words for it.

``RunnerUpPaid`` and ``WhiteWon`` are kinds of ``BillWon``, ``CardKept`` of ``RoundBegan``, and
``WonOnBills``, ``WinShared`` and ``SoloDecided`` of ``GameWon``.
"""

from dicespec.core.game import Event, Who, under
from dicespec.core.wording import Named, bill_of, dollars, joined
from dicespec.las_vegas.dice import Colour, Die
from dicespec.las_vegas.state import Bills


def casino_name(casino: int) -> str:
    """Write ``casino 3``, or the name of a casino that has one."""
    return f"the {casino}" if isinstance(casino, Named) else f"casino {casino}"


def faces(dice: tuple[Die, ...]) -> str:
    """Write dice as a roll does."""
    return " ".join(map(str, dice))


@under("vegas.deal.random")
class BillDealt(Event):
    casino: int
    bill: int

    def _words(self, who: Who) -> str:
        return f"{bill_of(self.bill).capitalize()} is dealt to {casino_name(self.casino)}"


@under("vegas.deal.reshuffle")
class Reshuffled(Event):
    bills: int

    def _words(self, who: Who) -> str:
        return f"The deck is used up, so the returned bills ({self.bills}) become the deck"


@under("vegas.deal.short")
class LeftShort(Event):
    casino: int

    def _words(self, who: Who) -> str:
        return f"No bill is left to deal, so the deal stops at {casino_name(self.casino)}"


@under("vegas.turn.first")
class PlayBegan(Event):
    seat: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} holds the First Player card and begins"


@under("vegas.turn.roll")
class Rolled(Event):
    seat: int
    dice: tuple[Die, ...]

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} rolls {faces(self.dice)}"


@under("vegas.turn.place")
class Placed(Event):
    seat: int
    casino: int
    dice: tuple[Die, ...]

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} places {faces(self.dice)} on {casino_name(self.casino)}"


@under("vegas.turn.skip")
class Skipped(Event):
    seat: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} has no dice left and is skipped"


@under("vegas.payout.when")
class PayoutBegan(Event):
    round: int

    def _words(self, who: Who) -> str:
        return f"All the dice of round {self.round} are placed, so the casinos pay"


@under("vegas.payout.ties")
class Cancelled(Event):
    casino: int
    colours: tuple[Colour, ...]

    def _words(self, who: Who) -> str:
        tied = joined(map(who, self.colours))
        return f"{tied} tie at {casino_name(self.casino)} and win nothing there"


@under("vegas.payout.most-dice")
class BillWon(Event):
    casino: int
    colour: Colour
    bill: int

    def _words(self, who: Who) -> str:
        return f"{who(self.colour)} wins {dollars(self.bill)} at {casino_name(self.casino)}"


@under("vegas.payout.runners-up")
class RunnerUpPaid(BillWon):
    def _words(self, who: Who) -> str:
        return f"{super()._words(who)} as a runner-up"


@under("vegas.phantom.returned")
class WhiteWon(BillWon):
    def _words(self, who: Who) -> str:
        return f"{super()._words(who)}, so that bill is returned"


@under("vegas.payout.returned")
class BillsReturned(Event):
    casino: int
    bills: Bills

    def _words(self, who: Who) -> str:
        bills = joined(map(dollars, self.bills))
        return f"Nobody is left to win at {casino_name(self.casino)}, which returns {bills}"


@under("vegas.round.first-player")
class RoundBegan(Event):
    round: int
    seat: int

    def _words(self, who: Who) -> str:
        return f"The First Player card passes to {who(self.seat)} for round {self.round}"


@under("vegas.round.first-player")
class CardKept(RoundBegan):
    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} keeps the First Player card for round {self.round}"


@under("vegas.end.most-money")
class GameWon(Event):
    colours: tuple[Colour, ...]
    money: int

    def _words(self, who: Who) -> str:
        return f"{who(self.colours[0])} wins the game with {dollars(self.money)}"


@under("vegas.end.most-bills")
class WonOnBills(GameWon):
    def _words(self, who: Who) -> str:
        return f"{super()._words(who)}, level on money but ahead on bills"


@under("vegas.end.shared")
class WinShared(GameWon):
    def _words(self, who: Who) -> str:
        return f"{joined(map(who, self.colours))} share the win with {dollars(self.money)} each"


@under("vegas.phantom.spare")
class SparesRolled(Event):
    seat: int
    dice: tuple[Die, ...]

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} rolls the spare dice onto the casinos: {faces(self.dice)}"


@under("vegas.solo.opening")
class RivalDrawn(Event):
    rival: Colour

    def _words(self, who: Who) -> str:
        return f"{who(self.rival)} is drawn to open the round"


@under("vegas.solo.opening")
class RivalRolled(Event):
    rival: Colour
    dice: tuple[Die, ...]

    def _words(self, who: Who) -> str:
        return f"{who(self.rival)} rolls {faces(self.dice)} onto the casinos"


@under("vegas.solo.winner")
class SoloDecided(GameWon):
    against: int

    def _words(self, who: Who) -> str:
        winner = f"{who(0)} wins" if self.colours == (0,) else "The rivals together win"
        return f"{winner} the game with {dollars(self.money)}, against {dollars(self.against)}"
