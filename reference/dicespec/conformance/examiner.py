"""Put games and questions to a program, and note where its replies go wrong."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from attrs import Factory, define, evolve

from dicespec.conformance.comparison import compare, same
from dicespec.conformance.exchanges import start_request
from dicespec.conformance.messages import Responder
from dicespec.conformance.mismatch import Mismatch
from dicespec.conformance.outcome import Outcome
from dicespec.conformance.payouts import Question
from dicespec.conformance.program import Breakdown
from dicespec.conformance.readings import is_a_choice
from dicespec.conformance.resuming import taken_apart
from dicespec.conformance.script import Script
from dicespec.core.game import Game
from dicespec.engine.protocol import Exchange, GameProtocol, Message
from dicespec.formats import Record
from dicespec.sampling.scope import is_playable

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
