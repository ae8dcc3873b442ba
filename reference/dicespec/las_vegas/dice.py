"""Dice: their kinds, their colours, and how they lie in a hand or on a casino."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from dicespec.core.checks import whole, wrong_type
from dicespec.core.wording import Named

Colour = int
"""A seat's number, or a named colour that has no seat."""


class Phantom(Named):
    """The colour of the phantom player."""

    WHITE = -1


WHITE = Phantom.WHITE


class Kind(NamedTuple):
    """A kind of die. Without a colour of its own, it has that of the player who holds it."""

    mark: str
    name: str
    weight: int = 1
    colour: Colour | None = None

    def __repr__(self) -> str:
        return f"<{self.name}>"


PLAIN = Kind("", "plain")
WHITE_DIE = Kind("w", "white", colour=WHITE)

Hand = tuple[Kind, ...]
"""The dice that a player has yet to place, sorted."""


def a_number(value: int) -> int:
    """Accept a number that a die can show."""
    return whole(value, "a die's number", 1, 6)


def a_kind(value: Kind) -> Kind:
    """Accept a kind of die."""
    if not isinstance(value, Kind):
        raise wrong_type(value, "a die's kind", "a kind such as PLAIN")
    return value


class _Die(NamedTuple):
    face: int
    kind: Kind


class Die(_Die):
    """A die as it was rolled."""

    __slots__ = ()

    def __new__(cls, face: int, kind: Kind = PLAIN) -> Self:
        """Refuse a die that no box has."""
        return super().__new__(cls, a_number(face), a_kind(kind))

    def __str__(self) -> str:
        return f"{self.face}{self.kind.mark}"


class Bet(NamedTuple):
    """A die on a casino, and the colour that it counts for."""

    colour: Colour
    die: Die


def bets_of(seat: int, dice: tuple[Die, ...]) -> tuple[Bet, ...]:
    """Give their colours to the dice that a seat puts down."""
    return tuple([Bet(seat if die.kind.colour is None else die.kind.colour, die) for die in dice])


def counts(bets: tuple[Bet, ...]) -> dict[Colour, int]:
    """Add up the dice of each colour that has any, each die by its weight."""
    totals: dict[Colour, int] = {}
    for bet in bets:
        totals[bet.colour] = totals.get(bet.colour, 0) + bet.die.kind.weight
    return totals


def hand_of(dice: Iterable[Die]) -> Hand:
    """Gather dice into a hand, whatever they showed."""
    return tuple(sorted([die.kind for die in dice]))


def showing(dice: tuple[Die, ...], number: int) -> tuple[tuple[Die, ...], Hand]:
    """Pick out the dice that show a number, and gather the others into a hand."""
    chosen = tuple(die for die in dice if die.face == number)
    return chosen, hand_of(die for die in dice if die.face != number)


def taken_up(hand: Hand, *kinds: Kind) -> Hand:
    """Add dice to a hand."""
    return tuple(sorted(hand + kinds))


def exchanged(hand: Hand, kind: Kind, count: int) -> Hand:
    """Swap so many plain dice, which sort first, for dice of another kind."""
    return taken_up(hand[count:], *[kind] * count)
