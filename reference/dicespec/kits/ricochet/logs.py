"""Ricochet in a log."""

from collections.abc import Sequence

from dicespec.core.game import Action
from dicespec.engine.parts import logs
from dicespec.engine.step import Step
from dicespec.ricochet import Roll, State


class Logs(logs.Logs):
    starts = ("ricochet.setup.roll-off", "ricochet.setup.first")
    ends = ("ricochet.end.five-greens",)

    def faces(self, action: Action) -> Sequence[int]:
        return (action.low, action.high) if isinstance(action, Roll) else ()

    def unfair(self, step: Step[State]) -> tuple[str, ...]:
        return ("ricochet.turn.roll",)
