"""``dicespec citations``: check the clause ids in anybody's code or documents."""

from itertools import groupby
from textwrap import fill
from typing import Annotated

from typer import Argument, Exit, Option

from dicespec.cli import AsJson
from dicespec.cli.output import BROKEN, console, print_json
from dicespec.core.catalogue import BOOKS, clauses
from dicespec.core.checks import one_of
from dicespec.core.lookup import near_misses
from dicespec.core.wording import counted
from dicespec.engine.text import printable
from dicespec.verification.citations import Citation, Scan, scan


def command(
    paths: Annotated[list[str], Argument(metavar="PATH", help="Files and folders to read.")],
    *,
    book: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="List the uncited clauses of vegas, boulevard or ricochet only. Repeatable.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Report cited clause ids that do not exist (exit 1), and clauses not yet cited."""
    books = [one_of(name, BOOKS, "book") for name in book or BOOKS]
    found = scan(*paths)
    wanted = [clause.id for clause in clauses().values() if clause.book in books]
    uncited = [name for name in found.uncited if name in wanted]
    if as_json:
        print_json(_document(found, uncited))
    else:
        _print_uncited(uncited)
        for citation in found.unknown:
            hint = "".join(f"; did you mean {near}?" for near in near_misses(citation.id)[:1])
            print(printable(f"{citation.path}:{citation.line}: unknown id {citation.id}{hint}"))
        print(_summary(found, len(wanted) - len(uncited), len(wanted)))
    if found.unknown:
        raise Exit(BROKEN)


def _document(found: Scan, uncited: list[str]) -> dict[str, object]:
    return {
        "ok": not found.unknown,
        "unknown": sorted({citation.id for citation in found.unknown}),
        "uncited": uncited,
        "citations": [_place(citation) for citation in found.citations],
        "files": len(found.files),
        "binary": [str(path) for path in found.binary],
    }


def _place(citation: Citation) -> dict[str, object]:
    known = citation.id in clauses()
    return {"id": citation.id, "file": str(citation.path), "line": citation.line, "known": known}


def _print_uncited(uncited: list[str]) -> None:
    if not uncited:
        return
    print("Not yet cited:")
    width = max(40, console().width)
    for _, names in groupby(uncited, key=lambda name: clauses()[name].section):
        row = " ".join(names)
        print(
            fill(row, width, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)
        )
    print()


def _summary(found: Scan, cited: int, wanted: int) -> str:
    skipped = f" ({counted(len(found.binary), 'binary file')} skipped)" if found.binary else ""
    return (
        f"Read {counted(len(found.files), 'file')}{skipped}: {cited} of {wanted} clauses cited, "
        f"{counted(len(found.unknown), 'unknown citation')}."
    )
