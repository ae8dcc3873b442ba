"""Turn each fault into a failure that a person can act on: one short game, and its clauses."""

from collections.abc import Sequence
from contextlib import suppress

from attrs import evolve

from dicespec.conformance.attribution import Fault, faults, involves
from dicespec.conformance.comparison import shown_in
from dicespec.conformance.evidence import evidence_of
from dicespec.conformance.exchanges import exchanges_of, legal_until_last
from dicespec.conformance.features import POSITION, features
from dicespec.conformance.mismatch import Mismatch
from dicespec.conformance.readings import is_a_choice
from dicespec.conformance.report import Failure
from dicespec.conformance.runner import Runner, Stopped
from dicespec.conformance.selection import selects
from dicespec.conformance.server import shown
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.wording import joined
from dicespec.engine.parts.protocol import Exchange, GameProtocol, Question
from dicespec.engine.reducer import shrink
from dicespec.formats import Record

#: Games that may be replayed to shrink all the faults of a run, and a crash, which is slow.
_ATTEMPTS = 240
_RESTARTS = 10


def failures(runner: Runner, known: Sequence[str]) -> list[Failure]:
    """Sort a run's mismatches into faults, and shrink one of each."""

    def own_fields(clause: str) -> set[str]:
        """A known failure excuses no field but those in which its clause shows."""
        return shown_in(runner.examiner.protocol, clause)[1] if selects(known, clause) else set()

    found = faults(runner.mismatches, runner.tally.agreed, [*runner.explained.values()], own_fields)
    examples = [fault.example for fault in found]
    if not any(mismatch.is_fatal for mismatch in runner.mismatches):
        try:
            for index, fault in enumerate(found):
                examples[index] = _shrunk(runner, fault, min(150, _ATTEMPTS // len(found)))
        except Stopped:
            found.append(Fault((), runner.mismatches[-1:], runner.mismatches[-1]))
            examples.append(runner.mismatches[-1])
    return [_failure(runner, *pair) for pair in zip(found, examples, strict=True)]


def _shrunk(runner: Runner, fault: Fault, attempts: int) -> Mismatch:
    best = example = fault.example
    record, abilities, plan = example.record, runner.abilities, runner.plan
    if not (record and record.actions and example.repeatable) or example.kind == "changed":
        return example
    if example.since:
        return example
    examiner = runner.examiner
    examiner.assumed = example.assumed

    def fails(candidate: Record) -> bool:
        nonlocal best
        told = examiner.told(candidate)
        offered = all(map(abilities.offers, features(told))) and plan.imposed(told) == told
        if not (offered and examiner.read(told) == candidate):
            return False
        again = runner.recurs(candidate, example)
        found = evidence_of(again) if again else {}
        if again is None or not all(involves(found, clause) for clause in fault.clauses[:1]):
            return False
        if fault.reading and not runner.replies.explains(fault.reading, again):
            return False
        best = min(again, best, key=lambda mismatch: mismatch.size)
        return True

    attempts = _RESTARTS if example.kind == "crash" else attempts
    shrink(record, fails, attempts=attempts, from_position=POSITION not in abilities.lacks)
    return best


def _failure(runner: Runner, fault: Fault, example: Mismatch) -> Failure:
    subject, record, tally = example.subject, example.record, runner.tally
    if isinstance(subject, Question):
        request, evidence = subject.request, subject.record()
        message = subject.unanswered if example.kind == "error" else subject.wrong
    else:
        assert record
        request, evidence = example.request, _evidence(record, example)
        message = _message(subject, example)
    # A program that breaks down as a game starts has not reached any rule.
    before_any_rule = example.message and not (tally.replies and example.repeatable)
    reading = fault.reading
    if not reading and request.get("rulings"):  # It may have taken a switch, to no effect.
        found = runner.replies.explanation([example])
        reading = found.reading if found else None
    return Failure(
        game=runner.plan.scope.game.NAME,
        kind=example.kind,
        message=(example.message or message) + _advice(example, fault),
        clauses=() if before_any_rule else fault.clauses,
        request=request,
        actions=record.actions if record else (),
        expected=example.expected,
        got=example.got,
        events=tuple(str(event) for event in subject.events if event.clause in fault.clauses),
        switches=(str(reading),) if reading else (),
        record=evidence,
        times=len(fault.mismatches),
        stderr=example.stderr,
    )


def _evidence(record: Record, example: Mismatch) -> Record | None:
    """Return a record that ``dicespec replay`` accepts, with the right answer in ``[expect]``."""
    if example.since:
        if not (later := _from_a_position(example)):
            return None
        record = later
    record, last = legal_until_last(record), exchanges_of(record)[-1]
    if last.refusal:
        return evolve(record, expect={"refused": last.refusal.clause})
    assert last.after
    reply, derived = shown(last.after), GameProtocol.at(last.after.setup).derived
    names = {n for field in example.fields for n in derived.get(field, field.split(".")[:1])}
    table = {**reply["view"], "legal": reply["legal"]}.items()
    return evolve(record, expect={n: "none" if v is None else v for n, v in table if n in names})


def _from_a_position(example: Mismatch) -> Record | None:
    """Write the end of a game that went on from the program's table, if the rules allow that."""
    steps = example.since
    for at in reversed(range(len(steps))):
        with suppress(InputError, RuleViolation):
            record = Record.of(steps[at].before, (step.action for step in steps[at:]))
            if steps[at].before.expects == "roll" and record.start():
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


def _advice(example: Mismatch, fault: Fault) -> str:
    """Say what else than a wrong rule may be behind a fault."""
    probes = [m.subject for m in fault.mismatches if isinstance(m.subject, Exchange)]
    refusals = {each.refusal and each.refusal.clause for each in probes}
    advice = ""
    if example.kind == "refused" and not (example.record and example.record.actions):
        advice = " A set-up that it does not offer should be answered 'unsupported'."
    elif example.kind in {"accepted", "crash"} and probes and all(refusals):
        if not any(map(is_a_choice, probes)) and any(each.action for each in probes):
            advice = (
                ' A program that trusts rolls and deals should start with "refuses": "choices".'
            )
        elif len(refusals) > 3:
            advice = ' A program that does not validate should start with "refuses": false.'
    elif not (example.repeatable or example.message):
        advice = " It did not happen again on a replay: does 'start' reset everything?"
    if example.since:
        advice += " After an earlier fault, this game had gone on from the program's own table."
    return advice
