"""Lay out the boards that the proofs play on."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache
from itertools import combinations_with_replacement, product

from dicespec import ricochet
from dicespec.core.chance import FACES
from dicespec.kits.ricochet.oracle.moves import action_of, landing, legal_moves, steps
from dicespec.ricochet import Action, Roll, Section, Setup, State
from dicespec.ricochet.colours import exposed, movable
from dicespec.ricochet.setup import BLUE, LANES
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


Position = tuple[int, ...]
"""The squares of one player's movable chips, ascending."""

Graph = Mapping[Position, tuple[tuple[Position, ...], ...]]
"""For each position and roll, the positions that the player can choose to reach.

A move that fills a GREEN reaches none. Taking the POT is left out, for it only puts a move off.
"""

EMPTY: Position = ()
#: What a player can have when a match begins.
STARTS: tuple[Position, ...] = tuple((0,) * chips for chips in range(1, LANES + 1))


def position_of(table: State, seat: int) -> Position:
    """Read a seat's position off a table."""
    return movable(table.setup.lane, table.sections[seat].chips)


def answers(table: State, roll: Roll) -> Iterator[tuple[Action, State]]:
    """Yield each way to play a roll, and the table that it leads to."""
    rolled, _ = ricochet.apply(table, roll)
    for action in ricochet.legal_actions(rolled):
        yield action, ricochet.apply(rolled, action)[0]


def filled_green(before: State, after: State) -> bool:
    """Whether the mover has won a match in between."""
    seat = before.turn
    return after.is_over or after.sections[seat].greens != before.sections[seat].greens


def sketch(setup: Setup) -> Graph:
    """Map only the starts and the lone chips, which is quick on any lane."""
    return mapped(setup, [EMPTY, *zip(squares(setup.lane, "SWBP")), *STARTS])


def mapped(setup: Setup, positions: Iterable[Position]) -> Graph:
    """Map these positions, unchecked. A rival's chip on START keeps the match alive."""

    def ends(position: Position, roll: Roll) -> tuple[Position, ...]:
        table = board(setup, 0, {0: (position, 0, None), 1: ((0,), 0, None)})
        assert table
        tables = (after for _, after in answers(table, roll) if not filled_green(table, after))
        return tuple(position_of(after, 0) for after in tables)

    return {position: tuple(ends(position, roll) for roll in ROLLS) for position in positions}


def after_capture(setup: Setup, position: Position) -> set[Position]:
    """List what one rival chip, landing anywhere in BLUE, could cut a position down to."""
    return {
        tuple(square for square in position if not exposed(setup, landing, square))
        for landing in position
        if setup.lane[landing] == BLUE
    }


def in_blue(lane: str, position: Position) -> bool:
    """Whether a position has a chip in BLUE."""
    return any(lane[square] == BLUE for square in position)


def reachable(setup: Setup, graph: Graph) -> set[Position]:
    """Find every position that moves and captures can lead to. Play may reach fewer."""
    found, waiting = set(STARTS), list(STARTS)
    while waiting:
        position = waiting.pop()
        new = after_capture(setup, position).union(*graph[position]) - found
        found |= new
        waiting += new
    return found


def largest(
    positions: Iterable[Position], holds: Callable[[Position, set[Position]], bool]
) -> set[Position]:
    """Find the largest subset of which every member ``holds``, given that subset."""
    kept = set(positions)
    while dropped := [position for position in kept if not holds(position, kept)]:
        kept.difference_update(dropped)
    return kept


def can_stay(graph: Graph, position: Position, among: set[Position]) -> bool:
    """Whether every roll has an answer among these positions."""
    return not any(map(among.isdisjoint, graph[position]))


def dodging(graph: Graph, positions: Iterable[Position]) -> set[Position]:
    """Find the positions among which a player who is left alone can stay for ever."""
    return largest(positions, lambda position, kept: can_stay(graph, position, kept))


def circling(graph: Graph, positions: Collection[Position]) -> set[Position]:
    """Find the positions from which a player can for ever avoid both GREEN and losing a chip."""
    by_size = ([each for each in positions if len(each) == len(start)] for start in STARTS)
    return set().union(*(dodging(graph, same_size) for same_size in by_size))


def distances(graph: Graph, targets: Iterable[Position]) -> dict[Position, int]:
    """Count the fewest turns from each position to a target, with the best of rolls."""
    found = dict.fromkeys(targets, 0)
    layer, turns = set(found), 0
    while layer:
        turns += 1
        layer = {
            position
            for position, rolls in graph.items()
            if position not in found and not all(map(layer.isdisjoint, rolls))
        }
        found.update(dict.fromkeys(layer, turns))
    return found
