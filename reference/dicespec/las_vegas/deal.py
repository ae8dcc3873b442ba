"""The deal: bills go from the deck to the casinos."""

from collections import Counter
from collections.abc import Sequence

from dicespec.core.chance import Draw
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Event, Events, replaced, without
from dicespec.core.house import answerer, fault_at, point, yes_or_no
from dicespec.core.wording import dollars, thousands_hint
from dicespec.las_vegas.dice import Deal, deal_of
from dicespec.las_vegas.events import BillDealt, Reshuffled
from dicespec.las_vegas.points import some_bills
from dicespec.las_vegas.state import Bills, Casino, State, Update, changed, largest_first


def next_bill(state: State) -> Draw[int, Deal]:
    """Any undealt bill is as likely as another (:clause:`vegas.deal.random`)."""
    return Draw(state.deck, deal_of)


@point(yes_or_no)
def needs_bill(state: State, casino: int) -> bool:
    """A casino needs a bill while it is under the minimum (:clause:`vegas.deal.minimum`).

    It gets no more than that (:clause:`vegas.deal.enough`).
    """
    ruleset = state.setup.ruleset
    return ruleset.worth(state.casinos[casino - 1].bills) < ruleset.minimum


def short_casino(state: State) -> int | None:
    """Find the first casino that needs a bill (:clause:`vegas.deal.order`).

    With ``one-each``, the casinos that have none come before the others.
    """
    numbers: Sequence[int] = state.setup.ruleset.casinos
    if state.setup.deal_order == "one-each":
        numbers = sorted(numbers, key=lambda number: bool(state.casinos[number - 1].bills))
    is_short = answerer(needs_bill, state)
    for number in numbers:
        if is_short(state, number):
            return number
    return None


def deal_bill(state: State, action: Deal) -> Update:
    """Deal one bill to the casino that needs it."""
    casino = short_casino(state)
    if casino is None:
        raise fault_at(state, "needs_bill", "deals no bill to any casino, though a deal is due")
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


@point(some_bills)
def next_deck(state: State) -> Bills:
    """The next round is dealt from what is left of the deck (:clause:`vegas.deal.returned`)."""
    return state.deck


def with_next_deck(state: State) -> State:
    """Take up that deck. Any bill that is not in it lies under it."""
    if (deck := next_deck(state)) == state.deck:
        return state
    under = Counter(state.deck + state.returned) - Counter(deck)
    return changed(state, deck=deck, returned=largest_first(under.elements()))


def restock(state: State, events: Events) -> Update:
    """Make the returned bills the deck once it is used up (:clause:`vegas.deal.reshuffle`)."""
    if state.deck or not state.returned:
        return state, events
    reshuffled = Reshuffled(len(state.returned))
    return changed(state, deck=state.returned, returned=()), (*events, reshuffled)
