"""Where Ricochet's rulings decide something, and what lies behind a refusal."""

from collections.abc import Iterator, Sequence
from functools import partial

from dicespec import ricochet
from dicespec.core.game import Event
from dicespec.engine.kit import Assumption, Cause, Reasons
from dicespec.engine.step import Refusal, Step
from dicespec.engine.text import name_of
from dicespec.kits.ricochet.oracle import landing, own, rivals, standing, steps
from dicespec.ricochet import Move, Split, State, events
from dicespec.ricochet.setup import DEFAULT_LANE, LANES
from dicespec.ricochet.state import RollingOff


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
    richest = tuple(seat for seat, chips in enumerate(reserves) if chips == max(reserves))
    return {
        "ricochet.move.order": turned and ricochet.apply(before, turned)[0] != after,
        "ricochet.match.at-once": step.told(events.SecondDieDropped) and last in "RG",
        "ricochet.match.in-play": swept and (others("W") or swept[0].chips > rivals_lost),
        "ricochet.match.closed": step.told(events.Staked)
        and any(section.greens and section.reserve for section in after.sections),
        "ricochet.orange.lost": own(before, "O") or others("O"),
        "ricochet.end.start-chips": after.is_over and richest != after.winners,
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
