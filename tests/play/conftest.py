import io
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


@pytest.fixture
def launch():
    """Start ``dicespec`` as a shell does: in a process group of its own, which Ctrl-C reaches."""
    started = []
    # A job in the background inherits an ignored SIGINT, and one under nohup an ignored SIGHUP.
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "signal.signal(signal.SIGHUP, signal.SIG_DFL);"
        "from dicespec.cli.app import main; main()"
    )

    def start(*arguments, method=None):
        first = f"import multiprocessing; multiprocessing.set_start_method({method!r});"
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-P", "-c", first + program, *arguments]
        started.append(subprocess.Popen(command, start_new_session=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process, suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture
def play(dicespec, monkeypatch):
    """Run ``dicespec play`` in this process, with these lines typed."""

    def call(*arguments, typed=()):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        return dicespec("play", *arguments)

    return call
