"""What can happen in Ricochet, and the words for it.

``MovedOneDie`` and ``MovedFromPurple`` are kinds of ``Moved``, and ``WinShared`` is a kind of
``GameWon``.
"""

from attrs import field, frozen

from dicespec.core.game import Event, Who
from dicespec.core.wording import counted, joined
from dicespec.ricochet.state import Roll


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


@frozen
class StarterFound(Event):
    clause = "ricochet.setup.first-roll"
    seat: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} starts, with a fresh roll"


@frozen
class Passed(Event):
    clause = "ricochet.turn.pass"
    seat: int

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


@frozen
class Ricocheted(Event):
    clause = "ricochet.move.ricochet"
    seat: int
    square: int

    def _words(self, who: Who) -> str:
        return f"The chip overshot GREEN, and ricocheted back to {self.square}"


@frozen
class PotTaken(Event):
    clause = "ricochet.pot.take"
    seat: int
    chips: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} takes the POT of {counted(self.chips, 'chip')}"


@frozen
class SentToPot(Event):
    clause = "ricochet.red.pot"
    seat: int
    square: int

    def _words(self, who: Who) -> str:
        return f"Square {self.square} is RED, so the chip goes to the POT"


@frozen
class Captured(Event):
    clause = "ricochet.blue.capture"
    seat: int
    rival: int
    chips: int

    def _words(self, who: Who) -> str:
        chips = counted(self.chips, "chip")
        return f"{who(self.seat)} takes {chips} in BLUE from {who(self.rival)}"


@frozen
class Frozen(Event):
    clause = "ricochet.orange.frozen"
    seat: int
    square: int

    def _words(self, who: Who) -> str:
        return f"Square {self.square} is ORANGE, so the chip is frozen until the match ends"


@frozen
class MatchWon(Event):
    clause = "ricochet.match.won"
    seat: int
    greens: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} wins the match, and has filled {counted(self.greens, 'GREEN')}"


@frozen
class SecondDieDropped(Event):
    clause = "ricochet.match.at-once"
    seat: int

    def _words(self, who: Who) -> str:
        return "The first die fills a GREEN, so the second is not played"


@frozen
class SpoilsTaken(Event):
    clause = "ricochet.match.spoils"
    seat: int
    chips: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} takes {counted(self.chips, 'chip')} from play"


@frozen
class PotWon(Event):
    clause = "ricochet.match.pot"
    seat: int
    chips: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} takes the POT of {counted(self.chips, 'chip')}"


@frozen
class MatchVoided(Event):
    clause = "ricochet.match.void"
    chips: int

    def _words(self, who: Who) -> str:
        chips = counted(self.chips, "chip")
        return f"Nobody has a chip to move, so the match is void and the POT gains {chips}"


@frozen
class Staked(Event):
    clause = "ricochet.match.refill"
    seat: int
    chips: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} puts {counted(self.chips, 'chip')} on START"


@frozen
class MatchBegan(Event):
    clause = "ricochet.match.starter"
    seat: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} starts the next match"


@frozen
class Finished(Event):
    clause = "ricochet.end.five-greens"
    seat: int

    def _words(self, who: Who) -> str:
        return f"{who(self.seat)} has filled the last GREEN, and the game is over"


@frozen
class BoardSwept(Event):
    clause = "ricochet.end.spoils"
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
