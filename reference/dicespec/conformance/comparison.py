"""Compare a reply with the reference's table, and take a wrong one apart field by field."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from attrs import Factory, define, field, frozen

from dicespec.conformance.server import reply_at
from dicespec.core.checks import shown
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Game, State
from dicespec.core.house import HouseClause, declared
from dicespec.engine.fields import count, is_numbered, row
from dicespec.engine.protocol import Exchange, Message, Reading, Steps
from dicespec.formats import Record, view
from dicespec.formats.tables import shape, some_setup
from dicespec.games import GAMES, game_of
from dicespec.kits import kit_of
from dicespec.kits.las_vegas.protocol import BEFORE_THE_DEAL

_LONGEST_VALUE = 2_000
_NO_GAME = Record(game="", players=0)


def _reportable(fields: Message) -> Message:
    """A program may have sent anything, and a report must stay short and be valid JSON."""
    kept = {name: shown(value) for name, value in fields.items()}
    for name, value in fields.items():
        with suppress(ValueError, RecursionError):
            text = json.dumps(value, allow_nan=False)
            if len(text) <= _LONGEST_VALUE and text.count("[") + text.count("{") < 100:
                kept[name] = value
    return kept


@frozen(eq=False)
class Mismatch:
    """A reply, or a line of a log, that went wrong. ``record`` is the game up to it.

    ``kind`` is as in a report, and a ``message`` stands in place of the usual words for that kind.
    """

    kind: str
    subject: Exchange
    expected: Message
    got: Message = field(converter=_reportable)
    message: str = ""
    record: Record = _NO_GAME
    #: The request that began the game, and the switches that the reference had besides.
    request: Message = Factory(dict)
    assumed: Mapping[str, Any] = Factory(dict)
    #: The steps from the last table that was taken from the program, or that its log bore out.
    since: Steps = ()
    #: The clauses at stake, likeliest first, where they need not be inferred.
    clauses: tuple[str, ...] = ()
    #: The clauses that acted earlier, on fields that bear on this one and were never shown.
    unseen: tuple[str, ...] = ()
    #: The clauses of the directed case at whose point it is.
    aims: tuple[str, ...] = ()
    #: The value of a switch under which this would be no mismatch.
    reading: Reading | None = None
    stderr: str = ""
    line: int | None = None
    times: int = 1

    @property
    def fields(self) -> frozenset[str]:
        """The fields that differ."""
        return frozenset(map(field_of, self.expected))

    def size(self) -> tuple[int, ...]:
        """How much a reader would have to take in. Any casino is less than a game."""
        record = self.record
        if casino := self.subject.casino:
            return 0, len(casino.bills) + len(casino.dice) + sum(casino.dice) + 2 * casino.white
        options = len(record.variants) + len(record.rulings) + (record.position is not None)
        return 1, self.line or 0, bool(self.since), len(record.actions) + 12 * options


def stated(kind: str, message: str, *clauses: str, **more: Any) -> Mismatch:
    """Make a mismatch of a fault that has its own words and clauses, and nothing to compare."""
    return Mismatch(kind, Exchange(), {}, {}, message, clauses=clauses, **more)


@define
class Comparison:
    """What differs, by path; what was left out; and what is right but not in its proper form."""

    game: Game
    expected: Message = Factory(dict)
    got: Message = Factory(dict)
    left_out: set[str] = Factory(set)
    untidy: dict[str, tuple[Any, Any]] = Factory(dict)
    agreed: set[str] = Factory(set)

    @property
    def wrong(self) -> frozenset[str]:
        """The fields that differ."""
        return frozenset(map(field_of, self.expected))

    def fields(self, expected: Message, got: Mapping[str, Any], path: str = "") -> None:
        """Compare each field that the reply has.

        One that a variant adds must have the spec's shape: a program may use its name otherwise.
        """
        if same(expected, {name: got[name] for name in expected if name in got}):  # As is usual.
            self.agreed.update(field_of(path + name) if path else name for name in expected)
            return
        base, heaps = base_fields(self.game), kit_of(self.game).protocol.sorted_fields
        for name, ours in expected.items():
            theirs, field = got.get(name), field_of(path + name)
            if name not in got or (field not in base and not _alike(ours, theirs)):
                self.left_out.add(field)
            elif same(ours, theirs):
                self.agreed.add(field)
            elif is_numbered(ours) and is_numbered(theirs) and len(ours) == len(got[name]):
                for number, pair in enumerate(zip(ours, got[name], strict=True), 1):
                    self.fields(*pair, path=f"{name}.{number}.")
            elif name in heaps and same(_sorted(ours), _sorted(theirs)):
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
            self.agreed.add("legal")

    def shows(self, clause: str) -> bool:
        """Whether a field in which a clause takes effect was compared."""
        seen = self.agreed | self.wrong
        return any(name in seen or name.partition(".")[0] in seen for name in shown_in(clause).own)


def compare(state: State, reply: Message, *, blind: bool = False) -> Comparison:
    """Compare as much as the protocol fixes. The choices count only if the table is right."""
    found, due = Comparison(game_of(state.setup)), reply_at(state)
    protocol, ours, theirs = kit_of(found.game).protocol, due["view"], reply.get("view") or {}
    del ours["roll"]  # It only repeats the last action, and programs write it in many ways.
    if state.is_over:
        ours, theirs = protocol.compared(state, {n: ours[n] for n in protocol.result}, theirs)
    found.fields({name: ours[name] for name in BEFORE_THE_DEAL} if blind else ours, theirs)
    if not (found.expected or blind or state.is_over):
        found.legal(due["legal"], reply.get("legal"))
    return found


def taken_apart(
    exchange: Exchange, reply: Message, found: Comparison
) -> tuple[list[Mismatch], State | None]:
    """Adopt the program's values a few fields at a time, with a mismatch for each few.

    Return those and the table from which the program will play on, if that can be made out.
    """
    state = exchange.after
    assert state
    if found.wrong <= {"legal"}:
        return [Mismatch("legal", exchange, found.expected, found.got)] * len(found.wrong), state
    fields = kit_of(found.game).protocol.first_fault(found.wrong)
    got = {path: value for path, value in found.got.items() if field_of(path) in fields}
    table = None if exchange.blind else _adopted(state, got, found)
    rest = compare(table, reply) if table else None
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
            name, *inner = path.split(".")
            if inner:
                table[name][int(inner[0]) - 1][inner[1]] = value
            elif isinstance(value, list) and len(value) != len(found.expected[path]):
                return None
            else:
                table[name] = value
        for name in {path.partition(".")[0] for path in got}:
            table[name] = readers.get(name, row(count))(table[name], name)
        wrong = set(map(field_of, got))
        resumed = kit_of(found.game).protocol.resumed(state, table, wrong, found.left_out)
        return resumed and declared(resumed)
    return None


class Fields(NamedTuple):
    """The fields in which a clause takes effect, and all that a breach of it may spoil."""

    own: set[str]
    spoilt: set[str]


def shown_in(clause: str) -> Fields:
    """Look a clause up in its game's table. A house rule shows where those that it changes do."""
    if not isinstance(clause, HouseClause):
        return _looked_up(clause)
    rows = [*map(_looked_up, clause.rule.bears_on)]
    rows += [Fields({"legal"}, {"legal"})] * ("allows" in clause.rule.replacements)
    return Fields({f for row in rows for f in row.own}, {f for row in rows for f in row.spoilt})


@cache
def _looked_up(clause: str) -> Fields:
    game = next(game for game in GAMES.values() if clause.partition(".")[0] in game.BOOKS)
    table = kit_of(game).protocol.shown_in()
    own, _, others = table[max(filter(clause.startswith, table), key=len)].partition(";")
    return Fields({*own.split()}, {*own.split(), *others.split()})


@cache
def base_fields(game: Game) -> tuple[str, ...]:
    """List the fields that are compared in a game with no variant."""
    table = view(game.start(some_setup(game, None, (), None)))
    inner = (
        f"{name}.{key}" for name in table if is_numbered(table[name]) for key in table[name][0]
    )
    return (*table, *inner, *kit_of(game).protocol.derived)


def field_of(path: str) -> str:
    """Drop an item's number: ``items.3.dice`` is the field ``items.dice``."""
    return ".".join(path.split(".")[::2])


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
