"""Actions that the rules must refuse."""

from dicespec.core.game import Action, State
from dicespec.engine.parts.oracle import Oracle
from dicespec.engine.parts.positions import Positions


def probes(state: State) -> list[Action]:
    """List every choice at a table, and the actions that are nearest to being legal there."""
    choices = Oracle.at(state.setup).choices(state)
    return list(dict.fromkeys([*choices, *Positions.at(state.setup).near_misses(state)]))


def illegal_actions(state: State) -> list[Action]:
    """List the probes that a clause forbids, and that any program for the set-up could read."""
    oracle, positions = Oracle.at(state.setup), Positions.at(state.setup)
    return [
        action
        for action in probes(state)
        if not positions.is_foreign(state.setup, action) and oracle.judge(state, action).faults
    ]
