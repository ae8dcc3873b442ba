"""Interrupt a call of the rules that does not return."""

import ctypes
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

from dicespec.games import GAMES

#: Seconds of CPU time for one call. The slowest, which lists the odds of a hand, takes under 1.
PATIENCE = 4.0
_GLANCES = 20


class Stalled(BaseException):
    """One call of the rules has run for too long. No ``except Exception`` can swallow it."""


def in_the_rules(frame: FrameType) -> bool:
    """Whether a frame runs the code of a game."""
    module = f"{frame.f_globals.get('__name__')}."
    return module.startswith(tuple(f"{vars(game)['__name__']}." for game in GAMES.values()))


@contextmanager
def watched() -> Iterator[None]:
    """Raise ``Stalled`` inside any call of the rules that this thread spends too long in."""
    done = threading.Event()
    watcher = threading.Thread(target=_watch, args=(threading.get_ident(), done), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _watch(thread: int, done: threading.Event) -> None:
    call, since = None, 0.0
    while not done.wait(PATIENCE / _GLANCES):
        stack = [frame for frame, _ in walk_stack(sys._current_frames()[thread])]
        outermost = next(filter(in_the_rules, reversed(stack)), None)
        # CPU time, so that neither a busy machine nor a suspended one raises the alarm.
        now = time.process_time()
        if outermost is None or outermost is not call:
            call, since = outermost, now
        elif now - since > PATIENCE:
            interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
            interrupt(ctypes.c_ulong(thread), ctypes.py_object(Stalled))
            return
