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
_NAMES = re.compile(r"^<!-- names -->$.*?^<!-- end -->$", re.MULTILINE | re.DOTALL)
_CODE_OR_LINK = re.compile(
    r"(?P<ticks>`+).*?(?P=ticks)|(?<=\]\()(?P<path>[\w./-]+)(?P<anchor>#[\w.-]+)?(?=\))", re.DOTALL
)


def read_page(app: Sphinx, docname: str, source: list[str]) -> None:
    """Swap a stand-in under docs/spec/ for the page itself, and redirect the page's links."""
    page = (ROOT if docname.startswith("spec/") else DOCS) / f"{docname}.md"
    app.env.note_dependency(page)
    text = _ANCHOR.sub("", page.read_text(encoding="utf-8"))  # The sections take these ids.
    if docname == "api":
        text = _NAMES.sub("", text)  # Autodoc says all that these lists do.
    if docname in RULEBOOKS and (lesson := DOCS / f"learn-{page.name}").exists():
        app.env.note_dependency(lesson)
        text = text.replace("\n## ", f"\n{_invitation(lesson)}\n\n## ", 1)
    source[0] = _CODE_OR_LINK.sub(partial(_redirect, page.parent, (DOCS / docname).parent), text)


def _invitation(lesson: Path) -> str:
    """Show the standard table before any example's, and lead a newcomer to the short page."""
    picture = re.findall(r"^!\[.*", lesson.read_text(encoding="utf-8"), re.MULTILINE)[0]
    picture = picture.replace("](", "](../docs/")
    return f"{picture}\n\nNew to the game? Start with [how to play](../docs/{lesson.name})."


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
