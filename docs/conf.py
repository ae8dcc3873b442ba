"""The manual: docs/ and spec/ as one site. It builds offline."""

import sys
from pathlib import Path

from sphinx.application import Sphinx

from dicespec.core.catalogue import spec_version

sys.path.insert(0, str(Path(__file__).parent / "_ext"))

project = "dicespec"
version = release = spec_version()

extensions = ["myst_parser", "sphinx.ext.autodoc", "dicespec.sphinx", "manual"]
myst_heading_anchors = 3
smartquotes = False  # It would turn the -- of an option into a dash.

autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
autodoc_mock_imports = ["gymnasium", "numpy", "open_spiel", "pettingzoo", "pyspiel"]
add_module_names = False
python_use_unqualified_type_names = True
maximum_signature_line_length = 100
toc_object_entries = False

html_theme = "furo"
html_title = f"dicespec {release}"
html_static_path = ["_static", "table/table.css", "table/table.js", "table/worker.js"]
html_extra_path = ["table/table.html"]  # tools/build_site.py adds what it runs on.
html_favicon = "_static/die.svg"
html_css_files = ["manual.css"]
html_copy_source = False
html_show_copyright = False
html_theme_options = {
    "top_of_page_buttons": [],
    "light_css_variables": {
        "color-brand-primary": "#17654a",
        "color-brand-content": "#17654a",
        "color-brand-visited": "#17654a",
    },
    "dark_css_variables": {
        "color-brand-primary": "#6fd3a8",
        "color-brand-content": "#6fd3a8",
        "color-brand-visited": "#6fd3a8",
    },
}


def _skip(_app: object, _parent: str, _name: str, member: object, *_: object) -> bool | None:
    """Leave out the stock descriptions of a named tuple's fields."""
    return str(member.__doc__).startswith("Alias for field") or None


def setup(app: Sphinx) -> None:
    """Tune autodoc."""
    app.connect("autodoc-skip-member", _skip)
