"""Lanes and numbers of chips to test with."""

from collections.abc import Iterator, Sequence
from random import Random

from dicespec.engine.parts import setups
from dicespec.formats import Record

_COLOURS = {"red": "R", "white": "W", "blue": "B", "purple": "P", "orange": "O"}
_BORDERLINE = (
    *(f"S{'W' * squares}G" for squares in (10, 11, 29, 30)),
    *("SWBRPOWBRPOWG", "WWWWWWWWWWWWG", "SWWWWWWWWWWWW", "SWWWWWSWWWWWWG", "SWWWWWGWWWWWWG"),
    *("SWWWWWXWWWWWWG", "SWWWWWWWWWWWGW"),
)


class Setups(setups.Setups):
    def draw(self, switch: str, rng: Random) -> object:
        if switch == "chips":
            return rng.choice([5, 6, 9, 25, 100])
        squares = rng.choice([11, 13, 15, 20, 29])
        return f"S{''.join(rng.choices('WWWWBBRPPO', k=squares))}G"

    def samples(self, switch: str) -> Sequence[object]:
        lanes = ("SWBWRPWOBWPWG", "SWWPBWRWBPWWOWRPWBWWG")
        return {"lane": lanes, "chips": (7,)}.get(switch, ())

    def borderline(self, usual: Record) -> Iterator[tuple[str, object]]:
        yield from (("lane", lane) for lane in _BORDERLINE)
        yield from (("chips", 5), ("chips", 100))

    def reaches(self, record: Record) -> dict[str, bool]:
        lane = record.rulings.get("lane", _COLOURS.values())
        return {f"ricochet.{colour}": letter in lane for colour, letter in _COLOURS.items()}
