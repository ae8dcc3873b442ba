import subprocess
import sys
from io import StringIO
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len
from rich.console import Console

from dicespec import las_vegas
from dicespec.play import pictures
from tests.playing import after, unusable
from tests.ricochet.boards import board
from tests.rows import for_each
from tests.tables import SETUPS, random_game

SVG = "{http://www.w3.org/2000/svg}"
BOARD = board([13], [0, 0, 0, 5], greens=[1, 0], reserve=[18, 15], pot=1)


def shown(picture, **options):
    console = Console(file=StringIO(), **{"width": 80, "force_terminal": False, **options})
    console.print(picture)
    return console.file.getvalue()


def test_a_boulevard_table_as_text():
    setup = las_vegas.Setup(2, ["large-dice", "slot-machine", "rainbow-bills", "phantom"])
    deals = ["rainbow", "10k", "50k", "60k", "70k", "80k", "90k", "50k"]
    turns = ["roll 1 1 1b 2 2 2 2 2 1w 3w 3w 3w", "place 1", "roll 4 4 5 5 5 5 5 5b 4w 6w 6w 6w"]
    state = after(las_vegas.start(setup), *(f"deal {bill}" for bill in deals), *turns)
    state = after(state, "slot 4", "roll 2 2 2 3 3 1w 1w 6w")
    assert str(state).splitlines() == [
        "Las Vegas, round 1 of 4 (deck 52, returned 0)",
        "          [1]  [2]  [3]  [4]  [5]  [6] [Slot]     Hand  Won  Bills",
        "         $10k $50k $60k $70k $80k $90k   $50k",
        "           $?",
        "> Seat 0   4*    .    .    .    .    .      .     5+3w   $0      0",
        "  Seat 1    .    .    .    .    .    .      2  5+1b+3w   $0      0",
        "  White     1    .    .    .    .    .      1",
        "* includes a large die, counted as two.",
        "On the slot machine, Seat 1: 4 4; White: 4w.",
        "$? is a rainbow bill.",
        "Seat 0 holds the First Player card.",
        "Seat 0 has rolled 1w 1w 2 2 2 3 3 6w",
    ]


@pytest.mark.parametrize("name", SETUPS)
def test_every_table_can_be_drawn_and_fits(name):
    states = list(random_game(SETUPS[name]))
    firsts = {type(state.phase): state for state in reversed(states)}
    for state in [*firsts.values(), *states[:: len(states) // 5]]:
        text = pictures.text(state)
        assert text.isascii()
        assert max(map(len, text.splitlines())) <= 80
        assert ElementTree.fromstring(pictures.svg(state)).find(f"{SVG}desc").text == text


@pytest.mark.parametrize("name", ["every-module", "longest-lane"])
def test_a_narrow_terminal_loses_no_figure(name):
    def figures(width):
        lines = shown(state, width=width).splitlines()
        return [w for line in lines if line[2:].startswith("Seat 1 ") for w in line.split()[2:]]

    state = next(s for s in list(random_game(SETUPS[name]))[60:] if s.turn == 0)
    assert figures(40) == figures(200) != []


@pytest.mark.parametrize("name", ["phantom", "ricochet"])
def test_every_action_shows_without_colour(name):
    states = list(random_game(SETUPS[name]))[:60]
    assert len({str(state) for state in states}) == len(set(states))


def test_colour_is_used_only_on_a_terminal_without_no_color(monkeypatch):
    terminal = {"force_terminal": True, "color_system": "truecolor"}
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "48;2;" in shown(BOARD, **terminal)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "48;2;" not in shown(BOARD, **terminal)
    assert shown(BOARD) == f"{BOARD}\n"


@for_each(
    "name, written",
    *((name, name) for name in ("<script>&\"'", "[/red] :smile:", "]]><!--", "李雷", "Zoë")),
    ("\x1b[2J\0", r"\x1b[2J\x00"),
    ("a\nb\ud800", r"a\nb\ud800"),
)
def test_names_stay_text_and_control_characters_are_spelt_out(name, written):
    assert f"{written} rolls next." in shown(pictures.terminal(BOARD, [name, "Bo"]))
    assert f"{written} rolls next." in pictures.text(BOARD, [name, "Bo"])
    svg = ElementTree.fromstring(pictures.svg(BOARD, [name, "Bo"]))
    assert f"0 {written}" in [element.text for element in svg.iter(f"{SVG}text")]


@pytest.mark.parametrize("name", ["W" * 10_000, "雷" * 50, "שלום", "e\u0301🎲"], ids=len)
def test_any_name_keeps_the_columns_straight(name):
    rows = pictures.text(BOARD, [name, "Bo"]).splitlines()
    assert cell_len(rows[3]) == cell_len(rows[4]) <= 80 >= cell_len(rows[5])


@pytest.mark.parametrize("draw", [pictures.text, pictures.terminal, pictures.svg])
@pytest.mark.parametrize(
    ("state", "names", "cause"),
    [(BOARD, ["A"], "2 names"), (BOARD, "AB", "a list"), (BOARD, [1, 2], "name"), (3, (), "state")],
)
def test_bad_arguments_are_named(draw, state, names, cause):
    assert cause in unusable(draw, state, names)


WITHOUT_RICH = """
import sys
sys.modules.update(numpy=None, rich=None, typer=None)  # To import any of these now fails.

from dicespec import analysis, formats, las_vegas, play, ricochet
from dicespec.play.table import Session, menu

for game in (las_vegas, ricochet):
    start = game.start(game.Setup(2))
    session = Session(start, ["Ann", "Bo (greedy)"], 1, [])
    for _ in range(20):
        state = session.state
        person = session.awaits_person(state)
        session.play(next(iter(menu(state).values())) if person else session.automatic())
    assert session.undo()
    assert formats.replay(formats.parse_record(session.record().text())).state == session.state
    assert formats.loads(formats.dumps(state)) == state
    assert str(state) in play.pictures.svg(state).replace("&gt;", ">")
    assert "win_rate" in play.simulate(start, 1, bots=["greedy", "random"]).to_csv()
    assert "through apply" in analysis.odds(state, work=1).how
    assert "Ann" in play.charts.svg(analysis.review(state, [], work=1), session.names)
"""


def test_play_and_formats_need_no_numpy_rich_or_typer():
    subprocess.run([sys.executable, "-c", WITHOUT_RICH], check=True)
