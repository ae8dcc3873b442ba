"""``dicespec simulate``, and as a real program with bots that print, hang and die."""

import csv
import os
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from dicespec import ricochet
from dicespec.play import simulate
from dicespec.sampling import workers
from tests.rows import for_each

RUN = ("simulate", "las-vegas", "--games", 12, "--players", 2, "--seed", 3)


@for_each(
    "options, told",
    (("--max-turns", 1), "No game had finished after turn 1,"),
    (("--max-turns", 160), "The figures are of the 3 games that finished."),
    (("--max-turns", 160, "--against", "passing=allowed"), "nothing is compared"),
)
def test_the_report_tells_of_stopped_games(dicespec, options, told):
    assert told in dicespec("simulate", "ricochet", "--games", 4, "--players", 2, *options).out


def test_the_seats_follow_the_variant_or_the_bots(dicespec):
    one = ("simulate", "las-vegas", "--games", 1, "--json")
    assert dicespec(*one, "--variant", "Solitaire").json["players"] == 1
    assert dicespec(*one, "--bot", "greedy", "--bot", "random").json["bots"] == ["greedy", "random"]


@for_each(
    "arguments, cause",
    (("--jobs", -1), "jobs"),
    (("--players", 9), "vegas.setup.players"),
    (("--csv", "--rows", "-"), "--csv or --rows -, not both"),
    (("--rows", "no/such.csv"), "no/such.csv: No such file"),
    (("--first", 2), "vegas.setup.first-player"),
    (("--against", "shared"), "--against takes NAME=VALUE"),
    (("--against", "tie-brake=shared"), "did you mean 'tie-break'"),
    (("--against", "tie-break=shared", "--against", "tie_break=shared"), "set twice"),
    (("--from", "game.toml"), "a record sets its own --players"),
    (("--ruling", "deck=1k:1,1k:2"), "twice"),
    (("--ruling", 'deck={"1k": 1, "1k": 2}'), "twice"),
    (("--ruling", "deck=10,000:6"), "has no count"),
)
def test_bad_options_get_one_line(dicespec, arguments, cause):
    assert cause in dicespec(*RUN, *arguments).refusal


def test_against_changes_the_named_switches_and_keeps_the_rest(dicespec):
    given = "--ruling", "tie-break=shared", "--ruling", "deck=50k:9", "--first", 1
    changed = "--against", "Tie_Break=most-bills", "--against", "spare-white=left-out"
    found = dicespec(*RUN, *given, *changed, "--json").json
    assert found["rulings"] == {"tie-break": "shared", "deck": {"50000": 9}}
    assert found["against"]["rulings"] == {"spare-white": "left-out", "deck": {"50000": 9}}
    assert found["first"] == found["against"]["first"] == 1


def test_the_report_and_the_csv_of_an_experiment_agree_with_the_json(dicespec):
    run = *RUN, "--bot", "greedy", "--bot", "random", "--rotate", "--against", "deck=20k:30"
    figures, report = dicespec(*run, "--json").json, " ".join(dicespec(*run).out.split())
    rows = list(csv.reader(dicespec(*run, "--csv").out.splitlines()))
    margin, wins = figures["differences"]["margin"], figures["differences"]["wins"][1]
    assert "Margin {mean:+,.1f} {low:+,.1f} to {high:+,.1f}".format(**margin) in report
    assert "Wins of seat 1 {mean:+.1%} {low:+.1%} to {high:+.1%}".format(**wins) in report
    assert f"greedy {figures['by_bot']['wins'][0]:.1f}" in report
    low, high = figures["intervals"][1]
    assert f"{figures['win_rates'][1]:.1%} {low:.1%} to {high:.1%}" in report
    assert ["win_rate", "1", *map(str, (figures["win_rates"][1], low, high))] in rows
    assert ["clause_times", "vegas.payout.when", "48", "", ""] in rows
    assert "12 of 12. That is too few" in report
    assert ["difference_margin", "", *map(str, margin.values())] in rows
    assert ["difference_wins", "1", *map(str, wins.values())] in rows
    assert ["bot_wins", "0", str(figures["by_bot"]["wins"][0]), "", ""] in rows
    assert ["against_wins", "1", str(figures["against"]["wins"][1]), "", ""] in rows


def test_rows_go_to_a_file_beside_the_report_or_are_printed_alone(dicespec):
    figures = dicespec(*RUN, "--rows", "games.csv", "--json").json
    text = Path("games.csv").read_text()
    assert "not both" in dicespec(*RUN, "--csv", "--json").json["error"]["message"]
    assert dicespec(*RUN, "--rows", "-", "--jobs", 2).out == text
    turns = [int(row["turns"]) for row in csv.DictReader(text.splitlines())]
    assert (len(turns), max(turns)) == (12, figures["length"]["longest"])


def test_old_rows_are_replaced_unless_the_command_is_refused(dicespec):
    (path := Path("games.csv")).touch()
    dicespec(*RUN, "--rows", path)
    assert dicespec(*RUN, "--rows", path, "--bot", "nobody").status == 2
    assert path.read_text().count("\n") == 13
    dicespec(*RUN, "--rows", path, "--games", 2)
    assert path.read_text().count("\n") == 3


@for_each("text", 'game = "ricochet"', "def bot(): ...", "seed,yield\n1,2", "seed")
@for_each("name", "mine.csv", "link.csv")
def test_rows_replace_no_other_file(dicespec, text, name):
    Path("mine.csv").write_text(text)
    Path("link.csv").symlink_to("mine.csv")
    assert "is not this command's output" in dicespec(*RUN, "--rows", name).refusal
    assert Path("mine.csv").read_text() == text


RECORD = 'game = "ricochet"\nplayers = 2\nfirst = 0\nactions = ["roll 1 2", "move 0+3"]\n'


def test_games_start_from_the_last_table_of_a_record(dicespec):
    Path("game.toml").write_text(RECORD)
    for named in ((), ("ricochet",)):
        found = dicespec("simulate", *named, "--from", "game.toml", "--games", 2, "--json").json
        assert (found["start"]["turn"], found["start"]["chips"][0]) == (1, [0, 0, 0, 0, 3])


@for_each(
    "record, arguments, cause",
    (RECORD, ("game.toml",), "give a record with --from FILE"),
    (RECORD, (), "name a game"),
    (RECORD, ("las-vegas", "--from", "game.toml"), "a game of ricochet, not las-vegas"),
    (RECORD, ("--from", "gane.toml"), "gane.toml: No such file"),
    (RECORD.replace("0+3", "0+4"), ("--from", "game.toml"), "dicespec replay tells more"),
)
def test_a_record_that_cannot_be_played_on_gets_one_line(dicespec, record, arguments, cause):
    Path("game.toml").write_text(record)
    assert cause in dicespec("simulate", *arguments).refusal


NOISY = """
import atexit, ctypes, os, subprocess, sys, threading

def noise():
    print("<print>")
    print("<original>", file=sys.__stdout__, flush=True)
    os.write(1, b"<descriptor>")
    ctypes.CDLL(None).printf(b"<buffered>")
    subprocess.run(["echo", "<child>"])

def bot(state, choices, rng):
    noise()
    return choices[0]

def bad(state, choices, rng):
    noise()

noise()
atexit.register(noise)
"""
# `sum` over a range holds the interpreter's lock, and looks for no signal.
HUNG = """
import os, subprocess

def in_c(*_):
    os.write(1, b".")
    sum(range(10**15))

def in_python(*_):
    os.write(1, b".")
    while True:
        pass

def in_a_child(*_):
    subprocess.run(["sh", "-c", "printf .; exec sleep 999"])
"""


@for_each(
    "options, opening",
    ("noisy:bot --json --jobs 2", b'{\n  "game"'),
    ("noisy:bot --csv", b"measure,of"),
    ("noisy:bad --json", b'{\n  "ok": false'),
)
def test_nothing_that_a_bot_prints_gets_into_the_output(launch, options, opening):
    Path("noisy.py").write_text(NOISY)
    arguments = f"simulate ricochet --games 2 --max-turns 1 --bot {options}".split()
    out, errors = launch(*arguments).communicate(timeout=120)
    assert (out.startswith(opening), b"<" in out) == (True, False)
    for noise in (b"<print>", b"<original>", b"<descriptor>", b"<child>"):
        assert errors.count(noise) >= 3  # At the import, in a game, and at the exit.


@for_each(
    "bot, method, send, stop, status",
    ("in_c", "spawn", os.killpg, signal.SIGINT, 130),
    ("in_c", "forkserver", os.kill, signal.SIGTERM, 143),
    ("in_c", "fork", os.kill, signal.SIGHUP, 129),
    ("in_a_child", None, os.killpg, signal.SIGINT, 130),
    ("in_python", "fork", os.kill, signal.SIGKILL, -signal.SIGKILL),
)
def test_stopping_leaves_no_process_if_a_bot_hangs(launch, bot, method, send, stop, status):
    Path("hung.py").write_text(HUNG)
    process = launch("simulate", "ricochet", "--jobs", "2", "--bot", f"hung:{bot}", method=method)
    assert process.stderr.read(2) == b".."
    send(process.pid, stop)
    # The pipes close only when every process that holds them has ended.
    _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors.strip()) == (status, b"")


def test_a_signal_that_comes_while_a_bot_thinks_is_not_its_fault():
    with pytest.raises(SystemExit, match="143"), workers.exit_on_sigterm():
        simulate(ricochet.Setup(2), 1, bots=lambda *_: signal.raise_signal(signal.SIGTERM))


def test_rows_come_as_games_end_and_a_reader_may_stop_early(launch):
    process = launch("simulate", "las-vegas", "--games", str(10**9), "--rows", "-", "--jobs", "2")
    assert process.stdout.readline().startswith(b"seed,number")
    process.stdout.close()
    assert process.communicate(timeout=120)[1] == b""
    assert process.returncode == 141


def test_a_worker_that_dies_is_reported(launch):
    Path("dying.py").write_text("import os\ndef bot(*_):\n    os._exit(3)")
    process = launch("simulate", "ricochet", "--jobs", "2", "--bot", "dying:bot")
    _, errors = process.communicate(timeout=120)
    assert (process.returncode, errors.count(b"\n")) == (2, 1)
    assert b"a worker process died" in errors


@for_each("handler", signal.SIG_DFL, print)
def test_a_programs_own_answer_to_sigterm_is_kept(handler):
    before, during = signal.signal(signal.SIGTERM, handler), []

    def look(_):
        during.append(signal.getsignal(signal.SIGTERM))

    try:
        simulate(ricochet.Setup(2), 2, max_turns=1, jobs=2, progress=look)
    finally:
        after = signal.signal(signal.SIGTERM, before)
    assert after == handler
    assert (during[0] == handler) == (handler is print)


@for_each("platform, most", ("win32", 61), ("linux", 200))
def test_windows_gets_no_more_processes_than_it_can_wait_for(monkeypatch, platform, most):
    asked = []

    def pool(size, **how):
        monkeypatch.undo()
        asked.append(size)
        return ProcessPoolExecutor(1, **how)

    monkeypatch.setattr(workers, "ProcessPoolExecutor", pool)
    monkeypatch.setattr(sys, "platform", platform)
    assert list(workers.on_jobs([int], 200)) == [0]
    assert asked == [most]
