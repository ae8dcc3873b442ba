"""Lay out the boards that the proofs play on."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import combinations_with_replacement, product

from dicespec.core.chance import FACES
from dicespec.kits.ricochet.oracle.moves import action_of, landing, legal_moves, steps
from dicespec.ricochet import Action, Roll, Section, Setup, State
from dicespec.ricochet.setup import LANES
from dicespec.ricochet.state import Choosing, Rolling, Squares

ROLLS = tuple(Roll(*faces) for faces in combinations_with_replacement(FACES, 2))

Seat = tuple[Squares, int, int | None]
"""A section's chips, its GREENs, and its reserve if that matters."""

Play = tuple[Squares, Roll, Action]
"""The mover's chips, a roll, and a way to play it."""


def board(
    setup: Setup, turn: int, seats: Mapping[int, Seat], pot: int = 0, roll: Roll | None = None
) -> State | None:
    """Lay out these sections, unless the game has too few chips. Any other has none out.

    The reserves that are left open share the rest of the chips, or else the POT gets them.
    """
    every = [seats.get(seat, ((), 0, None)) for seat in range(setup.players)]
    used = sum(len(chips) + greens + (reserve or 0) for chips, greens, reserve in every)
    loose = setup.chips * setup.players - used - pot
    if loose < 0 or any(len(chips) + greens > LANES for chips, greens, _ in every):
        return None
    sections, sharing = [], [reserve for *_, reserve in every].count(None)
    for chips, greens, reserve in every:
        share = loose // sharing if reserve is None else 0
        loose, sharing = loose - share, sharing - (reserve is None)
        sections.append(Section(tuple(sorted(chips)), greens, reserve or share))
    return State(setup, turn, Choosing(roll) if roll else Rolling(), tuple(sections), pot + loose)


def squares(lane: str, colours: str) -> list[int]:
    """List the squares of these colours."""
    return [square for square, colour in enumerate(lane) if colour in colours]


def positions(lane: str, most: int = LANES, colours: str = "SWBPO") -> Iterator[Squares]:
    """Yield every way for up to so many chips to stand on these colours, the fewest first."""
    for count in range(most + 1):
        yield from combinations_with_replacement(squares(lane, colours), count)


def pairs(setup: Setup) -> list[tuple[int, int]]:
    """List every seat with every other."""
    return [(a, b) for a, b in product(range(setup.players), repeat=2) if a != b]


@cache
def landings(lane: str, colours: str) -> list[Play]:
    """Find a play for each step from a square to one of these colours, alone or before another."""
    found: dict[tuple[int, int, int], Play] = {}
    for others, origin, roll in product([(), (0,)], squares(lane, "SWBP"), ROLLS):
        chips = (*others, origin)
        for move in sorted(map(steps, legal_moves(lane, chips, roll.low, roll.high))):
            end = landing(lane, *move[0])
            if move[0][0] == origin and lane[end] in colours and len(move) == len(chips):
                found.setdefault((len(move), origin, end), (chips, roll, action_of(move)))
    return list(found.values())
