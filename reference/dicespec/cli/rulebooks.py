"""The commands about the rulebooks themselves: ``clause``, ``citations`` and ``rulebooks``."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Annotated

from attrs import asdict
from typer import Argument, Exit, Option

from dicespec import cli
from dicespec.cli import BROKEN, AsJson, Force, Many, print_json
from dicespec.core.catalogue import BOOKS, Clause, clauses, spec_directory, spec_version
from dicespec.core.checks import one_of
from dicespec.core.lookup import citation, find_clauses, link, near_misses
from dicespec.core.wording import counted
from dicespec.engine.text import printable

#: More clauses than this are listed by title alone.
MOST_IN_FULL = 12
_STYLES = {"cyan": r"^\S+(?=  )", "bold": r"^\S+  .*|^  [A-Z][a-z]+( readings)?:"}

_QUERY = Argument(metavar="ID|WORDS", help="Ids, a section or book, or words to find.")
_BOOK = Option(metavar="NAME", help="Keep the uncited to vegas, boulevard or ricochet. Repeatable.")


def clause(
    query: Annotated[Many, _QUERY] = None,
    full: Annotated[bool, Option("--full", help="Print each in full, with its example.")] = False,
    cite: Annotated[bool, Option("--cite", help="Print Markdown citations.")] = False,
    base_url: Annotated[str, Option(metavar="URL", help="Link to this copy of the project.")] = "",
    html: Annotated[bool, Option("--html", help="Link to a manual built at that URL.")] = False,
    as_json: AsJson = False,
) -> None:
    """Look clauses up by id or by words. With neither, list them all."""
    found = find_clauses(" ".join(query or ()))
    if as_json:
        print_json([_document(each, base_url, html=html) for each in found])
    elif cite or base_url or html:
        print(*(citation(each, base_url, html=html) for each in found), sep="\n")
    elif full or len(found) <= MOST_IN_FULL:
        lines = [line for each in found for line in ("", *_in_full(each, examples=full))]
        cli.show(lines[1:], _STYLES)
    else:
        width = max(len(each.id) for each in found)
        for each in found:
            print(f"{each.id:{width}}  {each.basis:13}  {each.title}")


def _document(rule: Clause, base_url: str, *, html: bool) -> dict[str, object]:
    address, cited = link(rule, base_url, html=html), citation(rule, base_url, html=html)
    return {**asdict(rule), "version": spec_version(), "link": address, "citation": cited}


def _in_full(rule: Clause, *, examples: bool) -> Iterator[str]:
    notes = {
        "Basis": f"{rule.basis}, with the switch {rule.switch}" if rule.switch else rule.basis,
        "Changes": ", ".join(rule.changes),
        "Source": rule.source,
        "Reason": rule.reason,
        "Other readings": rule.other_readings,
    }
    yield f"{rule.id}  {rule.title}"
    yield from (cli.indented(line) for line in rule.text.splitlines() if line)
    yield from (cli.indented(f"{name}: {note}") for name, note in notes.items() if note)
    yield from (f"\n{example.rstrip()}" for example in rule.examples if examples)


def citations(
    paths: Annotated[list[str], Argument(metavar="PATH", help="Files and folders to read.")],
    book: Annotated[Many, _BOOK] = None,
    as_json: AsJson = False,
) -> None:
    """Report cited clause ids that do not exist (exit 1), and clauses not yet cited."""
    from dicespec.verification.citations import scan  # noqa: PLC0415 (`clause` loads no game)

    books = [one_of(name, BOOKS, "book") for name in book or BOOKS]
    found, known = scan(*paths), clauses()
    wanted = [name for name, each in known.items() if each.book in books]
    uncited = [name for name in found.uncited if name in wanted]
    if as_json:
        cited = [
            {"id": each.id, "file": str(each.path), "line": each.line, "known": each.id in known}
            for each in found.citations
        ]
        unknown = sorted({each.id for each in found.unknown})
        ids = {"unknown": unknown, "uncited": uncited, "citations": cited}
        read = {"files": len(found.files), "binary": [str(path) for path in found.binary]}
        print_json({"ok": not unknown, **ids, **read})
        raise Exit(BROKEN if unknown else 0)
    if uncited:
        sections = groupby(uncited, key=lambda name: known[name].section)
        print("Not yet cited:", *(cli.indented(" ".join(s), 4) for _, s in sections), "", sep="\n")
    for each in found.unknown:
        hint = "".join(f"; did you mean {near}?" for near in near_misses(each.id)[:1])
        print(printable(f"{each.path}:{each.line}: unknown id {each.id}{hint}"))
    for path in found.binary:
        print(printable(f"{path}: not read, as it is binary, UTF-16 or UTF-32"))
    skipped = f" ({len(found.binary)} skipped)" if found.binary else ""
    print(
        f"Read {counted(len(found.files), 'file')}{skipped}: {len(wanted) - len(uncited)} of "
        f"{len(wanted)} clauses cited, {counted(len(found.unknown), 'unknown citation')}."
    )
    raise Exit(BROKEN if found.unknown else 0)


def rulebooks(
    directory: Annotated[Path, Argument(help="Your docs folder.")] = Path("docs"),
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Copy the rulebooks into your docs, as a folder named spec, for citations to link to."""
    spec = spec_directory()
    texts = {
        path.relative_to(spec).as_posix(): path.read_text(encoding="utf-8")
        for path in sorted(spec.rglob("[!.]*"))
        # The vectors have a command of their own, and the TOML is for the package alone.
        if path.is_file() and path.suffix not in (".json", ".toml")
    }
    folder = directory if directory.name == "spec" else directory / "spec"
    for name, text in texts.items():
        # Any version's page has the same heading. Only a page beside it vouches for another file.
        vouched = "" if (folder / "README.md").is_file() else text
        own_start = text[: text.index("\n")] if ".md" in name else vouched
        cli.refuse_foreign_file(folder / name, own_start)
    cli.export(folder, texts, force=force, as_json=as_json)
