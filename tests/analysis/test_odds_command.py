from pathlib import Path

import pytest

from dicespec.formats import Record
from tests.analysis.tables import dealt
from tests.playing import after
from tests.ricochet.boards import board

EXAMPLES = Path(__file__).parents[2] / "examples/records"


@pytest.fixture
def odds(dicespec, tmp_path):
    def call(state, *options, names=()):
        (path := tmp_path / "game.toml").write_text(Record.of(state, [], names).text(), "utf-8")
        return dicespec("odds", path, *options)

    return call


def test_exact_json(odds):
    found = odds(after(board([13]), "roll 1 2"), "--turns", 1, "--json").json
    assert (found["method"], found["value"], found["interval"]) == ("exact", 1, None)
    assert found["choices"] == [{"action": "move 13+3", "value": 1, "interval": None}]


def test_an_estimate_is_never_called_exact(odds):
    state = after(dealt(players=3), "roll 1 1 1 1 5 5 5 5")
    found, text = odds(state, "--work", 1, "--json").json, odds(state, "--work", 1).out
    figures = [found, *found["choices"], *found["measures"]["money"]]
    assert (found["method"], [len(each["interval"]) for each in figures]) == ("estimated", [2] * 6)
    assert "Estimated: 30 play-outs" in text
    assert "xact" not in text


def test_bars_run_both_ways_from_zero(odds):
    state = dealt([6, 0], [0, 0], [0, 0], [0, 7], [0, 1], roll="1 5")
    assert odds(state, names=["Ann", "Bo"]).out.splitlines()[3:8] == [
        "  place 5   $11,667                       |###",
        "  place 1  -$78,333  #####################|",
        "",
        "  after place 5              Ann       Bo",
        "  money                  $91,667  $80,000",
    ]


def test_a_near_certainty_is_not_rounded_to_one(odds):
    near = board([6, 7], lane="S" + "W" * 11 + "G")
    assert ">99.9%" in odds(near, "--turns", 12).out


def test_a_long_list_is_cut_short(odds):
    text = odds(after(board([0, 1, 2, 3, 7]), "roll 1 2"), "--turns", 2).out
    assert (text.count("move"), "and 33 more choices, down to" in text) == (12, True)


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        ([EXAMPLES / "boulevard.toml"], "the game is over"),
        ([EXAMPLES / "lone-seven.toml"], "dicespec replay tells more"),
        ([EXAMPLES / "ricochet.toml", "--turns", 13], "at most 12"),
        ([EXAMPLES / "missing.toml"], "missing.toml"),
    ],
)
def test_a_refusal_is_one_line(dicespec, arguments, fault):
    result = dicespec("odds", *arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert fault in result.err
