"""The reference's side of one game, which can go on from a table that the program has shown."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from dicespec.conformance.exchanges import exchanges_of
from dicespec.core.game import Action, State
from dicespec.engine.protocol import Exchange
from dicespec.engine.step import Step
from dicespec.formats import Record
from dicespec.games import game_named
from dicespec.kits import kit_of
from dicespec.sampling.games import LONGEST_GAME, hasty
from dicespec.sampling.reducer import Follower, tried


class Script:
    """Yields the exchanges of a record, as they are for a program that ``deals`` or does not.

    ``left_out`` says that such a program could not be sent the whole record.
    """

    def __init__(self, record: Record, *, deals: bool) -> None:
        self.planned = exchanges_of(record)
        self.left_out = False
        self._protocol = kit_of(game_named(record.game)).protocol
        self._deals = deals
        self._order = () if record.position else self._protocol.deck_order(self.planned)
        self._table: State | None = None

    def resume(self, table: State) -> None:
        """Play on from this table, keeping as near to the record as the rules allow."""
        self._table = table

    def __iter__(self) -> Iterator[Exchange]:
        for number, exchange in enumerate(self.planned):
            if self._deals and exchange.action and self._protocol.is_dealing(exchange.steps[0]):
                self.left_out |= bool(exchange.refusal)
                continue
            if sent := self._dealt(exchange):
                yield sent
            if not sent or sent.blind:
                self.left_out = True
                return
            if self._table:
                yield from self._replanned(self._table, sent, self.planned[number + 1 :])
                return

    def _dealt(self, exchange: Exchange) -> Exchange | None:
        """Add the deals that the program makes, and note when the list of bills is used up."""
        if self._deals and not exchange.refusal:
            if not (dealt := self._protocol.dealt_on(exchange._replace(order=self._order))):
                return None
            exchange = dealt
        if self._reshuffles(exchange):
            self._order = ()
        return exchange

    def _reshuffles(self, exchange: Exchange) -> bool:
        return any(event.clause == self._protocol.reshuffle for event in exchange.events)

    def _replanned(self, table: State, last: Exchange, rest: list[Exchange]) -> Iterator[Exchange]:
        if self._deals:
            rest = [each for each in rest if not self._protocol.is_dealing(each.steps[0])]
        plan = [each.steps[0] for each in rest if not each.refusal]
        follower = Follower(table, plan, hasty, Random(0))
        if plan and plan[-1].after.is_over:  # It may now take longer to get there.
            rest += [next(each for each in reversed(rest) if not each.refusal)] * LONGEST_GAME
        for planned in islice(rest, LONGEST_GAME):
            assert self._table
            # The view does not show what the program has put under its deck.
            if self._reshuffles(last) or (self._table.is_over and not planned.refusal):
                return
            if step := self._step(self._table, planned, follower):
                exchange = Exchange(planned.number, step.action, (step,), step.after, step.refusal)
                if not (sent := self._dealt(exchange)) or sent.blind:
                    self.left_out = True
                    return
                self._table, last = sent.after, sent
                yield sent

    def _step(self, table: State, planned: Exchange, follower: Follower) -> Step[State] | None:
        """Take the next legal step, or an illegal one if it still breaks the same clause."""
        if not planned.refusal:
            step = follower.step(table)
            return None if step.refusal else step
        action: Action = planned.steps[0].action
        step = tried(table, action)
        alike = step.refusal and step.refusal.clause == planned.refusal.clause
        return step if alike and self._protocol.must_refuse(table, action) else None
