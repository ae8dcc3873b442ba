"""Find the citations of clauses in anybody's files, and trace each clause to its code and tests."""

import ast
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from attrs import frozen

from dicespec.core.catalogue import BOOKS, clauses
from dicespec.core.lookup import near_misses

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


@frozen
class Citation:
    """An id, which may not exist, and where it was cited. Lines count from 1."""

    id: str
    path: Path
    line: int


@frozen
class Scan:
    """The ``citations`` found in the ``files`` that were read. ``binary`` files were not.

    Text in UTF-16 or UTF-32 counts as binary.
    """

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
    first_names: dict[Path, Path] = {}
    for path in (file for root in paths for file in _files(root)):
        first_names.setdefault(path.resolve(), path)
    for path in first_names.values():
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
        attached = start > last_citation and _SUBSCRIPTED.match(text[start - 1])
        group = found.lastgroup or 0
        for name in re.finditer(r"[\w.-]+", found[group]):
            shaped = _ID.fullmatch(name[0]) and not (found["brackets"] and attached)  # A subscript.
            if found["role"] == "clause" or shaped or _resembles_an_id(name[0]):
                at = found.start(group) + name.start()
                line, counted = line + text.count("\n", counted, at), at
                cited.append((line, name[0]))
                last_citation = found.end()
    return list(dict.fromkeys(cited))


@lru_cache(maxsize=4096)
def _resembles_an_id(name: str) -> bool:
    parts = name.lower().split(".")
    # Comparing is slow, and most dotted names in code have no part in common with any id.
    shared = (part in parts for known in clauses() for part in known.split("."))
    return len(parts) > 2 and any(shared) and bool(near_misses(name, _TYPO))


def _files(root: str | os.PathLike[str]) -> Iterator[Path]:
    os.stat(root)  # noqa: PTH116 (Path would take an empty name for the current folder)
    if not (folder := Path(root)).is_dir():
        yield folder
        return
    for path in sorted(folder.iterdir(), key=lambda path: (path.is_dir(), path.name)):
        if path.is_file():
            yield path
        elif path.is_dir() and _is_source(path):
            yield from _files(path)


def _is_source(folder: Path) -> bool:
    # Links to folders are not followed, so there are no loops.
    marked = any((folder / name).exists() for name in _MARKERS)
    return not (marked or folder.is_symlink() or folder.name in _NOT_SOURCE)


def _read(path: Path) -> str | None:
    """Return a file's text, or None if it has a zero byte, as binary, UTF-16 and UTF-32 do."""
    # Ids are ASCII, so any encoding that extends ASCII can pass as UTF-8.
    with path.open(encoding="utf-8", errors="replace") as file:
        head = file.read(8192)  # Most binary files show themselves here, and may be huge.
        text = head if "\0" in head else head + file.read()
    return None if "\0" in text else text


class Carrier(NamedTuple):
    """A function or class that cites a clause. ``path`` is within the checkout."""

    name: str
    path: Path
    line: int


def _carriers(checkout: Path, *folders: str) -> Mapping[str, list[Carrier]]:
    """Map ids to the docstrings that cite them. A test may also cite one in what it asserts."""
    found = defaultdict(list)
    for path in sorted(path for folder in folders for path in (checkout / folder).rglob("*.py")):
        text, within = path.read_text(encoding="utf-8"), path.relative_to(checkout)
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                is_test = node.name.startswith("test_")
                about = "" if within.parts[0] == "tests" else ast.get_docstring(node) or ""
                for name in {name for _, name in cited_in(ast.unparse(node) if is_test else about)}:
                    found[name].append(Carrier(node.name, within, node.lineno))
    return found


def traces(checkout: Path) -> dict[str, tuple[list[Carrier], list[Carrier]]]:
    """Return, for every clause, the rules that carry it out and the tests that check it."""
    code = _carriers(checkout, "reference/dicespec/las_vegas", "reference/dicespec/ricochet")
    tests = _carriers(checkout, "tests")
    return {clause: (code[clause], tests[clause]) for clause in clauses()}


def gaps(checkout: Path, *paths: str) -> Iterator[str]:
    """Yield each clause that lacks code or a test, and each unknown id under these paths."""
    for clause, (code, tests) in traces(checkout).items():
        if not (code and tests):
            yield f"{clause} has no {'test' if code else 'implementing function'}"
    unknown = list(scan(*(checkout / path for path in paths)).unknown)
    for path in sorted(checkout.glob("reference/**/*.py")):
        # Refusals and events hold their ids as plain strings.
        text = re.sub(r"""["']([a-z][\w.-]+)["']""", r" [\1]", path.read_text(encoding="utf-8"))
        unknown += (Citation(name, path, n) for n, name in cited_in(text) if name not in clauses())
    for each in dict.fromkeys(unknown):
        yield f"{each.path.relative_to(checkout).as_posix()}:{each.line}: unknown id {each.id}"
