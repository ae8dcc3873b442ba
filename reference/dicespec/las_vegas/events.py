"""What can happen in the base game, and the words for it.

``RunnerUpPaid`` and ``WhiteWon`` are kinds of ``BillWon``, ``CardKept`` of ``RoundBegan``, and
``WonOnBills``, ``WinShared`` and ``SoloDecided`` of ``GameWon``.
"""

from attrs import frozen

from dicespec.core.game import Event, Who
from dicespec.core.wording import Named, bill_of, dollars, joined
from dicespec.las_vegas.dice import Colour, Die
from dicespec.las_vegas.state import Bills


def casino_name(casino: int) -> str:
    """Write ``casino 3``, or the name of a casino that has one."""
    return f"the {casino}" if isinstance(casino, Named) else f"casino {casino}"


def faces(dice: tuple[Die, ...]) -> str:
    """Write dice as a roll does."""
    return " ".join(map(str, dice))


@frozen
class BillDealt(Event):
    clause = "vegas.deal.random"
    casino: int
    bill: int

    def _words(self, who: Who) -> str:
        return f"{bill_of(self.bill).capitalize()} is dealt to {casino_name(self.casino)}"


@frozen
class Reshuffled(Event):
    clause = "vegas.deal.reshuffle"
    bills: int

    def _words(self, who: Who) -> str:
        return f"The deck is used up, so the returned bills ({self.bills}) become the deck"


@frozen
class LeftShort(Event):
    clause = "vegas.deal.short"
    casino: int

    def _words(self, who: Who) -> str:
        return f"No bill is left to deal, so the deal stops at {casino_name(self.casino)}"


@frozen
class PlayBegan(Event):
    clause = "vegas.turn.first"
    seat: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} holds the First Player card and begins"


@frozen
class Rolled(Event):
    clause = "vegas.turn.roll"
    seat: int
    dice: tuple[Die, ...]

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} rolls {faces(self.dice)}"


@frozen
class Placed(Event):
    clause = "vegas.turn.place"
    seat: int
    casino: int
    dice: tuple[Die, ...]

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} places {faces(self.dice)} on {casino_name(self.casino)}"


@frozen
class Skipped(Event):
    clause = "vegas.turn.skip"
    seat: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} has no dice left and is skipped"


@frozen
class PayoutBegan(Event):
    clause = "vegas.payout.when"
    round: int

    def _words(self, who: Who) -> str:
        return f"All the dice of round {self.round} are placed, so the casinos pay"


@frozen
class Cancelled(Event):
    clause = "vegas.payout.ties"
    casino: int
    colours: tuple[Colour, ...]

    def _words(self, who: Who) -> str:
        tied = joined(map(who, self.colours))
        return f"{tied} tie at {casino_name(self.casino)} and win nothing there"


@frozen
class BillWon(Event):
    clause = "vegas.payout.most-dice"
    casino: int
    colour: Colour
    bill: int

    def _words(self, who: Who) -> str:
        return f"{who(self.colour)} wins {dollars(self.bill)} at {casino_name(self.casino)}"


class RunnerUpPaid(BillWon):
    __slots__ = ()
    clause = "vegas.payout.runners-up"

    def _words(self, who: Who) -> str:
        return f"{super()._words(who)} as a runner-up"


class WhiteWon(BillWon):
    __slots__ = ()
    clause = "vegas.phantom.returned"

    def _words(self, who: Who) -> str:
        return f"{super()._words(who)}, so that bill is returned"


@frozen
class BillsReturned(Event):
    clause = "vegas.payout.returned"
    casino: int
    bills: Bills

    def _words(self, who: Who) -> str:
        bills = joined(map(dollars, self.bills))
        return f"Nobody is left to win at {casino_name(self.casino)}, which returns {bills}"


@frozen
class RoundBegan(Event):
    clause = "vegas.round.first-player"
    round: int
    seat: int

    def _words(self, who: Who) -> str:
        return f"The First Player card passes to {who(self.seat)} for round {self.round}"


class CardKept(RoundBegan):
    __slots__ = ()

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} keeps the First Player card for round {self.round}"


@frozen
class GameWon(Event):
    clause = "vegas.end.most-money"
    colours: tuple[Colour, ...]
    money: int

    def _words(self, who: Who) -> str:
        return f"{who(self.colours[0])} wins the game with {dollars(self.money)}"


class WonOnBills(GameWon):
    __slots__ = ()
    clause = "vegas.end.most-bills"

    def _words(self, who: Who) -> str:
        return f"{super()._words(who)}, level on money but ahead on bills"


class WinShared(GameWon):
    __slots__ = ()
    clause = "vegas.end.shared"

    def _words(self, who: Who) -> str:
        return f"{joined(map(who, self.colours))} share the win with {dollars(self.money)} each"


@frozen
class SparesRolled(Event):
    clause = "vegas.phantom.spare"
    seat: int
    dice: tuple[Die, ...]

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} rolls the spare dice onto the casinos: {faces(self.dice)}"


@frozen
class RivalDrawn(Event):
    clause = "vegas.solo.opening"
    rival: Colour

    def _words(self, who: Who) -> str:
        return f"{who(self.rival)} is drawn to open the round"


@frozen
class RivalRolled(Event):
    clause = "vegas.solo.opening"
    rival: Colour
    dice: tuple[Die, ...]

    def _words(self, who: Who) -> str:
        return f"{who(self.rival)} rolls {faces(self.dice)} onto the casinos"


@frozen
class SoloDecided(GameWon):
    clause = "vegas.solo.winner"
    against: int

    def _words(self, who: Who) -> str:
        winner = f"{who(0)} wins" if self.colours == (0,) else "The rivals together win"
        return f"{winner} the game with {dollars(self.money)}, against {dollars(self.against)}"
