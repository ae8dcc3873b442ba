"""Which Las Vegas actions are legal, how likely each of chance's is, and which are worth trying."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import comb

from dicespec.core.chance import FACES
from dicespec.core.game import Action, Phase
from dicespec.las_vegas import PLAIN, WHITE, WHITE_DIE, Deal, Die, Pass, Place, Roll, State
from dicespec.las_vegas.boulevard import (
    LARGE,
    RIVAL_DICE,
    DealActionCard,
    DealBonusCard,
    DrawRival,
    Kick,
    Reroll,
    Slot,
    TakeBack,
)
from dicespec.las_vegas.boulevard.action_cards import ActionCards, DealingActionCards
from dicespec.las_vegas.boulevard.bonus_cards import Bonuses, DealingBonusCards
from dicespec.las_vegas.boulevard.kickers import Kicking
from dicespec.las_vegas.boulevard.rainbow_bills import Replacing
from dicespec.las_vegas.boulevard.solitaire import DrawingRival, RivalRolling
from dicespec.las_vegas.dice import Hand
from dicespec.las_vegas.phantom import RollingSpares
from dicespec.las_vegas.state import Bills, Choosing, Dealing, Over, Rolling
from dicespec.verification.claims import Fault, Ruling
from dicespec.verification.las_vegas.box import RIVALS, box
from dicespec.verification.las_vegas.effects import record_of

#: The clause that makes each phase wait, and the actions that it waits for.
AWAITED: dict[type[Phase], tuple[str, tuple[type[Action], ...]]] = {
    Dealing: ("vegas.deal.minimum", (Deal,)),
    DealingBonusCards: ("boulevard.bonus-cards.deal", (DealBonusCard,)),
    DealingActionCards: ("boulevard.action-cards.deal", (DealActionCard,)),
    RollingSpares: ("vegas.phantom.spare", (Roll,)),
    DrawingRival: ("boulevard.solitaire.opening", (DrawRival,)),
    RivalRolling: ("boulevard.solitaire.opening", (Roll,)),
    Rolling: ("vegas.turn.roll", (Roll,)),
    Choosing: ("vegas.turn.choose", (Place, Slot, Reroll, TakeBack)),
    Kicking: ("boulevard.kickers.must-kick", (Kick,)),
    Replacing: ("boulevard.rainbow-bills.replace", (Deal,)),
    Over: ("vegas.end.four-rounds", ()),
}
_DRAWN_BY: dict[type[Action], str] = {
    Deal: "vegas.deal.random",
    DealBonusCard: "boulevard.bonus-cards.cards",
    DealActionCard: "boulevard.action-cards.cards",
}
_NEEDS = {Slot: "slot-machine", Reroll: "action-cards", TakeBack: "action-cards"}
_ONE_OF_EACH = (
    *(Pass(), Deal(50_000), Roll([1]), Place(1), Slot(1), Kick(0), Reroll(), TakeBack(1)),
    *(DealBonusCard(10_000), DealActionCard("reroll"), DrawRival(1)),
)


def dice_due(state: State) -> Hand:
    """List the dice that are about to be rolled."""
    if isinstance(state.phase, RivalRolling):
        return (RIVAL_DICE[state.phase.rival],) * 8
    if isinstance(state.phase, RollingSpares):
        return (WHITE_DIE,) * 2
    return state.hands[state.turn] if isinstance(state.phase, Rolling) else ()


@lru_cache(maxsize=1)
def _deals(deck: Bills) -> Counter[Action]:
    return Counter({Deal(bill): count for bill, count in Counter(deck).items()})


def heap(state: State) -> Counter[Action]:
    """Count the bills, cards or rivals that one is about to be drawn from."""
    bonuses, actions = record_of(state, Bonuses), record_of(state, ActionCards)
    match state.phase:
        case Dealing() | Replacing():
            return _deals(state.deck)
        case DealingBonusCards() if bonuses:
            cards = box(state.setup).bonus_cards
            return Counter(DealBonusCard(card) for card in cards if card not in bonuses.cards)
        case DealingActionCards() if actions:
            left = Counter(dict(state.setup.action_deck)) - Counter(filter(None, actions.cards))
            return Counter(map(DealActionCard, left.elements()))
        case DrawingRival():
            return Counter(map(DrawRival, RIVALS))
    return Counter()


def chance_keys(state: State) -> tuple[object, object]:
    """Give keys that are equal where chance works in the same way, and has the same odds."""
    if dice := dice_due(state):
        return (min(len(set(dice)), 2), len(dice) > 3), dice
    items = heap(state)
    return items.total() > 6, tuple(items.items())


def odds(state: State, action: Action) -> Fraction:
    """State the probability that chance does this next."""
    if not isinstance(action, Roll):
        items = heap(state)
        return Fraction(items[action], items.total() or 1)
    if tuple(sorted(die.kind for die in action.dice)) != dice_due(state):
        return Fraction(0)
    unsettled, ways = Counter(dice_due(state)), 1
    for die, count in Counter(action.dice).items():
        ways *= comb(unsettled[die.kind], count)
        unsettled[die.kind] -= count
    return Fraction(ways, 6 ** len(action.dice))


def judge(state: State, action: Action) -> Ruling:
    """Rule on an action."""
    phase, variants = state.phase, state.setup.variants
    clause, awaited = AWAITED[type(phase)]
    if isinstance(action, Pass) and isinstance(phase, Rolling | Choosing):
        return Ruling([("vegas.turn.no-pass",)])
    missing = any(
        isinstance(action, kind) and name not in variants for kind, name in _NEEDS.items()
    )
    if missing or not isinstance(action, awaited):
        return Ruling([(clause,)])
    if isinstance(phase, Choosing):
        return _judge_choice(state, phase.roll, action)
    if isinstance(action, Kick) and isinstance(phase, Kicking):
        there = (action.colour, (phase.casino, action.kind)) in phase.targets
        return Ruling([] if there else [("boulevard.kickers.targets",)], ["boulevard.kickers.kick"])
    returned = isinstance(action, Deal) and action.bill in state.returned
    clauses = (
        returned and action not in heap(state) and "vegas.deal.returned",
        isinstance(phase, Rolling) and "solitaire" in variants and "boulevard.solitaire.roll",
        _DRAWN_BY.get(type(action), clause),
    )
    return Ruling([] if odds(state, action) else [clauses], clauses)


def _judge_choice(state: State, roll: Roll, action: Action) -> Ruling:
    if not isinstance(action, Place | Slot):
        clause = "boulevard.action-cards.reroll"
        if isinstance(action, TakeBack):
            clause = "boulevard.action-cards.take-back"
        return Ruling(list(_card_faults(state, action, clause)), [clause])
    marks = {die.kind.mark for die in roll.dice if die.face == action.number}
    faults: list[Fault] = [] if marks else [("vegas.turn.choose",)]
    if isinstance(action, Place):
        return Ruling(
            faults, [marks == {"w"} and "vegas.phantom.white-number", "vegas.turn.choose"]
        )
    if claims := {colour for colour, die in state.casinos[-1].bets if die.face == action.number}:
        white = claims == {WHITE} and "boulevard.slot-machine.white"
        faults.append((white, "boulevard.slot-machine.free-number"))
    return Ruling(faults, ["boulevard.slot-machine.place"])


def _card_faults(state: State, action: Action, clause: str) -> Iterator[Fault]:
    cards = record_of(state, ActionCards)
    card = cards and cards.cards[state.turn]
    if card != ("take-back" if isinstance(action, TakeBack) else "reroll"):
        yield ("boulevard.action-cards.once" if card == "used" else clause,)
    if isinstance(action, TakeBack):
        colours = {bet.colour for bet in state.casinos[action.casino - 1].bets}
        if state.turn not in colours:
            yield colours and "boulevard.action-cards.own-dice", clause


def choices(state: State) -> list[Action]:
    """List everything that a player might choose, the legal choices among them."""
    if isinstance(state.phase, Kicking):
        seats = range(state.setup.players)
        return [Kick(WHITE), *(Kick(seat, kind) for seat in seats for kind in (PLAIN, LARGE))]
    if not isinstance(state.phase, Choosing):
        return []
    variants = state.setup.variants
    return [
        *map(Place, FACES),
        *(map(Slot, FACES) if "slot-machine" in variants else ()),
        *([Reroll(), *map(TakeBack, FACES)] if "action-cards" in variants else ()),
    ]


def probes(state: State) -> list[Action]:
    """List actions on both sides of the line between legal and illegal."""
    near: list[Action] = choices(state)
    if dice := [Die(2, kind) for kind in dice_due(state)]:
        swapped = Die(2, PLAIN if dice[-1].kind != PLAIN else WHITE_DIE)
        rolls = (dice[1:], dice[:-1], [*dice, dice[0]], [*dice[:-1], swapped])
        near += map(Roll, filter(None, rolls))
    elif isinstance(state.phase, Dealing | Replacing):
        near += map(Deal, sorted({*box(state.setup).bills, 100_000} - set(state.deck))[-12:])
    elif isinstance(state.phase, DealingBonusCards):
        near += map(DealBonusCard, range(10_000, 110_001, 10_000))
    elif isinstance(state.phase, DealingActionCards):
        near.append(DealActionCard("take-back"))
    return [*near, *_ONE_OF_EACH]
