"""Logs as people save them, broken lines, and the command."""

import io
import json
import re
import sys
import tracemalloc
from random import Random

import pytest

from dicespec import InputError
from dicespec.cli.app import run
from dicespec.conformance import check_log
from dicespec.formats import load_record, replay
from tests.logs.writing import HEADER, PILES, judged, piles, reference_game, text

ROLL = {"seat": 0, "action": "roll 1 1 2 3 4 5 6 6"}
SOUND = [HEADER, piles(*PILES), ROLL, {"seat": 0, "action": "place 6", "view": {"money": [0, 0]}}]
FAULTY = [*SOUND, {"view": {"hands": [7, 8]}}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end_gives_the_same_lines(encoding, end):
    saved = text(FAULTY).replace("\n", end * 2).rstrip()
    report = check_log(io.BytesIO(saved.encode(encoding)))
    assert [failure.line for failure in report.failures] == [9]


def test_files_joined_end_to_end_keep_their_marks():
    assert check_log(io.BytesIO(text(SOUND).encode("utf-8-sig") * 2)).ok


@pytest.mark.parametrize(
    ("tail", "cause"),
    [
        (b'{"seat": 1, "act', "cut off"),
        (b"Round 2!\n", "not JSON"),
        (b"[1]\n", "not a JSON object"),
        (b"{\n", "one whole JSON object on each line"),
        (b"\xff\xfe\xfa\n", "not text"),
        ("{}\n".encode("utf-16"), "UTF-16 added to UTF-8"),
        pytest.param(b" " * 2**21, "at most", id="too long"),
        (b'{"seat": 1}\n', "needs 'game', 'action' or 'view'"),
        (b'{"action": "plaice 1"}\n', "did you mean 'place'"),
        (b'{"action": 6}\n', "must be a text"),
        (b'{"seat": 2, "action": "roll 1"}\n', "seats count from 0"),
        (b'{"seat": true, "action": "roll 1"}\n', "whole number"),
        (b'{"view": []}\n', "must be an object"),
        (b'{"view": {"money": 3}}\n', "must be a list"),
        (b'{"view": {"money": [-1, "x"]}}\n', "'money'"),
        (b'{"view": {"casinos": [[50000]]}}\n', "list of objects"),
        (b'{"game": "vegas", "players": 2}\n', "did you mean 'las-vegas'"),
        (b'{"game": "ricochet"}\n', "needs 'players'"),
        (b'{"game": "ricochet", "players": 2, "rulings": {"x": 1}}\n', "unknown switch"),
        (b'{"game": "ricochet", "players": 2, "position": {}}\n', "no 'position'"),
    ],
)
def test_a_broken_line_is_refused_with_its_number_and_cause(tail, cause):
    with pytest.raises(InputError, match=f"^line 5: .*{re.escape(cause)}"):
        check_log(io.BytesIO(text(SOUND).encode() + tail))


def test_slips_are_not_taken_for_broken_rules():
    with pytest.raises(InputError, match=r"line 2: amounts are in dollars"):
        judged([HEADER, piles(*([bill // 1000 for bill in pile] for pile in PILES))])
    with pytest.raises(InputError, match=r"line 1: a log begins with"):
        judged([ROLL])


@pytest.mark.parametrize(
    "lines", [[], [HEADER], [HEADER, {"view": {}}], [HEADER, {"view": {"round": 1}}]]
)
def test_a_log_that_shows_nothing_is_no_pass(lines):
    report = judged(lines)
    assert (report.ok, report.failures) == (False, ())


def test_a_misspelt_field_is_listed():
    report = judged([*SOUND, {"view": {"mony": [1, 1]}}])
    assert "'mony': no part of a log or a view" in report.not_checked


def test_memory_does_not_grow_with_the_log():
    def peak(turns):
        turn = [{"action": "roll 1 2"}, {"action": "pass"}, {"action": "roll 3 5"}]
        start = {"game": "ricochet", "players": 2, "first": 0, "rulings": {"passing": "allowed"}}
        log = io.StringIO(text([start, *[*turn, {"action": "pass"}] * turns]))
        tracemalloc.start()
        check_log(log)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # This loads the kit.
    assert peak(1500) < 1.2 * peak(300)


def test_the_command_reports_lines_and_saves_records(tmp_path, capsys):
    (log := tmp_path / "log").write_text(text(FAULTY))
    assert run(["check", "--log", str(log), "--json", "--save", str(tmp_path)]) == 1
    report = json.loads(capsys.readouterr().out)
    assert [(f["line"], f["clauses"][0]) for f in report["failures"]] == [(5, "vegas.turn.place")]
    record = load_record(report["saved"][0])
    assert (record.expect, replay(record).ok) == ({"hands": [6, 8]}, True)


def test_the_command_reads_standard_input(monkeypatch):
    log = text(reference_game("ricochet", 2, Random(0), shown=["pot"]))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(log.encode())))
    assert run(["check", "--log", "-"]) == 0


@pytest.mark.parametrize(
    "more", ["--players 2", "--variant phantom", "--ruling dice=7", "--games 3", "-- node game.js"]
)
def test_options_that_a_log_has_no_use_for_are_refused(more, tmp_path, capsys):
    (log := tmp_path / "log").write_text(text(SOUND))
    assert run(["check", "--log", str(log), *more.split()]) == 2
    assert "--log" in capsys.readouterr().err


def test_another_game_is_no_pass():
    assert judged(SOUND, game="las-vegas").ok
    assert not judged(SOUND, game="ricochet").ok
