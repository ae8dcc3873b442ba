"""Ricochet in a log."""

from collections.abc import Iterator, Sequence

from dicespec.core.game import Action
from dicespec.engine.parts import logs
from dicespec.engine.parts.protocol import Message
from dicespec.engine.step import Step
from dicespec.ricochet import Roll, State


class Logs(logs.Logs):
    starts = ("ricochet.setup.roll-off", "ricochet.setup.first")
    ends = ("ricochet.end.five-greens",)

    def guesses(self, step: Step[State] | None, state: State, view: Message) -> Iterator[Message]:
        for reserve in view.get("reserve", ())[:1]:
            yield {"chips": state.setup.chips + reserve - state.sections[0].reserve}

    def faces(self, action: Action) -> Sequence[int]:
        return (action.low, action.high) if isinstance(action, Roll) else ()

    def unfair(self, step: Step[State]) -> tuple[str, ...]:
        return ("ricochet.turn.roll",)
