"""Ricochet's actions, views and positions as text and data."""

import re
from functools import partial

from dicespec import ricochet
from dicespec.core.checks import whole
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action, Phase
from dicespec.engine import fields as read
from dicespec.engine.fields import Fields, Shape
from dicespec.engine.kit import Notation
from dicespec.engine.text import folded, number
from dicespec.ricochet import Move, Pass, Roll, Section, Setup, Split, State, TakePot
from dicespec.ricochet.events import SecondDieDropped
from dicespec.ricochet.game import check_position
from dicespec.ricochet.match import richest
from dicespec.ricochet.setup import DEFAULT_LANE, LANES
from dicespec.ricochet.state import ROLLING, Choosing, Over, RollingOff, Sections

_DEPEND_ON_THE_LANE = {"ricochet.move.exact", "ricochet.red.pot", "ricochet.blue.capture"}


def view(state: State) -> Fields:
    """Return what the players see."""
    return {
        "turn": None if state.is_over else state.turn,
        "expects": state.expects,
        "roll": _pair(state.roll) if state.roll else None,
        "chips": [list(section.chips) for section in state.sections],
        "greens": [section.greens for section in state.sections],
        "reserve": [section.reserve for section in state.sections],
        "pot": state.pot,
        "finisher": state.finisher,
        "winners": list(state.winners),
    }


def position(state: State) -> Fields:
    """Add the roll-off, which the view does not show."""
    phase, roll_off = state.phase, None
    if isinstance(phase, RollingOff):
        roll_off = {"contenders": list(phase.contenders), "totals": list(phase.totals)}
    return {**view(state), "roll_off": roll_off}


def shape(_setup: Setup) -> Shape:
    """Return a reader for each field."""
    counts, totals = read.row(read.count), read.row(partial(whole, low=2, high=12))
    return {
        "turn": read.nullable(whole),
        "expects": read.nullable(read.word("roll", "choice")),
        "roll": read.nullable(lambda value, name: _pair(_roll(read.spaced(value, name)))),
        "chips": read.row(read.heap(read.count)),
        "greens": counts,
        "reserve": counts,
        "pot": read.count,
        "finisher": read.nullable(read.count),
        "winners": read.heap(read.count),
        "roll_off": read.nullable(read.some_of({"contenders": counts, "totals": totals})),
    }


def lay_out(setup: Setup, fields: Fields) -> State:
    """Make a board of fields that have been read, or refuse one that is impossible."""
    pot = fields.get("pot", 0)
    if pot and "reserve" not in fields:
        raise InputError("the position needs 'reserve', to say whose chips are in the POT")
    sections = _sections(setup, fields)
    phase = _phase(sections, fields)
    turn = phase.finisher if isinstance(phase, Over) else fields.get("turn")
    state = State(setup, (setup.first or 0) if turn is None else turn, phase, sections, pot)
    try:
        check_position(state)
    except RuleViolation as violation:
        if violation.clause not in _DEPEND_ON_THE_LANE or setup.lane != DEFAULT_LANE:
            raise
        message = f"{violation.message} (the lane is reconstructed by this project)"
        raise RuleViolation(violation.clause, message) from None
    return state


def in_full(state: State, action: Action) -> Action:
    """Add the second die to half a split, if the first ends the match and it is not played."""
    for split in ricochet.legal_actions(state) if isinstance(action, Move) else ():
        if isinstance(split, Split) and split.first == action:
            _, events = ricochet.apply(state, split)
            return split if SecondDieDropped(state.turn) in events else action
    return action


def turn_clause(state: State) -> str:
    """Name the clause that a player breaks by acting out of turn."""
    return state.phase.clause if isinstance(state.phase, RollingOff) else "ricochet.turn.order"


def _roll(text: object) -> Roll:
    """Read ``3 4``, ``3,4``, ``3-4`` or ``34``."""
    faces = read.dice_words(re.sub(r"(?<=\d) ?- ?(?=\d)", " ", folded(text, "a roll")))
    if len(faces) != 2:
        raise InputError(f"a roll is two dice, not {len(faces)}")
    return Roll(*(number(face, "a die's number") for face in faces))


def _pair(roll: Roll) -> str:
    return f"{roll.low} {roll.high}"


def _move(text: str) -> Move | Split:
    """Read ``8+5`` or ``0+3 8+4``."""
    halves = [half.partition("+") for half in read.words(re.sub(r" ?\+ ?", "+", text))]
    if len(halves) not in {1, 2} or not all(plus for _, plus, _ in halves):
        raise InputError("write a move as 'move 8+5', or a split as 'move 0+3 8+4'")
    moves = [Move(number(at, "a square"), number(pips, "the pips")) for at, _, pips in halves]
    return Split(*moves) if len(moves) == 2 else moves[0]


def _sections(setup: Setup, fields: Fields) -> Sections:
    players = setup.players
    greens = read.each(fields, "greens", [0] * players)
    chips = read.each(fields, "chips", [[0] * (LANES - filled) for filled in greens])
    unstaked = [max(0, setup.chips - greens[seat] - len(chips[seat])) for seat in range(players)]
    return tuple(map(Section, map(tuple, chips), greens, read.each(fields, "reserve", unstaked)))


def _phase(sections: Sections, fields: Fields) -> Phase:
    if fields.get("finisher") is not None:
        return Over(fields["finisher"], richest(sections))
    if fields.get("roll") is not None:
        return Choosing(_roll(fields["roll"]))
    if (roll_off := fields.get("roll_off")) is not None:
        seats = read.required(roll_off, "contenders", "'roll_off'")
        return RollingOff(tuple(seats), tuple(roll_off.get("totals", ())))
    return ROLLING


_WORDS = {str(action): read.alone(action) for action in (TakePot(), Pass())}

NOTATION = Notation(
    verbs=lambda: {"roll": _roll, "move": _move, **_WORDS},
    view=view,
    position=position,
    shape=shape,
    lay_out=lay_out,
    defined_by=lambda _: {"winners": "ricochet.end.most-chips"},
    basics=("turn", "chips", "greens", "reserve", "pot"),
    seat_fields=("turn", "finisher", "winners"),
    turn_clause=turn_clause,
    in_full=in_full,
)
