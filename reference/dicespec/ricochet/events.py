"""What can happen in Ricochet, and the words for it.

``MovedOneDie`` and ``MovedFromPurple`` are kinds of ``Moved``, and ``WinShared`` is a kind of
``GameWon``.
"""

from attrs import frozen

from dicespec.core.game import Event, Who
from dicespec.core.wording import counted, joined
from dicespec.ricochet.state import Roll

__all__ = [
    "BoardSwept",
    "Captured",
    "Finished",
    "Frozen",
    "GameWon",
    "MatchBegan",
    "MatchVoided",
    "MatchWon",
    "Moved",
    "MovedFromPurple",
    "MovedOneDie",
    "Passed",
    "PotTaken",
    "PotWon",
    "Ricocheted",
    "RollOffTied",
    "Rolled",
    "RolledOff",
    "SecondDieDropped",
    "SentToPot",
    "SpoilsTaken",
    "Staked",
    "StarterFound",
    "WinShared",
]


@frozen
class SeatEvent(Event):
    """An event that concerns one seat and needs no other detail."""

    seat: int


@frozen
class ChipsEvent(Event):
    """An event in which so many chips come or go."""

    seat: int
    chips: int


@frozen
class SquareEvent(Event):
    """An event at one square of a seat's section."""

    seat: int
    square: int


@frozen
class Rolled(Event):
    clause = "ricochet.turn.roll"
    seat: int
    roll: Roll

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} rolls {self.roll.low} and {self.roll.high}"


@frozen
class RolledOff(Event):
    clause = "ricochet.setup.roll-off"
    seat: int
    roll: Roll

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} rolls a total of {self.roll.total} for the start"


@frozen
class RollOffTied(Event):
    clause = "ricochet.setup.roll-off-tie"
    seats: tuple[int, ...]

    def _words(self, who: Who) -> str:
        return f"{joined(map(who, self.seats))} tie for the highest total and roll again"


class StarterFound(SeatEvent):
    __slots__ = ()
    clause = "ricochet.setup.first-roll"

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} starts, with a fresh roll"


class Passed(SeatEvent):
    __slots__ = ()
    clause = "ricochet.turn.pass"

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} passes"


@frozen
class Moved(Event):
    clause = "ricochet.move.total"
    seat: int
    square: int
    pips: int
    landing: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} moves a chip by {self.pips}, from {self.square} to {self.landing}"


class MovedOneDie(Moved):
    __slots__ = ()
    clause = "ricochet.move.split"


class MovedFromPurple(Moved):
    __slots__ = ()
    clause = "ricochet.purple.total"


class Ricocheted(SquareEvent):
    __slots__ = ()
    clause = "ricochet.move.ricochet"

    def _words(self, who: Who) -> str:
        return f"The chip overshot GREEN, and ricocheted back to {self.square}"


class PotTaken(ChipsEvent):
    __slots__ = ()
    clause = "ricochet.pot.take"

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} takes the POT of {counted(self.chips, 'chip')}"


class SentToPot(SquareEvent):
    __slots__ = ()
    clause = "ricochet.red.pot"

    def _words(self, who: Who) -> str:
        return f"Square {self.square} is RED, so the chip goes to the POT"


@frozen
class Captured(Event):
    clause = "ricochet.blue.capture"
    seat: int
    rival: int
    chips: int

    def _words(self, who: Who) -> str:
        return (
            f"{who(self.seat)} takes {counted(self.chips, 'chip')} in BLUE from {who(self.rival)}"
        )


class Frozen(SquareEvent):
    __slots__ = ()
    clause = "ricochet.orange.frozen"

    def _words(self, who: Who) -> str:
        return f"Square {self.square} is ORANGE, so the chip is frozen until the match ends"


@frozen
class MatchWon(Event):
    clause = "ricochet.match.won"
    seat: int
    greens: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} wins the match, and has filled {counted(self.greens, 'GREEN')}"


class SecondDieDropped(SeatEvent):
    __slots__ = ()
    clause = "ricochet.match.at-once"

    def _words(self, who: Who) -> str:
        return "The first die fills a GREEN, so the second is not played"


class SpoilsTaken(ChipsEvent):
    __slots__ = ()
    clause = "ricochet.match.spoils"

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} takes {counted(self.chips, 'chip')} from play"


class PotWon(ChipsEvent):
    __slots__ = ()
    clause = "ricochet.match.pot"

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} takes the POT of {counted(self.chips, 'chip')}"


@frozen
class MatchVoided(Event):
    clause = "ricochet.match.void"
    chips: int

    def _words(self, who: Who) -> str:
        chips = counted(self.chips, "chip")
        return f"Nobody has a chip to move, so the match is void and the POT gains {chips}"


class Staked(ChipsEvent):
    __slots__ = ()
    clause = "ricochet.match.refill"

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} puts {counted(self.chips, 'chip')} on START"


class MatchBegan(SeatEvent):
    __slots__ = ()
    clause = "ricochet.match.starter"

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} starts the next match"


class Finished(SeatEvent):
    __slots__ = ()
    clause = "ricochet.end.five-greens"

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} has filled the last GREEN, and the game is over"


class BoardSwept(ChipsEvent):
    __slots__ = ()
    clause = "ricochet.end.spoils"

    def _words(self, who: Who) -> str:
        chips = counted(self.chips, "chip")
        return f"{who(self.seat)} takes {chips} from the lanes, the GREENs and the POT"


@frozen
class GameWon(Event):
    clause = "ricochet.end.most-chips"
    seats: tuple[int, ...]
    chips: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seats[0])} is the ultimate winner, with {self.chips} chips"


class WinShared(GameWon):
    __slots__ = ()
    clause = "ricochet.end.shared"

    def _words(self, who: Who) -> str:
        return f"{joined(map(who, self.seats))} share the win, with {self.chips} chips each"
