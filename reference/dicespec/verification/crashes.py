"""Rules that crash or never return: stop them, and put it down to the right clause."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack, walk_tb
from types import FrameType

from dicespec import las_vegas, ricochet
from dicespec.core.errors import BadHouseRule, Stalled
from dicespec.engine.assertions import Broken, named
from dicespec.verification.citations import cited_in

#: Seconds of CPU time for one call. The slowest, which lists the odds of a hand, takes under 1.
PATIENCE = 4.0
_GLANCES = 20


def in_the_rules(frame: FrameType) -> bool:
    """Whether a frame runs the code of a game."""
    return str(frame.f_globals.get("__name__")).startswith((las_vegas.__name__, ricochet.__name__))


@contextmanager
def watched() -> Iterator[None]:
    """Raise ``Stalled`` inside any call of the rules that takes too much CPU time.

    Only a main thread can be interrupted, and Windows has no timer of CPU time.
    """
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    call, glances = None, 0

    def glance(_signal: int, frame: FrameType | None) -> None:
        nonlocal call, glances
        stack = [each for each, _ in walk_stack(frame)]
        outermost = next(filter(in_the_rules, reversed(stack)), None)
        call, glances = outermost, glances + 1 if outermost and outermost is call else 0
        if glances >= _GLANCES:
            raise Stalled(f"it had not returned after {PATIENCE:g} s")

    usual = signal.signal(signal.SIGVTALRM, glance)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE / _GLANCES, PATIENCE / _GLANCES)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, usual)


def crash(error: BaseException, *otherwise: str) -> Broken:
    """Name the innermost rule whose docstring cites a clause, and then these clauses."""
    if isinstance(error, BadHouseRule):  # That is bad input, and no verdict on the rules.
        raise error
    if isinstance(error, Broken):
        return error
    cited: list[str] = []
    place = ""
    for frame, _ in walk_tb(error.__traceback__):
        if in_the_rules(frame):
            name = frame.f_code.co_qualname
            place = f" in {frame.f_globals['__name__']}.{name}"
            docstring = name in frame.f_globals and frame.f_globals[name].__doc__
            cited = [clause for _, clause in cited_in(docstring or "")] or cited
    clauses = named([*cited[:2], *otherwise[:1], *cited, *otherwise])
    return Broken(clauses, f"{type(error).__name__}{place}: {error}")
