"""Best play in the race to GREEN, in which only one seat's movable chips matter.

The reference says which actions are legal and where each chip lands. Time is saved by asking it
once for each position, however many turns are left, and by making no events.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import islice
from typing import NamedTuple

from dicespec.core.chance import throws
from dicespec.engine.values import Node, Payoffs
from dicespec.ricochet import Choice, Move, Roll, Section, Setup, Split, State, legal_actions
from dicespec.ricochet.colours import movable
from dicespec.ricochet.setup import GREEN, ORANGE, RED
from dicespec.ricochet.state import Choosing, Squares
from dicespec.ricochet.turn import landing

#: The ways to throw each roll.
ROLLS = {Roll(*faces): ways for faces, ways in throws(2).items()}
WAYS = sum(ROLLS.values())
_PIPS = range(1, max(roll.total for roll in ROLLS) + 1)


def choices_with(
    setup: Setup, chips: Squares, rolls: Iterable[Roll] = ROLLS
) -> Iterator[tuple[int, Sequence[Choice]]]:
    """Yield the ways to throw each roll, and what these chips may do with it, the POT apart."""
    sections = (Section(chips, 0, 0),) * setup.players
    for roll in rolls:
        yield ROLLS[roll], legal_actions(State(setup, 0, Choosing(roll), sections, 0))


class Turn(NamedTuple):
    """The rolls that cannot fill a GREEN, packed small, for a long lane has 300,000 positions."""

    #: The ways to throw each, and how many of ``following`` are its own.
    ways: bytes
    lengths: bytes
    #: The indexes of the positions that the rolls can lead to.
    following: "array[int]"


class Race:
    """Remembers each position that it meets, so the lane bounds its memory.

    A position is a number with an octal digit for each square, which counts the chips on it.
    """

    def __init__(self, setup: Setup) -> None:
        self._setup, lane = setup, setup.lane
        self._green = lane.index(GREEN)
        # A chip in RED has left the lane, and one in ORANGE might as well have.
        digit = [0 if colour in {RED, ORANGE} else 8**at for at, colour in enumerate(lane)]
        self._filled = digit[self._green]
        #: What a move adds to a position, by its square and its pips.
        self._change = [
            {pips: digit[landing(lane, Move(at, pips))] - digit[at] for pips in _PIPS}
            for at in range(self._green)
        ]
        self._positions: list[int] = []
        self._index = cache(self._new_index)
        self._turn = cache(self._new_turn)
        self._within = cache(lambda turns: cache(partial(self._new_chance, turns)))

    def chance(self, chips: Squares, turns: int) -> float:
        """Return the chance that these chips fill a GREEN within so many turns."""
        position = sum(8**square for square in movable(self._setup.lane, chips))
        return self._within(turns)(self._index(position))

    def values(self, node: Node) -> Payoffs:
        """Return the racing seat's chance, before its roll. The others have none."""
        seat = node.state.turn
        chance = self.chance(node.state.sections[seat].chips, node.turns)
        return [chance * (each == seat) for each in range(self._setup.players)]

    payoffs = values

    def _new_index(self, position: int) -> int:
        self._positions.append(position)
        return len(self._positions) - 1

    def _new_chance(self, turns: int, index: int) -> float:
        if turns == 1:
            return self._ways_to_fill(self._positions[index]) / WAYS
        ways, lengths, following = self._turn(index)
        later = map(self._within(turns - 1), following)
        hope = sum(way * max(islice(later, n)) for way, n in zip(ways, lengths, strict=True))
        return (WAYS - sum(ways) + hope) / WAYS

    def _ways_to_fill(self, position: int) -> int:
        chips = _chips(position)
        away = {self._green - square for square in chips}
        near = [roll for roll in ROLLS if away & {roll.low, roll.high, roll.total}]
        return sum(
            ways
            for ways, choices in choices_with(self._setup, chips, near)
            if any(position + self._added(choice) >= self._filled for choice in choices)
        )

    def _new_turn(self, index: int) -> Turn:
        position = self._positions[index]
        missing, lengths, following = bytearray(), bytearray(), array("I")
        for ways, choices in choices_with(self._setup, _chips(position)):
            ends = {position + added for added in set(map(self._added, choices))}
            if max(ends) < self._filled:
                missing.append(ways)
                lengths.append(len(ends))
                following.extend(map(self._index, ends))
        return Turn(bytes(missing), bytes(lengths), following)

    def _added(self, choice: Choice) -> int:
        change = self._change
        if isinstance(choice, Split):
            first, second = choice.first, choice.second
            return change[first.square][first.pips] + change[second.square][second.pips]
        return change[choice.square][choice.pips] if isinstance(choice, Move) else 0


def _chips(position: int) -> Squares:
    digits = enumerate(reversed(f"{position:o}"))
    return tuple(square for square, count in digits if count != "0" for _ in range(int(count)))


#: The last set-up's race is kept, so that one move's work serves the next.
race_for = lru_cache(maxsize=1)(Race)
