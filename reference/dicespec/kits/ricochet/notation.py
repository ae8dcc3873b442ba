"""What the referee needs of Ricochet: its notation, and the reasons behind a verdict."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from dicespec import ricochet
from dicespec.core import house
from dicespec.core.checks import whole
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action, Event, Phase
from dicespec.engine import fields as read
from dicespec.engine.fields import Fields, Shape
from dicespec.engine.kit import Assumption, Cause, Notation, Reasons
from dicespec.engine.step import Refusal, Step
from dicespec.engine.text import folded, name_of, number
from dicespec.kits.ricochet.oracle import landing, own, rivals, standing, steps
from dicespec.ricochet import Move, Pass, Roll, Section, Setup, Split, State, TakePot, events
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
    return house.declared(state)


def in_full(state: State, action: Action) -> Action:
    """Add the second die to half a split, if the first ends the match and it is not played."""
    for split in ricochet.legal_actions(state) if isinstance(action, Move) else ():
        if isinstance(split, Split) and split.first == action:
            _, told = ricochet.apply(state, split)
            return split if events.SecondDieDropped(state.turn) in told else action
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


_WORDS = {"take-pot": read.alone(TakePot), "pass": read.alone(Pass)}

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


# Where the rulings decide something, and what lies behind a refusal


def assumptions(start: State, told: Sequence[Event]) -> Iterator[Assumption]:
    """Name the lane, once it has had a say."""
    # Until a chip has left START, every lane plays alike.
    moved = any(isinstance(event, events.Moved) for event in told)
    if moved or any(any(section.chips) for section in start.sections):
        lane, default = start.setup.lane, start.setup.lane == DEFAULT_LANE
        origin = "is reconstructed by this project, not taken from a printed board"
        message = f"The lane {lane} {origin if default else 'is set by the record'}."
        yield Assumption(message, ("ricochet.setup.lane",), "lane", reconstructed=default)


def decided(step: Step[State]) -> dict[str, object]:
    """Say, of rulings with no switch, whether another reading would alter this step."""
    if not isinstance(step.action, Move | Split):
        stuck = not own(step.before, "SWBP")
        return {
            "ricochet.setup.roll-off-tie": step.told(events.RollOffTied),
            "ricochet.setup.first-roll": step.told(events.StarterFound),
            "ricochet.turn.no-chips": stuck and step.told(events.Rolled),
            "ricochet.pot.take": step.told(events.PotTaken),
        }
    at_a_green = _decided_at_a_green(step) if step.told(events.MatchWon) else {}
    return _decided_in_a_move(step) | at_a_green


def _decided_in_a_move(step: Step[State]) -> dict[str, object]:
    before, action, after = step.before, step.action, step.after
    lane, section = before.setup.lane, after.sections[before.turn]
    landed = [lane[event.landing] for event in step.told(events.Moved)]
    split, others = isinstance(action, Split), partial(rivals, before, before.turn)
    dice = (before.roll.low, before.roll.high) if before.roll and not split else ()
    halfway = {lane[landing(lane, steps(action)[0][0], die)] for die in dice}
    return {
        "ricochet.move.landing": halfway & set("ROG") or ("B" in halfway and others("B")),
        "ricochet.move.double-line": step.told(events.Ricocheted),
        "ricochet.red.at-once": "R" in landed,
        "ricochet.blue.reserve": step.told(events.Captured)
        and len(section.chips) + section.greens < LANES,
        "ricochet.blue.own": "B" in landed and len(standing(lane, section.chips, "B")) > 1,
        "ricochet.purple.when": split and (landed[0] == "P" or others("P")),
    }


def _decided_at_a_green(step: Step[State]) -> dict[str, object]:
    before, action, after = step.before, step.action, step.after
    lane, others = before.setup.lane, partial(rivals, before, before.turn)
    turned = isinstance(action, Split) and Split(action.second, action.first)
    last = lane[landing(lane, *steps(action)[-1])]
    swept = step.told(events.SpoilsTaken)
    captured = sum(each.chips for each in step.told(events.Captured))
    rivals_lost = len(others("WBPO")) - captured
    reserves = [section.reserve for section in after.sections]
    by_reserve = tuple(seat for seat, chips in enumerate(reserves) if chips == max(reserves))
    return {
        "ricochet.move.order": turned
        and turned in ricochet.legal_actions(before)
        and ricochet.apply(before, turned)[0] != after,
        "ricochet.match.at-once": step.told(events.SecondDieDropped) and last in "RG",
        "ricochet.match.in-play": swept and (others("W") or swept[0].chips > rivals_lost),
        "ricochet.match.closed": step.told(events.Staked)
        and any(section.greens and section.reserve for section in after.sections),
        "ricochet.orange.lost": own(before, "O") or others("O"),
        "ricochet.end.start-chips": after.is_over and by_reserve != after.winners,
        "ricochet.end.shared": step.told(events.WinShared),
    }


def causes(
    state: State, foul: Refusal, told: Sequence[Event], names: Sequence[str]
) -> Iterator[Cause]:
    """Say what lies behind a refusal."""
    out_of_turn, moving = foul.seat != state.turn, isinstance(foul.action, Move | Split)
    mover = name_of(state.turn, names)
    for event in told[-1:] if out_of_turn or moving else ():
        if isinstance(event, events.StarterFound) and out_of_turn:
            yield Cause("ricochet.setup.roll-off", f"{mover} rolled highest for the start.")
        elif isinstance(event, events.StarterFound) or (
            out_of_turn and isinstance(event, events.RollOffTied | events.MatchBegan)
        ):
            yield Cause(event.clause, event.describe(names))
    if isinstance(state.phase, RollingOff):
        if moving:
            yield Cause("ricochet.setup.first", "To do without a roll-off, name a first seat.")
    elif out_of_turn and not own(state, "SWBP"):
        yield Cause("ricochet.turn.no-chips", f"{mover} has no chip to move, but has a turn.")
    elif foul.clause == "ricochet.move.own-chip":
        yield from _loss(state, foul, told, names)
    elif foul.clause == "ricochet.turn.pass" and not own(state, "SBP"):
        yield Cause("ricochet.white.no-waiting", f"{mover} must move a chip from WHITE.")


def _loss(
    state: State, foul: Refusal, told: Sequence[Event], names: Sequence[str]
) -> Iterator[Cause]:
    """Find what became of the last chip that the mover sent to a square that is now empty."""
    assert foul.action
    seat, lane = state.turn, state.setup.lane
    empty = {square for square, _ in steps(foul.action)} - set(state.sections[seat].chips)
    blue = any(lane[square : square + 1] == "B" for square in empty)
    fate: Event | None = None
    for event in reversed(told):
        match event:
            case events.Moved() if event.seat == seat and empty & {event.square, event.landing}:
                fate = fate if event.landing in empty else None
                break
            case events.SentToPot() if event.seat == seat and event.square in empty:
                fate = event
            case events.Captured() if event.rival == seat and blue:
                fate = event
            case events.SpoilsTaken() | events.MatchVoided():
                fate = event
    else:  # No move went there, so only a capture shows that a chip ever stood there.
        fate = fate if isinstance(fate, events.Captured) else None
    if fate:
        yield Cause(fate.clause, fate.describe(names))


REASONS = Reasons(decided=decided, causes=causes, assumptions=assumptions)
