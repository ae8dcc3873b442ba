"""Decks and numbers to test with."""

from collections.abc import Iterator, Sequence
from random import Random

from dicespec.engine.parts import setups
from dicespec.formats import Record

_BILLS = (*range(10_000, 100_000, 10_000), 5_000, 25_000, 100_000)
#: The first runs out.
_DECKS = (
    {"10000": 9, "20000": 4, "50000": 6, "70000": 2},
    {"10000": 12, "30000": 12, "50000": 16, "80000": 12},
)
#: The first of each is the likeliest house rule.
_NUMBERS = {
    "rounds": (5, 1, 2, 3, 6),
    "dice": (7, 1, 2, 3, 10, 12),
    "minimum": (60_000, 10_000, 35_000, 100_000, 250_000),
}


class Setups(setups.Setups):
    def draw(self, switch: str, rng: Random) -> object:
        if switch in _NUMBERS:
            return rng.choice(_NUMBERS[switch])
        if switch != "deck":
            return super().draw(switch, rng)
        bills, most = sorted(rng.sample(_BILLS, rng.randint(1, 9))), rng.choice([1, 3, 8])
        return {str(bill): rng.randint(1, most) for bill in bills}

    def samples(self, switch: str) -> Sequence[object]:
        return _DECKS if switch == "deck" else _NUMBERS.get(switch, ())[:1]

    def borderline(self, usual: Record) -> Iterator[tuple[str, object]]:
        yield from (("rounds", 1), ("rounds", 20), ("dice", 1), ("dice", 12), ("minimum", 1))

    def reaches(self, record: Record) -> dict[str, bool]:
        return {
            "vegas.setup.players": 2 <= record.players <= 5,
            "vegas.turn.skip": 2 <= record.players <= 8,
        }
