"""The extension ``dicespec.sphinx``, in somebody else's project."""

import re
from io import StringIO

import pytest
from sphinx.application import Sphinx
from sphinx.errors import ConfigError
from sphinx.util.docutils import docutils_namespace, patch_docutils

from dicespec.core.catalogue import BOOKS, clauses, spec_version
from tests.rows import for_each

TIES, RULING = "vegas.payout.ties", "ricochet.match.pot"
CITE = {"rst": ":clause:`{}`", "md": "{{clause}}`{}`"}
QUOTE = {"rst": ".. clause:: {}\n", "md": "```{{clause}} {}\n```\n"}
CITED, QUOTED = CITE["rst"].format(TIES), QUOTE["rst"].format(TIES)


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.warnings = ""

    def build(self, pages, builder="html", jobs=0, **settings):
        """Write some pages and build, leaving what earlier builds wrote."""
        (self.folder / "conf.py").write_text("extensions = ['dicespec.sphinx']")
        if any(name.endswith(".md") for name in pages):
            settings["extensions"] = ["myst_parser", "dicespec.sphinx"]
        for name, text in pages.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(text if "index" in name else f":orphan:\n\n{text}")
        warnings, out = StringIO(), self.folder / "_build"
        with patch_docutils(self.folder), docutils_namespace():
            folders = (self.folder, self.folder, out, out / ".doctrees")
            Sphinx(*folders, builder, settings, None, warnings, parallel=jobs).build()
        self.warnings = warnings.getvalue()

    def read(self, pattern):
        assert not self.warnings
        (path,) = (self.folder / "_build").glob(pattern)
        return " ".join(path.read_text(encoding="utf-8").split())


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@for_each("kind", *CITE)
def test_with_no_setting_a_citation_tells_the_rule_or_leads_to_its_quotation(project, kind):
    parts = [CITE[kind].format(TIES), CITE[kind].format(f"the POT <{RULING}>")]
    project.build({f"index.{kind}": "\n\n".join([*parts, *[QUOTE[kind].format(RULING)] * 2])})
    html = project.read("index.html")
    assert re.search(f'<abbr title="Ties cancel; published Colours that[^>]*><code.*?{TIES}', html)
    assert re.search(f'<a [^>]*href="#{RULING}"[^>]*><span>the POT<', html)
    assert html.count(f'id="{RULING}"') == 1
    assert html.count(f'admonition-title">{clauses()[RULING].title}<') == 2


def test_a_quotation_has_the_words_the_basis_and_the_version_of_every_clause(project):
    project.build({"index.rst": QUOTE["rst"].format(" ".join(BOOKS))}, "text", smartquotes=False)
    text = re.sub(r'[\s"*`]', "", project.read("index.txt"))
    for clause in clauses().values():
        ours = ", not the publisher's rule" * (clause.basis in {"ruling", "reconstructed"})
        said = f"{clause.title}: {clause.text} Basis: {clause.basis}{ours}."
        said += f"Source: {clause.source}" * bool(clause.source)
        said += f"Reason: {clause.reason}" * bool(clause.reason)
        said += f"{clause.id}, dicespec spec {spec_version()}"
        assert re.sub(r'[\s"*`]', "", said) in text


@for_each(
    "builder, output",
    ("latex", "*.tex"),
    ("man", "*.1"),
    ("texinfo", "*.texi"),
    ("singlehtml", "index.html"),
)
def test_other_kinds_of_output_have_the_citation_and_the_quotation(project, builder, output):
    parts = [CITED, CITE["rst"].format(RULING), QUOTE["rst"].format(RULING)]
    project.build({"index.rst": "\n\n".join(["Mine\n====", *parts])}, builder)
    text = project.read(output)
    assert "Ties cancel; published" in text
    assert "The winner of a match" in text


@for_each(
    "builder, link, label",
    ("latex", r"hyperref\[\\detokenize\{(.*?)\}", r"label\{\\detokenize\{(.*?)\}"),
    ("texinfo", r"@ref\{(\w+),,vegas", r"@anchor\{(\w+)\}"),
)
def test_a_link_reaches_a_quotation_on_the_root_page(project, builder, link, label):
    index = f"Mine\n====\n\n{QUOTED}\n.. toctree::\n\n   other"
    project.build({"index.rst": index, "other.rst": f"Other\n=====\n\n{CITED}"}, builder)
    text = project.read("*.tex*")
    links = re.findall(link, text)
    assert links == [links[0]] * 2  # Texinfo would give a dead link an anchor of its own.
    assert set(links) <= set(re.findall(label, text))


@for_each("html, suffix", (False, "md"), (True, "html"))
def test_a_base_url_links_out(project, html, suffix):
    pages = {"index.rst": f"{CITED}\n\n{QUOTED}"}
    project.build(pages, dicespec_base_url="https://example.org/r/", dicespec_html=html)
    address = f"https://example.org/r/spec/las-vegas.{suffix}#{TIES}"
    assert project.read("index.html").count(f'href="{address}"') == 2


@for_each("url", "example.org", "../rules", "https://example.org/#top")
def test_a_base_url_that_would_give_broken_links_is_refused(project, url):
    with pytest.raises(ConfigError, match="dicespec_base_url"):
        project.build({"index.rst": ""}, dicespec_base_url=url)


@for_each("kind", *CITE)
@pytest.mark.parametrize("form", [CITE, QUOTE], ids=["role", "directive"])
def test_an_unknown_id_is_one_warning_with_its_place_and_a_suggestion(project, kind, form):
    project.build({f"index.{kind}": "Text.\n\n" + form[kind].format(TIES[:-1])}, "text")
    (warning,) = project.warnings.splitlines()
    assert f"index.{kind}:3: WARNING: no clause has the id '{TIES[:-1]}'" in warning
    assert f"did you mean '{TIES}'" in warning


def test_a_parallel_build_links_to_a_quotation_and_a_rebuild_forgets_one_that_is_gone(project):
    pages = {f"page{number}.rst": CITED for number in range(8)}
    project.build({"index.rst": CITED, **pages, "z/rules.rst": QUOTED}, jobs=2)
    assert f'href="z/rules.html#{TIES}"' in project.read("page0.html")
    project.build({"z/rules.rst": "Gone."})
    assert "z/rules.html" not in project.read("page0.html")
