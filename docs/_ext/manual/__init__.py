"""What only this manual needs: the rulebooks as pages, with their pictures, code and tests."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from manual.clauses import MarkClauses
from manual.listings import listings
from manual.pages import read_page
from manual.pictures import DrawRecords


def setup(app: Sphinx) -> ExtensionMetadata:
    """Register the parts."""
    app.connect("source-read", read_page)
    app.add_transform(MarkClauses)
    app.add_transform(DrawRecords)
    app.connect("html-collect-pages", listings)
    return {"parallel_read_safe": True}
