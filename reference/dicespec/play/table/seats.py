"""Who sits where. A record remembers it in the names, such as ``Bo (greedy)``."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dicespec.core.checks import shown
from dicespec.core.errors import InputError
from dicespec.engine.text import name_of
from dicespec.play.bots import BOTS, IMPORTED

HUMAN = "human"


class Seat(NamedTuple):
    """A player's name, and what plays: ``HUMAN``, or the name of a bot."""

    name: str
    player: str

    def __str__(self) -> str:
        return self.name if self.player == HUMAN else f"{self.name} ({self.player})"


def seating(players: int, wanted: Sequence[str], recorded: Sequence[str] = ()) -> list[Seat]:
    """Fill the first seats as ``wanted``, each ``PLAYER`` or ``NAME=PLAYER``.

    The rest are as their ``recorded`` names say; without those, one person faces greedy bots.
    """
    if len(wanted) > players:
        raise InputError(f"{len(wanted)} seats are named, but the game has {players}")
    seats = [_recorded(label) for label in recorded] or [
        Seat(name_of(seat, ()), "greedy" if seat else HUMAN) for seat in range(players)
    ]
    for seat in seats[len(wanted) :]:
        # Opening a record must never run code that the record names.
        if IMPORTED.fullmatch(seat.player):
            raise InputError(f"{seat.name} was the bot {seat.player}; say with --seat who plays")
    return [*map(_wanted, wanted, seats), *seats[len(wanted) :]]


def _is_bot(player: str) -> bool:
    return player in BOTS or bool(IMPORTED.fullmatch(player))


def _recorded(label: str) -> Seat:
    found = re.fullmatch(r"(.+) \((\S+)\)", label)
    return Seat(found[1], found[2]) if found and _is_bot(found[2]) else Seat(label, HUMAN)


def _wanted(text: str, otherwise: Seat) -> Seat:
    name, _, player = (part.strip() for part in text.rpartition("="))
    if player != HUMAN and not _is_bot(player):
        raise InputError(
            f"{shown(player)} cannot play; choose {', '.join([HUMAN, *BOTS])} or module:function, "
            "with a name first if you like, as in Ann=human"
        )
    return Seat(name or otherwise.name, player)
