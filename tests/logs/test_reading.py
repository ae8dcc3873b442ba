"""Logs as people save them, broken lines, and the command."""

import io
import re
import sys
import tracemalloc
from random import Random

import pytest

from dicespec import InputError
from dicespec.conformance import check_log
from dicespec.conformance.logs import following
from dicespec.formats import load_record, replay
from tests.logs.writing import HEADER, PILES, actions, judged, piles, reference_game, text
from tests.rows import for_each

ROLL = {"seat": 0, "action": "roll 1 1 2 3 4 5 6 6"}
SOUND = [HEADER, piles(*PILES), ROLL, {"seat": 0, "action": "place 6", "view": {"money": [0, 0]}}]
FAULTY = [*SOUND, {"view": {"hands": [7, 8]}}]
SHORT = {"deals": False, "rulings": {"dice": 1, "rounds": 2}}
GAMES = [line for seed in (0, 1) for line in reference_game(2, Random(seed), **SHORT)]


def with_nulls(lines):
    views = [{"view": {k: v or None for k, v in line.get("view", {}).items()}} for line in lines]
    blank = dict.fromkeys(["game", "players", "seat", "action", "position", "note"])
    return [blank | line | view for line, view in zip(lines, views, strict=True)]


HABITS = {
    "a byte-order mark in each file": lambda log: text(log).replace('{"game', '\ufeff{"game'),
    "CRLF": lambda log: text(log).replace("\n", "\r\n"),
    "CR": lambda log: text(log).replace("\n", "\r").rstrip(),
    "the game on every line": lambda log: text(HEADER | line for line in log),
    "and on none alone": lambda log: text(log[0] | line for line in log if "game" not in line),
    "nulls": lambda log: text(with_nulls(log)),
    "floats": lambda log: re.sub(r"\d+(?=[,\]}])|\d+000", r"\g<0>.0", text(log)),
    "capitals": lambda log: re.sub(r'"\w+":', lambda key: key[0].title(), text(log)),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_loggers_habit_changes_no_verdict(habit):
    report = check_log(io.BytesIO(HABITS[habit](GAMES).encode()))
    assert (report.ok, report.checked) == (True, judged(GAMES).checked)
    losers = [seat for seat in range(2) if seat not in GAMES[-1]["view"]["winners"]]
    wrong = HABITS[habit]([*GAMES, {"view": {"winners": losers}}])
    (failure,) = check_log(io.BytesIO(wrong.encode())).failures
    assert (failure.line, failure.got) == (len(wrong.splitlines()), {"winners": losers})


@for_each(
    "tail, cause",
    (b'{"seat": 1, "act', "cut off"),
    (b"Round 2!\n", "'Round 2!' is not a JSON object"),
    (b"[1]\n", "no list around them"),
    (b'{"seat": 1,}\n', "write each line with a JSON library"),
    (b'{"view": {"money": [0, 0], "Money": [1, 1]}}\n', "'money' twice"),
    (b'{"view": {"money": [0.5, 0]}}\n', "whole number"),
    (b'{"seat": %s, "action": "pass"}\n' % (b"9" * 9999), "whole"),
    (text([piles([10000] * 30_000)]).encode(), "over 2,000"),
    (b"{\n", "one whole JSON object on each line"),
    (b"\xff\xfe\xfa\n", "not UTF-8"),
    ("{}\n".encode("utf-16"), "save it as UTF-8"),
    (b" " * 2**21, "at most"),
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
)
def test_a_broken_line_is_refused_with_its_number_and_cause(tail, cause):
    with pytest.raises(InputError, match=f"^line 6: .*{re.escape(cause)}"):
        check_log(io.BytesIO(text(SOUND).encode() + b" \n" + tail))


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


def test_memory_does_not_grow_with_the_log(monkeypatch):
    monkeypatch.setattr(following, "_HISTORY", 20)

    def peak(turns):
        start = {"game": "ricochet", "players": 2, "first": 0, "rulings": {"passing": "allowed"}}
        log = io.StringIO(text([start, *actions("roll 1 2; pass; roll 3 5; pass") * turns]))
        tracemalloc.start()
        check_log(log)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # This loads the kit.
    assert peak(120) < 1.2 * peak(40)


def test_the_command_saves_records_and_overwrites_nothing(dicespec, tmp_path):
    (log := tmp_path / "log").write_text(text(FAULTY))
    (mine := tmp_path / "vegas.turn.place.toml").write_text("mine")
    status, *_ = result = dicespec("check", "--log", log, "--json", "--save", tmp_path)
    (failure,), (saved,) = result.json["failures"], result.json["saved"]
    assert (status, failure["line"], failure["clauses"][0]) == (1, 5, "vegas.turn.place")
    record = load_record(saved)
    assert (record.expect, replay(record).ok, mine.read_text()) == ({"hands": [6, 8]}, True, "mine")


def test_a_folder_that_cannot_be_written_does_not_lose_the_report(dicespec, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text(FAULTY).encode())))
    result = dicespec("check", "--log", "-", "--save", f"{__file__}/failures")
    assert (result.status, "cannot save in" in result.err) == (2, True)
    assert "FAIL las-vegas [vegas.turn.place]" in result.out


@pytest.mark.parametrize(
    "more", ["--players 2", "--variant phantom", "--ruling dice=7", "--games 3", "-- node game.js"]
)
def test_options_that_a_log_has_no_use_for_are_refused(dicespec, more):
    result = dicespec("check", "--log", "-", *more.split())
    assert (result.status, " takes " in result.err) == (2, True)


def test_another_game_is_no_pass():
    assert judged(SOUND, game="las-vegas").ok
    assert not judged(SOUND, game="ricochet").ok
