"""Turn each fault into a failure that a person can act on: one short game, and its clauses."""

from functools import partial

from dicespec.conformance.diagnosis import Fault, faults
from dicespec.conformance.evidence import record_of
from dicespec.conformance.messages import Message
from dicespec.conformance.mismatch import Mismatch, Scoring
from dicespec.conformance.readings import Agreed, explanations
from dicespec.conformance.report import Failure
from dicespec.conformance.scope import POSITION
from dicespec.conformance.script import Step, start_request
from dicespec.conformance.suspects import suspects
from dicespec.conformance.trial import Stopped, Trial
from dicespec.core.wording import joined
from dicespec.formats import Record
from dicespec.las_vegas import score_casino
from dicespec.verification import shrink

#: Games that may be replayed to shrink all the faults of a run, and a crash, which is slow.
_ATTEMPTS = 240
_RESTARTS = 10


def failures(trial: Trial) -> list[Failure]:
    """Diagnose a trial's mismatches, and shrink one of each fault."""
    found = faults(trial.mismatches, trial.coverage.agreed)
    examples = [min(fault.mismatches, key=partial(_preference, fault)) for fault in found]
    if not any(mismatch.is_fatal for mismatch in trial.mismatches):
        try:
            for index, fault in enumerate(found):
                attempts = min(150, _ATTEMPTS // len(found))
                examples[index] = _shrunk(trial, fault, examples[index], attempts)
        except Stopped:
            found.append(Fault((), trial.mismatches[-1:]))
            examples.append(trial.mismatches[-1])
    return [_failure(trial, *pair) for pair in zip(found, examples, strict=True)]


def _preference(fault: Fault, mismatch: Mismatch) -> tuple[bool, int]:
    return not _shows(fault, mismatch), mismatch.size


def _shows(fault: Fault, mismatch: Mismatch) -> bool:
    return not fault.clauses or any(c.clause == fault.clauses[0] for c in suspects(mismatch))


def _shrunk(trial: Trial, fault: Fault, example: Mismatch, attempts: int) -> Mismatch:
    record, abilities, best = example.record, trial.abilities, example
    if not (record and record.actions and example.repeatable) or example.kind == "changed":
        return example

    def fails(candidate: Record) -> bool:
        nonlocal best
        if not (abilities.offers(candidate) and trial.scope.imposed(candidate) == candidate):
            return False
        again = trial.recurs(candidate, example)
        if again is None or not _shows(fault, again):
            return False
        best = min(again, best, key=lambda mismatch: mismatch.size)
        return True

    shrink(
        record,
        fails,
        attempts=_RESTARTS if example.kind == "crash" else attempts,
        from_position=POSITION not in abilities.lacks,
    )
    return best


def _failure(trial: Trial, fault: Fault, example: Mismatch) -> Failure:
    subject, record = example.subject, example.record
    # A program that breaks down as a game starts has not reached any rule.
    unruly = example.message and not (trial.coverage.replies and example.repeatable)
    events = score_casino(*subject).events if isinstance(subject, Scoring) else subject.events
    steps = [step for step in trial.coverage.agreed if isinstance(step, Step)]
    agreed = Agreed(steps, trial.coverage.left_out, trial.examiner.refuses)
    return Failure(
        game=trial.scope.game.NAME,
        kind=example.kind,
        message=_message(example, fault),
        clauses=() if unruly else fault.clauses,
        request=_request(example),
        actions=record.actions if record else (),
        expected=example.expected,
        got=example.got,
        events=tuple(str(event) for event in events if event.clause in fault.clauses),
        switches=tuple(map(str, explanations(example, fault.mismatches, agreed))),
        record=record_of(example),
        times=len(fault.mismatches),
        stderr=example.stderr,
    )


def _request(example: Mismatch) -> Message:
    if isinstance(example.subject, Scoring):
        return example.subject.request()
    assert example.record
    return start_request(example.record)


def _message(example: Mismatch, fault: Fault) -> str:
    step = example.subject
    if isinstance(step, Scoring):
        verdict = "paid wrongly" if example.kind == "payout" else "not scored"
        return example.message or f"The casino is {verdict}."
    what = f"'{step.action}'" if step.action else "the set-up"
    after = f"after {what}" if step.action else "at the start"
    why = step.refusal.message if step.refusal else ""
    message = {
        "view": f"The table is wrong {after}.",
        "legal": f"The choices are wrong {after}.",
        "refused": f"The program refuses {what}, which is legal.",
        "accepted": f"The program accepts {what}, but {why}.",
        "changed": f"The program refuses {what}, as it should, but that changes its game.",
        "error": f"The reply to {what} is not one that the protocol has.",
        "form": f"{joined(map(repr, example.expected))} has the right items, but not "
        + ("once each." if "legal" in example.expected else "in the protocol's order."),
    }.get(example.kind, example.message)
    refusals = {mismatch.expected.get("refused") for mismatch in fault.mismatches}
    if example.kind == "refused" and not step.action:
        message += " A set-up that it does not offer should be answered 'unsupported'."
    elif example.kind == "accepted" and len(refusals) > 3:
        message += ' A program that does not validate should start with "refuses": false.'
    elif not (example.repeatable or example.message):
        message += " It did not happen again on a replay: does 'start' reset everything?"
    return message
