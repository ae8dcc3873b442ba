"""Whether the end comes with probability 1, however the game is played.

There are finitely many tables, so it does if some run of rolls forces a GREEN from each. The
manual's page of findings gives the argument, and marks the steps that are checked here.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from attrs import evolve, frozen

from dicespec import ricochet
from dicespec.core.wording import counted, joined
from dicespec.engine.assertions import named
from dicespec.engine.proofs import Conclusion, Example, claim, players_of
from dicespec.kits.ricochet.proofs.boards import (
    EMPTY,
    ROLLS,
    STARTS,
    Graph,
    Position,
    after_capture,
    answers,
    can_stay,
    circling,
    distances,
    dodging,
    filled_green,
    in_blue,
    largest,
    position_of,
    reachable,
    sketch,
)
from dicespec.ricochet import Action, Move, Pass, Roll, Setup, State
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


#: The search for a way in gives up after so many tables.
MOST_STEPS = 150
#: A trap's tables are listed one by one up to so many.
MOST_TABLES = 1_000


class Game(NamedTuple):
    """The actions since the opening, and the table that they led to."""

    actions: tuple[Action, ...]
    table: State

    def then(self, *actions: Action) -> "Game":
        """Play on."""
        table = self.table
        for action in actions:
            table, _ = ricochet.apply(table, action)
        return Game(self.actions + actions, table)


class Survey(NamedTuple):
    """How many tables of a trap were played with every roll, and whether that is all of them."""

    tables: int
    complete: bool


def enter(setup: Setup, trap: Trap) -> Game | None:
    """Choose the rolls and the moves, always from the table that seems nearest to the trap."""
    roll_off = (Roll(6, 6), *[Roll(1, 1)] * (setup.players - 1))
    opening = Game((), ricochet.start(setup)).then(*roll_off)
    ticket = count()
    queue = [((trap.distance_from(opening.table), 0, 0, next(ticket)), opening)]
    seen = {opening.table}
    while queue and len(seen) - len(queue) < MOST_STEPS:
        (distance, *_), game = heappop(queue)
        if not distance:
            return game
        for roll in ROLLS:
            for action, after in answers(game.table, roll):
                if after not in seen and not filled_green(game.table, after):
                    seen.add(after)
                    # Among equals, go deeper; and fewer chips make a plainer table.
                    chips = sum(len(section.chips) for section in after.sections)
                    rank = (trap.distance_from(after), -len(game.actions), chips, next(ticket))
                    heappush(queue, (rank, Game((*game.actions, roll, action), after)))
    return None


def survey(table: State, trap: Trap) -> Survey | None:
    """Answer every roll within the trap, from this table on. ``None`` if a roll forces a way out.

    Each seat keeps to positions that it has had before when it can, so that few tables come up.
    """
    seen, waiting, played = {table}, deque([table]), 0
    visited = {(seat, position_of(table, seat)) for seat in range(table.setup.players)}
    habits: dict[object, Action] = {}
    while waiting and played < MOST_TABLES:
        table, played = waiting.popleft(), played + 1
        seat = table.turn
        for roll in ROLLS:
            situation = (seat, position_of(table, seat), roll, table.pot > 0)
            if situation not in habits:
                if not (inside := _inside(table, roll, trap)):
                    return None
                known = (
                    act for act, after in inside if (seat, position_of(after, seat)) in visited
                )
                habits[situation] = next(known, inside[0][0])
            after = Game((), table).then(roll, habits[situation]).table
            if not trap.holds(after):
                return None
            if after not in seen:
                seen.add(after)
                waiting.append(after)
                visited.add((seat, position_of(after, seat)))
    return Survey(played, complete=not waiting)


def one_lap(game: Game, trap: Trap) -> Game:
    """Give everyone one more turn, to show the trap at work."""
    roll = Roll(1, 2)
    for _ in range(game.table.setup.players):
        if inside := _inside(game.table, roll, trap):
            game = game.then(roll, inside[0][0])
    return game


def _inside(table: State, roll: Roll, trap: Trap) -> list[tuple[Action, State]]:
    """List the answers that stay inside: a pass first, and a GREEN only as the last resort."""
    inside = [(action, after) for action, after in answers(table, roll) if trap.holds(after)]
    inside.sort(key=lambda answer: not isinstance(answer[0], Pass))
    return [answer for answer in inside if not filled_green(table, answer[1])] or inside


ENDING = claim(
    "every_game_ends",
    "Every game ends with probability 1, however it is played.",
    "ricochet.match.void",
    "ricochet.match.refill",
    "ricochet.pot.forced",
    "ricochet.end.five-greens",
)


def prove_ending(setups: Sequence[Setup], graph: Graph | None) -> Conclusion:
    """Look for a trap, and failing that for a proof. Only the proof needs the whole graph."""
    setup = setups[0]
    known = sketch(setup) if graph is None else graph
    result = Conclusion(
        ENDING, scope=f"{players_of(setups)} on {setup.lane}", notes=dead_squares(setup)
    )
    for trap in propose(setup, known):
        for each in setups:
            if refutation := refute(result, each, trap):
                return refutation
    if graph is None:
        reason = "No trap was found, and a proof needs every move and stake to be checked first."
        return evolve(result, reason=reason)

    positions = reachable(setup, graph)
    cases = len(positions) * len(ROLLS)
    if gap := gap_in_the_proof(setup, graph, positions):
        return evolve(result, cases=cases, reason=f"{gap} No trap for a whole table was found.")
    scope = (
        f"{result.scope}: all 21 rolls in the {len(positions):,} positions of movable chips that "
        "one section can reach, resting on the checks of the moves, the POT and the stakes; the "
        "steps from one section to the whole table are reasoned"
    )
    return evolve(result, verdict="proved", cases=cases, scope=scope, reasoned=True)


def refute(result: Conclusion, setup: Setup, trap: Trap) -> Conclusion | None:
    """Refute the claim if a game can get into this trap and stay there."""
    game = enter(setup, trap)
    if game is None:
        return None
    game = one_lap(game, trap)
    surveyed = survey(game.table, trap)
    if surveyed is None:
        return None
    tables = counted(surveyed.tables, "whole table")
    how = (
        f"the trap is {tables}, each played with all 21 rolls"
        if surveyed.complete
        else f"the first {tables} of the trap were played with all 21 rolls; for the rest, "
        f"{trap.closed}"
    )
    shown = {
        "chips": [list(each.chips) for each in game.table.sections],
        "greens": [each.greens for each in game.table.sections],
    }
    return evolve(
        result,
        verdict="refuted",
        scope=f"{setup.players} players on {setup.lane}: {how}",
        cases=surveyed.tables * len(ROLLS),
        claim=ENDING._replace(clauses=trap.clauses),
        reasoned=not surveyed.complete,
        reason=trap.reason(game.table),
        example=Example(setup, game.actions, shown),
    )


def gap_in_the_proof(setup: Setup, graph: Graph, positions: set[Position]) -> str | None:
    """Say which step of the argument does not hold for these rules, if one does not."""
    if circle := circling(graph, positions):
        return f"A player with chips on {joined(min(circle))} can keep them moving for ever."
    if setup.refill == "never":
        return "Lanes are never refilled."
    if setup.dead_match == "stall" and any(
        len(end) < len(each) for each in positions for ends in graph[each] for end in ends
    ):
        return "Chips can be lost, and a dead match is never void."
    if starts := escaping(setup, graph, positions).intersection(STARTS):
        chips = counted(len(min(starts)), "chip")
        return f"No run of rolls was found that forces a player with {chips} on START to a GREEN."
    return None


def escaping(setup: Setup, graph: Graph, positions: set[Position]) -> set[Position]:
    """Find the positions from which rolls may not be able to force a GREEN, given the rivals."""
    alone = dodging(graph, positions)
    # A rival who captures is left with a chip in BLUE. If that dooms the rival, it is no help.
    if not any(in_blue(setup.lane, position) for position in alone):
        return alone
    return largest(
        positions,
        lambda each, kept: (
            can_stay(graph, each, kept) or not kept.isdisjoint(after_capture(setup, each))
        ),
    )


def dead_squares(setup: Setup) -> tuple[str, ...]:
    """Report the squares from which a lone chip can never reach GREEN."""
    # Only the dice may hold the chip back.
    graph = sketch(evolve(setup, passing="when-stuck", overshoot="ricochets"))
    lone = dodging(graph, [position for position in graph if len(position) <= 1])
    dead = sorted(square for position in lone for square in position)
    if not dead:
        return ()
    return (f"Dead squares: {joined(dead)}. A lone chip there can never reach GREEN.",)
