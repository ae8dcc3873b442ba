"""Sort the mismatches of a run into faults, and find one short game for each."""

from collections.abc import Sequence

from dicespec.conformance.attribution import Fault, faults, involves
from dicespec.conformance.comparison import Mismatch, shown_in
from dicespec.conformance.evidence import evidence_of
from dicespec.conformance.failures import failure
from dicespec.conformance.features import POSITION, features
from dicespec.conformance.readings import is_a_choice
from dicespec.conformance.report import Failure, selects
from dicespec.conformance.runner import Runner, Stopped
from dicespec.engine.protocol import Exchange
from dicespec.formats import Record
from dicespec.sampling.reducer import shrink

#: Games that may be replayed to shrink all the faults of a run, and a crash, which is slow.
_ATTEMPTS = 240
_RESTARTS = 10


def failures(runner: Runner, known: Sequence[str]) -> list[Failure]:
    """Report each fault of a run once."""

    def unexcused(fault: Fault) -> list[Mismatch]:
        """A known failure excuses no field but those in which its clause shows."""
        own = shown_in(runner.examiner.protocol, fault.clauses[0])[1]
        if not (own and selects(known, fault.clauses[0])):
            return []
        own = own | fault.example.fields
        return [each for each in fault.mismatches if each.kind == "view" and not each.fields & own]

    found = faults(runner.mismatches, runner.tally.agreed, runner.explained.values(), unexcused)
    if not any(mismatch.is_fatal for mismatch in runner.mismatches):
        try:
            for index, fault in enumerate(found):
                example = _shrunk(runner, fault, min(150, _ATTEMPTS // len(found)))
                found[index] = fault._replace(example=example)
        except Stopped:
            found.append(Fault((), runner.mismatches[-1:], runner.mismatches[-1]))
    return [_failure(runner, fault) for fault in found]


def _shrunk(runner: Runner, fault: Fault, attempts: int) -> Mismatch:
    best = example = fault.example
    record, abilities, plan = example.record, runner.abilities, runner.plan
    if not (record and record.actions and example.repeatable):
        return example
    if example.since or example.kind == "changed":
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


def _failure(runner: Runner, fault: Fault) -> Failure:
    example = fault.example
    # A program that breaks down as a game starts has not reached any rule.
    if example.message and not (runner.tally.replies and example.repeatable):
        fault = fault._replace(clauses=())
    # It may have taken a switch, to no effect.
    if example.request.get("rulings") and not fault.reading:
        found = runner.replies.explanation([example])
        fault = fault._replace(reading=found.reading if found else None)
    return failure(runner.plan.scope.game.NAME, fault, len(fault.mismatches), _advice(fault))


def _advice(fault: Fault) -> str:
    """Say what else than a wrong rule may be behind a fault."""
    example = fault.example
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
