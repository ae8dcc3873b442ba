"""The table's five jobs, in Chromium, served from a sub-folder. `make browser` runs these."""

import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

from dicespec.formats import load_record, replay

ROOT = Path(__file__).parents[2]
RECORDS = ROOT / "examples/records"
NO_PAUSES = "const wait = setTimeout; setTimeout = (act, _, ...more) => wait(act, 0, ...more)"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def phone():
    """One page for all the tests, since the rules take seconds to load."""
    files = partial(SimpleHTTPRequestHandler, directory=ROOT / "build")
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server, sync_playwright() as driver:
        Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}/site/"
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=site, viewport={"width": 360, "height": 740})
        page.set_default_timeout(60_000)
        page.add_init_script(NO_PAUSES)
        asked, errors = [], []
        page.context.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: errors.append(error.stack))
        yield page, site, asked, errors
        server.shutdown()


@pytest.fixture
def page(phone):
    page, site, asked, errors = phone
    yield page
    assert any(url.endswith("rules.zip") for url in asked), "a worker's requests go unseen"
    assert [url for url in asked if not url.startswith(site)] == errors == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def tap(page, name):
    page.get_by_role("button", name=name).first.click()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    return load_record(download.value.path())


def test_a_clauses_example_opens_on_the_table_and_another_move_can_be_tried(page):
    page.goto("spec/ricochet.html")
    clause = page.locator("[id='ricochet.move.seven']")
    clause.get_by_text("Example:").click()
    clause.get_by_text("Try it on the table").click()
    expect(page.locator("#loading")).to_be_visible()
    expect(page.locator(".foul")).to_contain_text("a seven must be split")
    tap(page, "Move 0 by 4 to 4")
    tap(page, "Move 0 by 3 to 3")
    expect(page.locator(".log")).to_contain_text("Ann moves a chip by 3, from 0 to 3")
    expect(page.locator(".status")).to_contain_text("Bo, tap")
    assert downloaded(page).actions[:2] == ("roll 3 4", "move 0+4 0+3")


def test_a_payout_is_tapped_in_and_each_sentence_links_to_its_clause(page):
    page.goto("table.html#payout")
    for name in "$30,000", "$80,000", "more die for Ann", "more die for Bo", "more die for Cy":
        tap(page, name)
    expect(page.locator("output")).to_have_text(["tie", "tie", "tie", "nothing"])
    page.get_by_label("Name of player 2").fill("<img src=x>")
    tap(page, "more die for <img src=x>")
    expect(page.locator("output")).to_have_text(["tie", "$80,000", "tie", "nothing"])
    expect(page.locator(".told")).to_contain_text("<img src=x> wins $80,000 at the casino")
    expect(page.locator("img")).to_have_count(0)
    cited = page.locator(".told a").first.get_attribute("href")
    assert cited == "spec/las-vegas.html#vegas.payout.ties"
    assert "#payout?bills=80k,30k&dice=1,2,1&names=Ann," in page.url
    page.go_back()
    expect(page.locator("output")).to_have_text(["tie", "tie", "tie", "nothing"])


def test_las_vegas_is_played_to_its_end_by_keyboard_and_downloaded(page):
    page.goto("table.html#new?game=las-vegas&dice=4&seed=1")
    page.get_by_label("Phantom").check()
    page.get_by_label("rounds", exact=True).fill("1")
    page.keyboard.press("Enter")
    while True:
        expect(focus := page.locator(".tray .roll :focus")).to_be_enabled()
        if focus.inner_text() == "Review the game":
            break
        before = page.url
        page.keyboard.press("Enter")
        page.wait_for_url(lambda url, before=before: url != before)
    record = downloaded(page)
    assert (record.variants, record.rulings) == (("phantom",), {"rounds": 1, "dice": 4})
    last = replay(record).steps[-1].events[-1]
    expect(page.locator(".over .status")).to_have_text(last.describe(["Ann", "Bo", "Cy"]))


def test_a_game_has_undo_and_a_hint_and_outlasts_back_and_a_reload(page):
    page.goto("table.html#new?game=las-vegas&seed=1")
    tap(page, "Start the game")
    (casino := page.locator(".casino.open").first).wait_for()
    opening = page.url
    casino.click()
    expect(page.locator(".log")).to_contain_text("Cy places")
    casino.wait_for()
    later, table = page.url, page.locator(".casinos").inner_text()
    tap(page, "Undo")
    assert page.url == opening
    page.go_back()
    page.reload()
    expect(page.locator(".casinos")).to_have_text(table, use_inner_text=True)
    assert page.url == later
    tap(page, "Hint")
    expect(page.locator(".ranked").first).to_contain_text(" to ")
    tap(page, "Think longer")
    expect(page.locator("#thought progress")).to_be_visible()
    tap(page, "Close")
    expect(page.locator("#thought")).to_be_hidden()


def test_a_record_is_refereed_stepped_through_and_reviewed(page):
    page.goto("table.html#open")
    page.get_by_role("textbox").fill((RECORDS / "lone-seven.toml").read_text())
    tap(page, "Referee it")
    expect(page.locator(".verdict")).to_contain_text("Illegal: action")
    page.go_back()
    expect(page.get_by_role("textbox")).to_have_value((RECORDS / "lone-seven.toml").read_text())
    page.get_by_label("Open a file").set_input_files(file := RECORDS / "las-vegas.toml")
    last = len((record := load_record(file)).actions)
    expect(page.locator(".verdict")).to_contain_text(f"Legal: {last} actions")
    tap(page, "Review")
    tap(page, "Back")  # The table goes on while the review is made.
    expect(page.locator(".next")).to_contain_text(f"{last - 1} of {last}")
    expect(page.locator("#thought")).to_contain_text(
        re.compile(r"Bo: \d clear errors? in 2 choices")
    )
    expect(page.locator("#thought svg")).to_be_visible()
    assert downloaded(page) == record


def test_a_bad_link_or_file_is_told_its_cause(page):
    page.goto("table.html#play?record=eJxLT8xNVbBVUCrK")
    expect(page.get_by_role("alert")).to_contain_text("cut short")
    page.goto("table.html#payout?bills=<img src=x>")
    expect(page.get_by_role("alert")).to_contain_text("such as 50000 or 50k, not '<img'")
    page.goto("table.html#open")
    file = {"name": "game.toml", "mimeType": "text/plain", "buffer": "game".encode("utf-16")}
    page.get_by_label("Open a file").set_input_files(file)
    expect(page.get_by_role("alert")).to_contain_text("UTF-8")
