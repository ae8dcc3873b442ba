"""The clauses at work in a step of Ricochet."""

from collections.abc import Iterator, Mapping

from dicespec.conformance.clues.clue import DENIED, Clue
from dicespec.conformance.script import Step
from dicespec.core.game import Action
from dicespec.ricochet import Move, Pass, Roll, Split, State, TakePot, events, pot
from dicespec.ricochet.colours import bound_chip, movable
from dicespec.ricochet.lane import BLUE, GREEN, ORANGE, PURPLE, RED, WHITE
from dicespec.ricochet.move import landing, moves
from dicespec.ricochet.state import Choosing

_NEXT = "turn expects"
_BOARD = "chips reserve pot greens"
_END = "expects finisher winners turn"
_HELD = "holdings"

#: The fields that each event's clause changes.
_FIELDS: Mapping[str, str] = {
    "ricochet.setup.roll-off": _NEXT,
    "ricochet.setup.roll-off-tie": _NEXT,
    "ricochet.setup.first-roll": _NEXT,
    "ricochet.turn.roll": f"{_NEXT} {_BOARD}",
    "ricochet.turn.pass": f"{_NEXT} {_BOARD}",
    "ricochet.move.total": "chips",
    "ricochet.move.split": "chips",
    "ricochet.purple.total": "chips",
    "ricochet.move.ricochet": f"{_BOARD} {_END} {_HELD}",
    "ricochet.pot.take": f"{_NEXT} {_BOARD}",
    "ricochet.red.pot": _BOARD,
    "ricochet.blue.capture": _BOARD,
    "ricochet.orange.frozen": _BOARD,
    "ricochet.match.won": "greens chips",
    "ricochet.match.at-once": f"{_BOARD} {_HELD}",
    "ricochet.match.spoils": "reserve",
    "ricochet.match.pot": "pot reserve",
    "ricochet.match.void": f"{_NEXT} {_BOARD}",
    "ricochet.match.refill": "chips reserve",
    "ricochet.match.starter": _NEXT,
    "ricochet.end.five-greens": _END,
    "ricochet.end.spoils": _HELD,
    "ricochet.end.most-chips": "winners",
    "ricochet.end.shared": "winners",
}


def clues(step: Step) -> Iterator[Clue]:
    """Yield the clauses that shape the table after a legal step."""
    before, after = step.before, step.after
    assert isinstance(after, State)
    if not isinstance(before, State):
        yield Clue("ricochet.setup.chips", "reserve pot")
        yield Clue("ricochet.setup.start", "chips reserve greens")
        yield Clue("ricochet.setup.roll-off", _END)
        if after.setup.first is not None:
            yield Clue("ricochet.setup.first", _NEXT)
        return
    for event in step.events:
        yield Clue(event.clause, _FIELDS.get(event.clause, _BOARD))
        if isinstance(event, events.Moved):
            yield from _moved(before, event)
        elif isinstance(event, events.MatchWon):
            yield from _won(before, after)
    if isinstance(before.phase, Choosing):
        yield from _turn_ended(before, before.phase, step)
    elif isinstance(after.phase, Choosing) and not moves(after, after.phase.roll):
        # A program may play the one choice that is left without being asked.
        for clue in permits(after, Pass()):
            yield clue._replace(fields=f"{_NEXT} {_BOARD}")


def _moved(state: State, move: events.Moved) -> Iterator[Clue]:
    lane = state.setup.lane
    colour, crossed = lane[move.landing], lane[move.square + 1 : move.square + move.pips]
    rivals = [at for seat, s in enumerate(state.sections) if seat != move.seat for at in s.chips]
    for passed, clause in _ACTS.items():
        if passed in crossed:
            yield Clue("ricochet.move.landing", _BOARD, 0.8, when=passed)
            yield Clue(clause, _BOARD, 0.7, when="crossed")
    if colour == BLUE:
        yield Clue("ricochet.blue.safe", _BOARD, 0.8)
        if any(lane[square] == BLUE for square in state.sections[move.seat].chips):
            yield Clue("ricochet.blue.own", "chips reserve")
        if any(lane[square] == BLUE and square != move.landing for square in rivals):
            yield Clue("ricochet.blue.any-square", "chips reserve", 0.9)
    elif any(lane[square] == BLUE for square in rivals):
        yield Clue("ricochet.blue.safe", "chips reserve", 0.5, when="elsewhere")
    if colour == WHITE:
        yield Clue("ricochet.white.safe", _BOARD, 1 if move.landing in rivals else 0.4)
    elif colour == PURPLE:
        yield Clue("ricochet.purple.when", f"{_BOARD} {_NEXT}", 0.5)
    elif colour == GREEN:
        yield Clue("ricochet.move.exact", "greens chips", 0.7)


_ACTS = {RED: "ricochet.red.pot", BLUE: "ricochet.blue.capture", ORANGE: "ricochet.orange.frozen"}


def _won(before: State, after: State) -> Iterator[Clue]:
    lane = before.setup.lane
    spoils = f"{_HELD} chips" if after.is_over else "reserve chips pot"
    if any(lane[square] == ORANGE for section in before.sections for square in section.chips):
        yield Clue("ricochet.orange.lost", spoils, 0.9, when=str(after.is_over))
    if after.is_over:
        yield Clue("ricochet.end.in-play", f"{_HELD} winners", 0.9)
        yield Clue("ricochet.end.start-chips", f"{_HELD} chips winners", 0.8)
        return
    yield Clue("ricochet.match.in-play", f"{spoils} greens")
    yield Clue("ricochet.match.closed", "chips reserve greens", 0.8)
    yield Clue("ricochet.end.five-greens", "expects finisher winners", 1.5, when="too soon")
    if before.pot:
        yield Clue("ricochet.match.pot", "pot reserve", 0.9)


def _turn_ended(before: State, phase: Choosing, step: Step) -> Iterator[Clue]:
    after, lane = step.after, before.setup.lane
    assert isinstance(after, State)
    if phase.roll.low == phase.roll.high:
        yield Clue("ricochet.turn.order", "turn", 0.9, when="doubles")
        yield Clue("ricochet.pot.doubles", "turn pot reserve", 0.6)
    if after.is_over or any(isinstance(event, events.MatchBegan) for event in step.events):
        if not all(movable(lane, section.chips) for section in before.sections):
            yield Clue("ricochet.turn.no-chips", "turn", 0.5, when="new match")
        return
    yield Clue("ricochet.turn.order", _NEXT)
    stuck = [not movable(lane, section.chips) for section in after.sections]
    if any(stuck):
        yield Clue("ricochet.match.void", f"{_BOARD} {_END}", 0.7, when=str(all(stuck)))
    if stuck[after.turn]:
        yield Clue("ricochet.turn.no-chips", _END)


def permits(state: State, action: Action) -> Iterator[Clue]:
    """Yield the clauses that make a legal action legal."""
    if not isinstance(state.phase, Choosing):
        yield Clue(state.phase.clause, DENIED)
        return
    chips = movable(state.setup.lane, state.sections[state.turn].chips)
    dice, bound = state.phase.roll, bound_chip(state) is not None
    stuck = not moves(state, dice)
    if not chips:
        yield Clue("ricochet.turn.no-chips", DENIED, 0.9, when=type(action).__name__)
    if dice.total == 7 and len(chips) == 1 and not bound:
        yield Clue("ricochet.move.lone-seven", DENIED)
    if isinstance(action, Pass):
        yield from _permits_pass(state, dice, stuck=stuck)
    elif isinstance(action, TakePot):
        yield Clue("ricochet.pot.doubles", DENIED)
        if bound or stuck:
            yield Clue("ricochet.pot.in-purple" if bound else "ricochet.pot.forced", DENIED)
    elif isinstance(action, Move | Split):
        yield from _permits_move(state, action, dice.total)
        if pot.refusal(state, dice) is None:
            yield Clue("ricochet.pot.doubles", DENIED, when="moving instead")


def _permits_pass(state: State, dice: Roll, *, stuck: bool) -> Iterator[Clue]:
    yield Clue("ricochet.turn.pass", DENIED, when=str(stuck))
    if stuck and (bar := pot.refusal(state, dice)) and (state.pot or dice.low == dice.high):
        yield Clue(bar[0], DENIED, 0.8, when="stuck")
    if stuck and any(state.setup.lane[at] == ORANGE for at in state.sections[state.turn].chips):
        yield Clue("ricochet.orange.frozen", DENIED, 0.8, when="stuck")


def _permits_move(state: State, action: Move | Split, total: int) -> Iterator[Clue]:
    lane = state.setup.lane
    halves = (action,) if isinstance(action, Move) else (action.first, action.second)
    if isinstance(action, Split):
        yield from _permits_split(lane, action.first, action.second)
    elif lane[action.square] == PURPLE:
        yield Clue("ricochet.purple.seven" if total == 7 else "ricochet.purple.total", DENIED)
        if sum(lane[square] == PURPLE for square in state.sections[state.turn].chips) > 1:
            yield Clue("ricochet.purple.nearest", DENIED)
    else:
        yield Clue("ricochet.move.total", DENIED)
    for half in halves:
        if half.square + half.pips >= len(lane):
            yield Clue("ricochet.move.ricochet", DENIED)
        if clause := _LEAVING.get(lane[half.square]):
            yield Clue(clause, DENIED, 0.9, when="leaving")
        if clause := _ACTS.get(lane[landing(lane, half)]):
            yield Clue(clause, DENIED, 0.8)
    yield from _bystanders(state, {half.square for half in halves})


def _permits_split(lane: str, first: Move, second: Move) -> Iterator[Clue]:
    yield Clue("ricochet.move.split", DENIED)
    yield Clue("ricochet.move.split", DENIED, when=f"doubles {first.pips == second.pips}")
    yield Clue("ricochet.move.order", DENIED, 0.9, when=f"pips {first.pips > second.pips}")
    yield Clue("ricochet.move.order", DENIED, 0.9, when=f"from {first.square > second.square}")
    if first.square == second.square:
        yield Clue("ricochet.move.two-chips", DENIED)
    if first.pips + second.pips == 7:
        yield Clue("ricochet.move.seven", DENIED)
    if clause := _AFTER_ONE_DIE.get(lane[landing(lane, first)]):
        yield Clue(clause, DENIED, when="first die")


def _bystanders(state: State, moving: set[int]) -> Iterator[Clue]:
    """Chips that stay where they are, and that a program might take to bind the mover."""
    lane = state.setup.lane
    for seat, section in enumerate(state.sections):
        for square in section.chips:
            if seat != state.turn and lane[square] == PURPLE:
                yield Clue("ricochet.purple.when", DENIED, 0.9, when="rival")
            elif seat == state.turn and square not in moving and lane[square] in _LEAVING:
                yield Clue(_LEAVING[lane[square]], DENIED, 0.8, when="staying")


_AFTER_ONE_DIE = {PURPLE: "ricochet.purple.when", GREEN: "ricochet.match.at-once"}
_LEAVING = {
    WHITE: "ricochet.white.free",
    BLUE: "ricochet.blue.safe",
    ORANGE: "ricochet.orange.frozen",
}
