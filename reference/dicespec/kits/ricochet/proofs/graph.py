"""A lane's move graph, and the sets of positions that can be read from it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from dicespec import ricochet
from dicespec.kits.ricochet.proofs.boards import ROLLS, board, squares
from dicespec.ricochet import Action, Roll, Setup, State
from dicespec.ricochet.colours import exposed, movable
from dicespec.ricochet.setup import BLUE, LANES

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
