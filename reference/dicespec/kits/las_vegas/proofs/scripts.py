"""Games from the opening that show what a proof has found."""

from collections import Counter
from collections.abc import Sequence

from dicespec import las_vegas
from dicespec.engine.parts.proofs import from_opening
from dicespec.formats import Record
from dicespec.las_vegas import WHITE, Action, Deal, Die, Roll, Setup, State
from dicespec.las_vegas.boulevard.events import RainbowLost
from dicespec.las_vegas.boulevard.rainbow_bills import Replacing
from dicespec.las_vegas.events import LeftShort
from dicespec.las_vegas.state import DEALING, Bills


def anything(state: State) -> Action:
    """Take the first thing that can happen. A roll is then all ones, which soon ends a round."""
    return next(iter(las_vegas.legal_actions(state)), None) or next(
        action for action, _ in las_vegas.chance_outcomes(state)
    )


def use_up(
    setup: Setup, for_piles: Sequence[int], for_rainbows: Sequence[int]
) -> tuple[list[Action], State] | None:
    """Deal the whole deck in this order, and play on until another bill is dealt or missed.

    ``None`` if the game ends first.
    """
    piles, rainbows = list(for_piles), list(for_rainbows)
    state, actions = las_vegas.start(setup), []
    while not state.is_over:
        queue = (piles or rainbows) if state.phase == DEALING else (rainbows or piles)
        dealing = state.phase in (DEALING, Replacing())
        dealt_again = dealing and not queue
        actions.append(Deal(queue.pop(0)) if dealing and queue else anything(state))
        state, events = las_vegas.apply(state, actions[-1])
        if dealt_again or any(isinstance(event, LeftShort | RainbowLost) for event in events):
            return actions, state
    return None


def one_payout(pile: Bills, dice: Sequence[int], white: int, won: Sequence[int]) -> Record | None:
    """Play a round in which only casino 1 has bills and these bets, if the plain deal allows it."""
    if not pile or sum(pile[1:]) >= 50_000 or white > 8:
        return None
    variants = ["phantom"] * (white > 0) + ["large-dice"] * (max(dice) > 8)
    setup = Setup(len(dice), variants, deck=Counter(pile))
    wanted = Counter({**dict(enumerate(dice)), WHITE: white})
    state, actions = las_vegas.start(setup), []
    while state.round == 1:
        action = Deal(state.deck[-1]) if state.phase == DEALING else anything(state)
        if isinstance(action, Roll):
            thrown = []
            for _, kind in sorted(action.dice, key=lambda die: -die.kind.weight):
                colour = state.turn if kind.colour is None else kind.colour
                on_casino_1 = wanted[colour] >= kind.weight
                wanted[colour] -= kind.weight * on_casino_1
                thrown.append(Die(1 if on_casino_1 else 2, kind))
            action = Roll(thrown)
        actions.append(action)
        state, _ = las_vegas.apply(state, action)
    return from_opening(setup, actions, money=list(won))
