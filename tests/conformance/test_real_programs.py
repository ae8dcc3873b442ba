"""The examples that need more than Python: node, and `lasvegas`."""

import os
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from dicespec.conformance import check
from tests.docs.runner import Page
from tests.optional import require

ROOT = Path(__file__).parents[2]
LASVEGAS = Path(os.environ.get("LASVEGAS_PYTHON", ROOT / "build/lasvegas/bin/python")).absolute()


def test_the_javascript_program_fails_until_it_is_mended(tmp_path, monkeypatch):
    """Run the manual's `shell-session` fences."""
    require(shutil.which("node"), "node")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    tokens = MarkdownIt().parse((ROOT / "docs/check.md").read_text(encoding="utf-8"))
    sessions = [t.content for t in tokens if t.info == "shell-session" and "node" in t.content]
    assert sessions
    page = Page("docs/check.md")
    if faults := [fault for session in sessions for fault in page.console(session, 0)]:
        pytest.fail("\n\n".join(faults), pytrace=False)


def test_the_lasvegas_package_differs_only_in_the_spare_white_dice():
    require(LASVEGAS.exists(), f"{LASVEGAS} (see examples/lasvegas/adapter.py)")
    folder = ROOT / "examples/lasvegas"
    known = folder / "known-failures.txt"
    report = check(
        [LASVEGAS, folder / "adapter.py"], game="las-vegas", games=8, known_failures=known
    )
    assert report.ok, str(report)
    assert [failure.switches for failure in report.known] == [("spare-white=left-out",)]
