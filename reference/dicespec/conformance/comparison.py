"""A record as a conversation: what is sent, and what the reference makes of each request."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

from attrs import evolve, field, frozen

from dicespec.conformance.payouts import Question
from dicespec.conformance.program import FATAL, Breakdown
from dicespec.core.checks import shown
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import State
from dicespec.engine.fields import count, row
from dicespec.engine.protocol import Exchange, Message
from dicespec.engine.step import Step
from dicespec.formats import Record, position, view
from dicespec.formats.records import steps_of
from dicespec.formats.tables import shape
from dicespec.games import game_named
from dicespec.kits import kit_of


def exchanges_of(record: Record) -> list[Exchange]:
    """Play a record on the reference, going on past refusals. The first exchange is ``start``."""
    try:
        steps = list(steps_of(record))
        start = Exchange(0, None, (), steps[0].before if steps else record.start())
    except RuleViolation as refusal:
        return [Exchange(0, None, (), None, refusal.with_traceback(None))]
    return [
        start,
        *(Exchange(n, s.action, (s,), s.after, s.refusal) for n, s in enumerate(steps, 1)),
    ]


def legal_until_last(record: Record, but: int = 0) -> Record:
    """Leave out the illegal actions, except for the last action and action number ``but``."""
    played = exchanges_of(record)[1:]
    kept = (each for each in played if not each.refusal or each.number in {but, len(played)})
    return evolve(record, actions=tuple(str(each.action) for each in kept))


def start_request(record: Record, exchanges: Sequence[Exchange] = ()) -> Message:
    """Return the ``start`` request of a record, with its game's own fields if given its play."""
    request: Message = {
        "op": "start",
        "game": record.game,
        "players": record.players,
        "variants": list(record.variants),
        "rulings": dict(record.rulings),
    }
    if record.first is not None:
        request["first"] = record.first
    if record.position is not None:
        state = exchanges_of(evolve(record, actions=()))[0].after
        fields = position(state) if state else record.position
        request["position"] = {key: value for key, value in fields.items() if value is not None}
    if exchanges:
        request |= kit_of(game_named(record.game)).protocol.start_fields(exchanges)
    return request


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


def taken_apart(
    exchange: Exchange, reply: Message, found: Comparison
) -> tuple[list[Mismatch], State | None]:
    """Adopt the program's values a few fields at a time, with a mismatch for each few.

    Return those and the program's table, unless that cannot be made out.
    """
    state = exchange.after
    assert state
    if "legal" in found.wrong:  # The choices are compared only at a table that is right.
        return [Mismatch("legal", exchange, found.expected, found.got)], state
    if not found.wrong:
        return [], state
    fields = found.protocol.first_fault(found.wrong)
    got = {path: value for path, value in found.got.items() if field_of(path) in fields}
    table = None if found.blind else _adopted(state, got, found)
    rest = compare(table, reply, blind=False) if table else None
    if not (rest and rest.wrong <= (found.wrong | {"winners", "legal"}) - fields):
        return [Mismatch("view", exchange, found.expected, found.got)], None
    first = Mismatch("view", exchange, {path: found.expected[path] for path in got}, got)
    others, table = taken_apart(exchange._replace(after=table), reply, rest)
    return [first, *others], table


def _adopted(state: State, got: Message, found: Comparison) -> State | None:
    """Read the program's values into the reference's view, unless they make no sense there."""
    table, readers = view(state), shape(state.setup)
    with suppress(InputError, RuleViolation):
        for path, value in got.items():
            name, _, inner = path.partition(".")
            if inner:
                number, _, key = inner.partition(".")
                table[name][int(number) - 1][key] = value
            elif isinstance(value, list) and len(value) != len(found.expected[path]):
                return None
            else:
                table[name] = value
        for name in {path.partition(".")[0] for path in got}:
            table[name] = readers.get(name, row(count))(table[name], name)
        return found.protocol.resumed(state, table, set(map(field_of, got)), found.left_out)
    return None
