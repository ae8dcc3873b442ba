"""The roll-off: who starts."""

from dicespec.ricochet.actions import Roll
from dicespec.ricochet.events import RolledOff, RollOffTied, StarterFound
from dicespec.ricochet.speed import changed
from dicespec.ricochet.state import ROLLING, RollingOff, State, Update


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
