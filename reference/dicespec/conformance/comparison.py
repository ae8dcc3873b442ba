"""Compare a reply with the table that the reference shows."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from attrs import Factory, define

from dicespec.conformance.server import reply_at
from dicespec.core.game import Game, State
from dicespec.engine.protocol import GameProtocol, Message
from dicespec.formats import view
from dicespec.formats.tables import some_setup
from dicespec.games import game_of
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
