"""The POT: chips lost on RED, to be won with doubles."""

from dicespec.core.errors import RuleViolation
from dicespec.ricochet import colours
from dicespec.ricochet.events import PotTaken
from dicespec.ricochet.state import Roll, State, Update, changed, paid


def refusal(state: State, dice: Roll) -> tuple[str, str] | None:
    """Give the clause and the reason that keep the player from the POT, if any do.

    It takes doubles (:clause:`ricochet.pot.doubles`) and a chip in the POT
    (:clause:`ricochet.pot.empty`). PURPLE is no bar (:clause:`ricochet.pot.in-purple`).
    """
    if dice.low != dice.high:
        return "ricochet.pot.doubles", "the POT can be taken only with doubles"
    if not state.pot:
        return "ricochet.pot.empty", "there are no chips in the POT"
    if state.setup.pot_in_purple == "must-move" and colours.bound_chip(state) is not None:
        return "ricochet.pot.in-purple", "a chip in PURPLE must move, so the POT cannot be taken"
    return None


def take(state: State, dice: Roll) -> Update:
    """The whole POT goes to the reserve, in place of a move (:clause:`ricochet.pot.take`)."""
    if reason := refusal(state, dice):
        raise RuleViolation(*reason)
    sections = paid(state.sections, state.turn, state.pot)
    return changed(state, sections=sections, pot=0), (PotTaken(state.turn, state.pot),)
