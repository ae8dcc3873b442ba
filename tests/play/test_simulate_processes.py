"""``dicespec simulate`` as a real program, with bots that print, hang and die."""

import json
import multiprocessing
import os
import signal
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

from dicespec import ricochet
from dicespec.play import simulate
from dicespec.sampling import workers

METHODS = multiprocessing.get_all_start_methods()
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
SHORT = "simulate", "ricochet", "--games", "2", "--max-turns", "1"


@pytest.mark.parametrize(("jobs", "method"), [("1", None), *(("2", each) for each in METHODS)])
def test_nothing_that_a_bot_prints_gets_into_the_json(launch, jobs, method):
    Path("noisy.py").write_text(NOISY)
    process = launch(*SHORT, "--bot", "noisy:bot", "--json", "--jobs", jobs, method=method)
    out, errors = process.communicate(timeout=120)
    assert json.loads(out)["games"] == 2
    for noise in (b"<print>", b"<original>", b"<descriptor>", b"<child>"):
        assert errors.count(noise) >= 4  # At the import, in each game, and at the exit.


@pytest.mark.parametrize(
    ("options", "opening"),
    [
        (("--bot", "noisy:bot", "--csv"), b"measure,of"),
        (("--bot", "noisy:bot", "--rows", "-"), b"seed,number"),
        (("--bot", "noisy:bad", "--json"), b'{\n  "ok": false'),
    ],
)
def test_nor_into_any_other_output(launch, options, opening):
    Path("noisy.py").write_text(NOISY)
    out, _ = launch(*SHORT, *options).communicate(timeout=120)
    assert out.startswith(opening)
    assert b"<" not in out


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


@pytest.mark.parametrize(
    ("bot", "method", "send", "stop", "status"),
    [
        *(("in_c", method, os.killpg, signal.SIGINT, 130) for method in METHODS),
        *(("in_c", method, os.kill, signal.SIGTERM, 143) for method in METHODS),
        ("in_c", None, os.kill, signal.SIGINT, 130),
        ("in_a_child", None, os.killpg, signal.SIGINT, 130),
        ("in_python", "fork", os.kill, signal.SIGKILL, -signal.SIGKILL),
    ],
)
def test_stopping_leaves_no_process_even_if_a_bot_hangs(launch, bot, method, send, stop, status):
    Path("hung.py").write_text(HUNG)
    process = launch("simulate", "ricochet", "--jobs", "2", "--bot", f"hung:{bot}", method=method)
    assert process.stderr.read(2) == b".."
    send(process.pid, stop)
    # The pipes close only when every process that holds them has ended.
    _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors.strip()) == (status, b"")


@pytest.mark.parametrize("handler", [signal.SIG_DFL, print])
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


def test_jobs_can_be_started_from_any_thread():
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(simulate, ricochet.Setup(2), 2, jobs=2).result().games == 2


@pytest.mark.parametrize(("platform", "most"), [("win32", 61), ("linux", 200)])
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
