"""What a run has checked, and what it has not."""

from collections import deque
from collections.abc import Iterator, Mapping
from itertools import groupby

from attrs import Factory, define

from dicespec.conformance.examiner import Outcome
from dicespec.conformance.mismatch import Scoring
from dicespec.conformance.scope import Feature
from dicespec.conformance.script import Step
from dicespec.core.catalogue import clauses
from dicespec.core.wording import counted, joined

#: Enough to tell how often a clause works without harm, and a bound on a long run's memory.
_STEPS_KEPT = 50_000


@define
class Coverage:
    """The account of one game. ``reached`` holds the clauses at work in replies that agreed."""

    replies: int = 0
    casinos: int = 0
    directed: int = 0
    generated: int = 0
    cut_short: int = 0
    agreed: deque[Step | Scoring] = Factory(lambda: deque(maxlen=_STEPS_KEPT))
    reached: set[str] = Factory(set)
    #: The clauses of the directed cases that the program could not play.
    skipped: set[str] = Factory(set)
    left_out: set[str] = Factory(set)
    #: The features that were asked for, in order, and how many requests were declined.
    asked: dict[Feature, None] = Factory(dict)
    declined: dict[str, int] = Factory(dict)
    notes: list[str] = Factory(list)

    def count(self, outcome: Outcome, aims: tuple[str, ...] = ()) -> None:
        """Take in one game or casino, with the clauses that it was aimed at."""
        self.replies += len(outcome.agreed)
        self.agreed += outcome.agreed
        self.left_out |= outcome.left_out
        self.cut_short += any(each.record and each.parts for each in outcome.mismatches)
        for step in outcome.agreed:
            if isinstance(step, Step):
                self.reached.update([each.clause for each in step.events])
                self.reached.update([step.refusal.clause] if step.refusal else ())
        for what in map(_kind_of_request, outcome.declined):
            self.declined[what] = self.declined.get(what, 0) + 1
        if outcome.declined or outcome.withheld or not (outcome.agreed or outcome.mismatches):
            self.skipped.update(aims)
        else:
            self.reached.update(aims)

    def not_checked(self, taken_up: set[Feature], lacks: Mapping[Feature, str]) -> Iterator[str]:
        """Name all that was left out, for whatever reason."""
        yield from self.notes
        yield from (f"{feature}: {reason}" for feature, reason in lacks.items())
        if unsupported := [each for each in self.asked if each not in {*taken_up, *lacks}]:
            yield f"{joined(unsupported)}: unsupported"
        for what, count in self.declined.items():
            yield f"{counted(count, what)} that the program did not take up"
        if self.left_out:
            fields = joined(f"'{name}'" for name in sorted(self.left_out))
            yield f"{fields}: left out of some or all replies, or not in the spec's shape"
        if unreached := self.skipped - self.reached:
            yield f"the directed cases of {joined(_briefly(unreached))}"


def _kind_of_request(subject: Step | Scoring) -> str:
    if isinstance(subject, Scoring):
        return "'payout' request"
    return f"{'illegal ' * bool(subject.refusal)}{'action' if subject.action else 'set-up'}"


def _briefly(ids: set[str]) -> Iterator[str]:
    """Name a section in place of its clauses, if they are all there."""
    for name, members in groupby(clauses().values(), lambda clause: clause.section):
        whole = [clause.id for clause in members]
        yield from [name] if ids.issuperset(whole) else (each for each in whole if each in ids)
