from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from dicespec.core.chance import Draw, Odds, throws


class Sweep:
    """A stand-in for Random that visits the middle of each of so many equal steps."""

    def __init__(self, steps):
        self.values = [(step + 0.5) / steps for step in range(steps)]

    def random(self):
        return self.values.pop()


@pytest.mark.parametrize("chance", [Odds({"A": 1, "B": 3, "C": 2}), Draw("abbbcc", str.upper)])
def test_sampling_follows_the_exact_odds(chance):
    assert dict(chance.outcomes()) == {
        "A": Fraction(1, 6),
        "B": Fraction(1, 2),
        "C": Fraction(1, 3),
    }
    rng = Sweep(60)
    assert Counter(chance.sample(rng) for _ in range(60)) == {"A": 10, "B": 30, "C": 20}


@pytest.mark.parametrize("dice", [1, 2, 4])
def test_throws_counts_every_way_for_the_dice_to_fall(dice):
    assert throws(dice) == Counter(
        tuple(sorted(faces)) for faces in product(range(1, 7), repeat=dice)
    )
    assert all(type(ways) is int for ways in throws(dice).values())
