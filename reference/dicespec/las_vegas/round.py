"""Between rounds: clear the table, and begin again or stop."""

from dicespec.core.game import Event
from dicespec.las_vegas.deal import continue_deal, restock
from dicespec.las_vegas.end import ROUNDS, end_game
from dicespec.las_vegas.events import RoundBegan
from dicespec.las_vegas.state import DEALING, Casino, State, Transition, changed


def cleared(state: State) -> State:
    """Empty the casinos, and give all their dice back (:clause:`vegas.round.dice-back`)."""
    return changed(
        state,
        turn=state.first_player,
        casinos=(Casino(),) * len(state.casinos),
        hands=(state.setup.ruleset.hand,) * state.setup.players,
    )


def end_round(state: State, events: tuple[Event, ...]) -> Transition:
    """Stop after the last round (:clause:`vegas.end.four-rounds`), or start the next.

    The First Player card moves on (:clause:`vegas.round.first-player`), and the casinos are
    dealt afresh (:clause:`vegas.round.new-deal`).
    """
    state, events = restock(state, events)
    if state.round == ROUNDS:
        return end_game(cleared(state), events)
    state = cleared(changed(state, round=state.round + 1, phase=DEALING))
    return continue_deal(state, (*events, RoundBegan(state.round, state.turn)))
