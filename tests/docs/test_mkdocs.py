"""``dicespec rulebooks``, and a MkDocs project that cites the copy."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from dicespec.core.catalogue import clauses, spec_directory

SETTINGS = """
site_name: Mine
validation: {anchors: warn, unrecognized_links: warn, absolute_links: warn}
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mkdocs.yml").write_text(SETTINGS)


def test_a_citation_of_every_clause_passes_a_strict_build(dicespec):
    assert dicespec("rulebooks").status == 0
    Path("docs/index.md").write_text(dicespec("clause", "--base-url", ".").out)
    Path("docs/guide").mkdir()
    Path("docs/guide/deep.md").write_text(dicespec("clause", "--base-url", "..").out)
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], check=True)
    links = re.findall(r'href="(spec/[^"#]+)#([^"]+)"', Path("site/index.html").read_text("utf-8"))
    assert [anchor for _, anchor in links] == list(clauses())
    for page, anchor in links:
        html = Path("site", page, "index.html").read_text("utf-8")
        assert f'id="{anchor}"' in html
        assert "```" not in html  # The examples are shown as code, though they are inside HTML.


@pytest.mark.parametrize("folder", ["my docs", "my docs/spec"])
def test_the_copy_is_the_spec_and_may_be_made_again(dicespec, folder):
    files = dicespec("rulebooks", folder, "--json").json["files"]
    assert str(Path("my docs/spec/las-vegas.md")) in files
    for path in map(Path, files):
        original = spec_directory() / path.relative_to("my docs/spec")
        assert path.read_text("utf-8") == original.read_text("utf-8")
    assert dicespec("rulebooks", folder).out.splitlines() == files


def test_a_file_that_differs_stops_the_whole_copy_unless_it_is_ours_and_forced(dicespec):
    mine = Path("docs/spec/ricochet.md")
    mine.parent.mkdir(parents=True)
    mine.write_text("# Ricochet, of old")
    assert "ricochet.md is in the way" in dicespec("rulebooks").refusal
    assert (list(mine.parent.iterdir()), mine.read_text()) == ([mine], "# Ricochet, of old")
    assert dicespec("rulebooks", "--force").status == 0
    assert mine.read_text("utf-8").startswith("# Ricochet\n")
    mine.write_text("mine")
    assert (dicespec("rulebooks", "--force").status, mine.read_text()) == (2, "mine")


@pytest.mark.parametrize("file", ["docs", "docs/spec", "docs/spec/vectors"])
def test_a_file_where_a_folder_belongs_is_refused_before_anything_is_written(dicespec, file):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).touch()
    assert dicespec("rulebooks", "--force").refusal == f"dicespec: {file} is not a directory\n"
    assert not list(Path().rglob("*.md"))
