"""Which set-ups and actions of Ricochet are legal, and where chips come to rest."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations

from dicespec.core.game import Action, Phase
from dicespec.engine.assertions import expect
from dicespec.engine.oracle import Fault, Judgement, Proposal
from dicespec.ricochet import Move, Pass, Roll, Setup, Split, State, TakePot
from dicespec.ricochet.state import Choosing, Over, Rolling, RollingOff

# Moves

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


def own(state: State, colours: str) -> list[int]:
    """Pick out the mover's chips on these colours."""
    return standing(state.setup.lane, state.sections[state.turn].chips, colours)


def rivals(state: State, mover: int, colours: str) -> list[int]:
    """Pick out everyone else's chips on these colours."""
    others = (section for seat, section in enumerate(state.sections) if seat != mover)
    return standing(state.setup.lane, [chip for each in others for chip in each.chips], colours)


def legal_moves(setup: Setup, chips: Sequence[int], one: int, other: int) -> set[Action]:
    """State every move that a section's chips can make with two dice."""
    lane, total = setup.lane, one + other
    if purple := standing(lane, chips, "P"):
        return {action_of(((max(purple), total),))}
    free = standing(lane, chips, "SWB")
    whole = total != 7 or (len(free) == 1 and setup.lone_seven == "use-total")
    moves: set[Action] = {action_of(((square, total),)) for square in free if whole}
    for square, partner in combinations(free, 2):
        moves |= _splits(square, partner, one, other)
    if setup.overshoot == "total-only":
        return {move for move in moves if not _a_die_turns_back(lane, steps(move))}
    return moves


def _a_die_turns_back(lane: str, move: Steps) -> bool:
    return len(move) == 2 and any(landing(lane, *step) < sum(step) for step in move)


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
    plays, unbound = legal_moves(setup, chips, roll.low, roll.high), not own(state, "P")
    declined = setup.overshoot == "optional" and all_turn_back(setup.lane, plays)
    if roll.low == roll.high and state.pot > 0 and (unbound or setup.pot_in_purple == "allowed"):
        plays.add(TakePot())
    if not plays or declined or (unbound and setup.passing == "allowed"):
        plays.add(Pass())
    return plays


# The verdict on a set-up or an action

_AWAITED_BY: dict[type[Phase], str] = {
    RollingOff: "ricochet.setup.roll-off",
    Rolling: "ricochet.turn.roll",
    Choosing: "ricochet.turn.roll",
    Over: "ricochet.end.five-greens",
}


def judge_setup(proposal: Proposal) -> Judgement:
    """Rule on a set-up."""
    faults: list[Fault] = []
    if proposal.players not in {2, 3, 4}:
        faults.append(("ricochet.setup.players",))
    if proposal.first is not None and proposal.first not in range(proposal.players):
        faults.append(("ricochet.setup.first",))
    if (lane := proposal.rulings.get("lane")) is not None:
        ends, between = lane[:1] + lane[-1:], lane[1:-1]
        if ends != "SG" or len(between) not in range(11, 30) or set(between) - set("WBRPO"):
            faults.append(("ricochet.setup.lane-shape",))
    return Judgement(faults, [lane and "ricochet.setup.lane-shape", "ricochet.setup.players"])


def check_opening(proposal: Proposal, state: State) -> list[str]:
    """Compare the opening board with the box, and return the clauses that this bears out."""
    players, sections = proposal.players, state.sections
    out = [(section.chips, section.greens) for section in sections]
    reserves = [section.reserve for section in sections]
    expect("the sections", len(sections), players, "ricochet.setup.lanes")
    expect("the chips and GREENs", out, [((0,) * 5, 0)] * players, "ricochet.setup.start")
    expect("the reserves", reserves, [state.setup.chips - 5] * players, "ricochet.setup.chips")
    expect("the POT", state.pot, 0, "ricochet.setup.chips")
    starts = "ricochet.setup.roll-off" if proposal.first is None else "ricochet.setup.first"
    phase = RollingOff(tuple(range(players))) if proposal.first is None else Rolling()
    expect("the turn", (state.turn, state.phase), (proposal.first or 0, phase), starts)
    return ["ricochet.setup.lanes", "ricochet.setup.start", "ricochet.setup.chips", starts]


def judge(state: State, action: Action) -> Judgement:
    """Rule on an action."""
    if not isinstance(state.phase, Choosing) or isinstance(action, Roll):
        clause = _AWAITED_BY[type(state.phase)]
        return Judgement([] if odds(state, action) else [(clause,)], ["ricochet.turn.roll", clause])
    roll, move = state.phase.roll, steps(action)
    if not move:
        return (_judge_passing if isinstance(action, Pass) else _judge_taking)(state, roll)
    dice_faults = _total_faults if len(move) == 1 else _split_faults
    faults = [*_chip_faults(state, move), *dice_faults(state, roll, move)]
    return Judgement(faults, () if faults else _allowed_by(state, roll, move))


def choices(state: State) -> Sequence[Action]:
    """List the legal choices."""
    phase = state.phase
    return sorted(legal_plays(state, phase.roll), key=str) if isinstance(phase, Choosing) else []


def odds(state: State, action: Action) -> Fraction:
    """State the probability that chance does this next."""
    if isinstance(action, Roll) and isinstance(state.phase, Rolling | RollingOff):
        return Fraction(len({action.low, action.high}), 36)
    return Fraction(0)


# The clauses that allow or forbid a way to play a roll


def _judge_taking(state: State, roll: Roll) -> Judgement:
    purple = own(state, "P") and "ricochet.pot.in-purple"
    faults = (
        roll.low != roll.high and "ricochet.pot.doubles",
        state.pot == 0 and "ricochet.pot.empty",
        state.setup.pot_in_purple == "must-move" and purple,
    )
    return Judgement([(fault,) for fault in faults if fault], [purple, "ricochet.pot.take"])


def _judge_passing(state: State, roll: Roll) -> Judgement:
    setup, chips = state.setup, own(state, "SWBP")
    if setup.passing == "allowed" and not own(state, "P"):
        return Judgement([], ["ricochet.turn.pass"])
    if moves := legal_moves(setup, chips, roll.low, roll.high):
        overshoot = all_turn_back(setup.lane, moves) and "ricochet.move.always"
        if overshoot and setup.overshoot == "optional":
            return Judgement([], [overshoot, "ricochet.turn.pass"])
        waiting = chips == own(state, "W") and "ricochet.white.no-waiting"
        lone = roll.low + roll.high == 7 and len(chips) == 1 and not own(state, "P")
        fault = lone and "ricochet.move.lone-seven", "ricochet.turn.pass", waiting, overshoot
        return Judgement([fault])
    if not _judge_taking(state, roll).faults:
        return Judgement([("ricochet.pot.forced",)])
    stuck = "ricochet.move.always" if len(chips) > 1 else chips and "ricochet.move.lone-seven"
    return Judgement([], [stuck, "ricochet.turn.pass"])


def _chip_faults(state: State, move: Steps) -> Iterator[Fault]:
    lane, chips = state.setup.lane, list(state.sections[state.turn].chips)
    moved: tuple[int, ...] = ()
    for square, pips in move:
        if square not in chips:
            yield square in moved and "ricochet.move.two-chips", "ricochet.move.own-chip"
            continue
        if lane[square] == "O":
            yield ("ricochet.orange.frozen",)
        chips.remove(square)
        moved = square, landing(lane, square, pips)


def _purple_fault(state: State, square: int) -> Fault:
    return ("ricochet.purple.nearest" if square in own(state, "P") else "ricochet.purple.first",)


def _total_faults(state: State, roll: Roll, move: Steps) -> Iterator[Fault]:
    ((square, pips),), purple = move, own(state, "P")
    if pips != roll.low + roll.high:
        yield ("ricochet.move.total",)
    if purple:
        if square != max(purple):
            yield _purple_fault(state, square)
    elif roll.low + roll.high == 7:
        if len(own(state, "SWB")) != 1:
            yield ("ricochet.move.seven",)
        elif state.setup.lone_seven == "lose-turn":
            yield "ricochet.move.lone-seven", "ricochet.move.seven"


def _split_faults(state: State, roll: Roll, move: Steps) -> Iterator[Fault]:
    squares, pips = zip(*move, strict=True)
    if sorted(pips) != [roll.low, roll.high]:
        yield ("ricochet.move.split",)
    if purple := own(state, "P"):
        bound = max(purple) in squares
        yield ("ricochet.purple.total",) if bound else _purple_fault(state, squares[0])
    if state.setup.overshoot == "total-only" and _a_die_turns_back(state.setup.lane, move):
        yield ("ricochet.move.always",)


def _allowed_by(state: State, roll: Roll, move: Steps) -> tuple[object, ...]:
    lane, (square, pips) = state.setup.lane, move[0]
    seven = roll.low + roll.high == 7
    overshoots = any(sum(step) >= len(lane) for step in move) and "ricochet.move.always"
    either = overshoots, not _judge_taking(state, roll).faults and "ricochet.pot.doubles"
    if lane[square] == "P":
        several = len(set(own(state, "P"))) > 1 and "ricochet.purple.nearest"
        return *either, seven and "ricochet.purple.seven", several, "ricochet.purple.total"
    # A rival's chip in PURPLE binds nobody else, and one that enters on a split not yet.
    enters = len(move) == 2 and lane[landing(lane, square, pips)] == "P"
    resting = set(own(state, "W")) - {square for square, _ in move}
    return (
        *either,
        (enters or rivals(state, state.turn, "P")) and "ricochet.purple.when",
        resting and "ricochet.white.free",
        seven and ("ricochet.move.seven" if len(move) == 2 else "ricochet.move.lone-seven"),
        len(move) == 2 and pips > move[1][1] and "ricochet.move.order",
        "ricochet.move.split" if len(move) == 2 else "ricochet.move.total",
    )
