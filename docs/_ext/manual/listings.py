"""A page for each file that carries a clause, so that the site needs no repository host."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, partial
from html import escape
from pathlib import Path

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from dicespec.core.catalogue import clauses
from dicespec.core.lookup import link
from dicespec.verification.citations import Carrier, traces
from manual.pages import ROOT

_DOTTED = re.compile(r"[a-z]+\.[a-z-]+\.[a-z-]+")


@cache
def all_traces() -> Mapping[str, tuple[list[Carrier], list[Carrier]]]:
    """Trace the checkout once for the whole build."""
    return traces(ROOT)


def listing_of(path: Path) -> str:
    """Name the page that lists a file."""
    return f"source/{path.with_suffix('').as_posix()}"


def listings(_app: Sphinx) -> Iterator[tuple[str, dict[str, str], str]]:
    """Yield the pages. Every line has an anchor, and every id links back to its clause."""
    paths = {each.path for code, tests in all_traces().values() for each in code + tests}
    formatter = HtmlFormatter(linespans="line")
    for path in sorted(paths):
        page, title = listing_of(path), escape(path.as_posix())
        code = highlight((ROOT / path).read_text(encoding="utf-8"), PythonLexer(), formatter)
        code = _DOTTED.sub(partial(_link_back, page), code)
        body = f'<section class="listing"><h1>{title}</h1>{code}</section>'
        yield page, {"title": title, "body": body}, "page.html"


def _link_back(page: str, found: re.Match[str]) -> str:
    if clause := clauses().get(found[0]):
        rulebook = link(clause, html=True).partition("#")[0]
        return f'<a href="{relative_uri(page, rulebook)}#{clause.id}">{clause.id}</a>'
    return found[0]
