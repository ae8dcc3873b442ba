"""The clauses, read from the rulebooks in ``spec/``."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType

from attrs import frozen

from dicespec.core.house import house_rules

__all__ = ["Clause", "clauses", "spec_directory", "spec_version"]

#: The rulebooks' files in the spec, by the first part of their clauses' ids, in reading order.
BOOKS = {"vegas": "las-vegas.md", "boulevard": "boulevard.md", "ricochet": "ricochet.md"}
BASES = ("stated", "published", "ruling", "reconstructed")

_CLAUSE = re.compile(
    r'^<a id="(?P<id>[a-z.-]+)"></a>\n\n### (?P<title>[^\n]+)\n\n'
    rf"`(?P=id)` · (?P<basis>{'|'.join(BASES)})(?: · switch `(?P<switch>[a-z-]+)`)?\n\n"
    r"(?P<body>.*?)(?=^<a id=|^## |\Z)",
    re.MULTILINE | re.DOTALL,
)
_EXAMPLE = re.compile(
    r"^<details><summary>([^\n]+)</summary>\n\n```toml\n(.*?)^```\n\n</details>$",
    re.MULTILINE | re.DOTALL,
)
_NOTE = re.compile(r"\*\*([A-Za-z ]+):\*\* (.*)")
_LINK = re.compile(r"\[([^]]+)\]\([^)]*\)")


@frozen
class Clause:
    """One obligation of a rulebook.

    ``changes`` holds the ids of the base clauses that it alters. Each of its ``examples`` is the
    text of a record, whose first line is a comment that says what it shows. ``source`` says what
    a clause rests on, unless it is stated.
    """

    id: str
    title: str
    text: str
    basis: str
    switch: str | None = None
    reason: str = ""
    other_readings: str = ""
    changes: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    source: str = ""

    @property
    def book(self) -> str:
        """The first part of the id, such as ``vegas``."""
        return self.id.partition(".")[0]

    @property
    def section(self) -> str:
        """The id without its last part, such as ``vegas.payout``."""
        return self.id.rpartition(".")[0]


def spec_directory() -> Path:
    """Find the spec: inside an installed package, or beside ``reference/`` in a checkout."""
    package = Path(__file__).parent.parent
    return package / "spec" if (package / "spec").is_dir() else package.parent.parent / "spec"


def spec_version() -> str:
    """Return the version of the spec."""
    return (spec_directory() / "VERSION").read_text(encoding="utf-8").strip()


def clauses(variants: Iterable[str] = ()) -> Mapping[str, Clause]:
    """Return every clause by its id, in the order of the rulebooks.

    Each house rule among ``variants`` is one more, ``house.NAME``.
    """
    if not (rules := house_rules(variants)):
        return _in_the_spec()
    own = (Clause(r.clause, r.name, r.text, "house rule", changes=r.amends) for r in rules)
    return {**_in_the_spec(), **{clause.id: clause for clause in own}}


@cache
def _in_the_spec() -> Mapping[str, Clause]:
    books = ((spec_directory() / name).read_text(encoding="utf-8") for name in BOOKS.values())
    return MappingProxyType({clause.id: clause for book in books for clause in _read(book)})


def _read(book: str) -> Iterator[Clause]:
    for found in _CLAUSE.finditer(book):
        prose = _EXAMPLE.sub("", found["body"]).strip().split("\n\n")
        paragraphs = [" ".join(paragraph.split()) for paragraph in prose if paragraph.strip()]
        notes = {note[1]: note[2] for note in map(_NOTE.match, paragraphs) if note}
        yield Clause(
            id=found["id"],
            title=found["title"],
            text=_plain("\n\n".join(part for part in paragraphs if not _NOTE.match(part))),
            basis=found["basis"],
            switch=found["switch"],
            source=_plain(notes.get("Source", "")),
            reason=_plain(notes.get("Reason", "")),
            other_readings=_plain(notes.get("Other readings", "")),
            changes=tuple(_LINK.findall(notes.get("Changes", ""))),
            examples=tuple(
                f"# {says}\n{record}" for says, record in _EXAMPLE.findall(found["body"])
            ),
        )


def _plain(markdown: str) -> str:
    return _LINK.sub(r"\1", markdown)
