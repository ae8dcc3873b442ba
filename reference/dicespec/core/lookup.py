"""Look clauses up by id or by words, and write citations of them."""

import re
from difflib import get_close_matches
from itertools import takewhile
from urllib.parse import quote

from dicespec.core.catalogue import BOOKS, Clause, clauses, spec_version
from dicespec.core.checks import shown, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.search import matches, respelt

__all__ = ["citation", "find_clauses"]

_DOTTED = re.compile(r"[a-z][\w-]*(?:\.[\w-]+)+")
_LONGEST = 100
_LONGEST_QUESTION = 1000
#: The least share of a query that some clause must have.
_ENOUGH = 0.6


def find_clauses(query: str = "") -> list[Clause]:
    """Return the clauses that a query names, or all of them for an empty one.

    A query is ids, sections (``vegas.payout``), one book, or a player's words. Words find
    the clauses that have them all, and near fits that rank higher, the likeliest first.
    A query that finds nothing raises ``InputError``, which suggests the nearest.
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


def unknown_id(name: str) -> str:
    """Say that an id does not exist, and suggest the nearest."""
    return f"no clause has the id {shown(name)}{_hint(near_misses(name))}"


def _named(name: str) -> list[Clause]:
    if found := [clause for clause in clauses().values() if f".{name}." in f".{clause.id}."]:
        return found
    raise InputError(unknown_id(name))


def _with_words(query: str) -> list[Clause]:
    if len(query) > _LONGEST_QUESTION:
        raise InputError(f"a search takes at most {_LONGEST_QUESTION} characters")
    found = matches(query)
    # A clause that lacks some of the words is kept only if it beats all those that lack none.
    ahead = list(takewhile(lambda match: match.share < 1, found))
    if whole := [match for match in found if match.share == 1]:
        return [match.clause for match in ahead + whole]
    if close := [match.clause for match in found if match.share >= _ENOUGH]:
        return close
    near = respelt(query) or [match.clause.id for match in found[:3]]
    raise InputError(f"no clause has the words {shown(query)}{_hint(near)}")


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
