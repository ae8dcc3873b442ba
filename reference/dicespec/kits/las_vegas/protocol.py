"""Las Vegas in the protocol: where its clauses show, and programs that deal from ``bills``."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from random import Random
from types import MappingProxyType
from typing import Any

from dicespec import las_vegas
from dicespec.core.game import State
from dicespec.engine.parts import protocol
from dicespec.engine.parts.protocol import Exchange, Fits, Message, Question, Reading
from dicespec.engine.step import Step, attempt
from dicespec.formats import Record
from dicespec.kits.las_vegas import payout_requests
from dicespec.las_vegas import Deal
from dicespec.las_vegas.events import Reshuffled
from dicespec.las_vegas.state import Dealing, Rolling

WINNINGS = "won money"
DICE = "hands casinos.dice"
ANY_DICE = f"{DICE}; white large casinos.white casinos.large casinos.faces casinos.white_faces"
BILLS = "casinos.bills"
DEAL = f"{BILLS}; expects"
#: What changes if a round ends at the wrong time.
ROUND = f"round turn expects winners {BILLS} {DICE} {WINNINGS}"

_SHOWN_IN = {
    "": DICE,
    "vegas.setup.deck": f"{DEAL} winners {WINNINGS}",
    "vegas.setup.bills": BILLS,
    "vegas.setup.first-player": "turn",
    "vegas.deal": DEAL,
    "vegas.turn.first": "turn",
    "vegas.turn.order": "turn",
    "vegas.turn.skip": f"turn; {ROUND}",
    "vegas.payout": WINNINGS,
    "vegas.payout.when": f"{WINNINGS}; {ROUND}",
    "vegas.round.first-player": "turn",
    "vegas.round.new-deal": f"expects {BILLS}",
    "vegas.end": "winners",
    "vegas.end.four-rounds": "winners; round turn expects",
}


class GameProtocol(protocol.GameProtocol):
    """A program is sent each bill as an action, or else deals from the list in ``start``."""

    result = ("expects", "won", "money", "winners")
    before_the_deal = ("round", "won", "money")
    sorted_fields = ("bills", "won", "winners")
    answers = MappingProxyType({"payout": payout_requests.answer})

    def shown_in(self) -> dict[str, str]:
        return _SHOWN_IN

    def questions(self, rng: Random | None = None) -> Iterable[Question]:
        return payout_requests.payouts(rng)

    def is_sent_as_position(self, state: State) -> bool:
        return isinstance(state.phase, Rolling)

    def awaits_bill(self, state: Any) -> bool:
        """Whether a bill is dealt next, and not a card."""
        return isinstance(state.phase, Dealing)

    def start_fields(self, exchanges: Sequence[Exchange]) -> Message:
        """List the whole deck, beginning with the bills that the game deals."""
        steps = [step for exchange in exchanges for step in exchange.steps]
        opening = steps[0].before if steps else exchanges[0].after
        state: Any = opening or las_vegas.start(las_vegas.Setup(2))
        dealt = [s.action.bill for s in steps if isinstance(s.action, Deal) and not s.refusal]
        top = dealt[: len(state.deck)]
        rest = Counter(las_vegas.start(state.setup).deck) - Counter(top)
        return {"bills": [b if type(b) is int else str(b) for b in (*top, *rest.elements())]}

    def has_dealt(self, view: Message) -> bool | None:
        with suppress(LookupError, TypeError):
            return bool(view["casinos"][0]["bills"])
        return True if view.get("expects", "deal") != "deal" else None

    def dealt_by_program(self, exchanges: Sequence[Exchange], record: Record) -> list[Exchange]:
        """Fold each deal into the exchange before it.

        The list orders neither the returned bills nor the deck of a position, so the game ends
        where it would reach them.
        """
        start, *rest = self._with_last_deal(exchanges)
        folded, reshuffled = [start], False
        for exchange in rest:
            (step,), last = exchange.steps, folded[-1]
            if step.refusal and (isinstance(step.action, Deal) or self.awaits_bill(step.before)):
                continue
            if not isinstance(step.action, Deal):
                folded.append(exchange)
            elif record.position is not None or (reshuffled and len(set(step.before.deck)) > 1):
                dealing = isinstance(step.before.phase, Dealing)
                return folded[:-1] + [last._replace(blind=True)] * dealing
            else:
                folded[-1] = last._replace(steps=(*last.steps, step), after=step.after)
            reshuffled = reshuffled or Reshuffled in map(type, exchange.events)
        return folded

    def _with_last_deal(self, exchanges: Sequence[Exchange]) -> list[Exchange]:
        """Deal on, if the game stops part of the way through a deal."""
        game, rng = list(exchanges), Random(0)
        while (state := game[-1].after) and self.awaits_bill(state):
            step = attempt(state, self.game.sample(state, rng))
            game.append(Exchange(len(game), step.action, (step,), step.after))
        return game

    def other_reading(
        self, game: Sequence[Exchange], kind: str, agreed: Iterable[Step[Any]], fits: Fits
    ) -> Reading | None:
        """Find the nearest deck in which a disputed bill could, or could not, have been dealt."""
        step = game[-1].steps[0]
        deal, deck = step.action, dict(step.before.setup.deck)
        disputed = kind in {"refused", "accepted"} and self.awaits_bill(step.before)
        if not (disputed and isinstance(deal, Deal) and deal.bill in deck):
            return None
        # Once the returned bills are the deck, a count of what is left says nothing of the box.
        if any(Reshuffled in map(type, exchange.events) for exchange in game):
            return None
        more = 1 if step.refusal else -step.before.deck.count(deal.bill)
        for other in agreed:
            alike = other.action == deal and other.before.setup.deck == step.before.setup.deck
            left = other.before.deck.count(deal.bill) + more
            if alike and self.awaits_bill(other.before) and (left > 0) == bool(other.refusal):
                return None
        deck[deal.bill] += more
        return Reading("deck", ",".join(f"{bill}:{count}" for bill, count in deck.items()))
