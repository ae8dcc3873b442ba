"""Bonus cards, bonus money and action cards."""

from collections import Counter
from typing import TypeVar

from dicespec.las_vegas import Deal
from dicespec.las_vegas.boulevard import DealActionCard, DealBonusCard, Reroll, TakeBack
from dicespec.las_vegas.boulevard.action_cards import ActionCards
from dicespec.las_vegas.boulevard.bonus_cards import Bonuses
from dicespec.verification.claims import Checks, Invariant, expect, require
from dicespec.verification.las_vegas.box import box, first_player
from dicespec.verification.las_vegas.effects import Transition, effect_of, record_of
from dicespec.verification.las_vegas.payout import scorings

T = TypeVar("T")


def _dealt(step: Transition, held: tuple[T | None, ...], card: T) -> tuple[T | None, ...]:
    seat = (first_player(step.before) + len(held) - held.count(None)) % len(held)
    return (*held[:seat], card, *held[seat + 1 :])


@Invariant
def bonus_cards_are_conserved(step: Transition) -> Checks:
    """Each player gets a different card, from the First Player on, and holds it to the payout."""
    old, new = record_of(step.before, Bonuses), record_of(step.after, Bonuses)
    if not (old and new):
        return
    if isinstance(step.action, DealBonusCard):
        wanted = _dealt(step, old.cards, step.action.bill)
        clauses = "boulevard.bonus-cards.order", "boulevard.bonus-cards.deal"
        yield expect("the bonus cards", new.cards, wanted, *clauses)
    elif effect_of(step).pays:
        wanted = (None,) * len(old.cards)
        yield expect("the bonus cards", new.cards, wanted, "boulevard.bonus-cards.reshuffle")
    else:
        yield expect(
            "the bonus cards", new.cards, old.cards, "boulevard.bonus-cards.deal", tested=False
        )
    surplus = Counter(filter(None, new.cards)) - Counter(box(step.after.setup).bonus_cards)
    yield require(
        not surplus,
        "the box has no such cards",
        "boulevard.bonus-cards.cards",
        tested=any(new.cards),
    )


def named_bills_won(step: Transition) -> list[list[int]]:
    """List, for each seat, the casinos at which it has just won the bill on its bonus card."""
    bonuses = record_of(step.before, Bonuses)
    return [
        [casino.number for casino in scorings(step) if casino.awards.get(seat) == card]
        for seat, card in enumerate(bonuses.cards if bonuses else ())
    ]


@Invariant
def bonuses_are_paid_once_for_the_named_bill(step: Transition) -> Checks:
    """Bonus money changes only at a payout, by $50,000 to each who won the bill on their card."""
    old, new = record_of(step.before, Bonuses), record_of(step.after, Bonuses)
    if not (old and new):
        return
    effect = effect_of(step)
    for seat, casinos in enumerate(named_bills_won(step)):
        replacement = effect.casino + 1 in casinos and step.action == Deal(old.cards[seat] or 1)
        yield expect(
            f"the bonus money of seat {seat}",
            new.paid[seat],
            old.paid[seat] + (50_000 if casinos else 0),
            len(casinos) > 1 and "boulevard.bonus-cards.once",
            replacement and "boulevard.bonus-cards.rainbow",
            "boulevard.bonus-cards.bonus",
            tested=effect.pays,
        )


@Invariant
def action_cards_are_conserved(step: Transition) -> Checks:
    """Each player gets a card from the deck, may use it once, and gives it back at the payout."""
    old, new = record_of(step.before, ActionCards), record_of(step.after, ActionCards)
    if not (old and new):
        return
    what, seat = "the action cards", step.before.turn
    if isinstance(step.action, DealActionCard):
        wanted = _dealt(step, old.cards, step.action.card)
        clauses = "boulevard.action-cards.order", "boulevard.action-cards.deal"
        yield expect(what, new.cards, wanted, *clauses)
    elif isinstance(step.action, Reroll | TakeBack):
        wanted = (*old.cards[:seat], "used", *old.cards[seat + 1 :])
        yield expect(what, new.cards, wanted, "boulevard.action-cards.once")
    elif effect_of(step).pays:
        yield expect(what, new.cards, (None,) * len(old.cards), "boulevard.action-cards.reshuffle")
    else:
        yield expect(what, new.cards, old.cards, "boulevard.action-cards.deal", tested=False)
    unused = Counter(card for card in new.cards if card not in {None, "used"})
    surplus = unused - Counter(dict(step.after.setup.action_deck))
    yield require(
        not surplus, "the deck has no such cards", "boulevard.action-cards.cards", tested=unused
    )
