"""Compare a reply with the table that the reference shows."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, Self

from attrs import Factory, define, evolve, field, frozen

from dicespec.conformance.payouts import Question
from dicespec.conformance.program import FATAL, Breakdown
from dicespec.conformance.server import reply_at
from dicespec.core.checks import shown
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Game, State
from dicespec.engine.fields import count, row
from dicespec.engine.protocol import Exchange, GameProtocol, Message
from dicespec.engine.step import Step
from dicespec.formats import Record, position, view
from dicespec.formats.records import steps_of
from dicespec.formats.tables import shape, some_setup
from dicespec.games import game_named, game_of
from dicespec.kits import kit_for, kit_of


@define
class Comparison:
    """What differs, by path; what was left out; and what is right but not in its proper form."""

    game: Game
    protocol: GameProtocol
    expected: Message = Factory(dict)
    got: Message = Factory(dict)
    left_out: set[str] = Factory(set)
    untidy: dict[str, tuple[Any, Any]] = Factory(dict)
    compared: set[str] = Factory(set)
    blind: bool = False

    @property
    def wrong(self) -> frozenset[str]:
        """The fields that differ."""
        return frozenset(map(field_of, self.expected))

    def fields(self, expected: Message, got: Mapping[str, Any], path: str = "") -> None:
        """Compare each field that the reply has.

        One that a variant adds must have the spec's shape: a program may use its name otherwise.
        """
        if same(expected, {name: got[name] for name in expected if name in got}):  # As is usual.
            self.compared.update(field_of(path + name) if path else name for name in expected)
            return
        base = _base_names(self.game)
        for name, ours in expected.items():
            theirs, field = got.get(name), field_of(path + name) if path else name
            if name not in got or (name not in base and not _alike(ours, theirs)):
                self.left_out.add(field)
            elif same(ours, theirs):
                self.compared.add(field)
            elif is_numbered(ours) and is_numbered(theirs) and len(ours) == len(got[name]):
                for number, pair in enumerate(zip(ours, got[name], strict=True), 1):
                    self.fields(*pair, path=f"{name}.{number}.")
            elif name in self.protocol.sorted_fields and same(_sorted(ours), _sorted(theirs)):
                self.untidy[path + name] = ours, theirs
            elif not _same_entries(ours, theirs):
                self.expected[path + name], self.got[path + name] = ours, theirs

    def legal(self, expected: list[str], got: Any) -> None:
        """Compare the choices, in any order."""
        if got is None:
            self.left_out.add("legal")
        elif texts(got) != got or set(expected) != set(got):
            self.expected["legal"], self.got["legal"] = expected, got
        elif len(got) > len(expected):
            self.untidy["legal"] = expected, got
        else:
            self.compared.add("legal")

    def shows(self, clause: str) -> bool:
        """Whether a breach of a clause that was at work would have been noticed."""
        if not ((self.left_out or self.blind) and (names := shown_in(self.protocol, clause)[0])):
            return True
        return any({name, name.partition(".")[0]} & self.compared for name in names)


def compare(state: State, reply: Message, *, blind: bool) -> Comparison:
    """Compare as much as the protocol fixes. The choices count only if the table is right."""
    protocol = kit_for(state.setup).protocol
    expected, comparison = reply_at(state), Comparison(game_of(state.setup), protocol, blind=blind)
    ours, theirs = _fixed(protocol, state, expected["view"], reply.get("view") or {})
    comparison.fields({n: ours[n] for n in protocol.before_the_deal} if blind else ours, theirs)
    if not (comparison.expected or blind or state.is_over):
        comparison.legal(expected["legal"], reply.get("legal"))
    return comparison


def flattened(state: State) -> Message:
    """Return all that is compared of a table, by the paths that a difference has."""
    reply = reply_at(state)
    table, _ = _fixed(kit_for(state.setup).protocol, state, reply["view"], reply["view"])
    return by_path({**reply, "view": table})


def by_path(reply: Message) -> Message:
    """Return the view and the choices of a reply, by the paths that a difference has."""
    table = dict(reply.get("view") or {})
    for name in [name for name in table if is_numbered(table[name])]:
        items = enumerate(table.pop(name), 1)
        table |= {f"{name}.{n}.{key}": value for n, item in items for key, value in item.items()}
    return {**table, "legal": reply.get("legal")}


def _fixed(
    protocol: GameProtocol, state: State, ours: Message, theirs: Message
) -> tuple[Message, Message]:
    if state.is_over:
        return protocol.compared(state, {name: ours[name] for name in protocol.result}, theirs)
    ours.pop("roll", None)  # It only repeats the last action, and programs write it in many ways.
    return ours, theirs


@cache
def shown_in(protocol: GameProtocol, clause: str) -> tuple[set[str], set[str]]:
    """Look up the fields that bear a clause out, and all that a breach of it may spoil."""
    table = {"": "", **protocol.shown_in()}
    own, _, others = table[max(filter(clause.startswith, table), key=len)].partition(";")
    return set(own.split()), {*own.split(), *others.split()}


def base_view(game: Game) -> Message:
    """Return a view of the game with no variant."""
    return view(game.start(some_setup(game, None, (), None)))


@cache
def _base_names(game: Game) -> set[str]:
    table = base_view(game)
    inner = (name for value in table.values() if is_numbered(value) for name in value[0])
    return {*table, *inner, *kit_of(game).protocol.derived}


def field_of(path: str) -> str:
    """Drop an item's number: ``items.3.dice`` is the field ``items.dice``."""
    return ".".join(path.split(".")[::2])


def is_numbered(value: object) -> bool:
    """Whether a value is a list of objects, which a path counts from 1."""
    return isinstance(value, list) and set(map(type, value)) == {dict}


def same(expected: object, got: object) -> bool:
    """Compare as JSON does, where ``true`` is not 1. No table holds a truth value."""
    return expected == got and "True" not in (text := repr(got)) and "False" not in text


def texts(value: object) -> list[str]:
    """Return the texts in what should be a list of them."""
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def _alike(expected: object, got: object) -> bool:
    if isinstance(expected, list) and isinstance(got, list):
        return all(_alike(model, item) for model in expected[:1] for item in got)
    if isinstance(expected, dict) and isinstance(got, dict):
        return all(name in got and _alike(value, got[name]) for name, value in expected.items())
    if expected is None or got is None:
        return not isinstance(expected, list | str)
    return type(expected) is type(got)


def _same_entries(expected: object, got: object) -> bool:
    """Within an object, a list may come in any order."""
    if not (isinstance(expected, dict) and isinstance(got, dict)):
        return False
    return all(_sorted(value) == _sorted(got.get(name)) for name, value in expected.items())


def _sorted(value: object) -> object:
    if not isinstance(value, list):
        return value
    if all(isinstance(heap, list) for heap in value):
        return [sorted(heap, key=repr) for heap in value]
    return sorted(value, key=repr)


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
