"""Turn a fault into a failure that a person can act on: its words, its game and its clauses."""

from contextlib import suppress

from attrs import evolve

from dicespec.conformance.attribution import Fault
from dicespec.conformance.comparison import Mismatch, exchanges_of, legal_until_last
from dicespec.conformance.payouts import Question
from dicespec.conformance.report import Failure
from dicespec.conformance.server import reply_at
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.wording import joined
from dicespec.engine.protocol import Exchange
from dicespec.formats import Record, view
from dicespec.kits import kit_for


def failure(game: str, fault: Fault, times: int, more: str = "") -> Failure:
    """Report a fault by its example, with some ``more`` words after the message."""
    example = fault.example
    subject = example.subject
    if isinstance(subject, Question):
        request, record = subject.request, subject.record()
        wrong = subject.unanswered if example.kind == "error" else subject.wrong
        message = example.message or wrong
    else:
        request, record = example.request, _record(example)
        message = example.message or _message(subject, example)
    return Failure(
        game=game,
        kind=example.kind,
        message=message + more,
        clauses=fault.clauses,
        request=request,
        actions=example.record.actions if example.record else (),
        expected=example.expected,
        got=example.got,
        events=tuple(str(event) for event in subject.events if event.clause in fault.clauses),
        switches=(str(fault.reading),) if fault.reading else (),
        record=record,
        times=times,
        stderr=example.stderr,
        line=example.line,
    )


def _record(example: Mismatch) -> Record | None:
    """Return a record that ``dicespec replay`` accepts, with the right answer in ``[expect]``."""
    record = _from_a_position(example) if example.since else example.record
    if not (record and example.expected):
        return None
    record, last = legal_until_last(record), exchanges_of(record)[-1]
    if last.refusal:
        return evolve(record, expect={"refused": last.refusal.clause})
    assert last.after
    reply, derived = reply_at(last.after), kit_for(last.after.setup).protocol.derived
    names = {n for field in example.fields for n in derived.get(field, field.split(".")[:1])}
    table = {**reply["view"], "legal": reply["legal"]}.items()
    return evolve(record, expect={n: "none" if v is None else v for n, v in table if n in names})


def _from_a_position(example: Mismatch) -> Record | None:
    """Write down the end of a game, if the rules allow its table and it still ends the same."""
    steps = example.since
    turns = [at for at, step in enumerate(steps) if step.before.expects == "roll"]
    # In a log, any of the steps may be the one that went wrong.
    for at in [0] if example.line else reversed(turns):
        with suppress(InputError, RuleViolation):
            record = Record.of(steps[at].before, (step.action for step in steps[at:]))
            end = exchanges_of(record)[-1].after
            if end and view(end) == view(steps[-1].after):
                return record
    return None


def _message(exchange: Exchange, example: Mismatch) -> str:
    what = f"'{exchange.action}'" if exchange.action else "the set-up"
    after = f"after {what}" if exchange.action else "at the start"
    why = exchange.refusal.message if exchange.refusal else ""
    return {
        "view": f"The table is wrong {after}.",
        "legal": f"The choices are wrong {after}.",
        "refused": f"The program refuses {what}, which is legal.",
        "accepted": f"The program accepts {what}, but {why}.",
        "changed": f"The program refuses {what}, as it should, but that changes its game.",
        "form": f"{joined(map(repr, example.expected))} has the right items, but not "
        + ("once each." if "legal" in example.expected else "in the protocol's order."),
    }.get(example.kind, f"The reply to {what} is not one that the protocol has.")
