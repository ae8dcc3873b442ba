"""One reply, or one line of a log, that was not as it should be."""

import json
from collections.abc import Mapping
from typing import Any, Self

from attrs import field, frozen

from dicespec.conformance.comparison import field_of
from dicespec.conformance.payouts import Question
from dicespec.conformance.program import FATAL, Breakdown
from dicespec.core.checks import shown
from dicespec.engine.protocol import Exchange, Message
from dicespec.engine.step import Step
from dicespec.formats import Record

Subject = Exchange | Question
_LONGEST_VALUE = 2_000


def _reportable(fields: Message) -> Message:
    """A program may have sent anything, and a report must stay short and be valid JSON."""
    return {name: value if _fits(value) else shown(value) for name, value in fields.items()}


def _fits(value: object) -> bool:
    try:
        text = json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        return False
    return len(text) <= _LONGEST_VALUE and text.count("[") + text.count("{") < 100


@frozen(eq=False)
class Mismatch:
    """An exchange or a question that went wrong. ``record`` is the game up to it.

    ``kind`` is as in a report. A ``message`` stands in place of the usual words for that kind, and
    in a driven check only a breakdown or a slip has one.
    """

    kind: str
    subject: Subject
    expected: Message
    got: Message = field(converter=_reportable)
    record: Record | None = None
    #: The clauses that get a head start, such as those of a directed case at its point.
    aims: tuple[str, ...] = ()
    #: The clauses at stake, likeliest first, where they need not be inferred.
    clauses: tuple[str, ...] = ()
    message: str = ""
    stderr: str = ""
    repeatable: bool = True
    #: The request that began the game, and the switches that the reference had besides.
    request: Message = field(factory=dict)
    assumed: Mapping[str, Any] = field(factory=dict)
    #: The steps from the last table that was taken from the program, or that its log bore out.
    since: tuple[Step[Any], ...] = ()
    line: int | None = None

    @classmethod
    def of(cls, breakdown: Breakdown, subject: Subject, expected: Message) -> Self:
        """Turn a breakdown into the mismatch of the request that it happened on."""
        kind, message, stderr = breakdown.kind, breakdown.message, breakdown.stderr
        return cls(kind, subject, expected, {kind: message}, message=message, stderr=stderr)

    @property
    def fields(self) -> frozenset[str]:
        """The fields that differ."""
        return frozenset(map(field_of, self.expected))

    @property
    def variants(self) -> tuple[str, ...]:
        """The variants in play."""
        return self.record.variants if self.record else getattr(self.subject, "variants", ())

    @property
    def ends_game(self) -> bool:
        """Whether the two tables have parted. A wrong list of choices leaves them the same."""
        return self.kind not in {"legal", "form"}

    @property
    def is_fatal(self) -> bool:
        """Whether there is no use in asking the program anything more."""
        return self.kind in FATAL

    @property
    def size(self) -> tuple[bool, bool, int]:
        """How much a reader would have to take in. Any question is less than a game."""
        if isinstance(self.subject, Question):
            return False, False, self.subject.size
        assert self.record
        record = self.record
        options = len(record.variants) + len(record.rulings) + (record.position is not None)
        return True, bool(self.since), len(record.actions) + 12 * options
