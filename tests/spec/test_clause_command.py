import pytest

from dicespec import InputError
from dicespec.core.catalogue import clauses, spec_version
from dicespec.core.lookup import find_clauses

TIES = "vegas.payout.ties"


def ids(result):
    assert result.status == 0, result.err
    return [clause["id"] for clause in result.json]


def test_with_nothing_named_every_clause_is_listed(dicespec):
    listed = dicespec("clause", "--json")
    assert ids(listed) == list(clauses())
    assert all(each[key] for each in listed.json for key in ("title", "text", "basis"))
    assert [line.split()[0] for line in dicespec("clause").out.splitlines()] == list(clauses())


def test_an_id_finds_its_clause_alone():
    for name, clause in clauses().items():
        assert find_clauses(name) == [clause]


@pytest.mark.parametrize(
    "query", [TIES.upper(), f"[{TIES}]", f"spec/las-vegas.md#{TIES}", "payout.ties", f"{TIES}."]
)
def test_an_id_may_be_pasted_as_it_was_cited(dicespec, query):
    assert ids(dicespec("clause", query, "--json")) == [TIES]


def test_ids_sections_and_books_can_be_named(dicespec):
    red = ["ricochet.red.pot", "ricochet.red.at-once"]
    assert ids(dicespec("clause", TIES, "ricochet.red", TIES, "--json")) == [TIES, *red]
    assert {clause.book for clause in find_clauses("boulevard")} == {"boulevard"}


@pytest.mark.parametrize(
    ("words", "best"),
    [
        ("ties cancel", TIES),
        ("Las Vegas TIE cancels", TIES),
        ("lone seven", "ricochet.move.lone-seven"),
        ("match-pot", "ricochet.match.pot"),
        ("tie-break", "vegas.end.most-bills"),
        ("tiebreak", "vegas.end.most-bills"),
        ("what happens on a tie?", TIES),
        ("doubles", "ricochet.pot.doubles"),
        ("$100,000", "boulevard.big-bills.deck"),
        ("100000", "boulevard.big-bills.deck"),
    ],
)
def test_words_find_the_likeliest_clause_first(dicespec, words, best):
    assert ids(dicespec("clause", *words.split(), "--json"))[0] == best


@pytest.mark.parametrize(
    ("query", "suggestion"),
    [
        ("vegas.payout.tie", TIES),
        ("vegas.payot.ties", TIES),
        ("kikcer", "kicker"),
        ("frozen zeppelin", "ricochet.orange.frozen"),
    ],
)
def test_a_near_miss_is_refused_with_a_suggestion(dicespec, query, suggestion):
    result = dicespec("clause", query)
    assert (result.status, result.out) == (2, "")
    assert f"did you mean '{suggestion}'" in result.err


@pytest.mark.parametrize("query", ["zzzz", "(", "[]", "\x1b[31mqq", "x" * 100_000, "a." * 50_000])
def test_nonsense_gets_one_short_line(dicespec, query):
    result = dicespec("clause", query)
    assert result.status == 2
    assert result.err.strip().isprintable()
    assert len(result.err) < 200


def test_a_query_must_be_text():
    with pytest.raises(InputError, match="must be a text"):
        find_clauses(7)


def test_a_ruling_is_printed_with_its_basis_and_reason(dicespec):
    printed = " ".join(dicespec("clause", "ricochet.match.pot").out.split())
    clause = clauses()["ricochet.match.pot"]
    assert "Basis: ruling, with the switch match-pot" in printed
    assert f"Reason: {clause.reason} Other readings: {clause.other_readings}" in printed


def test_full_adds_the_example(dicespec):
    assert clauses()[TIES].examples[0] in dicespec("clause", TIES, "--full").out


@pytest.mark.parametrize(
    ("options", "page"),
    [
        (["--cite"], "spec/las-vegas.md"),
        (["--base-url", "https://example.org/r"], "https://example.org/r/spec/las-vegas.md"),
        (["--base-url", "https://example.org/spec/"], "https://example.org/spec/las-vegas.md"),
        (["--base-url", "/", "--html"], "/spec/las-vegas.html"),
        (["--base-url", "../my (old)"], "../my%20%28old%29/spec/las-vegas.md"),
    ],
)
def test_a_citation_has_the_link_the_basis_and_the_version(dicespec, options, page):
    assert dicespec("clause", TIES, *options).out == (
        f'[{TIES}]({page}#{TIES}) "Ties cancel" (published, dicespec spec {spec_version()})\n'
    )


def test_a_base_url_cannot_have_an_anchor_of_its_own(dicespec):
    assert dicespec("clause", TIES, "--base-url", "https://example.org/#top").status == 2
