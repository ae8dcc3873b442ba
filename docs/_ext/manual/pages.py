"""Bring spec/ into the site, and make links that work in a checkout work there too."""

import os
import re
from functools import partial
from pathlib import Path

from sphinx.application import Sphinx

from dicespec.core.catalogue import BOOKS, clauses

ROOT = Path(__file__).resolve().parents[3]
DOCS = ROOT / "docs"
RULEBOOKS = {f"spec/{name.removesuffix('.md')}" for name in BOOKS.values()}

_ANCHOR = re.compile(r'^<a id="[^"]+"></a>$', re.MULTILINE)
_CODE_OR_LINK = re.compile(
    r"(?P<ticks>`+).*?(?P=ticks)|(?<=\]\()(?P<path>[\w./-]+)(?P<anchor>#[\w.-]+)?(?=\))", re.DOTALL
)


def read_page(app: Sphinx, docname: str, source: list[str]) -> None:
    """Swap a stand-in under docs/spec/ for the page itself, and redirect the page's links."""
    page = (ROOT if docname.startswith("spec/") else DOCS) / f"{docname}.md"
    app.env.note_dependency(page)
    text = _ANCHOR.sub("", page.read_text(encoding="utf-8"))  # The sections take these ids.
    source[0] = _CODE_OR_LINK.sub(partial(_redirect, page.parent, (DOCS / docname).parent), text)


def _redirect(written_in: Path, shown_in: Path, found: re.Match[str]) -> str:
    if found["ticks"]:
        return found[0]
    anchor = found["anchor"] or ""
    if anchor[1:] in clauses():
        return anchor
    target = (written_in / found["path"]).resolve()
    if target.suffix == ".md" and target.is_relative_to(ROOT / "spec"):
        target = DOCS / target.relative_to(ROOT)
    return Path(os.path.relpath(target, shown_in)).as_posix() + anchor
