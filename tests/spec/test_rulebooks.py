"""The rulebooks are well formed, and agree with the code about what can be switched."""

import re
from pathlib import Path

import pytest

from dicespec.core.catalogue import BOOKS, clauses, spec_version
from dicespec.core.checks import readings, switches
from dicespec.games import GAMES
from dicespec.verification.citations import scan

SPEC = Path(__file__).parents[2] / "spec"


def read(name):
    return (SPEC / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("book", BOOKS)
def test_every_anchor_heading_and_example_is_read_as_part_of_a_clause(book):
    text = read(BOOKS[book])
    own = [clause for clause in clauses().values() if clause.book == book]
    assert re.findall('<a id="(.*?)"', text) == [clause.id for clause in own]
    assert re.findall("^### (.*)", text, re.MULTILINE) == [clause.title for clause in own]
    assert text.count("```toml") == sum(len(clause.examples) for clause in own)


def test_a_clause_is_plain_text_and_gives_its_reason_if_it_is_ours():
    for clause in clauses().values():
        assert clause.text.endswith("."), clause.id
        assert not re.search(r"\]\(|\*\*|<|```", clause.text + clause.reason), clause.id
        assert bool(clause.reason) == (clause.basis in {"ruling", "reconstructed"}), clause.id
        assert clause.other_readings or clause.basis != "ruling", clause.id


def test_no_released_id_has_vanished_and_the_version_has_three_parts():
    assert read("released-ids.txt").split() == sorted(clauses())
    assert re.fullmatch(r"\d+\.\d+\.\d+", spec_version())


def test_what_is_not_stated_names_a_listed_source_or_says_that_it_has_none():
    table = read("sources.md").partition("\n## The sources\n")[2].partition("\n## ")[0]
    names = re.findall(r"^\| (.+?) \|", table, re.MULTILINE)[1:]
    for clause in clauses().values():
        named = any(name in clause.source for name in names)
        ours = clause.basis in {"ruling", "reconstructed"}
        if clause.basis == "stated":
            assert not clause.source, clause.id
        else:
            assert named or (ours and clause.source.startswith("None.")), clause.id


def test_only_boulevard_changes_clauses_and_only_those_of_the_base_game():
    changes = {(c.book, clauses()[base].book) for c in clauses().values() for base in c.changes}
    assert changes == {("boulevard", "vegas")}


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_each_switch_has_one_clause_and_a_row_with_its_values(game):
    governed = [c for c in clauses().values() if c.book in game.BOOKS and c.switch]
    assert sorted(clause.switch for clause in governed) == sorted(switches(game.Setup))
    for clause in governed:
        listed = read(BOOKS[clause.book]).partition("\n## Switches\n")[2]
        row = re.search(rf"^\| `{clause.switch}` (.*)\(#{clause.id}\) \|$", listed, re.MULTILINE)
        assert row, clause.switch
        if values := readings(switches(game.Setup)[clause.switch]):
            assert tuple(re.findall("`(.*?)`", row[1])) == values
            assert switches(game.Setup)[clause.switch].default == values[0]
            assert all(f'`{clause.switch} = "{value}"`' in clause.text for value in values[1:])


def test_every_stated_clause_is_traced_to_a_statement_of_a_source_text():
    untraced = scan(SPEC / "sources.md").uncited
    assert [name for name in untraced if clauses()[name].basis == "stated"] == []


def test_links_to_clauses_work_in_the_plain_markdown():
    for page in (*SPEC.rglob("*.md"), *SPEC.parent.glob("docs/*.md")):
        prose = re.sub("`[^`]*`", "", page.read_text(encoding="utf-8"))
        for file, anchor in re.findall(r"\]\(([\w./-]*)#(\w+\.[\w.-]+)\)", prose):
            assert f'<a id="{anchor}"></a>' in read(page.parent / (file or page.name)), page
