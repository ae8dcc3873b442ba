"""The built manual: anchors, links, pictures, and the inventory that other projects cite."""

import fcntl
import os
import re
import subprocess
import sys
import tomllib
from functools import cache
from html import unescape
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from sphinx.util.inventory import InventoryFile

from dicespec.core.catalogue import clauses
from dicespec.core.lookup import link
from dicespec.formats import parse_record, replay
from dicespec.play.pictures import svg

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Build the manual once, whichever of a run's workers gets here first."""
    own = tmp_path_factory.getbasetemp()
    target = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "site"
    with target.with_suffix(".log").open("a+") as log:
        fcntl.flock(log, fcntl.LOCK_EX)
        if not target.exists():
            command = [sys.executable, "-m", "sphinx", "-Wq", "--keep-going", ROOT / "docs", target]
            built = subprocess.run(command, capture_output=True, text=True, check=False)
            log.write(f"{built.returncode}{built.stderr}")
        log.seek(0)
        assert (outcome := log.read()).startswith("0"), outcome
    return target


@cache
def read(page):
    return page.read_text(encoding="utf-8")


@cache
def anchors(page):
    return set(re.findall(r' id="([^"]+)"', read(page)))


def section_of(site, clause):
    page, _, anchor = link(clause, html=True).partition("#")
    return read(site / page).partition(f' id="{anchor}">')[2].partition("</section>")[0]


def inventory(site):
    with (site / "objects.inv").open("rb") as file:
        return InventoryFile.load(file, "", lambda _, location: location)


def test_the_inventory_lists_each_clause_with_its_title_and_anchor(site):
    labels = inventory(site)["std:label"]
    for clause in clauses().values():
        entry = labels[clause.id]
        assert (entry.uri, entry.display_name) == (link(clause, html=True), clause.title)


def test_each_clause_shows_its_basis_its_example_its_code_and_its_tests(site):
    for clause in clauses().values():
        html = section_of(site, clause)
        assert f'<span class="basis">{clause.basis}</span>' in html, clause.id
        text = unescape(re.sub("<[^>]*>", "", html))
        assert all(example.partition("\n")[2] in text for example in clause.examples), clause.id
        assert html.count(f"table.html#record?example={clause.id}&") == len(clause.examples)
        assert "source/" not in re.sub("<details.*?</details>", "", html, flags=re.DOTALL)
        carriers = re.findall(r'href="\.\./(source/(\w+)/.*?)#(line-\d+)".*?>(\w+)</a>', html)
        assert {folder for _, folder, _, _ in carriers} == {"reference", "tests"}, clause.id
        for page, _, line, name in carriers:
            assert f">{name}<" in read(site / page).partition(f'id="{line}"')[2].partition("\n")[0]


def test_a_guide_cites_with_links_that_work_as_markdown_and_in_the_site(site):
    assert f'href="{link(clauses()["vegas.payout.ties"], html=True)}"' in read(site / "citing.html")
    for page in (ROOT / "docs").glob("*.md"):
        prose = re.sub(r"(``+)(?!`|\{clause).*?\1", "", read(page), flags=re.DOTALL)
        assert "{clause}" not in prose, page.name


def picture_of(text):
    record = parse_record(text)
    state = replay(record).state
    return svg(state, record.names) if state else ""


def test_examples_and_findings_are_drawn_from_the_states_that_they_reach(site):
    for clause in clauses().values():
        assert all(picture_of(each) in section_of(site, clause) for each in clause.examples)
    fences = re.findall(r"```toml\n(.*?)```", read(ROOT / "docs/findings.md"), re.DOTALL)
    findings = [picture_of(text) for text in fences if "game" in tomllib.loads(text)]
    assert any(findings)
    assert all(picture in read(site / "findings.html") for picture in findings)


def test_every_link_within_the_site_leads_somewhere_and_nothing_is_fetched(site):
    for page in site.rglob("*.html"):
        for tag, address in set(re.findall(r'<(\w+) [^>]*?(?:href|src)="([^"]*)"', read(page))):
            url = urlsplit(address)
            if url.netloc:
                assert tag == "a", (page, address)
                continue
            target = (page.parent / unquote(url.path)).resolve() if url.path else page
            assert target.is_file() or address == "licences.txt", (page, address)  # `make site`
            if url.fragment and target.name != "table.html":  # The table reads its own.
                assert unquote(url.fragment) in anchors(target), (page, address)


def test_the_api_page_has_every_public_name(site):
    listed = {name for kind, names in inventory(site).items() if "py:" in kind for name in names}
    for path in (ROOT / "reference").rglob("*.py"):
        if re.search("^__all__", read(path), re.MULTILINE):
            parts = path.relative_to(ROOT / "reference").with_suffix("").parts
            module = ".".join(parts).removesuffix(".__init__")
            homes = (module, module.rpartition(".")[0])  # A package may pass a name on.
            for name in import_module(module).__all__:
                assert any(f"{home}.{name}" in listed for home in homes), (module, name)
