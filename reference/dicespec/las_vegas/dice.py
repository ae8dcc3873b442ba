"""Dice: their kinds and colours, the actions of the base game, and the odds of a roll."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from random import Random
from typing import Any, NamedTuple, Self

from attrs import field, frozen

from dicespec.core import game
from dicespec.core.chance import FACES, Distribution, Odds, throws
from dicespec.core.checks import listed, whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.game import remembered
from dicespec.core.wording import Named

Colour = int
"""A seat's number, or a named colour that has no seat."""

Stakes = Mapping[Colour, Any]
"""How strongly each colour has bet on a casino: a count, or anything else that can be ordered."""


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


@remembered
def bets_of(seat: int, dice: tuple[Die, ...]) -> tuple[Bet, ...]:
    """Give their colours to the dice that a seat puts down."""
    return tuple([Bet(seat if die.kind.colour is None else die.kind.colour, die) for die in dice])


def counts(bets: tuple[Bet, ...]) -> dict[Colour, int]:
    """Add up the dice of each colour that has any, each die by its weight."""
    totals: dict[Colour, int] = {}
    for colour, die in bets:
        totals[colour] = totals.get(colour, 0) + die.kind.weight
    return totals


def hand_of(dice: Iterable[Die]) -> Hand:
    """Gather dice into a hand, whatever they showed."""
    return tuple(sorted([die.kind for die in dice]))


def taken_up(hand: Hand, *kinds: Kind) -> Hand:
    """Add dice to a hand."""
    return tuple(sorted(hand + kinds))


def exchanged(hand: Hand, kind: Kind, count: int) -> Hand:
    """Swap so many plain dice, which sort first, for dice of another kind."""
    return taken_up(hand[count:], *[kind] * count)


#: Gives one copy for all equal tuples, so that the common ones stay in the CPU's cache.
_shared = remembered(lambda items: items)


class Action(game.Action):
    """Any Las Vegas action."""

    __slots__ = ()


def a_bill(value: int) -> int:
    """Accept an amount in dollars, or a variant's named bill."""
    return value if isinstance(value, Named) else whole(value, "a bill", 1)


def _ascending(dice: Iterable[Die | int]) -> tuple[Die, ...]:
    rolled = [die if isinstance(die, Die) else Die(die) for die in listed(dice, "a roll")]
    if not rolled:
        raise InputError("a roll needs at least one die")
    return tuple(sorted(rolled))


@frozen
class Deal(Action):
    """Chance: the next bill dealt."""

    bill: int = field(converter=a_bill)

    def __str__(self) -> str:
        return f"deal {self.bill}"


@frozen(cache_hash=True)
class Roll(Action):
    """Chance: the dice in hand, in any order. A bare number is a plain die."""

    dice: tuple[Die, ...] = field(converter=_ascending)
    hand: Hand = field(init=False, eq=False, repr=False)
    numbers: tuple[int, ...] = field(init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "hand", _shared(hand_of(self.dice)))
        object.__setattr__(self, "numbers", _shared(tuple(sorted({die.face for die in self.dice}))))

    def __str__(self) -> str:
        return " ".join(["roll", *map(str, self.dice)])


@frozen
class Place(Action):
    """Choice: put every die that shows this number on its casino."""

    number: int = field(converter=a_number)

    def __str__(self) -> str:
        return f"place {self.number}"


@frozen
class Pass(Action):
    """Never legal. It exists so that an attempt to pass is refused with its clause."""

    def __str__(self) -> str:
        return "pass"


deal_of = remembered(Deal)


@remembered
def showing(roll: Roll, number: int) -> tuple[tuple[Die, ...], Hand]:
    """Pick out the dice that show a number, and gather the others into a hand."""
    chosen = tuple(die for die in roll.dice if die.face == number)
    return _shared(chosen), _shared(hand_of(die for die in roll.dice if die.face != number))


class Throw:
    """Dice of several kinds thrown together. Each kind falls independently of the others."""

    def __init__(self, factors: list[Odds[Roll]]) -> None:
        self.factors = factors

    def outcomes(self) -> Iterator[tuple[Roll, Fraction]]:
        """Yield each roll once, with its probability."""
        for parts in product(*(factor.outcomes() for factor in self.factors)):
            roll = Roll([die for part, _ in parts for die in part.dice])
            yield roll, prod((chance for _, chance in parts), start=Fraction(1))

    def sample(self, rng: Random) -> Roll:
        """Draw one roll."""
        return Roll([die for factor in self.factors for die in factor.sample(rng).dice])


@cache
def factor(kind: Kind, count: int) -> Odds[Roll]:
    """Return the odds of so many dice of one kind."""
    dice = {face: Die(face, kind) for face in FACES}
    return Odds({Roll([dice[face] for face in faces]): n for faces, n in throws(count).items()})


@cache
def throw(hand: Hand) -> Distribution[Roll]:
    """Return the odds of a whole hand."""
    factors = [factor(kind, count) for kind, count in Counter(hand).items()]
    return factors[0] if len(factors) == 1 else Throw(factors)
