"""Wrong ids are put together at run time, since this file is scanned too."""

import os
from pathlib import Path

import pytest

from dicespec.core.catalogue import clauses
from dicespec.verification.citations import Scan, cited_in, gaps, scan
from tests.rows import for_each

TIES = "vegas.payout.ties"
TYPO = "vegas.payout.tied"
INVENTED = "ricochet.yellow.no-such-rule"
OTHERS = [name for name in clauses() if name != TIES]


@for_each("name", TIES, TYPO, INVENTED)
@for_each(
    "form",
    "[%s]",
    "// see [%s].",
    "[`%s`]",
    "同点は[%s]",
    ":clause:`%s`",
    ":clause:`the rule <%s>`",
    "{clause}`%s`",
    ".. clause:: %s",
    "```{clause} vegas.payout %s",
    ":external+dicespec:ref:`%s`",
    "[the rule](#%s)",
    "[the rule](../spec/las-vegas.md#%s)",
    "[rule]: #%s",
    '<a href="las-vegas.html#%s">',
    "See https://example.org/las-vegas.md#user-content-%s.",
)
def test_each_form_of_citation_is_found(form, name):
    assert cited_in("first\n" + form % name) == [(2, name)]


@for_each(
    "text",
    TIES,
    f"`{TIES}`",
    f'"{TIES}"',
    f"# {TIES}",
    f"x = 1  #{TIES}",
    f'<a id="{TIES}"></a>',
    "x[vegas.foo]",
    "[vegas.payout]",
    "table[ricochet.state.pot]",
    "rows[0][ricochet.state.pot]",
    "Callable[[ricochet.state.State], int]",
    "[tool.ruff.lint]",
    "[self.payout.ties]",
    "https://example.org/api#os.path.join",
    ":ref:`some.other.label`",
)
def test_what_only_looks_like_a_citation_is_not_one(text):
    assert cited_in(text) == []


@for_each(
    "form, name",
    ("ties cancel[%s]", TIES),
    ("ties cancel[%s]", TYPO),
    ("[%s]", "vegaz.payout.ties"),
    ("[%s]", "Vegas.Payout.Ties"),
    ("[%s]", "vegas.payout.most_dice"),
    (":clause:`%s`", "vegas.ties"),
    ("{clause}`%s`", "ties"),
    ("[%s]", f"{TIES}.extra"),
)
def test_a_slip_in_typing_does_not_hide_a_citation(form, name):
    assert cited_in(form % name) == [(1, name)]


def test_a_line_may_cite_several_ids_and_counts_each_once():
    assert cited_in(f"[{TIES}][{INVENTED}] [{TIES}](#{TIES})") == [(1, TIES), (1, INVENTED)]
    assert cited_in(f"[{TIES},\n {INVENTED}]") == [(1, TIES), (2, INVENTED)]


@for_each("encoding", "utf-8", "utf-8-sig", "cp1252")
@for_each("newline", "\n", "\r\n", "\r")
def test_encodings_and_line_ends_make_no_difference(tmp_path, encoding, newline):
    file = tmp_path / "notes"
    file.write_text(f"[{TIES}]\ncafé\f\n[{TYPO}]", encoding=encoding, newline=newline)
    assert [(each.id, each.line) for each in scan(file).citations] == [(TIES, 1), (TYPO, 3)]


@for_each("encoding", "ascii", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
@for_each("preface", 0, 20_000)
def test_a_file_with_a_zero_byte_is_named_and_not_read(dicespec, tmp_path, encoding, preface):
    file, empty = tmp_path / "notes", tmp_path / "empty"
    text = "点" * preface + f"[{TYPO}]" + "\0" * (encoding == "ascii")
    file.write_text(text, encoding, "replace")
    empty.touch()
    assert scan(tmp_path) == Scan(citations=(), files=(empty,), binary=(file,))
    assert f"{file}: not read" in dicespec("citations", tmp_path).out


@for_each("name", ".git", ".venv", "node_modules", "any-environment")
def test_other_peoples_files_are_read_only_on_request(tmp_path, name):
    (tmp_path / name).mkdir()
    (tmp_path / name / "file").write_text(f"[{TYPO}]")
    if name == "any-environment":
        (tmp_path / name / "pyvenv.cfg").touch()
    assert not scan(tmp_path).unknown
    assert scan(tmp_path / name).unknown


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_loops_pipes_and_second_names_are_passed_over(tmp_path):
    (tmp_path / "a.py").write_text(f"[{TIES}]")
    for name, target in {"b.py": "a.py", "up": ".", "self": "self", "gone": "nowhere"}.items():
        (tmp_path / name).symlink_to(target)
    os.mkfifo(tmp_path / "pipe")
    assert scan(tmp_path, tmp_path / "a.py").files == (tmp_path / "a.py",)
    with pytest.raises(OSError, match="symbolic links"):
        scan(tmp_path / "self")


def test_an_uncited_clause_is_listed_and_only_an_unknown_id_fails(dicespec, tmp_path):
    (file := tmp_path / "[bold]game.js").write_text(f"// [{TIES}]")
    result = dicespec("citations", tmp_path, "--book", "vegas")
    listed = [word for word in result.out.split() if word in clauses()]
    assert (result.status, listed) == (0, [name for name in OTHERS if name.startswith("vegas.")])

    file.write_text(f"// [{TIES}]\n// [{TYPO}]\n")
    result, report = dicespec("citations", tmp_path), dicespec("citations", tmp_path, "--json").json
    assert (result.status, f"{file}:2: unknown id {TYPO}" in result.out) == (1, True)
    assert (report["ok"], report["unknown"], report["uncited"]) == (False, [TYPO], OTHERS)
    assert report["citations"][1] == {"id": TYPO, "file": str(file), "line": 2, "known": False}


def test_a_call_that_cannot_be_used_names_the_cause(dicespec):
    calls = {"nowhere": ["nowhere"], "No such file": [""], "PATH": [], "book": [".", "--book", "x"]}
    for cause, arguments in calls.items():
        assert cause in dicespec("citations", *arguments).refusal


ROOT = Path(__file__).parents[2]
RULES = "reference/dicespec/las_vegas/rules.py"
TESTS = "tests/test_rules.py"


def test_every_clause_has_code_and_a_test_and_every_cited_id_exists():
    paths = "README.md", "docs", "examples", "reference", "spec", "tests", "tools"
    assert list(gaps(ROOT, *paths)) == []


def citing(function, names):
    return f'def {function}():\n    """{" ".join(f"[{name}]" for name in names)}"""\n'


SOUND = {RULES: citing("rule", clauses()), TESTS: citing("test_rule", clauses()), "docs/a.md": ""}


@for_each(
    "files, gap",
    ({RULES: citing("rule", OTHERS)}, f"{TIES} has no implementing function"),
    ({RULES: citing("rule", OTHERS) + f"# [{TIES}]"}, f"{TIES} has no implementing function"),
    ({TESTS: citing("test_rule", OTHERS)}, f"{TIES} has no test"),
    ({TESTS: citing("test_rule", OTHERS) + citing("helper", [TIES])}, f"{TIES} has no test"),
    ({"docs/a.md": f"\n[{TYPO}]"}, f"docs/a.md:2: unknown id {TYPO}"),
    ({RULES: SOUND[RULES] + f"clause = '{TYPO}'"}, f"{RULES}:3: unknown id {TYPO}"),
)
def test_each_kind_of_gap_is_found(tmp_path, files, gap):
    for name, text in {**SOUND, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(gaps(tmp_path, "docs")) == [gap]
