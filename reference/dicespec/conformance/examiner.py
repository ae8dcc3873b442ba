"""Put games and casinos to a program, and note where its replies go wrong."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any, Literal

from attrs import Factory, define, evolve

from dicespec import las_vegas, ricochet
from dicespec.conformance.blame import traced
from dicespec.conformance.comparison import (
    Comparison,
    Mismatch,
    compare,
    same,
    taken_apart,
)
from dicespec.conformance.payouts import last_turn
from dicespec.conformance.program import Breakdown
from dicespec.conformance.server import Responder
from dicespec.core.errors import RuleViolation
from dicespec.core.game import State
from dicespec.engine.protocol import Casino, Exchange, Message, Reading, Steps
from dicespec.engine.step import Step
from dicespec.formats import Record, position
from dicespec.formats.records import steps_of
from dicespec.kits.las_vegas.protocol import (
    dealt_on,
    deck_order,
    is_dealing,
    is_shuffled,
)
from dicespec.sampling.games import LONGEST_GAME, hasty, tried
from dicespec.sampling.reducer import Follower
from dicespec.sampling.scope import is_playable

DECK = "vegas.setup.deck"


def exchanges_of(record: Record) -> list[Exchange]:
    """Play a record on the reference, going on past refusals. The first exchange is ``start``."""
    try:
        steps = list(steps_of(record))
        start = Exchange(after=steps[0].before if steps else record.start())
    except RuleViolation as refusal:
        return [Exchange(refusal=refusal.with_traceback(None))]
    return [start, *map(Exchange.of, steps)]


def legal_until_last(record: Record, but: int = 0) -> Record:
    """Leave out the illegal actions, except for the last action and action number ``but``."""
    played = enumerate(exchanges_of(record)[1:], 1)
    kept = (each for n, each in played if not each.refusal or n in {but, len(record.actions)})
    return evolve(record, actions=tuple(str(each.action) for each in kept))


def start_request(record: Record, exchanges: Sequence[Exchange] = ()) -> Message:
    """Return the ``start`` request of a record, with the bills of its ``exchanges`` if given."""
    request: Message = {"op": "start", "game": record.game, "players": record.players}
    request |= {"variants": list(record.variants), "rulings": dict(record.rulings)}
    if record.first is not None:
        request["first"] = record.first
    if record.position is not None:
        state = exchanges_of(evolve(record, actions=()))[0].after
        fields = position(state) if state else record.position
        request["position"] = {key: value for key, value in fields.items() if value is not None}
    if exchanges and record.game == las_vegas.NAME:
        bills = (deal.bill for deal in deck_order(exchanges))
        request["bills"] = [bill if type(bill) is int else str(bill) for bill in bills]
    return request


def answer_of(reply: Message) -> str:
    """Tell what kind of reply this is. A key whose value is null or false is as good as absent."""
    shows = any(name in reply for name in ("view", "legal", "won", "refuses"))
    for name in ("unsupported", "refused") + (() if shows else ("error",)):
        if reply.get(name) or (name in reply and not shows):
            return name
    return "shown" if shows and isinstance(reply.get("view") or {}, dict) else "nothing"


def is_a_choice(exchange: Exchange) -> bool:
    """Whether a request is a player's choice, legal or not, at a table that waits for one."""
    is_choice = isinstance(exchange.action, las_vegas.Choice | ricochet.Choice)
    return is_choice and exchange.steps[0].before.expects == "choice"


def broke(breakdown: Breakdown, subject: Exchange, due: Message) -> Mismatch:
    """Turn a breakdown into the mismatch of the request that it happened on."""
    kind, message = breakdown.kind, breakdown.message
    return Mismatch(kind, subject, due, {kind: message}, message, stderr=breakdown.stderr)


@define
class Played:
    """The replies to one game or casino: those that agreed, were wrong, or were no answer.

    ``withheld`` says that some requests could not be sent to a program of its kind, and
    ``cut_short`` that a mismatch ended the game.
    """

    agreed: list[Exchange] = Factory(list)
    mismatches: list[Mismatch] = Factory(list)
    declined: list[Exchange] = Factory(list)
    withheld: bool = False
    cut_short: bool = False
    #: The fields that were left out, and the clauses that a reply has borne out.
    left_out: set[str] = Factory(set)
    checked: set[str] = Factory(set)
    #: The comparison of the last reply, unless that was a refusal.
    last: Comparison | None = None
    #: The fields that have differed, and the steps so far.
    wrong: set[str] = Factory(set)
    steps: list[Step[Any]] = Factory(list)
    #: The table to go on from, and the number of steps before it was last the program's own.
    table: State | None = None
    resumed_at: int | None = None

    @property
    def course(self) -> object:
        """All that tells one play of a game from another."""
        return len(self.agreed), [(each.kind, each.got) for each in self.mismatches]

    def keep(self, mismatch: Mismatch, record: Record, sent: Exchange) -> None:
        """Note a mismatch with its game, unless it is more of what has gone wrong there already."""
        fields, steps = mismatch.fields, self.steps
        since: Steps = () if self.resumed_at is None else steps[self.resumed_at :]
        if mismatch.kind in {"view", "legal", "form"}:
            again, self.wrong = fields & self.wrong, self.wrong | fields
            # If a field is wrong again at once, the table that was taken over was misread.
            if again and (again == fields or self.table or since == [*sent.steps]):
                return
        if "winners" in fields and mismatch.subject is not sent:  # By the program's own winnings.
            since = since or sent.steps
        if mismatch.kind == "refused" and sent.action and len(sent.steps) == 1:
            mismatch = traced(mismatch, steps, self.left_out | {"returned"})
        record = evolve(record, actions=tuple(str(s.action) for s in steps), names=(), expect={})
        self.mismatches.append(evolve(mismatch, record=record, since=since))


@define
class Examiner:
    """Asks one program about one game. It may deal for itself, and need not validate.

    It has been found to play by the ``assumed`` switches when it is told the ``pinned`` ones.
    """

    program: Responder
    pinned: Mapping[str, Any]
    assumed: Mapping[str, Any] = Factory(dict)
    deals: bool = False
    refuses: bool | Literal["choices"] = True
    #: What is wrong with its own deck, or ``None`` if it has never shown one.
    deck_faults: list[Mismatch] | None = None

    def validates(self, exchange: Exchange) -> bool:
        """Whether the program undertakes to refuse such a request, if it is illegal."""
        return is_a_choice(exchange) if self.refuses == "choices" else bool(self.refuses)

    def read(self, record: Record) -> Record:
        """Return the set-up that the program plays when it is told this one."""
        for name, value in self.assumed.items():
            other = evolve(record, rulings={**record.rulings, name: value})
            if (name in self.pinned or name not in record.rulings) and is_playable(other):
                record = other
        return record

    def told(self, record: Record) -> Record:
        """Return the set-up that the program must be told, to play this one."""
        rulings = {n: v for n, v in record.rulings.items() if self.assumed.get(n) != v}
        pinned = {name: self.pinned[name] for name in self.assumed if name in self.pinned}
        return evolve(record, rulings=rulings | pinned) if self.assumed else record

    def send(self, request: Message) -> Message:
        """Get a reply, and note what a ``start`` says of illegal requests and the deck."""
        reply = self.program(request)
        if request["op"] == "start" and answer_of(reply) == "shown":
            said = reply.get("refuses")
            self.refuses = "choices" if said == "choices" else said is not False
            if isinstance(own := reply.get("own_deck"), list) and not self.deck_faults:
                self.deck_faults = [*_wrong_deck(own, request)]
        return reply

    def ask(self, casino: Casino) -> Played:
        """Ask for one payout."""
        played, request = Played(), casino.request()
        for mismatch in self._judge(Exchange(casino=casino), request, played):
            played.mismatches.append(evolve(mismatch, record=last_turn(casino), request=request))
        return played

    def play(self, record: Record, told: Record | None = None, *, resume: bool = False) -> Played:
        """Play a record until the two tables part, trying its illegal actions on the way.

        ``told`` gives the program other variants and switches than the reference has. With
        ``resume``, the game goes on from the program's own table wherever it can.
        """
        played, planned, told = Played(), exchanges_of(record), self.told(told or record)
        start = start_request(record, planned)
        start |= {"variants": list(told.variants), "rulings": dict(told.rulings)}
        for exchange in self._script(record, planned, played):
            if exchange.refusal and not self.validates(exchange):
                played.withheld = True
                continue
            played.steps += exchange.steps
            request = {"op": "apply", "action": str(exchange.action)} if exchange.action else start
            found = self._judge(exchange, request, played)
            for mismatch in found:
                played.keep(evolve(mismatch, request=start, assumed=self.assumed), record, exchange)
            if not exchange.refusal and played.declined[-1:] == [exchange]:
                break
            if any(each.kind not in {"legal", "form"} for each in found):  # The tables have parted.
                if not (resume and played.table):
                    played.cut_short = True
                    break
                played.resumed_at = len(played.steps)
        return played

    def _script(
        self, record: Record, planned: list[Exchange], played: Played
    ) -> Iterator[Exchange]:
        """Yield the exchanges of a record, with the deals of a program that makes its own."""
        order = deck_order(planned) if self.deals and record.position is None else ()
        rest = [each for each in planned[1:] if not (self.deals and is_dealing(each.steps[0]))]
        played.withheld = bool(planned[-1].refusal) and planned[-1] not in (planned[0], *rest[-1:])
        for exchange in _followed([planned[0], *rest], played):
            deals = self.deals and not exchange.refusal
            if sent := dealt_on(exchange._replace(order=order)) if deals else exchange:
                yield sent
            spent = sent and is_shuffled(sent)
            # A view does not show what a program that went its own way has put under its deck.
            if not sent or sent.blind or (spent and played.resumed_at is not None):
                played.withheld = True
                return
            order = () if spent else order

    def _judge(self, exchange: Exchange, request: Message, played: Played) -> list[Mismatch]:
        """Send a request, enter the reply as agreed or declined, or else return what is wrong."""
        refusal, casino, played.table, played.last = exchange.refusal, exchange.casino, None, None
        due = {"refused": refusal.clause} if refusal else {"accepted": True}
        try:
            reply = self.send(request)
        except Breakdown as breakdown:
            return [broke(breakdown, exchange, due)]
        answer = answer_of(reply)
        unpaid = casino and answer == "shown" and "won" not in reply
        if answer == "unsupported" or (refusal and answer == "error") or unpaid:
            played.declined.append(exchange)
        elif answer in {"error", "nothing"} or (casino and answer == "refused"):
            return [Mismatch("error", exchange, due, {"reply": reply})]
        elif answer == "refused" and refusal:
            played.agreed.append(exchange)
            played.checked.add(refusal.clause)
        elif answer == "refused":
            return [Mismatch("refused", exchange, due, {"refused": reply["refused"]})]
        elif not refusal:
            return (_paid if casino else _compared)(exchange, reply, played)
        elif self.validates(exchange):
            return [Mismatch("accepted", exchange, due, {"accepted": True})]
        return []


def _wrong_deck(own: list[object], request: Message) -> Iterator[Mismatch]:
    """Hold the deck that a program would have shuffled against the ``bills`` that it was sent."""
    due, got = (Counter(map(str, bills)) for bills in (request.get("bills", own), own))
    if differ := sorted((due - got) | (got - due)):
        box = {str(bill): count for bill, count in las_vegas.Setup(2, deck=2018).deck}
        ours, theirs = ({"deck": {bill: deck[bill] for bill in differ}} for deck in (due, got))
        message = f"The program shuffles a wrong deck, of {len(own)} bills. These counts differ."
        reading = Reading("deck", "2018") if got == box else None
        yield Mismatch("deal", Exchange(), ours, theirs, message, clauses=(DECK,), reading=reading)


def _paid(exchange: Exchange, reply: Message, played: Played) -> list[Mismatch]:
    assert exchange.casino
    due = list(las_vegas.score_casino(*exchange.casino).won)
    if not same(due, reply["won"]):
        return [Mismatch("payout", exchange, {"won": due}, {"won": reply["won"]})]
    played.agreed.append(exchange)
    return []


def _compared(exchange: Exchange, reply: Message, played: Played) -> list[Mismatch]:
    assert exchange.after
    played.last = found = compare(exchange.after, reply, blind=exchange.blind)
    played.left_out |= found.left_out
    mismatches, played.table = taken_apart(exchange, reply, found)
    if found.agreed and not mismatches:
        played.agreed.append(exchange)
        cited = {event.clause for event in exchange.events}
        played.checked.update(
            filter(found.shows, cited) if found.left_out or exchange.blind else cited
        )
    untidy = found.untidy.items()
    return [Mismatch("form", exchange, {n: a}, {n: b}) for n, (a, b) in untidy] + mismatches


def _followed(planned: list[Exchange], played: Played) -> Iterator[Exchange]:
    """Keep to a plan or, from the program's own table, as near to it as the rules allow."""
    rest = iter(planned)
    for exchange in rest:
        yield exchange
        if played.resumed_at is not None:
            break
    if played.table and (plan := [each.steps[0] for each in rest if not each.refusal]):
        follower, rng = Follower(played.table, plan, hasty), Random(0)
        # It may now take longer to reach the end.
        for _ in range(LONGEST_GAME if plan[-1].after.is_over else len(plan)):
            if not played.table or played.table.is_over:
                return
            if not (step := tried(played.table, follower(played.table, rng))).refusal:
                yield Exchange.of(step)
