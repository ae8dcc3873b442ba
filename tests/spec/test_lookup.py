import tomllib
from pathlib import Path

import pytest

from dicespec.core.catalogue import clauses, spec_directory, spec_version
from dicespec.core.lookup import find_clauses
from tests.playing import unusable
from tests.rows import for_each

TIES = "vegas.payout.ties"
GITHUB = "https://github.com/a/b/blob"


def ids(result):
    assert result.status == 0, result.err
    return [clause["id"] for clause in result.json]


def test_a_query_is_a_text_and_with_none_every_clause_is_listed(dicespec):
    listed = dicespec("clause", "--json")
    assert ids(listed) == list(clauses())
    assert all(each[key] for each in listed.json for key in ("title", "text", "basis"))
    assert [line.split()[0] for line in dicespec("clause").out.splitlines()] == list(clauses())
    assert "must be a text" in unusable(find_clauses, 7)


def test_ids_sections_and_books_can_be_named(dicespec):
    for name, clause in clauses().items():
        assert find_clauses(name) == [clause]
    red = ["ricochet.red.pot", "ricochet.red.at-once"]
    assert ids(dicespec("clause", TIES, "ricochet.red", TIES, "--json")) == [TIES, *red]
    assert {clause.book for clause in find_clauses("boulevard")} == {"boulevard"}


@for_each(
    "query", TIES.upper(), f"[{TIES}]", f"spec/las-vegas.md#{TIES}", "payout.ties", f"{TIES}."
)
def test_an_id_may_be_pasted_as_it_was_cited(dicespec, query):
    assert ids(dicespec("clause", query, "--json")) == [TIES]


@for_each(
    "query, suggestion",
    ("vegas.payout.tie", TIES),
    ("vegas.payot.ties", TIES),
    ("kikcer", "kicker"),
    ("how do I bouce", "how do i bounce"),
    ("frozen zeppelin", "ricochet.orange.frozen"),
)
def test_a_near_miss_is_refused_with_a_suggestion(dicespec, query, suggestion):
    assert f"did you mean '{suggestion}'" in dicespec("clause", query).refusal


def test_a_house_rule_is_in_no_rulebook(dicespec):
    assert "a house rule are in its own file" in dicespec("clause", "house.split-ties").refusal


@for_each("query", "zzzz", "(", "[]", "\x1b[31mqq", "x" * 100_000, "a." * 50_000)
def test_nonsense_gets_one_short_line(dicespec, query):
    line = dicespec("clause", query).refusal
    assert (line.strip().isprintable(), len(line) < 200) == (True, True)


def test_a_ruling_is_printed_with_its_basis_and_reason_and_in_full_with_its_example(dicespec):
    printed = " ".join(dicespec("clause", "ricochet.match.pot").out.split())
    clause = clauses()["ricochet.match.pot"]
    assert "Basis: ruling, with the switch match-pot" in printed
    assert f"Reason: {clause.reason} Other readings: {clause.other_readings}" in printed
    assert clauses()[TIES].examples[0] in dicespec("clause", TIES, "--full").out


@for_each(
    "options, page",
    (["--base-url", "."], "./spec/las-vegas.md"),
    (["--base-url", "https://github.com/a/b/"], f"{GITHUB}/HEAD/spec/las-vegas.md"),
    (["--base-url", "git@github.com:a/b.git", "--html"], f"{GITHUB}/HEAD/spec/las-vegas.md"),
    (["--base-url", "github.com/a/b/tree/v1/docs"], f"{GITHUB}/v1/docs/spec/las-vegas.md"),
    (["--base-url", f"{GITHUB}/main/spec/README.md"], f"{GITHUB}/main/spec/las-vegas.md"),
    (["--base-url", "gitlab.com/a/b"], "https://gitlab.com/a/b/-/blob/HEAD/spec/las-vegas.md"),
    (["--base-url", "https://example.org/r"], "https://example.org/r/spec/las-vegas.md"),
    (["--base-url", "https://example.org/spec/"], "https://example.org/spec/las-vegas.md"),
    (["--base-url", "/", "--html"], "/spec/las-vegas.html"),
    (["--base-url", "../my (old)"], "../my%20%28old%29/spec/las-vegas.md"),
)
def test_a_citation_has_the_link_the_basis_and_the_version(dicespec, options, page):
    due = f'[{TIES}]({page}#{TIES}) "Ties cancel" (published, dicespec spec {spec_version()})\n'
    assert dicespec("clause", TIES, *options).out == due


def test_with_no_address_a_citation_has_no_link_and_an_address_has_no_anchor(dicespec):
    assert dicespec("clause", TIES, "--cite").out.startswith(f'[{TIES}] "Ties cancel" (published')
    assert dicespec("clause", TIES, "--base-url", "https://example.org/#top").status == 2


QUESTIONS = tomllib.loads(Path(__file__).with_name("questions.toml").read_text(encoding="utf-8"))
WORDS = tomllib.loads((spec_directory() / "words.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_players_question_finds_its_answer_first(question):
    assert find_clauses(question)[0].id in QUESTIONS[question]


def test_every_title_entry_of_the_index_and_synonym_leads_to_its_clause():
    for clause in clauses().values():
        assert clause in find_clauses(clause.title)
    for name, entries in WORDS["index"].items():
        for entry in entries:
            assert clauses()[name] in find_clauses(entry)[:4], entry
    assert all(map(find_clauses, WORDS["synonyms"]))


@for_each("forms", "skip skips skipped skipping", "capture captured capturing", "50k $50,000 50000")
def test_the_forms_of_a_word_find_the_same_clauses(forms):
    assert len({frozenset(find_clauses(form)) for form in forms.split()}) == 1


@for_each("question", "how do I castle in chess", "dice tower", "poker chips")
def test_a_question_about_something_else_is_refused(question):
    assert "no clause has the words" in unusable(find_clauses, question)
