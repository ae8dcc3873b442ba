"""Decks to test with."""

from collections.abc import Sequence
from random import Random

from dicespec.engine.parts import setups

_BILLS = (*range(10_000, 100_000, 10_000), 5_000, 25_000, 100_000)
#: The first runs out.
_DECKS = (
    {"10000": 9, "20000": 4, "50000": 6, "70000": 2},
    {"10000": 12, "30000": 12, "50000": 16, "80000": 12},
)


class Setups(setups.Setups):
    def draw(self, switch: str, rng: Random) -> object:
        if switch != "deck":
            return super().draw(switch, rng)
        bills, most = sorted(rng.sample(_BILLS, rng.randint(1, 9))), rng.choice([1, 3, 8])
        return {str(bill): rng.randint(1, most) for bill in bills}

    def samples(self, switch: str) -> Sequence[object]:
        return _DECKS if switch == "deck" else ()
