"""``bonus-cards``: a prize for winning one named bill."""

from collections.abc import Callable

from attrs import evolve, field, frozen

from dicespec.core.chance import Draw
from dicespec.core.checks import whole
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Events, Phase, replaced
from dicespec.core.wording import dollars, thousands_hint
from dicespec.las_vegas.boulevard.events import BonusCardDealt, BonusPaid
from dicespec.las_vegas.dice import Action, Colour
from dicespec.las_vegas.events import BillWon
from dicespec.las_vegas.round import Rule, open_round
from dicespec.las_vegas.setup import Ruleset
from dicespec.las_vegas.state import DEALING, Extra, State, Update, extra, pending, with_extra

BONUS = 50_000


def _an_amount(value: int) -> int:
    return whole(value, "a bonus card", 1)


@frozen
class DealBonusCard(Action):
    """Chance: the next bonus card dealt, known by the bill that it names."""

    bill: int = field(converter=_an_amount)

    def __str__(self) -> str:
        return f"bonus-card {self.bill}"


@frozen
class Bonuses(Extra):
    """Each seat's card for this round, once dealt, and the bonus money that it has been paid."""

    cards: tuple[int | None, ...]
    paid: tuple[int, ...]

    def money(self, colour: Colour) -> int:
        """A bonus is money from the bank, and no bill (:clause:`boulevard.bonus-cards.bank`)."""
        return self.paid[colour]


@frozen
class DealingBonusCards(Phase):
    """Some players have no bonus card yet."""

    expects = "deal"
    clause = "boulevard.bonus-cards.deal"
    awaits = "each player must be dealt a bonus card"


def extend(ruleset: Ruleset) -> None:
    """Deal the cards after the bills, and pay them after the casinos."""
    players = ruleset.setup.players
    ruleset.extras += (Bonuses((None,) * players, (0,) * players),)
    ruleset.add(Rule(DealingBonusCards, DealBonusCard, deal_card, odds=next_card, then=open_round))
    ruleset.openings += (opening,)
    ruleset.after_payout += (pay_bonuses,)
    ruleset.checks += (check_cards,)


def all_cards(state: State) -> list[int]:
    """One card names each value in the box (:clause:`boulevard.bonus-cards.cards`)."""
    cards = 10 if "big-bills" in state.setup.variants else 9
    return [10_000 * card for card in range(1, cards + 1)]


def undealt(state: State) -> list[int]:
    """List the cards that nobody holds."""
    return [card for card in all_cards(state) if card not in extra(state, Bonuses).cards]


def opening(state: State) -> Phase | None:
    """The round waits until everyone has a card."""
    return DealingBonusCards() if None in extra(state, Bonuses).cards else None


def next_card(state: State) -> Draw[int, DealBonusCard]:
    """Any undealt card is as likely as another."""
    return Draw(undealt(state), DealBonusCard)


def deal_card(state: State, action: DealBonusCard) -> Update:
    """Each player gets one (:clause:`boulevard.bonus-cards.deal`).

    They lie face up, and go out after the bills (:clause:`boulevard.bonus-cards.order`).
    """
    if action.bill not in undealt(state):
        hint = thousands_hint([action.bill], all_cards(state))
        reason = f"no undealt card names {dollars(action.bill)}{hint}"
        raise RuleViolation("boulevard.bonus-cards.cards", reason)
    bonuses = extra(state, Bonuses)
    seat = next_to_receive(state, bonuses.cards)
    state = with_extra(state, evolve(bonuses, cards=replaced(bonuses.cards, seat, action.bill)))
    return state, (BonusCardDealt(seat, action.bill),)


def pay_bonuses(state: State, events: Events) -> Update:
    """Pay each player who won the bill on their card (:clause:`boulevard.bonus-cards.bonus`).

    A card pays once (:clause:`boulevard.bonus-cards.once`), however the bill came to the casino
    (:clause:`boulevard.bonus-cards.rainbow`). Then all the cards go back to be shuffled
    (:clause:`boulevard.bonus-cards.reshuffle`).
    """
    bonuses = extra(state, Bonuses)
    won = {(event.colour, event.bill) for event in events if isinstance(event, BillWon)}
    lucky = {seat: card for seat, card in enumerate(bonuses.cards) if card and (seat, card) in won}
    paid = tuple(money + BONUS * (seat in lucky) for seat, money in enumerate(bonuses.paid))
    events += tuple(BonusPaid(seat, card, BONUS) for seat, card in lucky.items())
    return with_extra(state, Bonuses((None,) * len(paid), paid)), events


def check_cards(state: State) -> None:
    """Refuse cards that the box does not have, and bonuses that could not have been paid."""
    bonuses = extra(state, Bonuses)
    check_dealt(state, bonuses.cards, opening, "boulevard.bonus-cards.order")
    dealt = state.setup.players - bonuses.cards.count(None)
    if dealt + len(undealt(state)) != len(all_cards(state)):
        hint = thousands_hint(filter(None, bonuses.cards), all_cards(state))
        reason = f"the box does not hold these cards{hint}"
        raise RuleViolation("boulevard.bonus-cards.cards", reason)
    rounds_paid = state.round if state.is_over else state.round - 1
    for seat, paid in enumerate(bonuses.paid):
        if paid % BONUS or paid > BONUS * min(rounds_paid, len(state.won[seat])):
            hint = thousands_hint([paid], [BONUS * (done + 1) for done in range(rounds_paid)])
            reason = f"seat {seat} cannot have {dollars(paid)} in bonuses{hint}"
            raise RuleViolation("boulevard.bonus-cards.once", reason)


def dealing_order(state: State) -> list[int]:
    """List the seats clockwise from the First Player."""
    players = state.setup.players
    return [(state.first_player + step) % players for step in range(players)]


def next_to_receive(state: State, held: tuple[object, ...]) -> int:
    """Find the first seat that has no card yet."""
    return next(seat for seat in dealing_order(state) if held[seat] is None)


def check_dealt(
    state: State, held: tuple[object, ...], opening: Callable[[State], Phase | None], clause: str
) -> None:
    """Refuse cards that were dealt out of turn, or before their ``opening`` came up."""
    dealt = [held[seat] is not None for seat in dealing_order(state)]
    openings = state.setup.ruleset.openings
    earlier = pending(state, openings[: openings.index(opening)])
    if any(dealt) and (state.is_over or state.phase == DEALING or earlier):
        raise RuleViolation(clause, "these cards are not dealt at this point of a round")
    if dealt != sorted(dealt, reverse=True):
        raise RuleViolation(clause, "the cards are dealt clockwise from the First Player")
