"""Which clauses allow or forbid a Ricochet action, and which actions are worth trying."""

from collections.abc import Iterator
from fractions import Fraction

from dicespec.core.game import Action, Phase
from dicespec.ricochet import Pass, Roll, State, TakePot
from dicespec.ricochet.state import Choosing, Over, Rolling, RollingOff
from dicespec.verification.claims import Fault, Ruling
from dicespec.verification.ricochet.oracle import (
    Steps,
    action_of,
    landing,
    legal_moves,
    legal_plays,
    standing,
    steps,
)

_AWAITED_BY: dict[type[Phase], str] = {
    RollingOff: "ricochet.setup.roll-off",
    Rolling: "ricochet.turn.roll",
    Choosing: "ricochet.turn.roll",
    Over: "ricochet.end.five-greens",
}
_ONE_OF_EACH = (Roll(1, 2), Pass(), TakePot(), action_of(((0, 3),)), action_of(((0, 1), (0, 2))))


def chance_keys(_state: State) -> tuple[object, object]:
    """The odds of the pair never change."""
    return (), ()


def odds(state: State, action: Action) -> Fraction:
    """State the probability that chance does this next."""
    if isinstance(action, Roll) and isinstance(state.phase, Rolling | RollingOff):
        return Fraction(len({action.low, action.high}), 36)
    return Fraction(0)


def judge(state: State, action: Action) -> Ruling:
    """Rule on an action."""
    phase = state.phase
    if isinstance(action, Roll) or not isinstance(phase, Choosing):
        clause = _AWAITED_BY[type(phase)]
        return Ruling([] if odds(state, action) else [(clause,)], ["ricochet.turn.roll", clause])
    if isinstance(action, TakePot):
        return _judge_taking(state, phase.roll)
    if isinstance(action, Pass):
        return _judge_passing(state, phase.roll)
    move, roll = steps(action), phase.roll
    faults = (
        _total_faults(state, roll, move) if len(move) == 1 else _split_faults(state, roll, move)
    )
    faults_found = [*_chip_faults(state, move), *faults]
    return Ruling(faults_found, () if faults_found else _grounds(state, roll, move))


def _own(state: State, colours: str) -> list[int]:
    return standing(state.setup.lane, state.sections[state.turn].chips, colours)


def _judge_taking(state: State, roll: Roll) -> Ruling:
    purple = _own(state, "P") and "ricochet.pot.in-purple"
    faults = (
        roll.low != roll.high and "ricochet.pot.doubles",
        state.pot == 0 and "ricochet.pot.empty",
        state.setup.pot_in_purple == "must-move" and purple,
    )
    return Ruling([(fault,) for fault in faults if fault], [purple, "ricochet.pot.take"])


def _judge_passing(state: State, roll: Roll) -> Ruling:
    setup, chips = state.setup, _own(state, "SWBP")
    if setup.passing == "allowed" and not _own(state, "P"):
        return Ruling([], ["ricochet.turn.pass"])
    if legal_moves(setup.lane, chips, roll.low, roll.high, setup.lone_seven):
        waiting = chips == _own(state, "W") and "ricochet.white.no-waiting"
        lone = roll.low + roll.high == 7 and len(chips) == 1 and not _own(state, "P")
        return Ruling([(lone and "ricochet.move.lone-seven", "ricochet.turn.pass", waiting)])
    if not _judge_taking(state, roll).faults:
        return Ruling([("ricochet.pot.forced",)])
    return Ruling([], [chips and "ricochet.move.lone-seven", "ricochet.turn.pass"])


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


def _grounds(state: State, roll: Roll, move: Steps) -> tuple[object, ...]:
    lane, (square, pips) = state.setup.lane, move[0]
    seven = roll.low + roll.high == 7
    overshoots = any(sum(step) >= len(lane) for step in move) and "ricochet.move.always"
    if lane[square] == "P":
        several = len(set(_own(state, "P"))) > 1 and "ricochet.purple.nearest"
        return overshoots, seven and "ricochet.purple.seven", several, "ricochet.purple.total"
    # A rival's chip in PURPLE binds nobody else, and one that enters on a split not yet.
    rivals = any(standing(lane, section.chips, "P") for section in state.sections)
    enters = len(move) == 2 and lane[landing(lane, square, pips)] == "P"
    resting = set(_own(state, "W")) - {square for square, _ in move}
    return (
        overshoots,
        (rivals or enters) and "ricochet.purple.when",
        resting and "ricochet.white.free",
        seven and ("ricochet.move.seven" if len(move) == 2 else "ricochet.move.lone-seven"),
        len(move) == 2 and pips > move[1][1] and "ricochet.move.order",
        "ricochet.move.split" if len(move) == 2 else "ricochet.move.total",
    )


def choices(state: State) -> list[Action]:
    """List the legal choices."""
    if not isinstance(state.phase, Choosing):
        return []
    return sorted(legal_plays(state, state.phase.roll), key=str)


def probes(state: State) -> list[Action]:
    """List actions on both sides of the line between legal and illegal."""
    if not isinstance(state.phase, Choosing):
        return list(_ONE_OF_EACH)
    lane, low, high = state.setup.lane, state.phase.roll.low, state.phase.roll.high
    own = sorted(set(state.sections[state.turn].chips))
    others = [square for section in state.sections for square in section.chips] + [1, 2, 3, 4, 5, 6]
    stranger = next(square for square in others if square not in own)
    near: list[Steps] = [((square, low + high),) for square in (*own, stranger)]
    for square in own:
        near.append(((square, high),))
        near += [((square, low), (other, high)) for other in (*own, stranger)]
        near.append(((square, high), (landing(lane, square, high), low)))
        near += [((square, high), (own[0], pips)) for pips in (high, low + 1)]
    return list(dict.fromkeys([*choices(state), *map(action_of, near), *_ONE_OF_EACH]))
