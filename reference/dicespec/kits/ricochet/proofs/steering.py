"""Lead a real game from its opening into a trap, and test the trap on whole tables."""

from collections import deque
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from dicespec import ricochet
from dicespec.kits.ricochet.proofs.boards import ROLLS
from dicespec.kits.ricochet.proofs.graph import answers, filled_green, position_of
from dicespec.kits.ricochet.proofs.traps import Trap
from dicespec.ricochet import Action, Pass, Roll, Setup, State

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
