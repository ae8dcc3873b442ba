"""How the greedy bot weighs a choice in Ricochet."""

from math import inf

from dicespec.engine.parts import bots
from dicespec.ricochet import Action, Pass, Section, State, apply
from dicespec.ricochet.end import holding
from dicespec.ricochet.lane import ORANGE

# What a filled GREEN is thought to be worth, in chips.
_GREEN = 6


class Bots(bots.Bots):
    def worth(self, state: State, choice: Action) -> float:
        """Return the player's lead in chips, GREENs and progress straight after this choice."""
        if isinstance(choice, Pass):  # Two bots that liked to wait would wait for ever.
            return -inf
        after, _ = apply(state, choice)
        if after.is_over:
            return 1000 if state.turn in after.winners else -1000
        standings = [_standing(state.setup.lane, section) for section in after.sections]
        mine = standings.pop(state.turn)
        return mine - sum(standings) / len(standings)

    def scores(self, state: State) -> tuple[int, ...]:
        return tuple(map(holding, state.sections))


def _standing(lane: str, section: Section) -> float:
    green = len(lane) - 1
    live = [square for square in section.chips if lane[square] != ORANGE]
    # A chip gains as it goes, and again once a single die could take it home.
    progress = sum(square / green + (green - square <= 6) for square in live)
    return section.reserve + len(live) + _GREEN * section.greens + progress
