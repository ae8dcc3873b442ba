"""Whether a board is possible.

The checks cover the chips and where they stand. They do not ask whether some run of earlier
turns leads to the board.
"""

from dicespec.core.errors import RuleViolation
from dicespec.ricochet.box import LANES
from dicespec.ricochet.colours import exposed
from dicespec.ricochet.game import start
from dicespec.ricochet.lane import BLUE, RED
from dicespec.ricochet.state import RollingOff, Section, State


def check_position(state: State) -> None:
    """Raise ``RuleViolation`` for a board that the rules could not lay out."""
    if state.turn not in range(state.setup.players):
        raise RuleViolation("ricochet.turn.order", f"there is no seat {state.turn}")
    for seat, section in enumerate(state.sections):
        check_section(state.setup.lane, seat, section)
    check_chips(state)
    check_blue(state)
    if isinstance(state.phase, RollingOff):
        check_roll_off(state, state.phase)
    if state.is_over:
        check_swept(state)


def check_section(lane: str, seat: int, section: Section) -> None:
    """A section has one chip a lane at most, and none where no chip can rest."""
    if len(section.chips) + section.greens > LANES:
        raise RuleViolation("ricochet.setup.lanes", f"seat {seat} has more chips out than lanes")
    if section.greens == LANES:
        raise RuleViolation("ricochet.end.five-greens", f"seat {seat} has already ended the game")
    for square in section.chips:
        if square >= len(lane) - 1:
            raise RuleViolation(
                "ricochet.move.exact", f"no chip stands on square {square}, at or past GREEN"
            )
        if lane[square] == RED:
            raise RuleViolation("ricochet.red.pot", f"no chip stays in RED, on square {square}")


def check_chips(state: State) -> None:
    """No chip enters or leaves the game."""
    total = state.pot + sum(len(each.chips) + each.greens + each.reserve for each in state.sections)
    if total != state.setup.chips * state.setup.players:
        raise RuleViolation(
            "ricochet.setup.chips",
            f"the game has {state.setup.chips * state.setup.players} chips, not {total}",
        )


def check_blue(state: State) -> None:
    """Of two rival chips in BLUE, the later would have taken the earlier."""
    blue = [
        (seat, square)
        for seat, section in enumerate(state.sections)
        for square in section.chips
        if state.setup.lane[square] == BLUE
    ]
    for seat, landing in blue:
        if any(rival != seat and exposed(state.setup, landing, square) for rival, square in blue):
            raise RuleViolation("ricochet.blue.capture", "rival chips cannot share BLUE")


def check_roll_off(state: State, phase: RollingOff) -> None:
    """Two or more seats are rolling in order, and nothing else has happened."""
    seats = tuple(seat for seat in range(state.setup.players) if seat in phase.contenders)
    waiting = seats[len(phase.totals) :]
    if state.setup.first is not None or state.sections != start(state.setup).sections:
        raise RuleViolation("ricochet.setup.roll-off", "this game is past its roll-off")
    if phase.contenders != seats or len(seats) < 2 or waiting[:1] != (state.turn,):
        raise RuleViolation("ricochet.setup.roll-off", "two or more seats roll off, in order")


def check_swept(state: State) -> None:
    """The game winner has taken everything but the chips on START, own GREENs included."""
    finisher = state.sections[state.turn]
    left = state.pot or any(section.greens or any(section.chips) for section in state.sections)
    if left or finisher.chips or finisher.reserve < LANES:
        raise RuleViolation("ricochet.end.in-play", "the game winner has not swept the board")
