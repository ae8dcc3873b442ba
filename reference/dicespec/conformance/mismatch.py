"""One reply that was not as it should be."""

import json
from typing import Literal, NamedTuple

from attrs import field, frozen

from dicespec.conformance.messages import Message
from dicespec.conformance.program import FATAL, Trouble
from dicespec.conformance.script import Step
from dicespec.core.checks import shown
from dicespec.formats import Record

Kind = (
    Literal["view", "legal", "refused", "accepted", "changed", "payout", "error", "form"] | Trouble
)
_LONGEST_VALUE = 2_000


class Scoring(NamedTuple):
    """One casino, as a ``payout`` request describes it."""

    bills: tuple[int, ...]
    dice: tuple[int, ...]
    white: int

    def request(self) -> Message:
        """Return the request."""
        return {"op": "payout", "bills": [*self.bills], "dice": [*self.dice], "white": self.white}


def field_of(path: str) -> str:
    """Drop a casino's number: ``casinos.3.dice`` is the field ``casinos.dice``."""
    return ".".join(path.split(".")[::2])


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
    """A step or a scoring that went wrong. ``record`` is the game up to it.

    ``aims`` are the clauses of the directed case that was making its point there.
    """

    kind: Kind
    subject: Step | Scoring
    expected: Message
    got: Message = field(converter=_reportable)
    record: Record | None = None
    aims: tuple[str, ...] = ()
    message: str = ""
    stderr: str = ""
    repeatable: bool = True

    @property
    def fields(self) -> frozenset[str]:
        """The fields that differ."""
        return frozenset(map(field_of, self.expected))

    @property
    def variants(self) -> tuple[str, ...]:
        """The variants in play."""
        if isinstance(self.subject, Scoring):
            return ("phantom",) if self.subject.white else ()
        return self.record.variants if self.record else ()

    @property
    def parts(self) -> bool:
        """Whether the game cannot go on. A wrong list of choices leaves both at the same table."""
        return self.kind not in {"legal", "form"}

    @property
    def is_fatal(self) -> bool:
        """Whether there is no use in asking the program anything more."""
        return self.kind in FATAL

    @property
    def size(self) -> int:
        """How much a reader would have to take in."""
        if isinstance(self.subject, Scoring):
            bills, dice, white = self.subject
            return len(bills) + len(dice) + sum(dice) + 2 * white - 100
        assert self.record
        record = self.record
        options = len(record.variants) + len(record.rulings) + (record.position is not None)
        return len(record.actions) + 12 * options
