"""Exact odds of dice and draws, to list in full or to sample."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, combinations_with_replacement
from math import factorial, prod
from random import Random
from typing import Generic, NoReturn, Protocol, TypeVar

FACES = (1, 2, 3, 4, 5, 6)

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Distribution(Protocol[T_co]):
    """Something that chance decides."""

    def outcomes(self) -> Iterator[tuple[T_co, Fraction]]:
        """Yield each outcome once, with its probability."""

    def sample(self, rng: Random) -> T_co:
        """Draw one outcome."""


class NoOutcomes(Iterator[NoReturn]):
    """The outcomes when chance is not next. Unlike ``iter(())``, it is false in an ``if``."""

    def __next__(self) -> NoReturn:
        raise StopIteration

    def __bool__(self) -> bool:
        return False


class Odds(Generic[T_co]):
    """A fixed table of outcomes, given the number of ways to get each."""

    def __init__(self, ways: Mapping[T_co, int]) -> None:
        self._ways = ways
        self._outcomes = tuple(ways)
        self._running = tuple(map(float, accumulate(ways.values())))  # Floats bisect faster.
        self._total = sum(ways.values())

    def outcomes(self) -> Iterator[tuple[T_co, Fraction]]:
        """Yield each outcome once, with its probability."""
        for outcome, ways in self._ways.items():
            yield outcome, Fraction(ways, self._total)

    def sample(self, rng: Random) -> T_co:
        """Draw one outcome."""
        return self._outcomes[bisect(self._running, rng.random() * self._total)]


class Draw(Generic[T, T_co]):
    """One item drawn blind from a heap, as the action that ``announce`` makes of it."""

    def __init__(self, heap: Sequence[T], announce: Callable[[T], T_co]) -> None:
        self._heap = heap
        self._announce = announce

    def outcomes(self) -> Iterator[tuple[T_co, Fraction]]:
        """Yield each outcome once, with its probability."""
        return Odds(Counter(map(self._announce, self._heap))).outcomes()

    def sample(self, rng: Random) -> T_co:
        """Draw one outcome."""
        return self._announce(self._heap[int(rng.random() * len(self._heap))])


def throws(dice: int) -> dict[tuple[int, ...], int]:
    """Count the ways in which so many like dice can show each ascending list of faces."""
    return {
        faces: factorial(dice) // prod(factorial(faces.count(face)) for face in FACES)
        for faces in combinations_with_replacement(FACES, dice)
    }
