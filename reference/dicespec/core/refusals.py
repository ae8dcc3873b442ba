"""Errors that both games raise from their five public functions."""

from dicespec.core.checks import wrong_type
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Action, Phase


def out_of_place(phase: Phase, action: object, kind: type[Action], title: str) -> Exception:
    """Make the error for an action that the phase has no rule for."""
    if not isinstance(action, kind):
        return wrong_type(action, "the action", f"a {title} action")
    return RuleViolation(phase.clause, f"'{action}' is not possible now: {phase.awaits}")


def no_chance(phase: Phase) -> RuleViolation:
    """Make the error for sampling when chance is not next."""
    return RuleViolation(phase.clause, f"chance decides nothing now: {phase.awaits}")
