"""The coloured squares: what each does to a chip that lands or stands there."""

from dicespec.core.checks import whole
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Events, remembered, replaced
from dicespec.core.house import point
from dicespec.ricochet.events import Captured, Frozen, SentToPot
from dicespec.ricochet.setup import BLUE, GREEN, ORANGE, PURPLE, RED, Setup
from dicespec.ricochet.state import Section, Squares, State, Update, changed, paid


def land(state: State, origin: int, square: int, events: Events) -> Update:
    """Lift the mover's chip from ``origin``, and let the colour of ``square`` act on it.

    RED sends it to the POT (:clause:`ricochet.red.pot`) as it lands
    (:clause:`ricochet.red.at-once`). WHITE does nothing (:clause:`ricochet.white.safe`).
    """
    seat, pot, colour = state.turn, state.pot, state.setup.lane[square]
    section = state.sections[seat]
    chips, greens = list(section.chips), section.greens
    chips.remove(origin)
    if colour == GREEN:
        greens += 1
    elif colour == RED:
        pot += 1
        events += (SentToPot(seat, square),)
    else:
        chips.append(square)
    section = Section(tuple(sorted(chips)), greens, section.reserve)
    state = changed(state, sections=replaced(state.sections, seat, section), pot=pot)
    if colour == ORANGE:
        events += (Frozen(seat, square),)
    return capture(state, square, events) if colour == BLUE else (state, events)


def exposed(setup: Setup, landing: int, square: int) -> bool:
    """A chip landing in BLUE threatens all of BLUE (:clause:`ricochet.blue.any-square`).

    Until then a chip there is safe (:clause:`ricochet.blue.safe`).
    """
    return setup.lane[square] == BLUE and (setup.blue_capture == "any-square" or square == landing)


def capture(state: State, landing: int, events: Events) -> Update:
    """Rivals surrender their exposed chips (:clause:`ricochet.blue.capture`).

    The mover's own chips share BLUE in peace (:clause:`ricochet.blue.own`).
    """
    seat, sections = state.turn, state.sections
    for rival, section in enumerate(state.sections):
        hit = [square for square in section.chips if exposed(state.setup, landing, square)]
        if rival == seat or not hit:
            continue
        fates = [captured(state, rival, at) if at in hit else at for at in section.chips]
        kept = tuple(sorted([square for square in fates if square is not None]))
        sections = replaced(sections, rival, Section(kept, section.greens, section.reserve))
        if lost := fates.count(None):
            sections = paid(sections, seat, lost)
            events += (Captured(seat, rival, lost),)
    return changed(state, sections=sections), events


def _a_resting_place(state: State, answer: object) -> int | None:
    lane = state.setup.lane
    square = None if answer is None else whole(answer, "a square short of GREEN", 0, len(lane) - 2)
    if square and lane[square] == RED:
        raise InputError(f"no chip rests in RED, on square {square}")
    return square


@point(_a_resting_place)
def captured(state: State, rival: int, square: int) -> int | None:
    """A captured chip goes to no square, but to the reserve (:clause:`ricochet.blue.reserve`)."""
    return None


def bound_chip(state: State) -> int | None:
    """Find the mover's own chip in PURPLE nearest GREEN (:clause:`ricochet.purple.nearest`)."""
    for square in reversed(state.sections[state.turn].chips):
        if state.setup.lane[square] == PURPLE:
            return square
    return None


def check_bound(lane: str, bound: int, square: int) -> None:
    """The bound chip moves before any other (:clause:`ricochet.purple.first`)."""
    if square != bound:
        clause = "ricochet.purple.nearest" if lane[square] == PURPLE else "ricochet.purple.first"
        raise RuleViolation(clause, f"the chip in PURPLE on square {bound} must move first")


@remembered
def movable(lane: str, chips: Squares) -> Squares:
    """Leave out the chips frozen in ORANGE (:clause:`ricochet.orange.frozen`)."""
    return tuple([square for square in chips if lane[square] != ORANGE])
