"""Ricochet: doubles roll again."""

from collections.abc import Callable

from dicespec import HouseRule, ricochet
from dicespec.ricochet import Roll, State

text = "A player who rolls doubles takes another turn, unless the match has ended."
rule = HouseRule(ricochet, "doubles-again", text, amends=["ricochet.turn.order"])


@rule.replaces("next_seat")
def again(usual: Callable[[State, Roll], int], state: State, roll: Roll) -> int:
    """The seat that has just played is ``state.turn``."""
    return state.turn if roll.low == roll.high else usual(state, roll)
