"""A rule's words, code and tests stay in step."""

from pathlib import Path

import pytest

from dicespec.core.catalogue import clauses
from dicespec.verification.citations import gaps

ROOT = Path(__file__).parents[2]
TIES = "vegas.payout.ties"
TYPO = "vegas.payout.tied"
RULES = "reference/dicespec/las_vegas/rules.py"
TESTS = "tests/test_rules.py"


def test_every_clause_has_code_and_a_test_and_every_cited_id_exists():
    assert (
        list(gaps(ROOT, "README.md", "docs", "examples", "reference", "spec", "tests", "tools"))
        == []
    )


def citing(function, names):
    return f'def {function}():\n    """{" ".join(f"[{name}]" for name in names)}"""\n'


OTHERS = [name for name in clauses() if name != TIES]
SOUND = {RULES: citing("rule", clauses()), TESTS: citing("test_rule", clauses()), "docs/a.md": ""}


@pytest.mark.parametrize(
    ("files", "gap"),
    [
        ({RULES: citing("rule", OTHERS)}, f"{TIES} has no implementing function"),
        ({RULES: citing("rule", OTHERS) + f"# [{TIES}]"}, f"{TIES} has no implementing function"),
        ({TESTS: citing("test_rule", OTHERS)}, f"{TIES} has no test"),
        ({TESTS: citing("test_rule", OTHERS) + citing("helper", [TIES])}, f"{TIES} has no test"),
        ({"docs/a.md": f"\n[{TYPO}]"}, f"docs/a.md:2: unknown id {TYPO}"),
        ({RULES: SOUND[RULES] + f"clause = '{TYPO}'"}, f"{RULES}:3: unknown id {TYPO}"),
    ],
)
def test_each_kind_of_gap_is_found(tmp_path, files, gap):
    for name, text in {**SOUND, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(gaps(tmp_path, "docs")) == [gap]
