"""The odds of a roll, kept as one small table for each kind of die in the hand."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from typing import TYPE_CHECKING

from dicespec.core.chance import Distribution, Odds, throws
from dicespec.las_vegas.actions import Roll
from dicespec.las_vegas.dice import Die, Hand, Kind

if TYPE_CHECKING:
    from random import Random


_die = cache(Die)


class Throw:
    """Dice of several kinds thrown together. Each kind falls independently of the others."""

    def __init__(self, factors: list[Odds[Roll]]) -> None:
        self.factors = factors

    def outcomes(self) -> Iterator[tuple[Roll, Fraction]]:
        """Yield each roll once, with its probability."""
        for parts in product(*(factor.outcomes() for factor in self.factors)):
            roll = Roll([die for part, _ in parts for die in part.dice])
            yield roll, prod((chance for _, chance in parts), start=Fraction(1))

    def sample(self, rng: "Random") -> Roll:
        """Draw one roll."""
        return Roll([die for factor in self.factors for die in factor.sample(rng).dice])


@cache
def factor(kind: Kind, count: int) -> Odds[Roll]:
    """Return the odds of so many dice of one kind."""
    return Odds(
        {Roll([_die(face, kind) for face in faces]): n for faces, n in throws(count).items()}
    )


@cache
def throw(hand: Hand) -> Distribution[Roll]:
    """Return the odds of a whole hand."""
    factors = [factor(kind, count) for kind, count in Counter(hand).items()]
    return factors[0] if len(factors) == 1 else Throw(factors)
