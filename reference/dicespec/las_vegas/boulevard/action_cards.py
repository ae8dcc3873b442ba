"""``action-cards``: once a round, roll again or take dice back."""

from collections import Counter

from attrs import field, frozen

from dicespec.core.chance import FACES, Draw
from dicespec.core.checks import one_of, whole
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Events, Phase, replaced
from dicespec.las_vegas.boulevard.bonus_cards import check_dealt, next_to_receive
from dicespec.las_vegas.boulevard.events import ActionCardDealt, Rerolled, TakenBack
from dicespec.las_vegas.dice import Action, Bet, taken_up
from dicespec.las_vegas.round import Rule, open_round
from dicespec.las_vegas.setup import Ruleset
from dicespec.las_vegas.state import (
    ROLLING,
    Choosing,
    Extra,
    State,
    Update,
    changed,
    extra,
    with_extra,
)
from dicespec.las_vegas.turn import without_bets

REROLL = "reroll"
TAKE_BACK = "take-back"
USED = "used"


def _a_card(value: str) -> str:
    return one_of(value, (REROLL, TAKE_BACK), "action card")


def _a_casino(value: int) -> int:
    return whole(value, "a numbered casino", 1, 6)


@frozen
class DealActionCard(Action):
    """Chance: the next action card dealt, ``"reroll"`` or ``"take-back"``."""

    card: str = field(converter=_a_card)

    def __str__(self) -> str:
        return f"action-card {self.card}"


@frozen
class Reroll(Action):
    """Choice: use the card to roll the whole hand again."""

    def __str__(self) -> str:
        return REROLL


@frozen
class TakeBack(Action):
    """Choice: use the card to take one's own dice off this casino, and roll again."""

    casino: int = field(converter=_a_casino)

    def __str__(self) -> str:
        return f"{TAKE_BACK} {self.casino}"


@frozen
class ActionCards(Extra):
    """Each seat's card for this round: ``None`` until it is dealt, ``USED`` once it is played."""

    cards: tuple[str | None, ...]


@frozen
class DealingActionCards(Phase):
    """Some players have no action card yet."""

    expects = "deal"
    clause = "boulevard.action-cards.deal"
    awaits = "each player must be dealt an action card"


def extend(ruleset: Ruleset) -> None:
    """Play with the set-up's cards (:clause:`boulevard.action-cards.cards`), if they go round."""
    setup = ruleset.setup
    cards = sum(count for _, count in setup.action_deck)
    if cards < setup.players:
        reason = f"{setup.players} players need an action card each, and the deck has {cards}"
        raise RuleViolation("boulevard.action-cards.cards", reason)
    ruleset.extras += (ActionCards((None,) * setup.players),)
    ruleset.add(
        Rule(DealingActionCards, DealActionCard, deal_card, odds=next_card, then=open_round),
        Rule(Choosing, Reroll, reroll, options=rerolls),
        Rule(Choosing, TakeBack, take_back, options=take_backs),
    )
    ruleset.openings += (opening,)
    ruleset.after_payout += (gather_cards,)
    ruleset.checks += (check_cards,)


def held(state: State) -> tuple[str | None, ...]:
    """Return each seat's card."""
    return extra(state, ActionCards).cards


def holding(state: State, seat: int, card: str) -> State:
    """Change one seat's card."""
    return with_extra(state, ActionCards(replaced(held(state), seat, card)))


def undealt(state: State) -> list[str]:
    """List the cards that are still to be had during the deal."""
    return [card for card, n in state.setup.action_deck for _ in range(n - held(state).count(card))]


def opening(state: State) -> Phase | None:
    """The round waits until everyone has a card."""
    return DealingActionCards() if None in held(state) else None


def next_card(state: State) -> Draw[str, DealActionCard]:
    """Any undealt card is as likely as another."""
    return Draw(undealt(state), DealActionCard)


def deal_card(state: State, action: DealActionCard) -> Update:
    """Each player gets one (:clause:`boulevard.action-cards.deal`).

    They lie face up, and go out after any bonus cards (:clause:`boulevard.action-cards.order`).
    """
    if action.card not in undealt(state):
        raise RuleViolation("boulevard.action-cards.cards", f"no {action.card} card is undealt")
    seat = next_to_receive(state, held(state))
    return holding(state, seat, action.card), (ActionCardDealt(seat, action.card),)


def own_bets(state: State, casino: int) -> tuple[Bet, ...]:
    """Only dice of the player's colour come back (:clause:`boulevard.action-cards.own-dice`)."""
    return tuple(bet for bet in state.casinos[casino - 1].bets if bet.colour == state.turn)


def rerolls(state: State) -> tuple[Reroll, ...]:
    """Offer a reroll to the holder of that card."""
    return (Reroll(),) if held(state)[state.turn] == REROLL else ()


def take_backs(state: State) -> tuple[TakeBack, ...]:
    """Offer the holder of that card each numbered casino where they have dice."""
    if held(state)[state.turn] != TAKE_BACK:
        return ()
    return tuple(TakeBack(casino) for casino in FACES if own_bets(state, casino))


def play_card(state: State, card: str, clause: str) -> State:
    """Use the card up (:clause:`boulevard.action-cards.once`); its player rolls again."""
    if held(state)[state.turn] == USED:
        raise RuleViolation("boulevard.action-cards.once", "this round's card has been used")
    if held(state)[state.turn] != card:
        raise RuleViolation(clause, f"the player holds no {card} card")
    return changed(holding(state, state.turn, USED), phase=ROLLING)


def reroll(state: State, _action: Reroll) -> Update:
    """Set the whole roll aside (:clause:`boulevard.action-cards.reroll`)."""
    return play_card(state, REROLL, "boulevard.action-cards.reroll"), (Rerolled(state.turn),)


def take_back(state: State, action: TakeBack) -> Update:
    """Take all own dice off one numbered casino (:clause:`boulevard.action-cards.take-back`)."""
    state = play_card(state, TAKE_BACK, "boulevard.action-cards.take-back")
    bets = own_bets(state, action.casino)
    if not bets:
        reason = f"the player has no dice on casino {action.casino}"
        raise RuleViolation("boulevard.action-cards.take-back", reason)
    hand = taken_up(state.hands[state.turn], *(bet.die.kind for bet in bets))
    casinos = without_bets(state.casinos, action.casino, bets)
    state = changed(state, casinos=casinos, hands=replaced(state.hands, state.turn, hand))
    return state, (TakenBack(state.turn, action.casino, len(bets)),)


def gather_cards(state: State, events: Events) -> Update:
    """Used or not, the cards go back (:clause:`boulevard.action-cards.reshuffle`)."""
    return with_extra(state, ActionCards((None,) * state.setup.players)), events


def check_cards(state: State) -> None:
    """Refuse cards that the deck does not have, and one used before all were dealt."""
    cards = held(state)
    check_dealt(state, cards, opening, "boulevard.action-cards.order")
    unused = Counter(card for card in cards if card not in {None, USED})
    if unused - Counter(dict(state.setup.action_deck)):
        raise RuleViolation("boulevard.action-cards.cards", "the deck does not hold these cards")
    if USED in cards and None in cards:
        raise RuleViolation("boulevard.action-cards.deal", "a card was used during the deal")
