"""The manual's sessions with programs that need more than Python: node, and `lasvegas`."""

import os
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.docs.runner import Page
from tests.optional import require

ROOT = Path(__file__).parents[2]
LASVEGAS = Path(os.environ.get("LASVEGAS_PYTHON", ROOT / "build/lasvegas/bin/python")).absolute()


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def run_sessions(folder):
    """Run the manual's `shell-session` fences that use this folder of examples."""
    tokens = MarkdownIt().parse((ROOT / "docs/check.md").read_text(encoding="utf-8"))
    sessions = [t.content for t in tokens if t.info == "shell-session" and folder in t.content]
    assert len(sessions) >= 2
    page = Page("docs/check.md")
    if faults := [fault for session in sessions for fault in page.console(session, 0)]:
        pytest.fail("\n\n".join(faults), pytrace=False)


def test_the_javascript_program_fails_until_it_is_mended():
    require(shutil.which("node"), "node")
    run_sessions("examples/javascript")


def test_the_lasvegas_package_differs_only_in_the_spare_white_dice():
    require(LASVEGAS.exists(), f"{LASVEGAS} (see docs/check.md)")
    Path("build").mkdir()
    Path("build/lasvegas").symlink_to(LASVEGAS.parents[1])
    run_sessions("examples/lasvegas")
