"""The opening, the five functions that play a game, and the check of a board laid out by hand."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from random import Random

from dicespec.core import house
from dicespec.core.chance import NoOutcomes, Odds, throws
from dicespec.core.checks import wrong_type
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Phase, no_chance, out_of_place
from dicespec.ricochet import turn
from dicespec.ricochet.colours import exposed
from dicespec.ricochet.events import RolledOff, RollOffTied, StarterFound
from dicespec.ricochet.setup import BLUE, LANES, RED, Setup
from dicespec.ricochet.state import (
    ROLLING,
    Action,
    Choice,
    Choosing,
    Roll,
    Rolling,
    RollingOff,
    Section,
    State,
    Update,
    changed,
)

_PAIR = Odds({Roll(*faces): ways for faces, ways in throws(2).items()})


def start(setup: Setup) -> State:
    """Return the board before the first roll.

    Each player has their chips (:clause:`ricochet.setup.chips`), five of them on START
    (:clause:`ricochet.setup.start`).
    """
    if not isinstance(setup, Setup):
        raise wrong_type(setup, "the set-up", "a Ricochet Setup")
    sections = (Section(chips=(0,) * LANES, greens=0, reserve=setup.chips - LANES),) * setup.players
    if setup.first is None:
        return State(setup, 0, RollingOff(tuple(range(setup.players))), sections, 0)
    return State(setup, setup.first, ROLLING, sections, 0)


def roll_off(state: State, phase: RollingOff, roll: Roll) -> Update:
    """Each seat rolls in order, and the highest total starts (:clause:`ricochet.setup.roll-off`).

    Those tied for it roll again (:clause:`ricochet.setup.roll-off-tie`). The starter then rolls
    afresh (:clause:`ricochet.setup.first-roll`).
    """
    rolled = RolledOff(state.turn, roll)
    seats, totals = phase.contenders, (*phase.totals, roll.total)
    if len(totals) < len(seats):
        return changed(state, turn=seats[len(totals)], phase=RollingOff(seats, totals)), (rolled,)
    best = tuple(seat for index, seat in enumerate(seats) if totals[index] == max(totals))
    if len(best) > 1:
        return changed(state, turn=best[0], phase=RollingOff(best)), (rolled, RollOffTied(best))
    return changed(state, turn=best[0], phase=ROLLING), (rolled, StarterFound(best[0]))


def chance_outcomes(state: State) -> Iterator[tuple[Roll, Fraction]]:
    """Yield what chance can do next, with exact probabilities. Empty unless chance is next."""
    return _PAIR.outcomes() if _phase(state).expects == "roll" else NoOutcomes()


def sample(state: State, rng: Random) -> Roll:
    """Draw what chance does next."""
    if _phase(state).expects != "roll":
        raise no_chance(state.phase)
    if not hasattr(rng, "random"):
        raise wrong_type(rng, "rng", "a random.Random")
    return _PAIR.sample(rng)


def legal_actions(state: State) -> Sequence[Choice]:
    """List what the player may choose. Empty unless a choice is next."""
    phase = _phase(state)
    choices = turn.choices(state, phase.roll) if isinstance(phase, Choosing) else ()
    return house.allowed(state, choices) if state.setup.house_rules else choices


def apply(state: State, action: Action) -> Update:
    """Return the next state and what happened, or raise ``RuleViolation``."""
    if not isinstance(state, State):
        raise _no_state(state)
    return house.played(_play, state, action) if state.setup.house_rules else _play(state, action)


def _play(state: State, action: Action) -> Update:
    phase = state.phase
    if isinstance(action, Roll):
        if isinstance(phase, Rolling):
            return turn.roll(state, action)
        if isinstance(phase, RollingOff):
            return roll_off(state, phase, action)
    elif isinstance(phase, Choosing) and (play := turn.PLAYS.get(type(action))):
        return play(state, phase.roll, action)
    raise out_of_place(phase, action, Action, "Ricochet")


def _phase(state: State) -> Phase:
    if not isinstance(state, State):
        raise _no_state(state)
    return state.phase


def _no_state(value: object) -> Exception:
    return wrong_type(value, "the state", "a Ricochet State")


def check_position(state: State) -> None:
    """Raise ``RuleViolation`` for a board that the rules could not lay out.

    It does not ask whether some run of earlier turns leads to the board.
    """
    if state.turn not in range(state.setup.players):
        raise RuleViolation("ricochet.turn.order", f"there is no seat {state.turn}")
    for seat, section in enumerate(state.sections):
        check_section(state.setup.lane, seat, section)
    for check in (check_chips, check_blue):
        with house.unless_amended(state.setup):
            check(state)
    if isinstance(state.phase, RollingOff):
        check_roll_off(state, state.phase)
    if state.is_over:
        check_swept(state)


def check_chips(state: State) -> None:
    """Every chip is somewhere."""
    total = state.pot + sum(len(each.chips) + each.greens + each.reserve for each in state.sections)
    if total != (boxed := state.setup.chips * state.setup.players):
        raise RuleViolation("ricochet.setup.chips", f"the game has {boxed} chips, not {total}")


def check_section(lane: str, seat: int, section: Section) -> None:
    """A section has one chip a lane at most, and none where no chip can rest."""
    if len(section.chips) + section.greens > LANES:
        raise RuleViolation("ricochet.setup.lanes", f"seat {seat} has more chips out than lanes")
    if section.greens == LANES:
        raise RuleViolation("ricochet.end.five-greens", f"seat {seat} has already ended the game")
    for square in section.chips:
        if square >= len(lane) - 1:
            reason = f"no chip stands on square {square}, at or past GREEN"
            raise RuleViolation("ricochet.move.exact", reason)
        if lane[square] == RED:
            raise RuleViolation("ricochet.red.pot", f"no chip stays in RED, on square {square}")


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
    pot = state.pot and state.setup.last_sweep != "no-pot"
    left = pot or any(section.greens or any(section.chips) for section in state.sections)
    if left or finisher.chips or finisher.reserve < LANES:
        raise RuleViolation("ricochet.end.in-play", "the game winner has not swept the board")
