"""The known-failures file: one clause, section or book a line, and ``#`` for comments."""

from os import PathLike
from pathlib import Path

from dicespec.conformance.scope import selector
from dicespec.core.errors import InputError


def load_known(path: str | PathLike[str]) -> tuple[str, ...]:
    """Read the file, refusing any line that names no clause."""
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    known = []
    for number, line in enumerate(lines, 1):
        if entry := line.partition("#")[0].strip().removeprefix("[").removesuffix("]"):
            try:
                known.append(selector(entry))
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None
    return tuple(known)
