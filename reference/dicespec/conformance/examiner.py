"""Put games and questions to a program, and note where its replies go wrong."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from random import Random
from typing import Any, Literal

from attrs import Factory, define, evolve

from dicespec.conformance.comparison import (
    Comparison,
    Mismatch,
    Subject,
    compare,
    exchanges_of,
    flattened,
    same,
    shown_in,
    start_request,
    taken_apart,
)
from dicespec.conformance.payouts import Question
from dicespec.conformance.program import Breakdown
from dicespec.conformance.readings import is_a_choice
from dicespec.conformance.refitting import makes_point
from dicespec.conformance.server import Responder
from dicespec.core.game import Action, Game, State
from dicespec.engine.protocol import Exchange, GameProtocol, Message
from dicespec.engine.step import Step
from dicespec.formats import Record
from dicespec.games import game_named
from dicespec.kits import kit_for, kit_of
from dicespec.sampling.games import LONGEST_GAME, hasty
from dicespec.sampling.reducer import Follower, tried
from dicespec.sampling.scope import is_playable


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


@define
class Outcome:
    """The replies that agreed, and those that did not.

    ``declined`` holds the requests that the program did not take up. ``withheld`` says that some
    could not be sent to a program of its kind, and ``cut_short`` that a mismatch ended the game.
    """

    agreed: list[Subject] = Factory(list)
    mismatches: list[Mismatch] = Factory(list)
    left_out: set[str] = Factory(set)
    declined: list[Subject] = Factory(list)
    withheld: bool = False
    cut_short: bool = False
    #: The clauses that a reply has borne out, and the last comparison unless a refusal came after.
    checked: set[str] = Factory(set)
    last: Comparison | None = None
    #: Each field that has differed, with the number of the last action at which it did.
    wrong: dict[str, int] = Factory(dict)
    #: The table to go on from after the last reply's difference, and the steps since one did so.
    table: State | None = None
    since: list[Step[Any]] | None = None

    def keep(self, mismatch: Mismatch, record: Record, sent: Sequence[Exchange]) -> None:
        """Note a mismatch with its game, unless it is more of what has gone wrong there already."""
        fields, last = mismatch.fields, sent[-1]
        if mismatch.kind in {"view", "legal"}:
            again = fields & self.wrong.keys()
            self.wrong |= dict.fromkeys(fields, last.last_number)
            # If a field is wrong again at once, the table that was taken over was misread.
            misread = self.since == [*last.steps]
            if again and (again == fields or self.table or misread):
                return
        elif any(mismatch.kind == earlier.kind for earlier in self.mismatches):
            return
        since = tuple(self.since or ())
        if "winners" in fields and mismatch.subject is not last:  # By the program's own winnings.
            since = since or last.steps
        if since:
            sent = [each for each in sent if not each.refusal or each is last]
        actions = tuple(str(step.action) for step in _steps_to(mismatch, sent))
        record = evolve(record, actions=actions, names=(), expect={})
        self.mismatches.append(evolve(mismatch, record=record, since=since))

    def spoilt(self, record: Record, aims: Sequence[str], point: int) -> set[str]:
        """Name the aims of a directed case that its mismatches leave in doubt."""
        wrong = {field for field, number in self.wrong.items() if number >= point}
        if self.cut_short or "legal" in wrong:
            return set(aims)
        if aims and self.since:
            goal = exchanges_of(record)[-1].steps[-1]
            if not any(makes_point(step, goal, aims) for step in self.since):
                return set(aims)
        protocol = kit_of(game_named(record.game)).protocol
        return {aim for aim in aims if wrong & (shown_in(protocol, aim)[0] or wrong)}


def _steps_to(mismatch: Mismatch, sent: Sequence[Exchange]) -> list[Step[Any]]:
    """List the game up to a mismatch, but not a deal after it that has no part in it."""
    steps, last = [step for exchange in sent for step in exchange.steps], sent[-1]
    if deals := last.last_number - last.number:
        state = steps[-deals].before
        before = flattened(state)
        settled = [(name, before[name]) for name in kit_for(state.setup).protocol.before_the_deal]
        if mismatch.kind == "refused" or all(e in settled for e in mismatch.expected.items()):
            del steps[-deals:]
    return steps


Answer = Literal["unsupported", "refused", "error", "shown", "nothing"]


def answer_of(reply: Message) -> Answer:
    """Tell what kind of reply this is. A key whose value is null or false is as good as absent."""
    shows = any(name in reply for name in ("view", "legal", "won", "refuses"))
    declines: tuple[Answer, ...] = ("unsupported", "refused") + (() if shows else ("error",))
    for name in declines:
        if reply.get(name) or (name in reply and not shows):
            return name
    return "shown" if shows and isinstance(reply.get("view") or {}, dict) else "nothing"


def refuses_of(reply: Message) -> bool | Literal["choices"]:
    """Tell which illegal requests a program says that it refuses: all, its choices, or none."""
    return "choices" if reply.get("refuses") == "choices" else reply.get("refuses") is not False


@define
class Examiner:
    """Asks one program about one game. It may deal for itself, and need not validate.

    It has been found to play by the ``assumed`` switches when it is told the ``pinned`` ones.
    """

    program: Responder
    game: Game
    protocol: GameProtocol
    deals: bool = False
    refuses: bool | Literal["choices"] = True
    pinned: Mapping[str, Any] = Factory(dict)
    assumed: Mapping[str, Any] = Factory(dict)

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

    def start_request(
        self, record: Record, exchanges: Sequence[Exchange], told: Record | None = None
    ) -> Message:
        """Return the request that opens a game, with the variants and switches of ``told``."""
        told = self.told(told or record)
        options = {"variants": list(told.variants), "rulings": dict(told.rulings)}
        return start_request(record, exchanges) | options

    def ask(self, question: Question) -> Outcome:
        """Ask one question. A wrong answer's kind is the request's ``op``."""
        expected = question.answer
        try:
            reply = self.program(question.request)
        except Breakdown as breakdown:
            return Outcome(mismatches=[Mismatch.of(breakdown, question, expected)])
        answer, got = answer_of(reply), {name: reply[name] for name in expected if name in reply}
        if answer == "unsupported" or (answer == "shown" and not got):
            return Outcome(declined=[question])
        if answer != "shown":
            return Outcome(mismatches=[Mismatch("error", question, expected, {"reply": reply})])
        if same(expected, got):
            return Outcome(agreed=[question])
        return Outcome(mismatches=[Mismatch(question.request["op"], question, expected, got)])

    def play(self, record: Record, told: Record | None = None, *, resume: bool = False) -> Outcome:
        """Play a record until the two tables part, trying its illegal actions on the way.

        ``told`` gives the program other variants and switches than the reference has. With
        ``resume``, the game goes on from the program's own table wherever it can.
        """
        outcome, script = Outcome(), Script(record, deals=self.deals)
        start = self.start_request(record, script.planned, told)
        sent, wrong_choices = list[Exchange](), False
        for exchange in script:
            # A program whose list of choices is wrong would only stand by it.
            if exchange.refusal and (wrong_choices or not self.validates(exchange)):
                outcome.withheld = True
                continue
            sent.append(exchange)
            if outcome.since is not None:
                outcome.since += exchange.steps
            request = {"op": "apply", "action": str(exchange.action)} if exchange.action else start
            found = list(self._send(exchange, request, outcome))
            if not (wrong_choices and any(each.kind == "refused" for each in found)):
                for mismatch in found:
                    outcome.keep(
                        evolve(mismatch, request=start, assumed=self.assumed), record, sent
                    )
            wrong_choices = any(each.kind == "legal" for each in found)
            if not exchange.refusal and outcome.declined[-1:] == [exchange]:
                break
            if any(mismatch.ends_game for mismatch in found):
                if not (resume and outcome.table):
                    outcome.cut_short = True
                    break
                script.resume(outcome.table)
                outcome.since = []
        outcome.withheld |= script.left_out
        return outcome

    def _send(self, exchange: Exchange, request: Message, outcome: Outcome) -> Iterator[Mismatch]:
        refusal, outcome.table = exchange.refusal, None
        due = {"refused": refusal.clause} if refusal else {"accepted": True}
        try:
            reply = self.program(request)
        except Breakdown as breakdown:
            yield Mismatch.of(breakdown, exchange, due)
            return
        answer = answer_of(reply)
        if answer == "shown" and not exchange.action:
            self.refuses = refuses_of(reply)
        if answer == "unsupported" or (refusal and answer == "error"):
            outcome.declined.append(exchange)
        elif answer in {"error", "nothing"}:
            yield Mismatch("error", exchange, due, {"reply": reply})
        elif answer == "refused" and not refusal:
            yield Mismatch("refused", exchange, due, {"refused": reply["refused"]})
        elif answer == "refused" and refusal:
            outcome.agreed.append(exchange)
            outcome.checked.add(refusal.clause)
            outcome.last = None
        elif not refusal:
            yield from self._compare(exchange, reply, outcome)
        elif self.validates(exchange):
            yield Mismatch("accepted", exchange, due, {"accepted": True})

    def _compare(self, exchange: Exchange, reply: Message, outcome: Outcome) -> Iterator[Mismatch]:
        assert exchange.after
        outcome.last = found = compare(exchange.after, reply, blind=exchange.blind)
        outcome.left_out |= found.left_out
        for name, (expected, got) in found.untidy.items():
            yield Mismatch("form", exchange, {name: expected}, {name: got})
        mismatches, outcome.table = taken_apart(exchange, reply, found)
        yield from mismatches
        if found.compared and not found.expected:
            outcome.agreed.append(exchange)
            outcome.checked.update(e.clause for e in exchange.events if found.shows(e.clause))
