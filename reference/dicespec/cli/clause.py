"""``dicespec clause``: look rules up, and cite them."""

from typing import Annotated

from attrs import asdict
from rich.text import Text
from typer import Argument, Option

from dicespec.cli import AsJson
from dicespec.cli.output import console, print_json
from dicespec.core.catalogue import Clause, spec_version
from dicespec.core.lookup import citation, find_clauses, link

#: More clauses than this are listed by title alone.
MOST_IN_FULL = 12


def command(
    query: Annotated[
        list[str] | None,
        Argument(metavar="ID|WORDS", help="Ids, a section or book, or words to find."),
    ] = None,
    *,
    full: Annotated[
        bool, Option("--full", help="Print every clause found in full, with its example.")
    ] = False,
    cite: Annotated[bool, Option("--cite", help="Print Markdown citations.")] = False,
    base_url: Annotated[
        str,
        Option(metavar="URL", help="Cite under this copy of the repository. Implies --cite."),
    ] = "",
    html: Annotated[
        bool, Option("--html", help="Cite the pages of the built manual. Implies --cite.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Look clauses up by id or by words. With neither, list them all."""
    found = find_clauses(" ".join(query or ()))
    if as_json:
        print_json([_document(clause, base_url, html=html) for clause in found])
    elif cite or base_url or html:
        print(*(citation(clause, base_url, html=html) for clause in found), sep="\n")
    elif full or len(found) <= MOST_IN_FULL:
        for number, clause in enumerate(found):
            print(end="\n" if number else "")
            _print_clause(clause, examples=full)
    else:
        width = max(len(clause.id) for clause in found)
        for clause in found:
            print(f"{clause.id:{width}}  {clause.basis:13}  {clause.title}")


def _document(clause: Clause, base_url: str, *, html: bool) -> dict[str, object]:
    return {
        **asdict(clause),
        "version": spec_version(),
        "link": link(clause, base_url, html=html),
        "citation": citation(clause, base_url, html=html),
    }


def _print_clause(clause: Clause, *, examples: bool) -> None:
    out = console()
    heading = Text.assemble((clause.id, "bold cyan"), "  ", (clause.title, "bold"))
    out.print(heading, soft_wrap=True)
    notes = {
        "Basis": f"{clause.basis}, with the switch {clause.switch}"
        if clause.switch
        else clause.basis,
        "Changes": ", ".join(clause.changes),
        "Source": clause.source,
        "Reason": clause.reason,
        "Other readings": clause.other_readings,
    }
    paragraphs = [Text(paragraph) for paragraph in clause.text.split("\n\n")]
    paragraphs += [Text.assemble((f"{name}: ", "bold"), n) for name, n in notes.items() if n]
    for paragraph in paragraphs:
        for line in paragraph.wrap(out, max(20, min(out.width, 100) - 2)):
            line.rstrip()
            out.print(Text("  ") + line)
    for example in clause.examples if examples else ():
        print(f"\n{example}", end="")
