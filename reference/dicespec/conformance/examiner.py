"""Put games and casinos to a program, and note where its replies go wrong."""

from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import Factory, define, evolve

from dicespec import las_vegas
from dicespec.conformance.comparison import Comparison, compare
from dicespec.conformance.messages import Message
from dicespec.conformance.mismatch import Kind, Mismatch, Scoring
from dicespec.conformance.program import Breakdown, Program
from dicespec.conformance.script import (
    Step,
    start_request,
    steps_of,
    whole_deals,
    with_deal_finished,
)
from dicespec.conformance.visibility import is_visible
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
    """What came of one game or casino.

    ``declined`` holds the requests that the program did not take up. ``withheld`` says that some
    could not be sent to a program of its kind.
    """

    agreed: list[Step | Scoring] = Factory(list)
    mismatches: list[Mismatch] = Factory(list)
    left_out: set[str] = Factory(set)
    declined: list[Step | Scoring] = Factory(list)
    withheld: bool = False
    #: The clauses that a reply has borne out, and the last comparison unless a refusal came after.
    checked: set[str] = Factory(set)
    last: Comparison | None = None


class Examiner:
    """Asks one program about one game. ``takes_deck`` says that it deals from ``bills``."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.takes_deck = False
        self.refuses = True

    def score(self, scoring: Scoring) -> Outcome:
        """Ask for one payout."""
        expected = {"won": list(las_vegas.score_casino(*scoring).won)}
        try:
            reply = self.program.ask(scoring.request())
        except Breakdown as breakdown:
            return Outcome(mismatches=[broken_down(breakdown, scoring, expected)])
        answer = answer_of(reply)
        if answer == "unsupported" or (answer == "shown" and "won" not in reply):
            return Outcome(declined=[scoring])
        if answer != "shown":
            return Outcome(mismatches=[Mismatch("error", scoring, expected, {"reply": reply})])
        comparison = Comparison()
        comparison.fields(expected, reply)
        if comparison.compared:
            return Outcome(agreed=[scoring])
        return Outcome(mismatches=[Mismatch("payout", scoring, expected, {"won": reply["won"]})])

    def play(self, record: Record, told: Record | None = None) -> Outcome:
        """Play a record until the two tables part, trying its illegal actions on the way.

        ``told`` gives the program other variants and switches than the reference has.
        """
        steps = steps_of(record)
        if self.takes_deck:
            steps = with_deal_finished(steps)
        start = start_request(record, steps)
        if told:
            start |= {"variants": list(told.variants), "rulings": dict(told.rulings)}
        if not self.takes_deck:
            return self._converse(record, start, steps)
        folded = list(whole_deals(steps, from_position=record.position is not None))
        outcome = self._converse(record, start, folded)
        outcome.withheld |= folded[-1].number + len(folded[-1].deals) < steps[-1].number
        return outcome

    def _converse(self, record: Record, start: Message, steps: Sequence[Step]) -> Outcome:
        outcome, sent, wrong_choices = Outcome(), list[Step](), False
        for step in steps:
            if step.refusal and not self.refuses:
                outcome.withheld = True
                continue
            sent.append(step)
            request = {"op": "apply", "action": str(step.action)} if step.action else start
            found = {each.kind: each for each in self._exchange(step, request, outcome)}
            if wrong_choices and found.keys() & {"refused", "accepted"}:
                break  # The program only stands by its list, which has been noted.
            wrong_choices = "legal" in found or (wrong_choices and bool(step.refusal))
            for kind, mismatch in found.items():
                if all(kind != earlier.kind for earlier in outcome.mismatches):
                    so_far = _so_far(record, sent, mismatch)
                    outcome.mismatches.append(evolve(mismatch, record=so_far))
            declined = not step.refusal and outcome.declined[-1:] == [step]
            if declined or any(mismatch.parts for mismatch in found.values()):
                break
        return outcome

    def _exchange(self, step: Step, request: Message, outcome: Outcome) -> Iterator[Mismatch]:
        due = {"refused": step.refusal.clause} if step.refusal else {"accepted": True}
        try:
            reply = self.program.ask(request)
        except Breakdown as breakdown:
            yield broken_down(breakdown, step, due)
            return
        answer = answer_of(reply)
        if answer == "shown" and not step.action:
            self.refuses = reply.get("refuses") is not False
        if answer == "unsupported" or (step.refusal and answer == "error"):
            outcome.declined.append(step)
        elif answer in {"error", "nothing"}:
            yield Mismatch("error", step, due, {"reply": reply})
        elif answer == "refused" and not step.refusal:
            yield Mismatch("refused", step, due, {"refused": reply["refused"]})
        elif answer == "refused" and step.refusal:
            outcome.agreed.append(step)
            outcome.checked.add(step.refusal.clause)
            outcome.last = None
        elif not step.refusal:
            yield from _differences(step, reply, outcome)
        elif self.refuses:
            yield Mismatch("accepted", step, due, {"accepted": True})


def _differences(step: Step, reply: Message, outcome: Outcome) -> Iterator[Mismatch]:
    assert step.after
    comparison = compare(step.after, reply, blind=step.blind)
    outcome.left_out |= comparison.left_out
    outcome.last = comparison
    for name, (expected, got) in comparison.untidy.items():
        yield Mismatch("form", step, {name: expected}, {name: got})
    if comparison.expected:
        kind: Kind = "legal" if "legal" in comparison.expected else "view"
        yield Mismatch(kind, step, comparison.expected, comparison.got)
    elif comparison.compared:
        outcome.agreed.append(step)
        outcome.checked.update(e.clause for e in step.events if is_visible(e.clause, comparison))


def broken_down(breakdown: Breakdown, subject: Step | Scoring, expected: Message) -> Mismatch:
    """Turn a breakdown into the mismatch of the request that it happened on."""
    got: Message = {breakdown.kind: breakdown.message}
    return Mismatch(
        breakdown.kind, subject, expected, got, message=breakdown.message, stderr=breakdown.stderr
    )


def _so_far(record: Record, sent: Sequence[Step], mismatch: Mismatch) -> Record:
    """Write the game up to a mismatch, but not a deal after it that has no part in it."""
    paid = mismatch.fields <= {"won", "money"} and "rainbow-bills" not in record.variants
    last = sent[-1]._replace(deals=()) if paid or mismatch.kind == "refused" else sent[-1]
    actions = (str(action) for step in (*sent[:-1], last) for action in step.actions)
    return evolve(record, actions=tuple(actions), names=(), expect={})
