"""The coloured squares: what each does to a chip that lands or stands there."""

from dicespec.core.errors import RuleViolation
from dicespec.core.game import Events, remembered, replaced
from dicespec.ricochet.events import Captured, Frozen, SentToPot
from dicespec.ricochet.setup import BLUE, GREEN, ORANGE, PURPLE, RED, Setup
from dicespec.ricochet.state import Section, Sections, Squares, State, Update, changed, paid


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
    sections = replaced(state.sections, seat, section)
    if colour == BLUE:
        sections, events = capture(state.setup, sections, seat, square, events)
    elif colour == ORANGE:
        events += (Frozen(seat, square),)
    return changed(state, sections=sections, pot=pot), events


def exposed(setup: Setup, landing: int, square: int) -> bool:
    """A chip landing in BLUE threatens all of BLUE (:clause:`ricochet.blue.any-square`).

    Until then a chip there is safe (:clause:`ricochet.blue.safe`).
    """
    return setup.lane[square] == BLUE and (setup.blue_capture == "any-square" or square == landing)


def capture(
    setup: Setup, sections: Sections, seat: int, landing: int, events: Events
) -> tuple[Sections, Events]:
    """Rivals surrender their exposed chips (:clause:`ricochet.blue.capture`).

    Those go to the mover's reserve (:clause:`ricochet.blue.reserve`). The mover's own chips
    share BLUE in peace (:clause:`ricochet.blue.own`).
    """
    for rival, section in enumerate(sections):
        kept = tuple([square for square in section.chips if not exposed(setup, landing, square)])
        if rival != seat and (lost := len(section.chips) - len(kept)):
            sections = replaced(sections, rival, Section(kept, section.greens, section.reserve))
            sections = paid(sections, seat, lost)
            events += (Captured(seat, rival, lost),)
    return sections, events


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
