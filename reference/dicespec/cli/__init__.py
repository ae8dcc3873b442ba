"""The command line. Here is what commands share: options, exit statuses and ways to write.

The games take longer to load than a clause takes to find, so they are imported only on demand.
"""

# ruff: noqa: PLC0415
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from pathlib import Path
from textwrap import fill
from time import monotonic
from typing import Annotated, Any, TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn
from rich.text import Text
from typer import Option

from dicespec.core.checks import shown
from dicespec.core.errors import InputError
from dicespec.core.house import load_house_rules, setting
from dicespec.engine.fields import counts_in_text, once_each, read_json
from dicespec.engine.text import printable

BROKEN = 1
UNUSABLE = 2
#: Standard output, while all that is printed goes aside.
_report: ContextVar[TextIO | None] = ContextVar("report", default=None)

#: What an option holds if it may be given any number of times.
Many = list[str] | None
AsJson = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]
Force = Annotated[bool, Option("--force", help="Replace an earlier copy.")]
_VARIANT = "Play a variant, or the house rules in a FILE.py. Repeatable."
Variants = Annotated[Many, Option("--variant", metavar="NAME", help=_VARIANT)]
_RULE_FILE = "A file that has house rules which are named. Repeatable."
RuleFiles = Annotated[Many, Option("--variant", metavar="FILE.py", help=_RULE_FILE)]
_RULING = "Set a switch, such as refill=never or deck=10k:9,50k:6. Repeatable."
Rulings = Annotated[Many, Option("--ruling", metavar="NAME=VALUE", help=_RULING)]


def is_rule_file(name: str) -> bool:
    """Whether an option names a file of house rules."""
    return name.lower().endswith(".py")


def parse_variants(names: Many, *, only_files: bool = False) -> list[str]:
    """Read each ``--variant``. This is the one place where a command loads a house rule."""
    variants: list[str] = []
    for name in names or ():
        if only_files and not is_rule_file(name):
            raise InputError(f"here --variant takes only a house rule's FILE.py, not {shown(name)}")
        with redirect_stdout(sys.stderr):  # What the file prints is no part of a report.
            variants += load_house_rules(name) if is_rule_file(name) else [name]
    return variants


def parse_rulings(settings: Many, option: str = "--ruling") -> dict[str, Any]:
    """Read each ``--ruling``. A deck is ``10k:9,50k:6``, or a JSON table."""
    rulings = once_each((_setting(text, option) for text in settings or ()), option)
    warn_of_doubts(rulings)
    return rulings


def _setting(text: str, option: str) -> tuple[str, object]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise InputError(f"{option} takes NAME=VALUE, not {shown(text)}")
    what = f"the value of {shown(name)}"
    if value.startswith("{"):
        return name, read_json(value, what)
    return name, counts_in_text(value.split(","), what) if ":" in value else value


def warn_of_doubts(rulings: Mapping[str, Any]) -> None:
    """Warn of switches that can be played as they are, but were probably meant otherwise."""
    from dicespec.formats.tables import doubts

    for doubt in doubts(rulings):
        print_error(f"warning: {doubt}")


@contextmanager
def prints_aside() -> Iterator[TextIO]:
    """Send what a bot or a house rule prints to standard error, and yield the report's stream."""
    report, encoding = sys.stdout, sys.stdout.encoding
    if report is sys.__stdout__:
        # A C library or a child process prints to descriptor 1, so the report takes another.
        report = sys.stdout = os.fdopen(os.dup(1), "w", 1, encoding, "backslashreplace")
        os.dup2(sys.stderr.fileno(), 1)
    with redirect_stdout(sys.stderr), setting(_report, report):
        yield report


def console() -> Console:
    """Return a console on standard output that takes no text for markup."""
    return Console(markup=False, emoji=False, highlight=False)


def show(lines: Iterable[str], styles: Mapping[str, str]) -> None:
    """Print plain lines. On a terminal, each style goes to whatever matches its pattern."""
    text = Text("\n".join(lines))
    for style, pattern in styles.items():
        text.highlight_regex(f"(?m){pattern}", style)
    console().print(text, soft_wrap=True)


def indented(text: str, hanging: int = 2) -> str:
    """Fold a paragraph to the terminal's width, and keep each clause's id in one piece."""
    width = max(40, min(console().width, 100))
    return fill(f"  {text}", width, subsequent_indent=" " * hanging, break_on_hyphens=False)


@contextmanager
def progress_bar(title: str, *, hidden: bool = False) -> Iterator[Callable[[int, int], None]]:
    """Yield a function that shows so much done of so much, if standard error is a terminal.

    The bar runs no thread, which would not be safe in a process that goes on to fork workers.
    """
    errors, drawn = Console(stderr=True), 0.0
    errors.quiet = hidden = hidden or not errors.is_terminal
    columns = *Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=errors, auto_refresh=False, transient=True, disable=hidden)
    task = bar.add_task(title, total=None)

    def advance(done: int, total: int) -> None:
        nonlocal drawn
        due = monotonic() - drawn > 0.1
        bar.update(task, completed=done, total=total, refresh=due)
        drawn = monotonic() if due else drawn

    with bar:
        yield advance


def aligned(rows: Sequence[Sequence[str]], left: int = 1) -> Iterator[str]:
    """Set rows in columns: so many to the ``left``, and the others to the right."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = ((cell, " " * (widths[n] - cell_len(cell))) for n, cell in enumerate(row))
        yield "  ".join(a + gap if n < left else gap + a for n, (a, gap) in enumerate(cells))


def print_json(document: object) -> None:
    """Print the one document that ``--json`` promises."""
    print(json.dumps(document, indent=2), file=_report.get())


def print_error(message: str) -> None:
    """Name the cause of a refusal, or give a warning, on one line of standard error."""
    print(f"dicespec: {printable(message)}", file=sys.stderr)


def refuse_foreign_file(path: Path, own_start: str) -> None:
    """Refuse to go on if a file is in the way, unless it is empty or starts as our output does."""
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(own_start.encode())) not in (b"", own_start.encode()):
                raise InputError(f"{path} is not this command's output; choose another name")


def export(folder: Path, texts: Mapping[str, str], *, force: bool, as_json: bool) -> None:
    """Write files and list them. If one is there and differs, write none, except by ``force``."""
    from dicespec.formats.records import write_safely

    files = {folder / name: text for name, text in texts.items()}
    for path, text in files.items():
        for parent in path.parents:
            if parent.exists() and not parent.is_dir():
                raise InputError(f"{parent} is not a directory")
        if path.exists() and not (force or (path.is_file() and path.read_bytes() == text.encode())):
            raise InputError(f"{path} is in the way; choose another directory, or add --force")
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_safely(path, text)
    if as_json:
        print_json({"ok": True, "files": [str(path) for path in files]})
    else:
        print(*(printable(str(path)) for path in files), sep="\n")
