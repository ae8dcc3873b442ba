"""Write a Ricochet board as data."""

from typing import Any

from dicespec.ricochet import Roll, State
from dicespec.ricochet.state import RollingOff


def pair(roll: Roll) -> str:
    """Write the dice as a roll does."""
    return f"{roll.low} {roll.high}"


def view(state: State) -> dict[str, Any]:
    """Return what the players see."""
    return {
        "turn": None if state.is_over else state.turn,
        "expects": state.expects,
        "roll": pair(state.roll) if state.roll else None,
        "chips": [list(section.chips) for section in state.sections],
        "greens": [section.greens for section in state.sections],
        "reserve": [section.reserve for section in state.sections],
        "pot": state.pot,
        "finisher": state.finisher,
        "winners": list(state.winners),
    }


def position(state: State) -> dict[str, Any]:
    """Return the view, and how far the roll-off has got."""
    phase, roll_off = state.phase, None
    if isinstance(phase, RollingOff):
        roll_off = {"contenders": list(phase.contenders), "totals": list(phase.totals)}
    return {**view(state), "roll_off": roll_off}
