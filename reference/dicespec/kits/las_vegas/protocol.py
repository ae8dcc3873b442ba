"""Las Vegas in the protocol: where its clauses show, and programs that deal from ``bills``."""

from collections import ChainMap, Counter
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from itertools import chain
from random import Random
from typing import Any

from attrs import evolve, frozen

from dicespec import las_vegas
from dicespec.core.game import Action, State
from dicespec.engine.protocol import Exchange, GameProtocol, Message, Reading
from dicespec.engine.step import Step, attempt
from dicespec.kits.las_vegas import notation
from dicespec.kits.las_vegas.variant import variants
from dicespec.las_vegas import PLAIN, Deal, Die, Roll
from dicespec.las_vegas.deal import short_casino
from dicespec.las_vegas.dice import Colour
from dicespec.las_vegas.state import DEALING, ROLLING, Dealing, Extra, Rolling, largest_first

WINNINGS = "won money"
DICE = "hands casinos.dice"
ANY_DICE = f"{DICE}; white large casinos.white casinos.large casinos.faces casinos.white_faces"
BILLS = "casinos.bills"
DEAL = f"{BILLS}; expects casinos.rainbows"
#: No view shows the deck, so its clauses are put to the test only by what is dealt.
DECK = f"{DEAL} deck"
#: What changes if a round ends at the wrong time.
ROUND = f"round turn expects winners {BILLS} {DICE} {WINNINGS}"

_RESHUFFLE = "vegas.deal.reshuffle"
_SHOWN_IN = {
    "": DICE,
    "vegas.setup.deck": f"{DECK} winners {WINNINGS}",
    "vegas.setup.bills": f"{BILLS}; deck",
    "vegas.setup.first-player": "turn",
    "vegas.deal": DEAL,
    "vegas.deal.random": DECK,
    "vegas.deal.returned": DECK,
    "vegas.deal.reshuffle": DECK,
    "vegas.turn.first": "turn",
    "vegas.turn.order": "turn",
    "vegas.turn.skip": f"turn; {ROUND}",
    "vegas.payout": f"{WINNINGS}; rival_won rival_money",
    "vegas.payout.when": f"{WINNINGS}; {ROUND}",
    "vegas.round.first-player": "turn",
    "vegas.round.new-deal": f"expects {BILLS}",
    "vegas.end": "winners",
    "vegas.end.four-rounds": "winners; round turn expects",
}


@frozen
class Overpaid(Extra):
    """By seat, the money that a program shows beyond the bills that it is known to have won."""

    amounts: tuple[int, ...]

    def money(self, colour: Colour) -> int:
        """Return a seat's excess."""
        return self.amounts[colour] if colour < len(self.amounts) else 0


def _shown_in() -> dict[str, str]:
    """Join the base game's table with every variant's."""
    return dict(ChainMap(*(dict(variant.shown_in) for variant in variants()), _SHOWN_IN))


def _compared(state: Any, result: Message, theirs: Message) -> tuple[Message, Message]:
    level = state.money.count(max(state.money)) > 1
    if level and any(isinstance(extra, Overpaid) for extra in state.extras):
        del result["winners"]  # The tie-break counts bills.
    return result, theirs


def _is_sent_as_position(state: State) -> bool:
    return isinstance(state.phase, Rolling)


def _awaits_bill(state: Any) -> bool:
    """Whether a bill is dealt next, and not a card."""
    others = (phase for each in variants(state.setup.variants) for phase in each.bill_phases)
    return isinstance(state.phase, (Dealing, *others))


def _about_the_deck() -> set[str]:
    return {clause for clause, fields in _shown_in().items() if "deck" in fields.split()}


def _deck_order(exchanges: Sequence[Exchange]) -> tuple[Deal, ...]:
    steps = [step for exchange in exchanges for step in exchange.steps]
    opening = steps[0].before if steps else exchanges[0].after
    state: Any = opening or las_vegas.start(las_vegas.Setup(2))
    dealt = [s.action.bill for s in steps if isinstance(s.action, Deal) and not s.refusal]
    top = dealt[: len(state.deck)]
    rest = Counter(las_vegas.start(state.setup).deck) - Counter(top)
    return tuple(map(Deal, (*top, *rest.elements())))


def _start_fields(exchanges: Sequence[Exchange]) -> Message:
    bills = (deal.bill for deal in _deck_order(exchanges))
    return {"bills": [bill if type(bill) is int else str(bill) for bill in bills]}


def _has_dealt(view: Message) -> bool | None:
    with suppress(LookupError, TypeError):
        return bool(view["casinos"][0]["bills"])
    return True if view.get("expects", "deal") != "deal" else None


def _is_dealing(step: Step[Any]) -> bool:
    return isinstance(step.action, Deal) or _awaits_bill(step.before)


def _dealt_on(exchange: Exchange) -> Exchange | None:
    """The list orders neither the returned bills nor the deck of a position."""
    state: Any = exchange.after
    while state and _awaits_bill(state):
        spent = any(event.clause == _RESHUFFLE for event in exchange.events)
        if exchange.order and not spent:
            step = attempt(state, exchange.order[-len(state.deck)])
        elif len(set(state.deck)) == 1:
            step = attempt(state, Deal(state.deck[0]))
        else:
            return exchange._replace(blind=True) if isinstance(state.phase, Dealing) else None
        if step.refusal:
            return None
        state = step.after
        exchange = exchange._replace(steps=(*exchange.steps, step), after=state)
    return exchange


def _is_choice(action: Action) -> bool:
    return isinstance(action, las_vegas.Choice)


def _idle(state: Any, rng: Random, way: int) -> Action:
    """Put all the dice on one casino, where those who do the same tie."""
    legal = las_vegas.legal_actions(state)
    action: Action = rng.choice(legal) if legal else las_vegas.sample(state, rng)
    if isinstance(action, Roll):
        return Roll([Die(6 - way % 6, die.kind) for die in action.dice])
    return action


def _other_values(exchange: Exchange, got: Message) -> Iterator[Reading]:
    state: Any = exchange.steps[0].before if exchange.steps else exchange.after
    setup, action, after = state.setup, exchange.action, exchange.after or state
    if "expects" in got or "winners" in got or state.is_over:
        # A log may name the winners on a line of their own, after the last round's payout.
        played = state.round - (not action and not state.is_over)
        yield Reading("rounds", played + (played == setup.rounds))
    with suppress(LookupError, TypeError, ValueError):
        more = int(got["hands"][0]) - sum(kind.colour is None for kind in after.hands[0])
        yield Reading("dice", setup.dice + more)
    if exchange.refusal and isinstance(action, Roll):
        yield Reading("dice", setup.dice + len(action.dice) - len(state.hands[state.turn]))
    if any(map(_is_dealing, exchange.steps)):
        amounts = sorted(range(10_000, 210_000, 10_000), key=lambda n: abs(n - setup.minimum))
        yield from (Reading("minimum", dollars) for dollars in amounts)
    if isinstance(action, Deal) and _awaits_bill(state) and action.bill in dict(setup.deck):
        # The nearest deck in which the disputed bill could, or could not, have been dealt.
        deck = dict(setup.deck)
        deck[action.bill] += 1 if exchange.refusal else -state.deck.count(action.bill)
        yield from (Reading("deck", "2018"), Reading("deck", tuple(deck.items())))


def _switched(state: Any, setup: Any) -> State:
    deck = state.deck
    if setup.deck != state.setup.deck:
        more = Counter(deck) + Counter(dict(setup.deck)) - Counter(dict(state.setup.deck))
        deck = largest_first(more.elements())
    other: State = evolve(state, setup=setup, deck=deck)
    return other


def _first_fault(fields: frozenset[str]) -> frozenset[str]:
    """What is won at the end of a round has no say in who starts the next."""
    return fields if {"round", "expects"} & fields else fields & {"won", "money"} or fields


def _resumed(state: Any, table: Message, wrong: Set[str], unseen: Set[str]) -> State | None:
    """Take over the winnings, the turn and the piles, and in the base game the dice too."""
    if wrong & {"hands", "casinos.dice", "expects"}:
        hidden = unseen & {"hands", "casinos", "casinos.dice"} and wrong - {BILLS, "expects"}
        if state.setup.variants or state.roll or state.is_over or hidden:
            return None
        hands = tuple((PLAIN,) * dice for dice in table["hands"])
        phase = DEALING if table["expects"] == "deal" else ROLLING
        state = evolve(state, hands=hands, phase=phase)
    if wrong & {"casinos.dice", BILLS}:
        if state.setup.variants and state.phase == DEALING:
            return None
        state = _with_casinos(state, table["casinos"])
    if state.phase == DEALING and not (state.deck and short_casino(state)):
        return None
    if wrong & {"won", "money"}:
        state = _with_winnings(state, table, unseen)
    # What a variant does before the first roll, such as dealing cards, has its own order.
    plain = all(isinstance(extra, Overpaid) for extra in state.extras) and not state.roll
    if "turn" in wrong and (plain or state.phase == ROLLING):
        state = evolve(state, turn=table["turn"])
    holds_dice = state.turn in range(state.setup.players) and state.hands[state.turn]
    return state if holds_dice or not wrong - {"won", "money"} else None


def _with_casinos(state: las_vegas.State, shown: Sequence[Message]) -> las_vegas.State:
    """Lay the casinos out afresh. Their bills come from the deck, if it has them."""
    casinos = tuple(notation.casino(state.setup, n, each) for n, each in enumerate(shown, 1))
    old, new = (Counter(chain(*(c.bills for c in some))) for some in (state.casinos, casinos))
    deck = Counter(state.deck) + old - new
    return evolve(state, casinos=casinos, deck=largest_first(deck.elements()))


def _with_winnings(state: las_vegas.State, table: Message, unseen: Set[str]) -> las_vegas.State:
    """Give each seat the bills that it shows, and note any money that they do not account for."""
    won = (*map(tuple, table["won"]), *state.won[state.setup.players :])
    returned = Counter(chain(state.returned, *state.won)) - Counter(chain(*won))
    extras = tuple(extra for extra in state.extras if not isinstance(extra, Overpaid))
    state = evolve(state, won=won, returned=largest_first(returned.elements()), extras=extras)
    more = tuple(theirs - ours for theirs, ours in zip(table["money"], state.money, strict=True))
    # With a variant, money that no bill accounts for may be one of its own pieces.
    if any(more) and "money" not in unseen and ("won" in unseen or not state.setup.variants):
        state = evolve(state, extras=(*extras, Overpaid(more)))
    return state.setup.ruleset.ending(state, ())[0] if state.is_over else state


PROTOCOL = GameProtocol(
    result=("expects", "won", "money", "winners"),
    before_the_deal=("round", "won", "money"),
    sorted_fields=("bills", "won", "winners"),
    reshuffle=_RESHUFFLE,
    shown_in=_shown_in,
    compared=_compared,
    is_sent_as_position=_is_sent_as_position,
    is_choice=_is_choice,
    idle=_idle,
    other_values=_other_values,
    switched=_switched,
    first_fault=_first_fault,
    resumed=_resumed,
    start_fields=_start_fields,
    deck_order=_deck_order,
    has_dealt=_has_dealt,
    is_dealing=_is_dealing,
    dealt_on=_dealt_on,
    about_the_deck=_about_the_deck,
)
