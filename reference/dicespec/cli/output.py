"""Printing, and exit statuses."""

import json
import sys

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from dicespec.formats.text import printable

BROKEN = 1
UNUSABLE = 2
#: What a shell reports for any program whose reader stops early, as `head` does.
READER_GONE = 141


def console() -> Console:
    """Return a console on standard output that takes no text for markup."""
    return Console(markup=False, emoji=False, highlight=False)


def progress_bar() -> Progress:
    """Return a progress bar on standard error. It shows only in a terminal, and leaves no trace."""
    errors = Console(stderr=True)
    return Progress(
        *Progress.get_default_columns()[:2],
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=errors,
        transient=True,
        disable=not errors.is_terminal,
    )


def print_json(document: object) -> None:
    """Print the one document that ``--json`` promises."""
    print(json.dumps(document, indent=2))


def print_error(message: str) -> None:
    """Name the cause of a refusal on one line of standard error."""
    print(f"dicespec: {printable(message)}", file=sys.stderr)
