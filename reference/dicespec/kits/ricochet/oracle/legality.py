"""Which clauses allow or forbid a way to play a roll."""

from collections.abc import Iterator

from dicespec.core.game import Action
from dicespec.engine.parts.oracle import Fault, Judgement
from dicespec.kits.ricochet.oracle.moves import (
    Steps,
    all_turn_back,
    landing,
    legal_moves,
    standing,
    steps,
)
from dicespec.ricochet import Pass, Roll, State, TakePot


def judge_play(state: State, roll: Roll, action: Action) -> Judgement:
    """Rule on a move, a split, taking the POT or passing."""
    if isinstance(action, TakePot):
        return _judge_taking(state, roll)
    if isinstance(action, Pass):
        return _judge_passing(state, roll)
    move = steps(action)
    dice_faults = _total_faults if len(move) == 1 else _split_faults
    faults = [*_chip_faults(state, move), *dice_faults(state, roll, move)]
    return Judgement(faults, () if faults else _allowed_by(state, roll, move))


def _own(state: State, colours: str) -> list[int]:
    return standing(state.setup.lane, state.sections[state.turn].chips, colours)


def _judge_taking(state: State, roll: Roll) -> Judgement:
    purple = _own(state, "P") and "ricochet.pot.in-purple"
    faults = (
        roll.low != roll.high and "ricochet.pot.doubles",
        state.pot == 0 and "ricochet.pot.empty",
        state.setup.pot_in_purple == "must-move" and purple,
    )
    return Judgement([(fault,) for fault in faults if fault], [purple, "ricochet.pot.take"])


def _judge_passing(state: State, roll: Roll) -> Judgement:
    setup, chips = state.setup, _own(state, "SWBP")
    if setup.passing == "allowed" and not _own(state, "P"):
        return Judgement([], ["ricochet.turn.pass"])
    if moves := legal_moves(setup.lane, chips, roll.low, roll.high, setup.lone_seven):
        overshoot = all_turn_back(setup.lane, moves) and "ricochet.move.always"
        if overshoot and setup.overshoot == "optional":
            return Judgement([], [overshoot, "ricochet.turn.pass"])
        waiting = chips == _own(state, "W") and "ricochet.white.no-waiting"
        lone = roll.low + roll.high == 7 and len(chips) == 1 and not _own(state, "P")
        return Judgement(
            [(lone and "ricochet.move.lone-seven", "ricochet.turn.pass", waiting, overshoot)]
        )
    if not _judge_taking(state, roll).faults:
        return Judgement([("ricochet.pot.forced",)])
    return Judgement([], [chips and "ricochet.move.lone-seven", "ricochet.turn.pass"])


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
    return ("ricochet.purple.nearest" if square in _own(state, "P") else "ricochet.purple.first",)


def _total_faults(state: State, roll: Roll, move: Steps) -> Iterator[Fault]:
    ((square, pips),), purple = move, _own(state, "P")
    if pips != roll.low + roll.high:
        yield ("ricochet.move.total",)
    if purple:
        if square != max(purple):
            yield _purple_fault(state, square)
    elif roll.low + roll.high == 7:
        if len(_own(state, "SWB")) != 1:
            yield ("ricochet.move.seven",)
        elif state.setup.lone_seven == "lose-turn":
            yield "ricochet.move.lone-seven", "ricochet.move.seven"


def _split_faults(state: State, roll: Roll, move: Steps) -> Iterator[Fault]:
    squares, pips = zip(*move, strict=True)
    if sorted(pips) != [roll.low, roll.high]:
        yield ("ricochet.move.split",)
    if purple := _own(state, "P"):
        bound = max(purple) in squares
        yield ("ricochet.purple.total",) if bound else _purple_fault(state, squares[0])


def _allowed_by(state: State, roll: Roll, move: Steps) -> tuple[object, ...]:
    lane, (square, pips) = state.setup.lane, move[0]
    seven = roll.low + roll.high == 7
    overshoots = any(sum(step) >= len(lane) for step in move) and "ricochet.move.always"
    instead = not _judge_taking(state, roll).faults and "ricochet.pot.doubles"
    if lane[square] == "P":
        several = len(set(_own(state, "P"))) > 1 and "ricochet.purple.nearest"
        return (
            overshoots,
            instead,
            seven and "ricochet.purple.seven",
            several,
            "ricochet.purple.total",
        )
    # A rival's chip in PURPLE binds nobody else, and one that enters on a split not yet.
    rivals = any(standing(lane, section.chips, "P") for section in state.sections)
    enters = len(move) == 2 and lane[landing(lane, square, pips)] == "P"
    resting = set(_own(state, "W")) - {square for square, _ in move}
    return (
        overshoots,
        instead,
        (rivals or enters) and "ricochet.purple.when",
        resting and "ricochet.white.free",
        seven and ("ricochet.move.seven" if len(move) == 2 else "ricochet.move.lone-seven"),
        len(move) == 2 and pips > move[1][1] and "ricochet.move.order",
        "ricochet.move.split" if len(move) == 2 else "ricochet.move.total",
    )
