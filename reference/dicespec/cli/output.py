"""Printing, exit statuses, and the guard on the files that a command writes."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from dicespec.core.errors import InputError
from dicespec.engine.text import printable

BROKEN = 1
UNUSABLE = 2
#: What a shell reports for any program whose reader stops early, as `head` does.
READER_GONE = 141


def console() -> Console:
    """Return a console on standard output that takes no text for markup."""
    return Console(markup=False, emoji=False, highlight=False)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function that shows so much done of so much, if standard error is a terminal.

    The bar runs no thread, which would not be safe in a process that goes on to fork workers.
    """
    errors, shown = Console(stderr=True), 0.0
    errors.quiet = not errors.is_terminal
    columns = *Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn()

    def advance(done: int, total: int) -> None:
        nonlocal shown
        due = monotonic() - shown > 0.1
        bar.update(task, completed=done, total=total, refresh=due)
        shown = monotonic() if due else shown

    bar = Progress(
        *columns, console=errors, auto_refresh=False, transient=True, disable=errors.quiet
    )
    task = bar.add_task(title, total=None)
    with bar:
        yield advance


def aligned(rows: Sequence[Sequence[str]], left: int = 1) -> Iterator[str]:
    """Set rows in columns: so many to the ``left``, and the others to the right."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = ((cell, " " * (widths[n] - cell_len(cell))) for n, cell in enumerate(row))
        yield "  ".join(a + gap if n < left else gap + a for n, (a, gap) in enumerate(cells))


def print_json(document: object, file: TextIO | None = None) -> None:
    """Print the one document that ``--json`` promises."""
    print(json.dumps(document, indent=2), file=file)


def print_paths(paths: list[Path], *, as_json: bool) -> None:
    """List the files that a command has written."""
    names = [str(path) for path in paths]
    if as_json:
        print_json({"ok": True, "files": names})
    else:
        print(*map(printable, names), sep="\n")


def print_error(message: str) -> None:
    """Name the cause of a refusal, or give a warning, on one line of standard error."""
    print(f"dicespec: {printable(message)}", file=sys.stderr)


def refuse_foreign_file(path: Path, own_start: str) -> None:
    """Refuse to go on if a file is in the way, unless it is empty or starts as our output does."""
    if path.is_file():
        with path.open("rb") as file:
            found = file.read(len(own_start.encode()))
        if found and found != own_start.encode():
            raise InputError(f"{path} is not this command's output; choose another name")
