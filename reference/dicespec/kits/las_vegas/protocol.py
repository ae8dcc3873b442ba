"""Las Vegas in the protocol: where its clauses show, and programs that deal from ``bills``."""

from collections import ChainMap, Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from itertools import accumulate, chain
from random import Random
from typing import Any

from attrs import evolve, frozen

from dicespec import las_vegas
from dicespec.core.game import Action, Event, State
from dicespec.core.house import Amended, replacing
from dicespec.engine.kit import nearest
from dicespec.engine.protocol import Exchange, GameProtocol, Message, Reading, Steps
from dicespec.engine.step import Step, attempt
from dicespec.kits.las_vegas import notation
from dicespec.kits.las_vegas.oracle import awaited, awards, places
from dicespec.kits.las_vegas.variants import variants
from dicespec.las_vegas import PLAIN, WHITE_DIE, Deal, Die, Roll
from dicespec.las_vegas.deal import short_casino
from dicespec.las_vegas.dice import Colour
from dicespec.las_vegas.events import BillsReturned
from dicespec.las_vegas.state import DEALING, ROLLING, Bills, Dealing, Extra, largest_first

WINNINGS = "won money"
PAYOUT = f"{WINNINGS}; winners rival_won rival_money"
DICE = "hands casinos.dice"
ANY_DICE = f"{DICE} white casinos.white; large casinos.large casinos.faces casinos.white_faces"
BILLS = "casinos.bills"
DEAL = f"{BILLS}; expects casinos.rainbows"
#: No view shows the deck, so its clauses are put to the test only by what is dealt.
DECK = f"{DEAL} deck"
#: What changes if a round ends at the wrong time.
ROUND = f"round turn expects winners white casinos.white {BILLS} {DICE} {WINNINGS}"

_RESHUFFLE = "vegas.deal.reshuffle"
#: The fields that are compared when nothing fixes the bills that a program deals next.
BEFORE_THE_DEAL = ("round", "won", "money")
_SHOWN_IN = {
    "": DICE,
    "vegas.setup.deck": f"{DECK} winners {WINNINGS}",
    "vegas.setup.bills": f"{BILLS}; deck",
    "vegas.setup.first-player": "turn",
    "vegas.deal": DEAL,
    "vegas.deal.random": DECK,
    "vegas.deal.returned": DECK,
    _RESHUFFLE: f"expects {DECK}",
    "vegas.turn.first": "turn",
    "vegas.turn.place": f"{DICE}; {ROUND}",
    "vegas.turn.order": "turn",
    "vegas.turn.skip": f"turn expects {WINNINGS}; {ROUND}",
    "vegas.payout": PAYOUT,
    "vegas.payout.when": f"round expects {WINNINGS}; {ROUND}",
    "vegas.payout.returned": f"{PAYOUT} returned",
    "vegas.round.first-player": "turn; round",
    "vegas.round.new-deal": f"expects {BILLS}",
    "vegas.end": "winners",
    "vegas.end.four-rounds": f"winners round expects; {ROUND}",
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


def _awaits_bill(state: Any) -> bool:
    """Whether a bill is dealt next, and not a card."""
    return Deal in awaited(state).kinds


def is_dealing(step: Step[Any]) -> bool:
    """Whether a step is part of a deal, and so not sent to a program that deals for itself."""
    return isinstance(step.action, Deal) or _awaits_bill(step.before)


def deck_order(exchanges: Sequence[Exchange]) -> tuple[Deal, ...]:
    """List the deals of the whole deck, beginning with those that a game makes."""
    state: Any = exchanges[0].after or las_vegas.start(las_vegas.Setup(2))
    dealt = [e.action.bill for e in exchanges if isinstance(e.action, Deal) and not e.refusal]
    top = dealt[: len(state.deck)]
    rest = Counter(las_vegas.start(state.setup).deck) - Counter(top)
    return tuple(map(Deal, (*top, *rest.elements())))


def is_shuffled(exchange: Exchange) -> bool:
    """Whether the deck is made anew, from the returned bills or by a house rule."""
    rules = (event.rule for event in exchange.events if isinstance(event, Amended))
    by_a_rule = bool(replacing(rules, "next_deck"))
    return by_a_rule or any(event.clause == _RESHUFFLE for event in exchange.events)


def dealt_on(exchange: Exchange) -> Exchange | None:
    """Add the deals that a program makes next from its list, if anything can be compared then.

    The list orders neither the returned bills nor the deck of a position.
    """
    state: Any = exchange.after
    while state and _awaits_bill(state):
        if exchange.order and not is_shuffled(exchange):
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


def _could_win(broken: Set[str], seat: int, bills: Bills, stakes: Mapping[int, Any]) -> set[int]:
    """List what a seat could be paid at a casino, if these clauses of the payout were broken."""
    ranking, stake = places(stakes), stakes.get(seat)
    ties = "ties" in broken and len(ranking) < len(stakes)
    # The places that it could take. One past the last bill is paid nothing.
    spots, unpaid = {ranking.get(seat, len(bills))}, len(bills)
    if stake is None and "no-dice" in broken:
        spots.update(range(len(ranking) * (len(broken) < 2), unpaid))
    if stake is not None and ties:
        above = sum(stakes[colour] > stake for colour in ranking)
        spots.update([unpaid], range(above, sum(other >= stake for other in stakes.values())))
    if "most-dice" in broken and (seat in ranking or (stake is not None and ties)):
        spots.update(range(unpaid + (ranking.get(seat) == 0 or len(ranking) > len(bills))))
    amounts = {sum(bills[spot : spot + 1]) for spot in spots}
    if ties and seat not in ranking and stake is not None:  # Those who tie may share.
        level = [*stakes.values()].count(stake)
        amounts.update(total // level for spot in spots for total in accumulate(bills[spot:]))
    for spot in (spot for spot in spots if spot < unpaid or spot == ranking.get(seat)):
        if "runners-up" in broken:
            amounts.update([0, *bills[1:], sum(bills[spot:])] if spot else accumulate(bills))
        if "returned" in broken:
            spare = bills[len(ranking) :]
            amounts.update(sum(bills[spot : spot + 1]) + more for more in (*spare, sum(spare)))
    return amounts


def could_pay(
    clauses: Set[str], casinos: Sequence[tuple[Bills, Mapping[int, Any]]], more: Sequence[int]
) -> bool:
    """Whether breaches of these clauses could pay each seat so much more than its due.

    Each casino is given as its bills, largest first, and the stake of each colour that bet there.
    """
    broken = {clause.removeprefix("vegas.payout.") for clause in clauses}
    of_a_variant = any("." in clause for clause in broken)  # It may rank the colours in any way.
    for seat, excess in enumerate(more):
        sums = {0}
        for bills, stakes in casinos:
            due = awards(bills, places(stakes)).get(seat, 0)
            amounts = _could_win(broken, seat, bills, stakes) | {*(0, *bills) * of_a_variant}
            sums = {total + amount - due for total in sums for amount in amounts}
        if excess not in sums:
            return False
    return True


def could_have_stayed(events: Iterable[Event], got: Message) -> bool:
    """Whether each wrong pile still has the bills that nobody won there."""
    unwon = {f"casinos.{e.casino}.bills": e.bills for e in events if isinstance(e, BillsReturned)}
    shown = (path for path in unwon if isinstance(got.get(path), list))
    return all(bill in got[path] for path in shown for bill in unwon[path])


def _behind(steps: Steps) -> tuple[set[str], Steps]:
    """A roll shows a hand as the seat's last turn left it, and a deal what the deck still holds."""
    state, action = steps[-1].before, steps[-1].action
    if not (isinstance(action, Roll) and state.phase == ROLLING):
        return {"returned"} if isinstance(action, Deal) and not steps[-1].refusal else set(), steps
    hand, kinds = state.hands[state.turn], tuple(sorted(die.kind for die in action.dice))
    white = kinds.count(WHITE_DIE) - hand.count(WHITE_DIE)
    fields = {"white"} if white and white == len(kinds) - len(hand) else {"hands"}
    turns = (at for at, step in enumerate(steps[:-1]) if step.before.turn == state.turn)
    last = max((at for at in turns if steps[at].before.roll), default=0)
    return fields | ({"turn"} if kinds in state.hands else set()), steps[last:]


def _idle(way: int, state: Any, rng: Random) -> Action:
    """Put all the dice on one casino, where those who do the same tie."""
    legal = las_vegas.legal_actions(state)
    action: Action = rng.choice(legal) if legal else las_vegas.sample(state, rng)
    if isinstance(action, Roll):
        return Roll([Die(6 - way % 6, die.kind) for die in action.dice])
    return action


def _other_values(exchange: Exchange, got: Message) -> Iterator[Reading]:
    state: Any = exchange.steps[0].before if exchange.steps else exchange.after
    after: Any = exchange.after or state
    setup, action = state.setup, exchange.action
    if got.keys() & {"expects", "winners"} or after.round > state.round or state.is_over:
        # A log may name the winners on a line of their own, after the last round's payout.
        played = state.round - (not action and not state.is_over)
        yield Reading("rounds", played + (played == setup.rounds))
    with suppress(LookupError, TypeError, ValueError):
        more = int(got["hands"][0]) - sum(kind.colour is None for kind in after.hands[0])
        yield Reading("dice", setup.dice + more)
    if exchange.refusal and isinstance(action, Roll):
        yield Reading("dice", setup.dice + len(action.dice) - len(state.hands[state.turn]))
    if any(map(is_dealing, exchange.steps)):
        amounts = nearest(range(10_000, 210_000, 10_000), setup.minimum)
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
        if not state.is_over and set(state.hands) != {state.setup.ruleset.hand}:
            return None  # The program has ended the round early.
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
    sorted_fields=("bills", "won", "winners"),
    compared=_compared,
    idle=_idle,
    shown_in=_shown_in,
    behind=_behind,
    progress=lambda state: f"after the payout of round {state.round - 1}",
    other_values=_other_values,
    switched=_switched,
    first_fault=_first_fault,
    resumed=_resumed,
)
