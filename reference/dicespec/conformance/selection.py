"""Clauses as a user names them: in a filter, or in a known-failures file."""

from collections.abc import Iterable
from os import PathLike

from dicespec.core.catalogue import clauses
from dicespec.core.checks import one_of
from dicespec.core.errors import InputError
from dicespec.engine.text import folded
from dicespec.formats.files import decoded, read_bytes


def selects(names: Iterable[str], clause: str) -> bool:
    """Whether one of these clauses, sections or books takes in the clause."""
    return any(f"{clause}.".startswith(f"{name}.") for name in names)


def covers(name: str, ids: Iterable[str]) -> bool:
    """Whether a clause, section or book takes in one of these clauses."""
    return any(selects([name], clause) for clause in ids)


def selector(name: str) -> str:
    """Accept the id of a clause, or of its section or book."""
    known = {
        ".".join(clause.split(".")[:parts]): None for clause in clauses() for parts in (3, 2, 1)
    }
    return one_of(name, known, "clause")


def load_known(path: str | PathLike[str]) -> tuple[str, ...]:
    """Read one clause, section or book a line, with ``#`` for comments."""
    lines = decoded(read_bytes(path), str(path)).split("\n")
    known = []
    for number, line in enumerate(lines, 1):
        try:
            if entry := folded(line.partition("#")[0], "the line").strip("[] "):
                known.append(selector(entry))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error} (a comment starts with #)") from None
    return tuple(known)
