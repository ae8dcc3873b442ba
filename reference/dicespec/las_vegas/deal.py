"""The deal: bills go from the deck to the casinos."""

from dicespec.core.chance import Draw
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Event, Events, replaced, without
from dicespec.core.wording import dollars, thousands_hint
from dicespec.las_vegas.dice import Deal, deal_of
from dicespec.las_vegas.events import BillDealt, Reshuffled
from dicespec.las_vegas.state import Casino, State, Update, changed, largest_first


def next_bill(state: State) -> Draw[int, Deal]:
    """Any undealt bill is as likely as another (:clause:`vegas.deal.random`)."""
    return Draw(state.deck, deal_of)


def short_casino(state: State) -> int | None:
    """Find the first casino (:clause:`vegas.deal.order`) that still needs a bill.

    It needs one while it is under the minimum (:clause:`vegas.deal.minimum`), and no longer
    (:clause:`vegas.deal.enough`). With ``one-each``, a casino that has none comes before those.
    """
    ruleset = state.setup.ruleset
    if state.setup.deal_order == "one-each":
        for number in ruleset.casinos:
            if not state.casinos[number - 1].bills:
                return number
    worth = ruleset.worth
    for number in ruleset.casinos:
        if worth(state.casinos[number - 1].bills) < ruleset.minimum:
            return number
    return None


def deal_bill(state: State, action: Deal) -> Update:
    """Deal one bill to the casino that needs it."""
    casino = short_casino(state)
    assert casino is not None
    return draw(state, casino, action.bill, BillDealt(casino, action.bill))


def draw(state: State, number: int, bill: int, event: Event) -> Update:
    """Move a bill from the deck to a casino.

    A returned bill waits until no undealt one is left (:clause:`vegas.deal.returned`).
    """
    if bill not in state.deck:
        if bill in state.returned:
            reason = f"every {dollars(bill)} bill that is left has been returned, under the deck"
            raise RuleViolation("vegas.deal.returned", reason)
        hint = thousands_hint([bill], state.setup.ruleset.deck)
        raise RuleViolation("vegas.deal.random", f"the deck holds no {dollars(bill)} bill{hint}")
    casino = state.casinos[number - 1]
    casino = Casino(largest_first((*casino.bills, bill)), casino.bets)
    casinos = replaced(state.casinos, number - 1, casino)
    return restock(changed(state, casinos=casinos, deck=without(state.deck, bill)), (event,))


def restock(state: State, events: Events) -> Update:
    """Make the returned bills the deck once it is used up (:clause:`vegas.deal.reshuffle`)."""
    if state.deck or not state.returned:
        return state, events
    reshuffled = Reshuffled(len(state.returned))
    return changed(state, deck=state.returned, returned=()), (*events, reshuffled)
