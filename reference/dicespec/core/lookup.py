"""Look clauses up by id or by a player's words, with ``spec/words.toml``, and cite them."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import product, takewhile
from math import log
from urllib.parse import quote

from dicespec.core.catalogue import BOOKS, Clause, clauses, spec_directory, spec_version
from dicespec.core.checks import shown, wrong_type
from dicespec.core.errors import InputError

__all__ = ["citation", "find_clauses"]

_DOTTED = re.compile(r"[a-z][\w-]*(?:\.[\w-]+)+")
_HOSTED = re.compile(
    r"(?:https?://|git@)?(?:www\.)?(?P<host>github\.com|gitlab\.com)[/:](?P<name>[^/]+/.+?)"
    r"(?:\.git)?(?:(?:/-)?/(?:tree|blob)/(?P<branch>.+?))?(?:/[^/]+\.md)?/*",
    re.IGNORECASE,
)
_LONGEST_QUESTION = 1000
#: The least share of a query that some clause must have.
_ENOUGH = 0.6
#: What a word is worth in a clause's entries in the index, its heading, its text and its notes.
_WORTH = (1.25, 1.0, 0.5, 0.25)
#: What is left of that for a synonym, for a longer word that begins like it, and in a variant.
_SYNONYM, _LONGER, _VARIANT = 0.9, 0.45, 0.75
_WORDS = tomllib.loads((spec_directory() / "words.toml").read_text(encoding="utf-8"))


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
    return get_close_matches(name[:100].lower(), clauses(), cutoff=cutoff)


def unknown_id(name: str) -> str:
    """Say that an id does not exist, and suggest the nearest."""
    own = "; the words of a house rule are in its own file" * name.startswith("house.")
    return f"no clause has the id {shown(name)}{own or _hint(near_misses(name))}"


def _named(name: str) -> list[Clause]:
    if found := [clause for clause in clauses().values() if f".{name}." in f".{clause.id}."]:
        return found
    raise InputError(unknown_id(name))


def _with_words(query: str) -> list[Clause]:
    if len(query) > _LONGEST_QUESTION:
        raise InputError(f"a search takes at most {_LONGEST_QUESTION} characters")
    shares = _shares(query)
    if whole := [clause for clause in shares if shares[clause] == 1]:
        # A clause that lacks some of the words is kept only if it beats all those that lack none.
        return [*takewhile(lambda clause: shares[clause] < 1, shares), *whole]
    if close := [clause for clause in shares if shares[clause] >= _ENOUGH]:
        return close
    near = _respelt(query) or [clause.id for clause in shares][:3]
    raise InputError(f"no clause has the words {shown(query)}{_hint(near)}")


def _hint(near: list[str]) -> str:
    return f"; did you mean {' or '.join(map(shown, near))}?" if near else ""


def link(clause: Clause, base_url: str = "", *, html: bool = False) -> str:
    """Return the address of a clause, under a copy of the repository or of the built manual."""
    if re.search("[#?]", base_url):
        raise InputError(f"a base URL names a folder, with no # or ?, unlike {shown(base_url)}")
    if hosted := _HOSTED.fullmatch(base_url := base_url.strip()):
        # A host shows a repository's files under a branch, and shows no built manual.
        blob = "-/blob" if hosted["host"].lower() == "gitlab.com" else "blob"
        base_url = f"https://{hosted['host']}/{hosted['name']}/{blob}/{hosted['branch'] or 'HEAD'}"
    base = quote(base_url, safe="/:@%+~=,;!$&", errors="replace").rstrip("/")
    folder = f"{base.removesuffix('/spec')}/spec" if base_url else "spec"
    page = BOOKS[clause.book].replace(".md", ".html" if html and not hosted else ".md")
    return f"{folder}/{page}#{clause.id}"


def citation(clause: Clause, base_url: str = "", *, html: bool = False) -> str:
    """Write a Markdown citation: the id, the title, the basis and the spec's version.

    The id is a link if ``base_url`` gives the root of a copy of the repository or, with ``html``,
    of the built manual. The spec has no address of its own.
    """
    target = f"({link(clause, base_url, html=html)})" if base_url.strip() else ""
    edition = f"dicespec spec {spec_version()}"
    return f'[{clause.id}]{target} "{clause.title}" ({clause.basis}, {edition})'


def _shares(query: str) -> dict[Clause, float]:
    """Give each clause's share of a query's words, the likeliest first. A rare word is more."""
    terms = list(dict.fromkeys(_terms(_stems(query))))
    filler = _stems(_WORDS["filler"])
    terms = [term for term in terms if term not in filler] or terms
    asked = {stem for term in terms for stem in (*term.split(), *_synonyms().get(term, ()))}
    texts = {name: _stemmed(clause, asked) for name, clause in clauses().items()}
    found = [
        {name: worth for name, parts in texts.items() if (worth := _worth(term, parts))}
        for term in terms
    ]
    weighted = [(log(1 + len(texts) / (1 + len(worth))), worth) for worth in found]
    typed = set(_words(query)) - set(_words(_WORDS["filler"]))

    def score(clause: Clause) -> tuple[float, int]:
        """Between equals, prefer a heading with the words as they were typed."""
        total = sum(rarity * worth.get(clause.id, 0) for rarity, worth in weighted)
        total *= _VARIANT if clause.id.startswith(tuple(_WORDS["variants"])) else 1
        return total, len(typed.intersection(_words(_parts(clause)[0])))

    return {
        clause: share / sum(rarity for rarity, _ in weighted)
        for clause in sorted(clauses().values(), key=score, reverse=True)
        if (share := sum(rarity for rarity, worth in weighted if clause.id in worth))
    }


def _respelt(query: str) -> list[str]:
    """Suggest the query with its slips mended, if it seems to have any."""
    texts = [part for clause in clauses().values() for part in _parts(clause)]
    lists = [*_WORDS["synonyms"].values(), *_WORDS["index"].values()]
    known = set(_words(" ".join([*texts, _WORDS["filler"], *map(" ".join, lists)])))
    words = _words(query)
    mended = [(get_close_matches(word, known, 1, 0.75) or [word])[0] for word in words]
    return [" ".join(mended)] if mended != words else []


def _worth(term: str, parts: Sequence[str]) -> float:
    """Weigh the best place in which a clause has a word or a phrase, or a synonym of it."""
    spellings = {f" {word} ": _SYNONYM for word in _synonyms().get(term, ())} | {f" {term} ": 1.0}
    if len(term) > 2 and not term.isdigit():
        spellings[f" {term}"] = _LONGER
    places = product(zip(_WORTH, parts, strict=True), spellings)
    return max(worth * spellings[word] * (word in f" {part} ") for (worth, part), word in places)


def _stemmed(clause: Clause, asked: set[str]) -> list[str]:
    """Stem a clause. Of its entries in the index, keep those whose every word was asked for."""
    entries = map(_stems, _WORDS["index"].get(clause.id, ()))
    indexed = [stem for entry in entries if asked.issuperset(entry) for stem in entry]
    return [" ".join(stems) for stems in (indexed, *map(_stems, _parts(clause)))]


def _parts(clause: Clause) -> tuple[str, str, str]:
    switch = clause.switch or ""
    name = clause.id.removeprefix(clause.book)  # Every clause has its book's name, as a note.
    notes = f"{BOOKS[clause.book]} {clause.basis} {clause.reason} {clause.other_readings}"
    return f"{name} {clause.title} {switch} {switch.replace('-', '')}", clause.text, notes


def _terms(stems: list[str]) -> Iterator[str]:
    """Yield the words of a query, but keep a phrase that has a synonym in one piece."""
    while stems:
        size = next((size for size in (3, 2) if " ".join(stems[:size]) in _synonyms()), 1)
        yield " ".join(stems[:size])
        stems = stems[size:]


def _words(text: str) -> list[str]:
    """Split a text into words, in which ``$50,000`` and ``50k`` are alike."""
    text = re.sub(r"(?<=\d),(?=\d)", "", text.lower())
    text = re.sub(r"\b\w+n['\u2019]t\b", "not", text)
    return re.findall(r"\w+", re.sub(r"(?<=\d)k\b", "000", text))


@lru_cache(maxsize=4096)
def _stems(text: str) -> list[str]:
    """Cut the endings off, so that ``skips``, ``skipped`` and ``skipping`` are alike."""
    stems = _words(text)
    for ending in (r"(?<=\w\w[^s])s$", r"(?<=\w\w)(ed|ing|e)$", r"(?<=\w([a-z]))\1$"):
        stems = [re.sub(ending, "", stem) for stem in stems]
    return stems


@cache
def _synonyms() -> dict[str, list[str]]:
    """Map each of a player's words or phrases to the rulebooks' words for it."""
    synonyms: dict[str, list[str]] = {}
    for word, phrases in _WORDS["synonyms"].items():
        for phrase in phrases:
            synonyms.setdefault(" ".join(_stems(phrase)), []).extend(_stems(word))
    return synonyms
