from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

from dicespec.las_vegas import sample
from tests.las_vegas.tables import table
from tests.playing import odds

STATE = table(2, "phantom", at={1: {"dice": [6, 0], "white": 3}}, white=[1, 4])


def test_the_odds_of_a_mixed_hand_are_those_of_its_separate_dice():
    ways = Counter(
        "roll " + " ".join(sorted([one, other, white + "w"]))
        for one, other, white in product("123456", repeat=3)
    )
    assert odds(STATE) == {roll: Fraction(count, 216) for roll, count in ways.items()}


def test_sampling_reaches_every_roll_of_a_mixed_hand():
    rng = Random(1)
    assert {str(sample(STATE, rng)) for _ in range(1_500)} == set(odds(STATE))
