"""`dicespec check` on real processes, well behaved and not."""

import fcntl
import signal
import subprocess
import sys
import time

import pytest

from dicespec.conformance.program import Breakdown, running

BRIEFLY = ("--clause", "ricochet.red", "--games", 0)
SERVE = "from dicespec.cli.app import run; run(['serve'])"

# The program and a child of its own ignore SIGTERM, and hold one lock.
FAMILY = """
import fcntl, os, signal, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
fcntl.flock(lock := open(sys.argv[1], "w"), fcntl.LOCK_EX)
if not os.fork():
    time.sleep(120)
    os._exit(0)
print("ready", file=lock, flush=True)
"""


def python(code, *arguments):
    return "--", sys.executable, "-c", code, *arguments


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_free(lock):
    with lock.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def test_the_reference_passes_however_much_it_logs(dicespec):
    chatty = "import sys; sys.stderr.write('x' * 5_000_000); " + SERVE
    result = dicespec("check", *BRIEFLY, "--json", "--timeout", 60, *python(chatty))
    assert (result.status, result.json["ok"]) == (0, True)


@pytest.mark.parametrize(
    ("code", "kind", "words"),
    [
        ("sys.exit(3)", "crash", "exited with status 3"),
        ("os.kill(os.getpid(), 9)", "crash", "killed by signal 9"),
        ("os.close(1); time.sleep(120)", "crash", "closed its standard output"),
        ("print('Welcome!'); input()", "noise", "'Welcome!'"),
        ("os.write(1, b'\\xff\\n'); input()", "noise", "not a JSON object"),
        ("print('[1]'); input()", "noise", "not a JSON object"),
        ("print('{\"ready\": true}'); input()", "noise", "none of the protocol's replies"),
        ("input(); os.write(1, b'{}\\nDone\\n'); input()", "noise", "'Done'"),
        ("input(); os.write(1, b'{}\\n{}\\n'); input()", "flood", "more than one reply"),
        ("while True: os.write(1, b'x' * 9999)", "flood", "over a megabyte"),
    ],
)
def test_a_breakdown_is_one_clear_failure(dicespec, code, kind, words):
    program = python(f"import os, sys, time\nprint('last words', file=sys.stderr)\n{code}")
    result = dicespec("check", *BRIEFLY, "--json", "--timeout", 60, *program)
    (failure,) = result.json["failures"]
    assert (result.status, failure["kind"], failure["clauses"]) == (1, kind, [])
    assert words in failure["message"]
    assert "last words" in failure["stderr"]


@pytest.mark.parametrize("script", ["sleep 120", "yes >&2", "printf '{'; sleep 120"])
def test_a_hang(dicespec, script):
    result = dicespec("check", "--json", "--timeout", 0.3, "--", "sh", "-c", script)
    (failure,) = result.json["failures"]
    assert (result.status, failure["kind"]) == (1, "hang")
    assert len(result.out) < 6_000


def test_a_program_that_never_reads_cannot_block_a_write():
    with running("sleep 120", 0.3) as ask, pytest.raises(Breakdown, match="not reading"):
        ask({"more than a pipe holds": "x" * 2_000_000})


def test_the_text_of_a_program_stays_text(dicespec):
    code = "import sys; print('[/red]\\x1b[2J', file=sys.stderr); print('[b]\\x1b]0;x\\a')"
    result = dicespec("check", *BRIEFLY, *python(code))
    assert "[/red]\\x1b[2J" in result.out
    assert "\x1b" not in result.out + result.err


@pytest.mark.parametrize("command", [["no-such-program"], ["."], []])
def test_a_command_that_cannot_be_run(dicespec, command):
    result = dicespec("check", "--", *command)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)


@pytest.mark.parametrize("then", [SERVE, "sys.exit(1)"])
def test_nothing_is_left_running(dicespec, tmp_path, then):
    lock = tmp_path / "lock"
    dicespec("check", *BRIEFLY, *python(FAMILY + then, lock))
    assert lock.read_text() == "ready\n"
    eventually(lambda: is_free(lock))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_nothing_is_left_running_after_a_signal(tmp_path, number):
    lock = tmp_path / "lock"
    # Whatever runs the tests may have these signals ignored, and a child would inherit that.
    checker = "from signal import *; signal(SIGINT, default_int_handler); signal(SIGHUP, SIG_DFL); "
    checker += "from dicespec.cli.app import main; main()"
    command = [sys.executable, "-c", checker, "check", *map(str, BRIEFLY), "--timeout", "100"]
    program = python(FAMILY + "time.sleep(120)", lock)
    with subprocess.Popen([*command, *program], stderr=subprocess.PIPE, text=True) as process:
        eventually(lambda: lock.exists() and lock.read_text())
        process.send_signal(number)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 128 + number
    eventually(lambda: is_free(lock))
