"""Which plays are legal and where chips come to rest, in terms that owe nothing to the rules."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

from dicespec.ricochet import Action, Move, Pass, Roll, Split, State, TakePot

Steps = tuple[tuple[int, int], ...]
"""A move as plain data: the square and the pips of each chip, in the order played."""


def steps(action: object) -> Steps:
    """Write a move or a split as plain data. Any other action has no steps."""
    if isinstance(action, Split):
        return (action.first.square, action.first.pips), (action.second.square, action.second.pips)
    return ((action.square, action.pips),) if isinstance(action, Move) else ()


@cache
def action_of(move: Steps) -> Move | Split:
    """Undo ``steps``."""
    halves = [Move(square, pips) for square, pips in move]
    return Split(*halves) if len(halves) == 2 else halves[0]


@cache
def walk(green: int, square: int, pips: int) -> tuple[int, ...]:
    """List the squares that a chip steps on, turning round if it has pips left on GREEN."""
    path, heading = [], 1
    for _ in range(pips):
        if square == green:
            heading = -1
        square += heading
        path.append(square)
    return tuple(path)


def landing(lane: str, square: int, pips: int) -> int:
    """Find the last square of a chip's walk."""
    return walk(len(lane) - 1, square, pips)[-1]


def standing(lane: str, chips: Sequence[int], colours: str) -> list[int]:
    """Pick out the chips that stand on any of these colours."""
    return [square for square in chips if lane[square] in colours]


def legal_moves(
    lane: str, chips: Sequence[int], one: int, other: int, lone_seven: str = "lose-turn"
) -> set[Action]:
    """State every move that a section's chips can make with two dice."""
    total = one + other
    if purple := standing(lane, chips, "P"):
        return {action_of(((max(purple), total),))}
    free = standing(lane, chips, "SWB")
    moves: set[Action] = set()
    if total != 7 or (len(free) == 1 and lone_seven == "use-total"):
        moves.update([action_of(((square, total),)) for square in free])
    for square, partner in combinations(free, 2):
        moves |= _splits(square, partner, one, other)
    return moves


@cache
def _splits(square: int, partner: int, one: int, other: int) -> set[Action]:
    """Either chip may take either die, and either may go first."""
    pairs = ((square, one), (partner, other)), ((square, other), (partner, one))
    return {action_of(order) for pair in pairs for order in (pair, pair[::-1])}


def all_turn_back(lane: str, moves: set[Action]) -> bool:
    """Whether there are moves, and in each some chip that is played turns back from GREEN."""
    green = len(lane) - 1

    def turns_back(move: Steps) -> bool:
        paths = [walk(green, *step) for step in move]
        return paths[0][-1] != green and any(green in path[:-1] for path in paths)

    return bool(moves) and all(turns_back(steps(move)) for move in moves)


def legal_plays(state: State, roll: Roll) -> set[Action]:
    """State everything that the mover may do with a roll: move, take the POT or pass."""
    setup, chips = state.setup, state.sections[state.turn].chips
    moves = legal_moves(setup.lane, chips, roll.low, roll.high, setup.lone_seven)
    plays = moves.copy()
    unbound = not standing(setup.lane, chips, "P")
    if roll.low == roll.high and state.pot > 0 and (unbound or setup.pot_in_purple == "allowed"):
        plays.add(TakePot())
    declined = setup.overshoot == "optional" and all_turn_back(setup.lane, moves)
    if not plays or declined or (unbound and setup.passing == "allowed"):
        plays.add(Pass())
    return plays
