"""The five functions that play a game."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from dicespec.core.chance import NoOutcomes, Odds, throws
from dicespec.core.checks import wrong_type
from dicespec.core.game import Phase
from dicespec.core.refusals import no_chance, out_of_place
from dicespec.ricochet import turn
from dicespec.ricochet.actions import Action, Chance, Choice, Move, Pass, Roll, Split, TakePot
from dicespec.ricochet.box import LANES
from dicespec.ricochet.roll_off import roll_off
from dicespec.ricochet.setup import Setup
from dicespec.ricochet.state import (
    ROLLING,
    Choosing,
    Rolling,
    RollingOff,
    Section,
    State,
    Update,
)

if TYPE_CHECKING:
    from random import Random

_PAIR = Odds({Roll(*faces): ways for faces, ways in throws(2).items()})
_PLAYS: Mapping[type[Action], Callable[[State, Roll, Any], Update]] = {
    Move: turn.play_total,
    Split: turn.play_split,
    TakePot: turn.take_pot,
    Pass: turn.pass_turn,
}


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


def chance_outcomes(state: State) -> Iterator[tuple[Chance, Fraction]]:
    """Yield what chance can do next, with exact probabilities. Empty unless chance is next."""
    return _PAIR.outcomes() if _phase(state).expects == "roll" else NoOutcomes()


def sample(state: State, rng: "Random") -> Chance:
    """Draw what chance does next."""
    if _phase(state).expects != "roll":
        raise no_chance(state.phase)
    if not hasattr(rng, "random"):
        raise wrong_type(rng, "rng", "a random.Random")
    return _PAIR.sample(rng)


def legal_actions(state: State) -> Sequence[Choice]:
    """List what the player may choose. Empty unless a choice is next."""
    phase = _phase(state)
    return turn.choices(state, phase.roll) if isinstance(phase, Choosing) else ()


def apply(state: State, action: Action) -> Update:
    """Return the next state and what happened, or raise ``RuleViolation``."""
    phase = _phase(state)
    if isinstance(action, Roll):
        if isinstance(phase, Rolling):
            return turn.roll(state, action)
        if isinstance(phase, RollingOff):
            return roll_off(state, phase, action)
    elif isinstance(phase, Choosing) and (play := _PLAYS.get(type(action))):
        return play(state, phase.roll, action)
    raise out_of_place(phase, action, Action, "Ricochet")


def _phase(state: State) -> Phase:
    if not isinstance(state, State):
        raise wrong_type(state, "the state", "a Ricochet State")
    return state.phase
