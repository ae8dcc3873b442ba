"""What can happen in Ricochet, and the words for it.

``MovedOneDie`` and ``MovedFromPurple`` are kinds of ``Moved``, and ``WinShared`` is a kind of
``GameWon``.
"""

from attrs import field

from dicespec.core.game import Event, Who, under
from dicespec.core.wording import counted, joined
from dicespec.ricochet.state import Roll


@under("ricochet.turn.roll")
class Rolled(Event):
    seat: int
    roll: Roll

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} rolls {self.roll.low} and {self.roll.high}"


@under("ricochet.setup.roll-off")
class RolledOff(Event):
    seat: int
    roll: Roll

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} rolls a total of {self.roll.total} for the start"


@under("ricochet.setup.roll-off-tie")
class RollOffTied(Event):
    seats: tuple[int, ...]

    def _words(self, who: Who) -> str:
        return f"{joined(map(who, self.seats))} tie for the highest total and roll again"


@under("ricochet.setup.first-roll")
class StarterFound(Event):
    seat: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} starts, with a fresh roll"


@under("ricochet.turn.pass")
class Passed(Event):
    seat: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} passes"


@under("ricochet.move.total")
class Moved(Event):
    seat: int
    square: int
    pips: int
    landing: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} moves a chip by {self.pips}, from {self.square} to {self.landing}"


@under("ricochet.move.split")
class MovedOneDie(Moved):
    """The move is half of a split."""


@under("ricochet.purple.total")
class MovedFromPurple(Moved):
    """The chip was the one that PURPLE binds."""


@under("ricochet.move.ricochet")
class Ricocheted(Event):
    seat: int
    square: int

    def _words(self, who: Who) -> str:
        return f"The chip overshot GREEN, and ricocheted back to {self.square}"


@under("ricochet.pot.take")
class PotTaken(Event):
    seat: int
    chips: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} takes the POT of {counted(self.chips, 'chip')}"


@under("ricochet.red.pot")
class SentToPot(Event):
    seat: int
    square: int

    def _words(self, who: Who) -> str:
        return f"Square {self.square} is RED, so the chip goes to the POT"


@under("ricochet.blue.capture")
class Captured(Event):
    seat: int
    rival: int
    chips: int

    def _words(self, who: Who) -> str:
        chips = counted(self.chips, "chip")
        return f"{who(self.seat)} takes {chips} in BLUE from {who(self.rival)}"


@under("ricochet.orange.frozen")
class Frozen(Event):
    seat: int
    square: int

    def _words(self, who: Who) -> str:
        return f"Square {self.square} is ORANGE, so the chip is frozen until the match ends"


@under("ricochet.match.won")
class MatchWon(Event):
    seat: int
    greens: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} wins the match, and has filled {counted(self.greens, 'GREEN')}"


@under("ricochet.match.at-once")
class SecondDieDropped(Event):
    seat: int

    def _words(self, who: Who) -> str:
        return "The first die fills a GREEN, so the second is not played"


@under("ricochet.match.spoils")
class SpoilsTaken(Event):
    seat: int
    chips: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} takes {counted(self.chips, 'chip')} from play"


@under("ricochet.match.pot")
class PotWon(Event):
    seat: int
    chips: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} takes the POT of {counted(self.chips, 'chip')}"


@under("ricochet.match.void")
class MatchVoided(Event):
    chips: int

    def _words(self, who: Who) -> str:
        chips = counted(self.chips, "chip")
        return f"Nobody has a chip to move, so the match is void and the POT gains {chips}"


@under("ricochet.match.refill")
class Staked(Event):
    seat: int
    chips: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} puts {counted(self.chips, 'chip')} on START"


@under("ricochet.match.starter")
class MatchBegan(Event):
    seat: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} starts the next match"


@under("ricochet.end.five-greens")
class Finished(Event):
    seat: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} has filled the last GREEN, and the game is over"


@under("ricochet.end.spoils")
class BoardSwept(Event):
    seat: int
    chips: int
    sweep: str = field(default="all", repr=False)

    def _words(self, who: Who) -> str:
        places = {
            "all": "the lanes, the GREENs and the POT",
            "keeps-greens": "the lanes and the POT, and everyone keeps their GREENs",
            "no-pot": "the lanes and the GREENs, and the POT counts for nobody",
        }
        return f"{who(self.seat)} takes {counted(self.chips, 'chip')} from {places[self.sweep]}"


@under("ricochet.end.most-chips")
class GameWon(Event):
    seats: tuple[int, ...]
    chips: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seats[0])} is the ultimate winner, with {self.chips} chips"


@under("ricochet.end.shared")
class WinShared(GameWon):
    def _words(self, who: Who) -> str:
        return f"{joined(map(who, self.seats))} share the win, with {self.chips} chips each"
