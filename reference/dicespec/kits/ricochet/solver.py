"""Best play in the race to GREEN, in which only one seat's movable chips matter.

The reference says which actions are legal and where each chip lands. The time is saved by asking
once for each position, however many turns are left, and by building no tables and no events.
"""

from array import array
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import islice
from typing import NamedTuple

from dicespec.core.chance import throws
from dicespec.engine.parts.values import Node, Outcome
from dicespec.ricochet import Choice, Move, Roll, Section, Setup, Split, State, legal_actions
from dicespec.ricochet.colours import movable
from dicespec.ricochet.lane import GREEN, ORANGE, RED
from dicespec.ricochet.move import landing
from dicespec.ricochet.state import Choosing

_ROLLS = {Roll(*faces): ways for faces, ways in throws(2).items()}
_WAYS = sum(_ROLLS.values())
_MOST_PIPS = max(roll.total for roll in _ROLLS)

# A position is a number with an octal digit for each square, which counts the chips on it.
_BASE = 8


class Turn(NamedTuple):
    """The rolls that cannot fill a GREEN, and the positions that each can lead to."""

    #: For each such roll, the ways to throw it, and how many of ``following`` are its own.
    ways: bytes
    lengths: bytes
    following: "array[int]"


class Race:
    """Remembers each position that it meets, so a lane bounds its memory."""

    def __init__(self, setup: Setup) -> None:
        self._setup, lane = setup, setup.lane
        self._green = _BASE ** lane.index(GREEN)
        # A chip in RED has left the lane, and one in ORANGE might as well have.
        digit = [0 if colour in {RED, ORANGE} else _BASE**at for at, colour in enumerate(lane)]
        #: What a move adds to a position, by its square and its pips.
        self._change = [
            {
                pips: digit[landing(lane, Move(at, pips))] - digit[at]
                for pips in range(1, _MOST_PIPS + 1)
            }
            for at in range(len(lane) - 1)
        ]
        self._positions: list[int] = []
        self._index = cache(self._new_index)
        self._turn = cache(self._new_turn)
        self._chances = cache(lambda turns: cache(partial(self._chance, turns)))

    def values(self, node: Node) -> Outcome:
        """Return the racing seat's chance, before its roll. The others have none."""
        state = node.state
        chips = movable(self._setup.lane, state.sections[state.turn].chips)
        chance = self._chances(node.turns)(self._index(sum(_BASE**square for square in chips)))
        return [chance * (seat == state.turn) for seat in range(self._setup.players)]

    outcome = values

    def _new_index(self, position: int) -> int:
        self._positions.append(position)
        return len(self._positions) - 1

    def _chance(self, turns: int, index: int) -> float:
        if turns == 1:
            return self._fills(self._positions[index]) / _WAYS
        ways, lengths, following = self._turn(index)
        later = map(self._chances(turns - 1), following)
        hope = sum(way * max(islice(later, n)) for way, n in zip(ways, lengths, strict=True))
        return (_WAYS - sum(ways) + hope) / _WAYS

    def _fills(self, position: int) -> int:
        """Count the ways to throw a roll that can fill a GREEN."""
        away = {len(self._setup.lane) - 1 - square for square in _chips(position)}
        near = [roll for roll in _ROLLS if away & {roll.low, roll.high, roll.total}]
        return sum(
            _ROLLS[roll] for roll, ends in self._ends(position, near) if max(ends) >= self._green
        )

    def _new_turn(self, index: int) -> Turn:
        ways, lengths, following = bytearray(), bytearray(), array("I")
        for roll, ends in self._ends(self._positions[index], list(_ROLLS)):
            if max(ends) < self._green:
                ways.append(_ROLLS[roll])
                lengths.append(len(ends))
                following.extend(map(self._index, ends))
        return Turn(bytes(ways), bytes(lengths), following)

    def _ends(self, position: int, rolls: Sequence[Roll]) -> Iterator[tuple[Roll, set[int]]]:
        """Yield each roll with the positions that its legal actions lead to."""
        sections = (Section(_chips(position), 0, 0),) * self._setup.players
        for roll in rolls:
            choices = legal_actions(State(self._setup, 0, Choosing(roll), sections, 0))
            yield roll, {position + self._added(choice) for choice in choices}

    def _added(self, choice: Choice) -> int:
        change = self._change
        if isinstance(choice, Split):
            first, second = choice.first, choice.second
            return change[first.square][first.pips] + change[second.square][second.pips]
        return change[choice.square][choice.pips] if isinstance(choice, Move) else 0


def _chips(position: int) -> tuple[int, ...]:
    digits = enumerate(reversed(f"{position:o}"))
    return tuple(square for square, count in digits for _ in range(int(count)))


#: The last set-up's race is kept, so that one move's work serves the next.
race_for = lru_cache(maxsize=1)(Race)
