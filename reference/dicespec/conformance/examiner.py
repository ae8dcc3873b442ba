"""Put games and questions to a program, and note where its replies go wrong."""

from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import Factory, define, evolve

from dicespec.conformance.comparison import Comparison, compare, flattened, same
from dicespec.conformance.exchanges import exchanges_of, start_request
from dicespec.conformance.mismatch import Mismatch, Subject
from dicespec.conformance.program import Breakdown, Program
from dicespec.engine.parts.protocol import Exchange, GameProtocol, Message, Question
from dicespec.formats import Record

Answer = Literal["unsupported", "refused", "error", "shown", "nothing"]


def answer_of(reply: Message) -> Answer:
    """Tell what kind of reply this is. A key whose value is null or false is as good as absent."""
    shows = any(name in reply for name in ("view", "legal", "won", "refuses"))
    declines: tuple[Answer, ...] = ("unsupported", "refused") + (() if shows else ("error",))
    for name in declines:
        if reply.get(name) or (name in reply and not shows):
            return name
    return "shown" if shows and isinstance(reply.get("view") or {}, dict) else "nothing"


@define
class Outcome:
    """What came of one game or question.

    ``declined`` holds the requests that the program did not take up. ``withheld`` says that some
    could not be sent to a program of its kind.
    """

    agreed: list[Subject] = Factory(list)
    mismatches: list[Mismatch] = Factory(list)
    left_out: set[str] = Factory(set)
    declined: list[Subject] = Factory(list)
    withheld: bool = False
    #: The clauses that a reply has borne out, and the last comparison unless a refusal came after.
    checked: set[str] = Factory(set)
    last: Comparison | None = None


@define
class Examiner:
    """Asks one program about one game. It may deal for itself, and need not validate."""

    program: Program
    protocol: GameProtocol
    deals: bool = False
    refuses: bool = True

    def ask(self, question: Question) -> Outcome:
        """Ask one question. A wrong answer's kind is the request's ``op``."""
        expected = question.answer
        try:
            reply = self.program.ask(question.request)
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

    def play(self, record: Record, told: Record | None = None) -> Outcome:
        """Play a record until the two tables part, trying its illegal actions on the way.

        ``told`` gives the program other variants and switches than the reference has.
        """
        outcome, exchanges = Outcome(), exchanges_of(record)
        if self.deals:
            exchanges = self.protocol.dealt_by_program(exchanges, record)
            outcome.withheld = exchanges[-1].blind or exchanges[-1].last_number < len(
                record.actions
            )
        start = start_request(record, exchanges)
        if told:
            start |= {"variants": list(told.variants), "rulings": dict(told.rulings)}
        sent, wrong_choices = list[Exchange](), False
        for exchange in exchanges:
            if exchange.refusal and not self.refuses:
                outcome.withheld = True
                continue
            sent.append(exchange)
            request = {"op": "apply", "action": str(exchange.action)} if exchange.action else start
            found = {each.kind: each for each in self._send(exchange, request, outcome)}
            if wrong_choices and found.keys() & {"refused", "accepted"}:
                break  # The program only stands by its list, which has been noted.
            wrong_choices = "legal" in found or (wrong_choices and bool(exchange.refusal))
            for kind, mismatch in found.items():
                if all(kind != earlier.kind for earlier in outcome.mismatches):
                    outcome.mismatches.append(self._recorded(mismatch, record, sent))
            declined = not exchange.refusal and outcome.declined[-1:] == [exchange]
            if declined or any(mismatch.ends_game for mismatch in found.values()):
                break
        return outcome

    def _send(self, exchange: Exchange, request: Message, outcome: Outcome) -> Iterator[Mismatch]:
        refusal = exchange.refusal
        due = {"refused": refusal.clause} if refusal else {"accepted": True}
        try:
            reply = self.program.ask(request)
        except Breakdown as breakdown:
            yield Mismatch.of(breakdown, exchange, due)
            return
        answer = answer_of(reply)
        if answer == "shown" and not exchange.action:
            self.refuses = reply.get("refuses") is not False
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
        elif self.refuses:
            yield Mismatch("accepted", exchange, due, {"accepted": True})

    def _compare(self, exchange: Exchange, reply: Message, outcome: Outcome) -> Iterator[Mismatch]:
        assert exchange.after
        outcome.last = found = compare(exchange.after, reply, blind=exchange.blind)
        outcome.left_out |= found.left_out
        for name, (expected, got) in found.untidy.items():
            yield Mismatch("form", exchange, {name: expected}, {name: got})
        if found.expected:
            kind = "legal" if "legal" in found.expected else "view"
            yield Mismatch(kind, exchange, found.expected, found.got)
        elif found.compared:
            outcome.agreed.append(exchange)
            outcome.checked.update(e.clause for e in exchange.events if found.shows(e.clause))

    def _recorded(self, mismatch: Mismatch, record: Record, sent: Sequence[Exchange]) -> Mismatch:
        """Add the game up to a mismatch, but not a deal after it that has no part in it."""
        steps, last = [step for exchange in sent for step in exchange.steps], sent[-1]
        if deals := last.last_number - last.number:
            before = flattened(steps[-deals].before)
            settled = [(name, before[name]) for name in self.protocol.before_the_deal]
            if mismatch.kind == "refused" or all(e in settled for e in mismatch.expected.items()):
                del steps[-deals:]
        actions = tuple(str(step.action) for step in steps)
        return evolve(mismatch, record=evolve(record, actions=actions, names=(), expect={}))
