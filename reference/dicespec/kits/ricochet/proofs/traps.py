"""Traps: sets of whole tables in which a game can go on for ever.

The functions here only propose them. None counts until ``steering`` has reached it from the
opening and played every roll in it.
"""

from collections.abc import Callable, Iterator

from attrs import frozen

from dicespec.core.wording import joined
from dicespec.engine.assertions import named
from dicespec.kits.ricochet.proofs.graph import (
    EMPTY,
    STARTS,
    Graph,
    Position,
    after_capture,
    can_stay,
    circling,
    distances,
    in_blue,
    largest,
    position_of,
)
from dicespec.ricochet import Move, Setup, State
from dicespec.ricochet.setup import LANES, RED
from dicespec.ricochet.turn import landing

#: Stands for a distance that the graph does not show.
_FAR = 99


@frozen(kw_only=True)
class Trap:
    """A trap, as a test of each seat's part of the table.

    ``distance`` guesses how many turns a seat is from its part, and is 0 exactly inside it.
    ``closed`` says why the trap holds, should it have too many tables to list.
    """

    distance: Callable[[State, int], int]
    reason: Callable[[State], str]
    closed: str
    clauses: tuple[str, ...]

    def distance_from(self, table: State) -> int:
        """Add up every seat's distance."""
        return sum(self.distance(table, seat) for seat in range(table.setup.players))

    def holds(self, table: State) -> bool:
        """Whether the game goes on, inside the trap."""
        return not (table.is_over or self.distance_from(table))


def propose(setup: Setup, graph: Graph) -> Iterator[Trap]:
    """Yield the traps that this lane and these switches may have, the plainest first."""
    yield from walled_off(setup.lane)
    if setup.refill == "never":
        yield too_few_chips()
    if setup.dead_match == "stall":
        yield dead_table(setup.lane, graph)
    yield from circles(setup, graph)
    yield from void_for_ever(setup, graph)


def walled_off(lane: str) -> Iterator[Trap]:
    """No chip can get to GREEN, even if every step from 1 to 12 were allowed."""
    found, waiting = {0}, [0]
    while waiting:
        square = waiting.pop()
        new = {landing(lane, Move(square, pips)) for pips in range(1, 13)} - found
        found |= new
        waiting += [each for each in new if lane[each] in "WBP"]
    if len(lane) - 1 not in found:
        resting = {square for square in found if lane[square] != RED}
        yield Trap(
            distance=lambda table, seat: not resting.issuperset(table.sections[seat].chips),
            reason=lambda _: (
                f"No chip can get past square {max(found)}, for RED or ORANGE bars the way. So "
                "nobody can fill a GREEN or win a match, and the game never ends."
            ),
            closed="no step of 1 to 12 leads from the squares that a chip can reach to GREEN",
            clauses=("ricochet.setup.lane", "ricochet.red.pot", "ricochet.orange.frozen"),
        )


def too_few_chips() -> Trap:
    """Without refills, a player's GREENs are limited by the chips that are still on START."""

    def most_greens(table: State, seat: int) -> int:
        position = position_of(table, seat)
        return table.sections[seat].greens + position.count(0) + any(position)

    return Trap(
        distance=lambda table, seat: most_greens(table, seat) >= LANES,
        reason=lambda table: (
            "Lanes are never refilled, and every player has too few chips left to fill five "
            "GREENs: of those that have left START, all but one are swept up when a match is won. "
            "The most that the seats can fill are "
            f"{joined(most_greens(table, seat) for seat in range(table.setup.players))}, "
            "so the game never ends."
        ),
        closed="nothing puts a chip back on START, so that count never rises",
        clauses=("ricochet.match.refill", "ricochet.end.five-greens"),
    )


def dead_table(lane: str, graph: Graph) -> Trap:
    """Nobody has a chip to move, and the match is not void."""
    to_lose = _turns_to_lose(lane, graph)
    return Trap(
        distance=lambda table, seat: to_lose(position_of(table, seat)),
        reason=lambda _: (
            "Nobody has a chip that can move, so nobody can win this match. It is not void, so "
            "no other begins, and the players roll and pass for ever."
        ),
        closed="only a new match brings chips to the lanes",
        clauses=("ricochet.match.void",),
    )


def circles(setup: Setup, graph: Graph) -> Iterator[Trap]:
    """Seat 0 keeps its chips moving for ever. Each rival has none, or does so outside BLUE."""
    if not (circle := circling(graph, graph)):
        return
    quiet = circling(graph, [each for each in circle if not in_blue(setup.lane, each)])
    to_circle, to_quiet = distances(graph, circle), distances(graph, quiet)
    to_lose = _turns_to_lose(setup.lane, graph)

    def trap(rival: Callable[[Position], int]) -> Trap:
        def distance(table: State, seat: int) -> int:
            position = position_of(table, seat)
            return rival(position) if seat else to_circle.get(position, _FAR)

        return Trap(
            distance=distance,
            reason=_why_a_circle,
            closed="each player's own positions were checked in full, and only one enters BLUE",
            clauses=named(
                [
                    setup.passing == "allowed" and "ricochet.turn.pass",
                    setup.overshoot == "optional" and "ricochet.move.always",
                ]
            )
            or ("ricochet.setup.lane",),
        )

    yield trap(lambda position: 0 if position in quiet else to_lose(position))
    yield trap(lambda position: to_quiet.get(position, _FAR) if position else 0)


def _why_a_circle(table: State) -> str:
    positions = [position_of(table, seat) for seat in range(table.setup.players)]
    if table.setup.passing == "allowed" and set(positions) <= set(STARTS):
        return "Every player may answer every roll by passing, so they can all wait for ever."
    rivals = "can do the same, or has no chip" if any(positions[1:]) else "has no chip"
    return (
        f"Seat 0, with chips on {joined(positions[0])}, can answer every roll for ever without "
        f"filling a GREEN or losing a chip. Each other player {rivals} to move. So the match "
        "need never be won, and it is never void."
    )


def void_for_ever(setup: Setup, graph: Graph) -> Iterator[Trap]:
    """Every match can be played to no winner, however many chips it starts with."""
    safe = largest(
        graph,
        lambda each, kept: can_stay(graph, each, kept) and after_capture(setup, each) <= kept,
    )
    if safe.issuperset((EMPTY, *STARTS)):
        yield Trap(
            distance=lambda table, seat: position_of(table, seat) not in safe,
            reason=lambda _: (
                "With any number of chips on START, a player can answer every roll without "
                "filling a GREEN. So every match can be void, and the game need never end."
            ),
            closed="each player's own positions were checked in full, with captures and new stakes",
            clauses=("ricochet.setup.lane", "ricochet.match.void"),
        )


def _turns_to_lose(lane: str, graph: Graph) -> Callable[[Position], int]:
    # Chip by chip, so that the guess needs no more than a sketch of the graph.
    # A chip that cannot be lost on its own must wait in BLUE to be captured.
    lone: Graph = {each: graph[each] for each in graph if len(each) == 1}
    to_blue = distances(lone, [each for each in lone if in_blue(lane, each)])
    turns = {each: 1 + far for each, far in to_blue.items()} | distances(lone, [EMPTY])
    return lambda position: sum(turns.get((square,), _FAR) for square in position)
