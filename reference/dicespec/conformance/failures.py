"""Turn each fault into a failure that a person can act on: one short game, and its clauses."""

from attrs import evolve

from dicespec.conformance.attribution import Fault, faults, involves
from dicespec.conformance.evidence import evidence_of
from dicespec.conformance.exchanges import exchanges_of, legal_until_last, start_request
from dicespec.conformance.features import POSITION, features
from dicespec.conformance.mismatch import Mismatch
from dicespec.conformance.readings import explanations
from dicespec.conformance.report import Failure
from dicespec.conformance.runner import Runner, Stopped
from dicespec.conformance.server import shown
from dicespec.core.wording import joined
from dicespec.engine.parts.protocol import Exchange, GameProtocol, Question
from dicespec.engine.reducer import shrink
from dicespec.formats import Record

#: Games that may be replayed to shrink all the faults of a run, and a crash, which is slow.
_ATTEMPTS = 240
_RESTARTS = 10


def failures(runner: Runner) -> list[Failure]:
    """Sort a run's mismatches into faults, and shrink one of each."""
    found = faults(runner.mismatches, runner.tally.agreed)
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

    def fails(candidate: Record) -> bool:
        nonlocal best
        if not (
            all(map(abilities.offers, features(candidate))) and plan.imposed(candidate) == candidate
        ):
            return False
        again = runner.recurs(candidate, example)
        found = evidence_of(again) if again else {}
        if again is None or not all(involves(found, clause) for clause in fault.clauses[:1]):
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
        request, evidence = start_request(record, exchanges_of(record)), _evidence(record, example)
        message = _message(subject, example, fault)
    # A program that breaks down as a game starts has not reached any rule.
    before_any_rule = example.message and not (tally.replies and example.repeatable)
    agreed = [each for each in tally.agreed if isinstance(each, Exchange)]
    unseen = tally.left_out | (set() if runner.examiner.refuses else {"refused"})
    return Failure(
        game=runner.plan.scope.game.NAME,
        kind=example.kind,
        message=example.message or message,
        clauses=() if before_any_rule else fault.clauses,
        request=request,
        actions=record.actions if record else (),
        expected=example.expected,
        got=example.got,
        events=tuple(str(event) for event in subject.events if event.clause in fault.clauses),
        switches=tuple(map(str, explanations(example, fault.mismatches, agreed, unseen))),
        record=evidence,
        times=len(fault.mismatches),
        stderr=example.stderr,
    )


def _evidence(record: Record, example: Mismatch) -> Record:
    """Return a record that ``dicespec replay`` accepts, with the right answer in ``[expect]``."""
    record, last = legal_until_last(record), exchanges_of(record)[-1]
    if last.refusal:
        return evolve(record, expect={"refused": last.refusal.clause})
    assert last.after
    reply, derived = shown(last.after), GameProtocol.at(last.after.setup).derived
    names = {n for field in example.fields for n in derived.get(field, field.split(".")[:1])}
    table = {**reply["view"], "legal": reply["legal"]}.items()
    return evolve(record, expect={n: "none" if v is None else v for n, v in table if n in names})


def _message(exchange: Exchange, example: Mismatch, fault: Fault) -> str:
    what = f"'{exchange.action}'" if exchange.action else "the set-up"
    after = f"after {what}" if exchange.action else "at the start"
    why = exchange.refusal.message if exchange.refusal else ""
    message = {
        "view": f"The table is wrong {after}.",
        "legal": f"The choices are wrong {after}.",
        "refused": f"The program refuses {what}, which is legal.",
        "accepted": f"The program accepts {what}, but {why}.",
        "changed": f"The program refuses {what}, as it should, but that changes its game.",
        "form": f"{joined(map(repr, example.expected))} has the right items, but not "
        + ("once each." if "legal" in example.expected else "in the protocol's order."),
    }.get(example.kind, f"The reply to {what} is not one that the protocol has.")
    refusals = {mismatch.expected.get("refused") for mismatch in fault.mismatches}
    if example.kind == "refused" and not exchange.action:
        message += " A set-up that it does not offer should be answered 'unsupported'."
    elif example.kind == "accepted" and len(refusals) > 3:
        message += ' A program that does not validate should start with "refuses": false.'
    elif not example.repeatable:
        message += " It did not happen again on a replay: does 'start' reset everything?"
    return message
