"""Look clauses up by id or by words, and write citations of them."""

import re
from difflib import get_close_matches
from functools import cache
from urllib.parse import quote

from dicespec.core.catalogue import BOOKS, Clause, clauses, spec_version
from dicespec.core.checks import shown, wrong_type
from dicespec.core.errors import InputError

__all__ = ["citation", "find_clauses"]

_DOTTED = re.compile(r"[a-z][\w-]*(?:\.[\w-]+)+")
_LONGEST = 100
#: The words that make a query a question, and say nothing about its subject.
_FILLER = re.compile("an?|the|is|are|do|does|can|i|on|in|of|to|if|what|when|who|how|happens")


def find_clauses(query: str = "") -> list[Clause]:
    """Return the clauses that a query names, or all of them for an empty one.

    A query is ids, sections (``vegas.payout``), one book, or words that a clause must all have.
    One that finds nothing raises ``InputError``, which suggests the nearest.
    """
    if not isinstance(query, str):
        raise wrong_type(query, "the query", "a text")
    # An id may be pasted as it was cited: in brackets, or at the end of a link.
    terms = [term.rpartition("#")[2].strip("[]`,.") for term in query.lower().split()]
    if not terms:
        return list(clauses().values())
    if all(map(_DOTTED.fullmatch, terms)) or (len(terms) == 1 and terms[0] in BOOKS):
        return list(dict.fromkeys(clause for term in terms for clause in _named(term)))
    return _with_words(query)


def near_misses(name: str, cutoff: float = 0.6) -> list[str]:
    """List up to three ids that a name may have been meant for, the likeliest first."""
    return get_close_matches(name[:_LONGEST].lower(), clauses(), cutoff=cutoff)


def _named(name: str) -> list[Clause]:
    if found := [clause for clause in clauses().values() if f".{name}." in f".{clause.id}."]:
        return found
    raise InputError(f"no clause has the id {shown(name)}{_hint(near_misses(name))}")


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"(?<=\d),(?=\d)", "", text.lower()))


def _stem(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 else word


@cache
def _fields(clause: Clause) -> tuple[list[str], ...]:
    switch = clause.switch or ""
    heading = f"{clause.id} {clause.title} {switch} {switch.replace('-', '')}"
    notes = f"{BOOKS[clause.book]} {clause.basis} {clause.reason} {clause.other_readings}"
    return _words(heading), _words(clause.text), _words(notes)


def _depth(word: str, clause: Clause) -> float | None:
    """Say how far down a clause a word first shows: 0 in its heading, 1 in its text, 2 in notes.

    Another form of the word counts as a half further down.
    """
    for depth, words in enumerate(_fields(clause)):
        if word in words or f"{word}s" in words:
            return depth
        if not word.isdigit() and any(each.startswith(_stem(word)) for each in words):
            return depth + 0.5
    return None


def _with_words(query: str) -> list[Clause]:
    words = list(dict.fromkeys(_words(query)))
    words = [word for word in words if not _FILLER.fullmatch(word)] or words
    hits = {
        clause: [depth for word in words if (depth := _depth(word, clause)) is not None]
        for clause in clauses().values()
    }
    best = sorted(filter(hits.get, hits), key=lambda each: (-len(hits[each]), sum(hits[each])))
    if found := [clause for clause in best if len(hits[clause]) == len(words)]:
        return found
    near = _respelt(words) or [clause.id for clause in best[:3]]
    raise InputError(f"no clause has the words {shown(query)}{_hint(near)}")


def _respelt(words: list[str]) -> list[str]:
    known = {word for clause in clauses().values() for field in _fields(clause) for word in field}
    mended = [(get_close_matches(word[:_LONGEST], known, 1, 0.75) or [word])[0] for word in words]
    return [" ".join(mended)] if mended != words else []


def _hint(near: list[str]) -> str:
    return f"; did you mean {' or '.join(map(shown, near))}?" if near else ""


def link(clause: Clause, base_url: str = "", *, html: bool = False) -> str:
    """Return the address of a clause, under a copy of the repository or of the built manual."""
    if re.search("[#?]", base_url):
        raise InputError(f"a base URL names a folder, with no # or ?, unlike {shown(base_url)}")
    base = quote(base_url.strip(), safe="/:@%+~=,;!$&", errors="replace").rstrip("/")
    folder = f"{base.removesuffix('/spec')}/spec" if base_url.strip() else "spec"
    page = BOOKS[clause.book].replace(".md", ".html") if html else BOOKS[clause.book]
    return f"{folder}/{page}#{clause.id}"


def citation(clause: Clause, base_url: str = "", *, html: bool = False) -> str:
    """Write a Markdown citation: the linked id, the title, the basis and the spec's version.

    ``base_url`` is the root of a copy of the repository or, with ``html``, of the built manual.
    """
    address = link(clause, base_url, html=html)
    edition = f"dicespec spec {spec_version()}"
    return f'[{clause.id}]({address}) "{clause.title}" ({clause.basis}, {edition})'
