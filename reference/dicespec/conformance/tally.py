"""What a run has checked, and what it has not."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Set
from itertools import groupby

from attrs import Factory, define

from dicespec.conformance.comparison import Subject
from dicespec.conformance.examiner import Outcome
from dicespec.conformance.features import Feature, described
from dicespec.conformance.payouts import Question
from dicespec.core.catalogue import clauses
from dicespec.core.wording import counted, joined
from dicespec.engine.protocol import Exchange
from dicespec.sampling.games import Tally as Coverage

#: Enough to tell how often a clause works without harm, and a bound on a long run's memory.
_REPLIES_KEPT = 50_000
#: A clause is met when a case is aimed at it or an event cites it, and reached when a reply
#: has put it to the test.
MET, REACHED = "met", "reached"


@define
class Tally:
    """The account of one game. ``played`` counts questions, directed cases and generated games."""

    replies: int = 0
    #: The replies that showed what came of an action, or answered a question.
    results: int = 0
    played: Counter[str] = Factory(Counter)
    agreed: deque[Subject] = Factory(lambda: deque(maxlen=_REPLIES_KEPT))
    coverage: Coverage = Factory(Coverage)
    left_out: set[str] = Factory(set)
    asked: set[Feature] = Factory(set)
    declined: Counter[str] = Factory(Counter)
    notes: list[str] = Factory(list)
    #: The games that a failure has ended, and the clauses of the cases that one has spoilt.
    cut_short: int = 0
    blocked: set[str] = Factory(set)
    #: The clauses that the adapter stands in for.
    stood_in: set[str] = Factory(set)

    @property
    def reached(self) -> set[str]:
        """The clauses whose effect was compared, and that no failure has kept out of reach."""
        return self.coverage.clauses(REACHED) - self.blocked - self.stood_in

    def count(
        self, outcome: Outcome, aims: tuple[str, ...] = (), spoilt: Set[str] = frozenset()
    ) -> None:
        """Take in one game or question, with its aims and those that a failure has ``spoilt``."""
        agreed, last = outcome.agreed, outcome.last
        self.replies += len(agreed)
        self.agreed += agreed
        self.left_out |= outcome.left_out
        self.cut_short += outcome.cut_short
        self.declined.update(map(_kind_of_request, outcome.declined))
        played = [each for each in agreed if isinstance(each, Exchange)]
        self.results += len(agreed) - sum(bool(each.refusal or not each.action) for each in played)
        self.coverage.count(MET, {*aims, *(e.clause for each in played for e in each.events)})
        self.coverage.count(REACHED, outcome.checked)
        self.blocked |= spoilt
        if (agreed or outcome.mismatches) and not (outcome.declined or outcome.withheld):
            self.coverage.count(REACHED, (aim for aim in aims if not last or last.shows(aim)))

    def count_broken(self, broken: Set[str]) -> None:
        """Take in the clauses that failures name, which have plainly been reached."""
        self.blocked -= broken
        self.stood_in -= broken
        self.coverage.count(REACHED, broken)

    def not_checked(self, taken_up: set[Feature], lacks: Mapping[Feature, str]) -> Iterator[str]:
        """Name all that was left out, for whatever reason."""
        yield from self.notes
        if self.cut_short:
            yield f"the rest of {counted(self.cut_short, 'game')}, after a failure"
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
        unreached = self.coverage.clauses(MET) - self.coverage.clauses(REACHED)
        reasons = {
            "the adapter stands in for the deck, or takes any deal on trust": self.stood_in,
            "a failure kept some or all of their cases out of reach": self.blocked - self.stood_in,
            "cases not played, or their fields not shown": unreached - self.blocked - self.stood_in,
        }
        for reason, ids in reasons.items():
            if listed := {clause for clause in ids if clause.split(".")[1] not in absent}:
                yield f"{joined(briefly(listed))}: {reason}"


def _kind_of_request(subject: Subject) -> str:
    if isinstance(subject, Question):
        return f"'{subject.request['op']}' request"
    return f"{'illegal ' * bool(subject.refusal)}{'action' if subject.action else 'set-up'}"


def briefly(ids: set[str]) -> Iterator[str]:
    """Name a section in place of its clauses, if they are all there."""
    for name, members in groupby(clauses().values(), lambda clause: clause.section):
        whole = [clause.id for clause in members]
        yield from [name] if ids.issuperset(whole) else (each for each in whole if each in ids)
