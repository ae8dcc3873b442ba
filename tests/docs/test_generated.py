"""What the tools write into docs/ is up to date, and says what the code does."""

import pytest

from dicespec.formats import load_record, replay
from tools import draw_pictures, list_api

PICTURES = draw_pictures.DOCS / "pictures"


def test_the_pictures_are_those_of_the_states_that_their_records_reach():
    on_disk = {path: path.read_text(encoding="utf-8") for path in PICTURES.glob("*.svg")}
    assert on_disk == draw_pictures.pictures(), "run: python tools/draw_pictures.py"


@pytest.mark.parametrize("path", sorted(PICTURES.glob("*.toml")), ids=lambda path: path.name)
def test_a_lesson_follows_a_legal_game_under_the_standard_rules(path):
    record = load_record(path)
    assert record.expect
    assert replay(record).ok
    assert not any([record.variants, record.rulings, record.position])


def test_the_api_page_lists_the_real_names():
    pytest.importorskip("pyspiel")
    page = list_api.PAGE.read_text(encoding="utf-8")
    assert page == list_api.refreshed(page), "run: python tools/list_api.py"
    assert page.count("<!-- names -->") == page.count("automodule::")
