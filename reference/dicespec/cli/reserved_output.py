"""Keep standard output for a command's report while other people's code runs."""

import atexit
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TextIO


@contextmanager
def reserved_stdout() -> Iterator[TextIO]:
    """Yield the only way to standard output. Whatever else is printed goes to standard error.

    That holds for C libraries and child processes, and until the program ends, because a
    buffer, a thread or an exit handler may print after the report.
    """
    stdout, captured = sys.stdout, sys.stdout is not sys.__stdout__
    if captured:  # The command runs inside another program, which wants its stream back.
        with redirect_stdout(sys.stderr):
            yield stdout
        return
    errors = 2 if sys.__stderr__ else os.open(os.devnull, os.O_WRONLY)
    raw = io.FileIO(os.dup(1), "w", closefd=False)
    reserved = io.TextIOWrapper(raw, stdout.encoding, stdout.errors, write_through=True)
    os.dup2(errors, 1)
    sys.stdout = sys.stderr
    try:
        yield reserved
    except Exception:
        sys.stdout = reserved  # With --json, the refusal is the report.
        atexit.register(setattr, sys, "stdout", sys.stderr)
        raise
