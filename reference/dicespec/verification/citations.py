"""Find the citations of clauses in anybody's code or documents."""

import ast
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from io import TextIOWrapper
from pathlib import Path

from attrs import frozen

from dicespec.core.catalogue import BOOKS, clauses
from dicespec.core.lookup import near_misses
from dicespec.games import GAMES

__all__ = ["Citation", "Scan", "scan"]

_NAME = r"[\w-]++(?:\.[\w-]++)++"
_ID = re.compile(rf"(?:{'|'.join(BOOKS)})(?:\.[a-z0-9_-]+){{2,}}")
_CITATION = re.compile(
    rf"""
      \[\ ?(?P<brackets>`?{_NAME}`?(?:[,;]\s*`?{_NAME}`?)*+)\ ?\]
    | [:{{](?P<role>clause|ref)[:}}]`(?:[^`<]{{0,200}}<)?(?:\w+:)?(?P<target>[\w.-]++)>?`
    | (?:\.\.\ clause::|[`:]{{3}}\{{clause\}})(?P<quoted>(?:\ +{_NAME})++)
    | \#(?:(?<=[\w/("'<]\#)|(?<=\]:\ \#))(?:user-content-)?(?P<anchor>{_NAME})
    """,
    re.VERBOSE,
)
_SUBSCRIPTED = re.compile(r"[\w)\]]", re.ASCII)
#: How like a real id a doubtful name must be, to count as a slip in typing one.
_TYPO = 0.9
_NOT_SOURCE = {".git", ".hg", ".svn", ".tox", ".venv", "__pycache__", "node_modules"}
#: A folder that holds one of these is a virtual environment or a tool's cache.
_MARKERS = ("pyvenv.cfg", "CACHEDIR.TAG")
_HEAD = 8192


@frozen
class Citation:
    """An id, which may not exist, and where it was cited. Lines count from 1."""

    id: str
    path: Path
    line: int


@frozen
class Scan:
    """The ``citations`` found in the ``files`` that were read. ``binary`` files were not."""

    citations: tuple[Citation, ...]
    files: tuple[Path, ...]
    binary: tuple[Path, ...]

    @property
    def unknown(self) -> tuple[Citation, ...]:
        """The citations of ids that the spec does not have."""
        return tuple(citation for citation in self.citations if citation.id not in clauses())

    @property
    def uncited(self) -> tuple[str, ...]:
        """The ids that nothing cites, in the order of the rulebooks."""
        cited = {citation.id for citation in self.citations}
        return tuple(name for name in clauses() if name not in cited)


def scan(*paths: str | os.PathLike[str]) -> Scan:
    """Read these files, and the files under these folders, once each.

    A path that is missing or cannot be read raises ``OSError``.
    """
    citations: list[Citation] = []
    files: list[Path] = []
    binary: list[Path] = []
    for path in _distinct(file for root in paths for file in _files(root)):
        text = _read(path)
        (binary if text is None else files).append(path)
        citations += (Citation(name, path, line) for line, name in cited_in(text or ""))
    return Scan(tuple(citations), tuple(files), tuple(binary))


def cited_in(text: str) -> list[tuple[int, str]]:
    """List the line and the id of each citation in a text. A line cites an id once at most."""
    cited = []
    line, counted, last_citation = 1, 0, 0
    for found in _CITATION.finditer(text):
        start = found.start()
        subscript = (
            found["brackets"] and start > last_citation and _SUBSCRIPTED.match(text[start - 1])
        )
        group = found.lastgroup or 0
        for name in re.finditer(r"[\w.-]+", found[group]):
            shaped = _ID.fullmatch(name[0]) and not subscript
            if found["role"] == "clause" or shaped or _resembles_an_id(name[0]):
                at = found.start(group) + name.start()
                line, counted = line + text.count("\n", counted, at), at
                cited.append((line, name[0]))
                last_citation = found.end()
    return list(dict.fromkeys(cited))


@cache
def _parts_of_ids() -> set[str]:
    return {part for name in clauses() for part in name.split(".")}


@lru_cache(maxsize=4096)
def _resembles_an_id(name: str) -> bool:
    parts = name.lower().split(".")
    # Comparing is slow, and most dotted names in code have no part in common with any id.
    return len(parts) > 2 and bool(_parts_of_ids() & set(parts) and near_misses(name, _TYPO))


def _files(root: str | os.PathLike[str]) -> Iterator[Path]:
    os.stat(root)  # noqa: PTH116 (Path would take an empty name for the current folder)
    if not Path(root).is_dir():
        yield Path(root)
        return
    # Links to folders are not followed, so there are no loops.
    for folder, folders, names in os.walk(root, onerror=_give_up):
        folders[:] = sorted(name for name in folders if _is_source(Path(folder, name)))
        yield from filter(Path.is_file, (Path(folder, name) for name in sorted(names)))


def _give_up(error: OSError) -> None:
    raise error


def _is_source(folder: Path) -> bool:
    return folder.name not in _NOT_SOURCE and not any((folder / name).exists() for name in _MARKERS)


def _distinct(paths: Iterable[Path]) -> Iterable[Path]:
    first_names: dict[Path, Path] = {}
    for path in paths:
        first_names.setdefault(path.resolve(), path)
    return first_names.values()


def _read(path: Path) -> str | None:
    """Return a file's text, or None if it is binary."""
    with path.open("rb") as file:
        # This tells UTF-8, -16 and -32 apart. Ids are ASCII, so older encodings pass as UTF-8.
        text = TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), errors="replace")
        head = text.read(_HEAD)
        return None if "\0" in head else head + text.read()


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
