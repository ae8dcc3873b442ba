"""A game from the opening that runs the deck out."""

from collections.abc import Sequence

from dicespec import las_vegas
from dicespec.kits.las_vegas.oracle import Oracle
from dicespec.las_vegas import Action, Deal, Setup, State
from dicespec.las_vegas.boulevard.events import RainbowLost
from dicespec.las_vegas.boulevard.rainbow_bills import Replacing
from dicespec.las_vegas.events import LeftShort
from dicespec.las_vegas.state import DEALING


def anything(state: State) -> Action:
    """Take the first thing that can happen. A roll is then all ones, which soon ends a round."""
    return next(iter(las_vegas.legal_actions(state)), None) or next(
        action for action, _ in las_vegas.chance_outcomes(state)
    )


def use_up(
    setup: Setup, for_piles: Sequence[Sequence[int]], for_rainbows: Sequence[int]
) -> tuple[list[Action], State] | None:
    """Deal the whole deck as listed, pile by pile, and play until another bill is dealt or missed.

    ``None`` if the game ends first.
    """
    piles, rainbows = [list(pile) for pile in for_piles], list(for_rainbows)
    state, actions = las_vegas.start(setup), []
    while not state.is_over:
        queues = [rainbows, *piles]
        if state.phase == DEALING:
            casino = Oracle.at(setup).next_casino(setup, [each.bills for each in state.casinos])
            due = (state.round - 1) * len(state.casinos) + (casino or 1) - 1
            queues = [*piles[due:], *piles, rainbows]
        queue = next(filter(None, queues), None)
        dealing = state.phase in (DEALING, Replacing())
        dealt_again = dealing and not queue
        actions.append(Deal(queue.pop(0)) if dealing and queue else anything(state))
        state, events = las_vegas.apply(state, actions[-1])
        if dealt_again or any(isinstance(event, LeftShort | RainbowLost) for event in events):
            return actions, state
    return None
