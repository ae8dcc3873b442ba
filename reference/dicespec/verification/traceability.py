"""Trace each clause to the functions that carry it out and the tests that check it."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from attrs import frozen

from dicespec.core.catalogue import clauses
from dicespec.games import GAMES
from dicespec.verification.citations import Citation, cited_in, scan

_Definition = ast.FunctionDef | ast.ClassDef


@frozen
class Carrier:
    """A function or class that cites a clause. ``path`` is within the checkout."""

    name: str
    path: Path
    line: int


@frozen
class Trace:
    """What carries one clause."""

    code: tuple[Carrier, ...]
    tests: tuple[Carrier, ...]


def traces(checkout: Path) -> Mapping[str, Trace]:
    """Return the trace of every clause, by its id.

    The rules cite a clause in a docstring. A test may also cite it in what it asserts.
    """
    rules = [f"reference/{vars(game)['__name__'].replace('.', '/')}" for game in GAMES.values()]
    code = dict(_carriers(checkout, rules, _docstring))
    tests = dict(_carriers(checkout, ["tests"], _whole_test))
    return {
        clause: Trace(
            tuple(carrier for carrier, cited in code.items() if clause in cited),
            tuple(carrier for carrier, cited in tests.items() if clause in cited),
        )
        for clause in clauses()
    }


def gaps(checkout: Path, *paths: str) -> list[str]:
    """List each clause that lacks code or a test, and each unknown id under these paths."""
    found = []
    for clause, trace in traces(checkout).items():
        if not trace.code:
            found.append(f"{clause} has no implementing function")
        if not trace.tests:
            found.append(f"{clause} has no test")
    unknown = (*scan(*(checkout / path for path in paths)).unknown, *_unknown_literals(checkout))
    return found + [
        f"{each.path.relative_to(checkout).as_posix()}:{each.line}: unknown id {each.id}"
        for each in unknown
    ]


def _modules(checkout: Path, *folders: str) -> Iterator[tuple[Path, ast.Module]]:
    for folder in folders:
        for path in sorted((checkout / folder).rglob("*.py")):
            yield path, ast.parse(path.read_bytes(), path)


def _docstring(node: _Definition) -> str:
    return ast.get_docstring(node) or ""


def _whole_test(node: _Definition) -> str:
    return ast.unparse(node) if node.name.startswith("test_") else ""


def _carriers(
    checkout: Path, folders: Sequence[str], text_of: Callable[[_Definition], str]
) -> Iterator[tuple[Carrier, set[str]]]:
    for path, module in _modules(checkout, *folders):
        for node in ast.walk(module):
            if isinstance(node, _Definition):
                cited = {name for _, name in cited_in(text_of(node))}
                yield Carrier(node.name, path.relative_to(checkout), node.lineno), cited


def _unknown_literals(checkout: Path) -> Iterator[Citation]:
    """Check the ids that the source holds as plain strings, as refusals and events do."""
    for path, module in _modules(checkout, "reference"):
        for node in ast.walk(module):
            if isinstance(node, ast.Constant) and re.fullmatch(r"[a-z][\w.-]+", str(node.value)):
                for _, name in cited_in(f"[{node.value!s}]"):
                    if name not in clauses():
                        yield Citation(name, path, node.lineno)
