"""Whether the end comes with probability 1, however the game is played.

There are finitely many tables, so it does if some run of rolls forces a GREEN from each. The
manual's page of findings gives the argument, and marks the steps that are checked here. It does
not if a game can get into a trap: a set of tables in which every roll has an answer that stays in.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import chain, islice
from typing import NamedTuple

from attrs import evolve

from dicespec import ricochet
from dicespec.core.wording import counted, joined
from dicespec.engine.assertions import named
from dicespec.engine.proofs import Proof, Work, reach
from dicespec.kits.ricochet.proofs import moves
from dicespec.kits.ricochet.proofs.moves import Graph, Seat, filled_green, rolls, squares
from dicespec.ricochet import Action, Pass, Roll, Setup, State
from dicespec.ricochet.colours import exposed
from dicespec.ricochet.setup import BLUE, LANES
from dicespec.ricochet.state import Squares
from dicespec.ricochet.turn import stop

#: What a player can have when a match begins.
STARTS = tuple((0,) * chips for chips in range(1, LANES + 1))
#: The search for a way into a trap gives up after so many tables.
MOST_STEPS = 150
#: A trap's tables are played one by one up to so many.
MOST_TABLES = 1_000
#: Stands for a distance that the graph does not show.
_FAR = 99

Answer = tuple[Action, State]

ENDING = Proof(
    "every_game_ends",
    "Every game ends with probability 1, however it is played.",
    "every game",
    (
        "ricochet.match.void",
        "ricochet.match.refill",
        "ricochet.pot.forced",
        "ricochet.end.five-greens",
    ),
)


def prove_ending(work: Work, unproved: str, graph: Graph) -> Proof:
    """Look for a trap, and failing that for a proof. Only the proof needs the whole graph."""
    setups, setup = work.setups(), work.setups()[0]
    result = evolve(
        ENDING.of(setups), scope=f"every game on {setup.lane}", notes=_dead_squares(setup)
    )
    for trap in traps(setup, sketch(setup) if unproved else graph):
        if refuted := next(filter(None, (refute(result, each, trap) for each in setups)), None):
            return refuted
    if unproved:
        return evolve(result, reason=f"No trap was found, and there is no proof. {unproved}")
    positions = set(reach(STARTS, lambda each: _after_capture(setup, each).union(*graph[each])))
    result = evolve(result, count=len(positions) * len(rolls()))
    if gap := _gap_in_the_proof(setup, graph, positions):
        return evolve(result, reason=f"{gap} No trap for a whole table was found.")
    scope = (
        f"all 21 rolls in the {len(positions):,} positions of movable chips that one section can "
        f"reach on {setup.lane}, resting on the checks of the moves, the POT and the stakes. The "
        "steps from one section to the whole table are reasoned"
    )
    return evolve(result, verdict="proved", scope=scope, reasoned=True)


def _gap_in_the_proof(setup: Setup, graph: Graph, positions: set[Squares]) -> str | None:
    """Say which step of the argument does not hold for these rules, if one does not."""
    if circle := circling(graph, positions):
        return f"A player with chips on {joined(min(circle))} can keep them moving for ever."
    if setup.refill == "never":
        return "Lanes are never refilled."
    losses = (len(end) < len(each) for each in positions for ends in graph[each] for end in ends)
    if setup.dead_match == "stall" and any(losses):
        return "Chips can be lost, and a dead match is never void."
    if starts := escaping(setup, graph, positions).intersection(STARTS):
        chips = counted(len(min(starts)), "chip")
        return f"No run of rolls was found that forces a player with {chips} on START to a GREEN."
    return None


def escaping(setup: Setup, graph: Graph, positions: set[Squares]) -> set[Squares]:
    """Find the positions from which rolls may not be able to force a GREEN, given the rivals."""
    alone = _dodging(graph, positions)
    # A rival who captures is left with a chip in BLUE. If that dooms the rival, it is no help.
    if not any(_in_blue(setup, position) for position in alone):
        return alone
    return _largest(
        positions,
        lambda each, kept: _stays(graph, each, kept) or kept & _after_capture(setup, each),
    )


def _dead_squares(setup: Setup) -> tuple[str, ...]:
    # Only the dice may hold the chip back.
    graph = sketch(evolve(setup, passing="when-stuck", overshoot="ricochets"))
    dead = sorted(chain(*_dodging(graph, [each for each in graph if len(each) <= 1])))
    never = "A lone chip there can never reach GREEN."
    return (f"Dead squares: {joined(dead)}. {never}",) if dead else ()


def answers(table: State, roll: Roll) -> list[Answer]:
    """List each way to play a roll, and the table that it leads to."""
    rolled, _ = ricochet.apply(table, roll)
    return [(each, ricochet.apply(rolled, each)[0]) for each in ricochet.legal_actions(rolled)]


def sketch(setup: Setup, positions: Iterable[Squares] = ()) -> Graph:
    """Map, unchecked, the starts, the lone chips and these positions. A rival waits on START."""
    graph = {}
    for chips in {*moves.positions(setup.lane, 1, "SWBP"), *STARTS, *positions}:
        table = moves.board(setup, 0, {0: Seat(chips), 1: Seat((0,))})
        assert table
        ends = ([after for _, after in answers(table, roll)] for roll in rolls())
        graph[chips] = tuple(moves.on_offer(table, each) for each in ends)
    return graph


def _position(table: State, seat: int) -> Squares:
    return moves.movable(table.setup.lane, table.sections[seat].chips)


def _in_blue(setup: Setup, position: Squares) -> list[int]:
    return [square for square in position if setup.lane[square] == BLUE]


def _after_capture(setup: Setup, position: Squares) -> set[Squares]:
    """List what one rival chip, landing anywhere in BLUE, could cut a position down to."""
    landings = _in_blue(setup, position)
    return {tuple(each for each in position if not exposed(setup, at, each)) for at in landings}


def _largest(
    positions: Iterable[Squares], holds: Callable[[Squares, set[Squares]], object]
) -> set[Squares]:
    """Find the largest subset of which every member ``holds``, given that subset."""
    kept = set(positions)
    while dropped := [position for position in kept if not holds(position, kept)]:
        kept.difference_update(dropped)
    return kept


def _stays(graph: Graph, position: Squares, among: set[Squares]) -> bool:
    """Whether every roll has an answer among these positions."""
    return not any(map(among.isdisjoint, graph[position]))


def _dodging(graph: Graph, positions: Iterable[Squares]) -> set[Squares]:
    """Find the positions among which a player who is left alone can stay for ever."""
    return _largest(positions, partial(_stays, graph))


def circling(graph: Graph, positions: Collection[Squares]) -> set[Squares]:
    """Find the positions from which a player can for ever avoid both GREEN and losing a chip."""
    by_size = ([each for each in positions if len(each) == len(start)] for start in STARTS)
    return set().union(*(_dodging(graph, same_size) for same_size in by_size))


def _distances(graph: Graph, targets: Iterable[Squares]) -> dict[Squares, int]:
    """Count the fewest turns from each position to a target, with the best of rolls."""
    found, layer, turns = dict[Squares, int](), set(targets), 0
    while layer:
        found |= dict.fromkeys(layer, turns)
        others, turns = graph.keys() - found.keys(), turns + 1
        layer = {each for each in others if not all(map(layer.isdisjoint, graph[each]))}
    return found


class Trap(NamedTuple):
    """A guess at a trap. It counts only once a game has got into it and played every roll there."""

    #: Guesses how many turns a seat is from its part of the trap, and is 0 exactly inside it.
    distance: Callable[[State, int], int]
    reason: str
    #: Why the trap holds, should it have too many tables to play.
    closed: str
    clauses: tuple[str, ...]

    def distance_from(self, table: State) -> int:
        """Add up every seat's distance. A finished game is in no trap."""
        return table.is_over or sum(self.distance(table, s) for s in range(table.setup.players))


def traps(setup: Setup, graph: Graph) -> Iterator[Trap]:
    """Yield the traps that this lane and these switches may have, the plainest first."""
    lane = setup.lane

    def steps_from(square: int) -> list[int]:
        return [stop(lane, square, n) for n in range(1, 13) if lane[square] in "SWBP"]

    def turns_to_lose(table: State, seat: int) -> int:
        return sum(to_lose.get((square,), _FAR) for square in _position(table, seat))

    # Chip by chip, so that the guess needs no more than a sketch of the graph.
    # A chip that cannot be lost on its own must wait in BLUE to be captured.
    lone: Graph = {each: graph[each] for each in graph if len(each) == 1}
    to_blue = _distances(lone, zip(squares(lane, BLUE)))
    to_lose = {each: 1 + far for each, far in to_blue.items()} | _distances(lone, [()])

    if len(lane) - 1 not in (reached := set(reach([0], steps_from))):
        yield Trap(
            lambda table, seat: not reached.issuperset(table.sections[seat].chips),
            f"No chip can get past square {max(reached)}, for RED or ORANGE bars the way. So "
            "nobody can fill a GREEN or win a match, and the game never ends.",
            "no step of 1 to 12 leads from the squares that a chip can reach to GREEN",
            ("ricochet.setup.lane", "ricochet.red.pot", "ricochet.orange.frozen"),
        )
    if setup.refill == "never":
        yield Trap(
            lambda table, seat: _most_greens(table, seat) >= LANES,
            "Lanes are never refilled, and every player has too few chips left to fill five "
            "GREENs: of those that have left START, all but one are swept up when a match is won. "
            "So the game never ends.",
            "nothing puts a chip back on START, so that count never rises",
            ("ricochet.match.refill", "ricochet.end.five-greens"),
        )
    if setup.dead_match == "stall":
        yield Trap(
            turns_to_lose,
            "Nobody has a chip that can move, so nobody can win this match. It is not void, so "
            "no other begins, and the players roll and pass for ever.",
            "only a new match brings chips to the lanes",
            ("ricochet.match.void",),
        )
    yield from _circles(setup, graph, turns_to_lose)
    safe = _largest(
        graph, lambda each, kept: _stays(graph, each, kept) and _after_capture(setup, each) <= kept
    )
    if safe.issuperset([(), *STARTS]):
        yield Trap(
            lambda table, seat: _position(table, seat) not in safe,
            "With any number of chips on START, a player can answer every roll without "
            "filling a GREEN. So every match can be void, and the game need never end.",
            "each player's own positions were checked in full, with captures and new stakes",
            ("ricochet.setup.lane", "ricochet.match.void"),
        )


def _most_greens(table: State, seat: int) -> int:
    position = _position(table, seat)
    return table.sections[seat].greens + position.count(0) + any(position)


def _circles(setup: Setup, graph: Graph, to_lose: Callable[[State, int], int]) -> Iterator[Trap]:
    """Seat 0 keeps its chips moving for ever. Each rival has none, or does so outside BLUE."""
    circle = circling(graph, graph)
    quiet = circling(graph, [each for each in circle if not _in_blue(setup, each)])
    to_circle, to_quiet = _distances(graph, circle), _distances(graph, quiet) | {(): 0}

    def distance(rivals_lose: bool, table: State, seat: int) -> int:
        if seat and rivals_lose and _position(table, seat) not in quiet:
            return to_lose(table, seat)
        return (to_quiet if seat else to_circle).get(_position(table, seat), _FAR)

    passing = setup.passing == "allowed" and "ricochet.turn.pass"
    declining = setup.overshoot == "optional" and "ricochet.move.always"
    for rivals_lose in (True, False) if circle else ():
        yield Trap(
            partial(distance, rivals_lose),
            f"Seat 0 can answer every roll for ever{', by passing,' if passing else ''} without "
            "filling a GREEN or losing a chip. Each other player can do the same, or has no chip "
            "to move. So the match need never be won, and it is never void.",
            "each player's own positions were checked in full, and only one enters BLUE",
            named([passing, declining]) or ("ricochet.setup.lane",),
        )


def refute(result: Proof, setup: Setup, trap: Trap) -> Proof | None:
    """Refute the claim if a game can get into this trap and stay there."""
    if not (way_in := _enter(setup, trap)):
        return None
    table, actions = way_in
    tables, seen = [table], {table}
    for each in islice(tables, MOST_TABLES):
        for roll in rolls():
            if not (answer := _stay(trap, each, roll, seen)):
                return None
            if answer[1] not in seen:
                seen.add(answer[1])
                tables.append(answer[1])
    for roll in [Roll(1, 2)] * setup.players:  # One more turn each shows the trap at work.
        if answer := _stay(trap, table, roll, ()):
            table, actions = answer[1], (*actions, roll, answer[0])
    played = min(len(tables), MOST_TABLES)
    how = f"the trap is {counted(played, 'whole table')}, each played with all 21 rolls"
    if len(tables) > played:
        how = f"{played:,} tables of the trap were played with all 21 rolls. Beyond, {trap.closed}"
    return evolve(
        result.of([setup]),
        scope=f"on {setup.lane}, {how}",
        clauses=trap.clauses,
        verdict="refuted",
        reason=trap.reason,
        count=played * len(rolls()),
        reasoned=len(tables) > played,
        example=(actions, {"chips": [list(section.chips) for section in table.sections]}),
    )


def _enter(setup: Setup, trap: Trap) -> tuple[State, tuple[Action, ...]] | None:
    """Choose the rolls and the moves, always from the table that seems nearest to the trap."""
    actions: tuple[Action, ...] = (Roll(6, 6), *[Roll(1, 1)] * (setup.players - 1))
    table = ricochet.start(setup)
    for action in actions:
        table, _ = ricochet.apply(table, action)
    queue, seen = [((trap.distance_from(table), 0, 0, 0), table, actions)], {table}
    while queue and len(seen) - len(queue) < MOST_STEPS:
        (distance, *_), table, actions = heappop(queue)
        if not distance:
            return table, actions
        for roll in rolls():
            for action, after in answers(table, roll):
                if after not in seen and not filled_green(table, after):
                    seen.add(after)
                    # Among equals, go deeper; and fewer chips make a plainer table.
                    chips = sum(len(section.chips) for section in after.sections)
                    rank = (trap.distance_from(after), -len(actions), chips, len(seen))
                    heappush(queue, (rank, after, (*actions, roll, action)))
    return None


def _stay(trap: Trap, table: State, roll: Roll, seen: Collection[State]) -> Answer | None:
    """Answer a roll within the trap, keeping to few tables, and with a GREEN only if forced."""

    def cost(answer: Answer) -> tuple[bool, ...]:
        action, after = answer
        return filled_green(table, after), not isinstance(action, Pass), after not in seen

    ranked = sorted(answers(table, roll), key=cost)
    return next((answer for answer in ranked if not trap.distance_from(answer[1])), None)
