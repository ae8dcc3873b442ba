"""Compare a reply with the table that the reference shows."""

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import Factory, define

from dicespec.conformance.messages import Message
from dicespec.conformance.server import shown
from dicespec.core.game import State

#: The fields of the base games. Any other is compared only if it has the spec's shape, since a
#: program may have taken its name for something else.
_BASE = frozenset(
    {"round", "turn", "expects", "casinos", "bills", "dice", "hands", "white", "won", "money"}
    | {"winners", "chips", "greens", "reserve", "pot", "finisher", "holdings"}
)
#: Lists whose order the protocol fixes, though no rule hangs on it.
_SORTED = frozenset({"bills", "won", "chips", "winners"})
_RESULT = ("expects", "won", "money", "finisher", "winners")
_BEFORE_THE_DEAL = ("round", "won", "money")

#: Not a field of any view: the chips that each seat of Ricochet ends with.
HOLDINGS = "holdings"


@define
class Comparison:
    """What differs, by field; what was left out; and what is right but not in its proper form."""

    expected: Message = Factory(dict)
    got: Message = Factory(dict)
    left_out: set[str] = Factory(set)
    untidy: dict[str, tuple[Any, Any]] = Factory(dict)
    compared: set[str] = Factory(set)

    def fields(self, expected: Message, got: Mapping[str, Any], path: str = "") -> None:
        """Compare each field that the reply has."""
        for name, value in expected.items():
            field = f"casinos.{name}" if path else name
            if name not in got or (name not in _BASE and not _alike(value, got[name])):
                self.left_out.add(field)
            elif same(value, got[name]):
                self.compared.add(field)
            elif name == "casinos" and _alike_casinos(value, got[name]):
                for number, pair in enumerate(zip(value, got[name], strict=True), 1):
                    self.fields(*pair, path=f"casinos.{number}.")
            elif name in _SORTED and same(_tidied(value), _tidied(got[name])):
                self.untidy[path + name] = value, got[name]
            elif name != "kick" or not _same_kick(value, got[name]):
                self.expected[path + name], self.got[path + name] = value, got[name]

    def legal(self, expected: list[str], got: object) -> None:
        """Compare the choices, in any order."""
        if got is None:
            self.left_out.add("legal")
        elif not _are_texts(got) or set(expected) != set(listed := _texts(got)):
            self.expected["legal"], self.got["legal"] = expected, got
        elif len(listed) > len(expected):
            self.untidy["legal"] = expected, got
        else:
            self.compared.add("legal")


def compare(state: State, reply: Message, *, blind: bool = False) -> Comparison:
    """Compare as much as the protocol fixes. The choices count only if the table is right."""
    expected, got = shown(state), reply.get("view") or {}
    table = _fixed(state, expected["view"])
    if blind:
        table = {name: table[name] for name in _BEFORE_THE_DEAL}
    elif HOLDINGS in table and _can_count(got):
        got = {**got, HOLDINGS: _holdings(got)}
    elif table.pop(HOLDINGS, None):
        table |= {name: expected["view"][name] for name in ("chips", "reserve")}
    comparison = Comparison()
    comparison.fields(table, got)
    if not (comparison.expected or blind or state.is_over):
        comparison.legal(expected["legal"], reply.get("legal"))
    return comparison


def flattened(state: State) -> Message:
    """Return all that is compared of a table, under the names that a difference has."""
    reply = shown(state)
    table = _fixed(state, reply["view"])
    casinos = enumerate(table.pop("casinos", ()), 1)
    fields = {f"casinos.{n}.{name}": value for n, each in casinos for name, value in each.items()}
    return {**table, **fields, "legal": reply["legal"]}


def _fixed(state: State, table: Message) -> Message:
    """Keep only the result of a finished game, with each seat's chips wherever they were put."""
    if not state.is_over:
        del table["roll"]  # It only repeats the last action, and programs write it in many ways.
        return table
    result = {name: table[name] for name in _RESULT if name in table}
    return {**result, HOLDINGS: _holdings(table)} if "chips" in table else result


def _can_count(table: Message) -> bool:
    chips, reserve = table.get("chips"), table.get("reserve")
    if not (isinstance(chips, list) and isinstance(reserve, list)):
        return False
    return all(isinstance(c, list) for c in chips) and all(type(n) in {int, float} for n in reserve)


def _holdings(table: Message) -> list[int]:
    return [len(chips) + off for chips, off in zip(table["chips"], table["reserve"], strict=False)]


def same(expected: object, got: object) -> bool:
    """Compare as JSON does, where ``true`` is not 1. No table holds a truth value."""
    return expected == got and "True" not in (text := repr(got)) and "False" not in text


def _alike(expected: object, got: object) -> bool:
    if isinstance(expected, list) and isinstance(got, list):
        return all(_alike(model, item) for model in expected[:1] for item in got)
    if isinstance(expected, dict) and isinstance(got, dict):
        return all(name in got and _alike(value, got[name]) for name, value in expected.items())
    if expected is None or got is None:
        return not isinstance(expected, list | str)
    return type(expected) is type(got)


def _alike_casinos(expected: list[Message], got: object) -> bool:
    return isinstance(got, list) and [type(casino) for casino in got] == [dict] * len(expected)


def _same_kick(expected: Message | None, got: Message | None) -> bool:
    return bool(expected and got and all(_tidied(expected[k]) == _tidied(got[k]) for k in expected))


def _tidied(value: object) -> object:
    if not isinstance(value, list):
        return value
    if all(isinstance(heap, list) for heap in value):
        return [sorted(heap, key=repr) for heap in value]
    return sorted(value, key=repr)


def _are_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _texts(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def disputed(expected: object, got: object) -> Iterator[tuple[str, bool]]:
    """Yield each choice that only one list has, and whether it is the expected list."""
    ours, theirs = _texts(expected), _texts(got)
    yield from ((text, True) for text in ours if text not in theirs)
    yield from ((text, False) for text in theirs[:200] if text not in ours)
