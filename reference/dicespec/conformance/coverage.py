"""What a run has checked, and what it has not."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping
from itertools import groupby

from attrs import Factory, define

from dicespec.conformance.examiner import Outcome
from dicespec.conformance.mismatch import Scoring
from dicespec.conformance.scope import Feature, described
from dicespec.conformance.script import Step
from dicespec.conformance.visibility import is_visible
from dicespec.core.catalogue import clauses
from dicespec.core.wording import counted, joined

#: Enough to tell how often a clause works without harm, and a bound on a long run's memory.
_STEPS_KEPT = 50_000


@define
class Coverage:
    """The account of one game. ``reached`` holds the clauses that some reply put to the test."""

    replies: int = 0
    #: The replies that showed what came of an action or a payout.
    results: int = 0
    casinos: int = 0
    directed: int = 0
    generated: int = 0
    cut_short: int = 0
    agreed: deque[Step | Scoring] = Factory(lambda: deque(maxlen=_STEPS_KEPT))
    reached: set[str] = Factory(set)
    #: Every clause that a case was aimed at or a step had at work, whether it was reached or not.
    met: set[str] = Factory(set)
    left_out: set[str] = Factory(set)
    asked: set[Feature] = Factory(set)
    declined: Counter[str] = Factory(Counter)
    notes: list[str] = Factory(list)

    def count(self, outcome: Outcome, aims: tuple[str, ...] = ()) -> None:
        """Take in one game or casino, with the clauses that it was aimed at."""
        self.replies += len(outcome.agreed)
        self.agreed += outcome.agreed
        self.left_out |= outcome.left_out
        self.cut_short += any(each.record and each.parts for each in outcome.mismatches)
        self.declined.update(map(_kind_of_request, outcome.declined))
        steps = [step for step in outcome.agreed if isinstance(step, Step)]
        self.results += sum(bool(step.action and not step.refusal) for step in steps)
        self.results += len(outcome.agreed) - len(steps)
        self.met.update(aims, [event.clause for step in steps for event in step.events])
        self.reached |= outcome.checked
        if outcome.mismatches:
            self.reached.update(aims)
        elif outcome.agreed and not (outcome.declined or outcome.withheld):
            last = outcome.last
            self.reached.update(aim for aim in aims if last is None or is_visible(aim, last))

    def not_checked(self, taken_up: set[Feature], lacks: Mapping[Feature, str]) -> Iterator[str]:
        """Name all that was left out, for whatever reason."""
        yield from self.notes
        missing = dict.fromkeys(self.asked - taken_up, "unsupported") | dict(lacks)
        for reason in sorted(set(missing.values())):
            yield f"{described(each for each in missing if missing[each] == reason)}: {reason}"
        for what, count in self.declined.items():
            # A set-up is usually declined for something that has just been named.
            if not (what.endswith("set-up") and missing):
                yield f"{counted(count, what)} that the program did not take up"
        if self.left_out:
            fields = joined(f"'{name}'" for name in sorted(self.left_out))
            yield f"{fields}: left out of some or all replies, or not in the spec's shape"
        absent = {feature.name for feature in missing}
        if unreached := {c for c in self.met - self.reached if c.split(".")[1] not in absent}:
            yield f"{joined(_briefly(unreached))}: cases not played, or their fields not shown"


def _kind_of_request(subject: Step | Scoring) -> str:
    if isinstance(subject, Scoring):
        return "'payout' request"
    return f"{'illegal ' * bool(subject.refusal)}{'action' if subject.action else 'set-up'}"


def _briefly(ids: set[str]) -> Iterator[str]:
    """Name a section in place of its clauses, if they are all there."""
    for name, members in groupby(clauses().values(), lambda clause: clause.section):
        whole = [clause.id for clause in members]
        yield from [name] if ids.issuperset(whole) else (each for each in whole if each in ids)
