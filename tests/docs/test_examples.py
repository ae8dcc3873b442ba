"""The examples in the README, the manual and the spec's other pages do what they say."""

import re
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from dicespec.core.catalogue import BOOKS
from tests.docs.runner import Page
from tests.optional import require
from tests.rows import for_each

ROOT = Path(__file__).parents[2]
PAGES = [
    path.relative_to(ROOT).as_posix()
    for path in sorted([ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("spec/**/*.md")])
    if path.name not in BOOKS.values()
]
RECORD = 'game = "ricochet"\nplayers = 2\nactions = []\n'


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")


@for_each("page", *PAGES)
def test_the_examples_of_a_page(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    require(">>> import pyspiel" not in text or find_spec("pyspiel"), "OpenSpiel")
    if faults := list(Page(page).faults(text)):
        pytest.fail("\n\n".join(faults), pytrace=False)


@for_each(
    "language, text, right",
    ("pycon", ">>> x = 2\n```\n```pycon\n>>> x\n2\n", True),
    ("pycon", ">>> 1 + 1\n3\n", False),
    ("pycon", "1 + 1\n", False),
    ("console", "$ seq 4\n1\n...\n4\n$ false\n$ echo $?\n1\n", True),
    ("console", "$ echo a \\\n  b\na b\n", True),
    ("console", "$ cat > a <<'EOF'\n$ one\nEOF\n$ wc -l < a | tr -d ' '\n1\n", True),
    ("console", "$ echo a\nb\n", False),
    ("console", "$ echo a >&2\n", False),
    ("console", "echo a\n", False),
    ("toml", RECORD, True),
    ("toml", RECORD + "[expect]\npot = 1\n", False),
    ("toml", RECORD + "[expect\n", False),
    ("sh", "$ false\nnever run\n", True),
)
def test_the_runner_tells_right_examples_from_wrong(language, text, right):
    faults = list(Page("page").faults(f"```{language}\n{text}```\n"))
    assert (not faults) == right, faults


@for_each(
    "page, source",
    ("README.md", "tests/properties/test_las_vegas.py"),
    ("docs/verify.md", "reference/dicespec/kits/ricochet/claims.py"),
)
def test_a_page_quotes_a_real_property(page, source):
    (quoted,) = re.findall(r"```py\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert quoted in (ROOT / source).read_text("utf-8")
