"""Run a stream of tasks on an executor, a few at a time, and leave no process behind."""

import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, closing, contextmanager
from multiprocessing.connection import Connection, wait
from multiprocessing.queues import SimpleQueue
from threading import Thread, current_thread, main_thread
from typing import TypeVar

from dicespec.core.errors import InputError

T = TypeVar("T")
Results = Generator[T, None, None]

_AHEAD = 3
MOST_PROCESSES = 256
_MOST_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more.
_STOPS = [stop for stop in signal.Signals if stop.name in {"SIGTERM", "SIGHUP"}]


def cores() -> int:
    """Count the cores that this process may use."""
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def on_executor(executor: Executor, tasks: Iterable[Callable[[], T]], workers: int) -> Results[T]:
    """Yield each task's result in order. Closing early cancels the tasks that are waiting."""
    in_flight: deque[Future[T]] = deque()
    try:
        yield from _stream(executor, tasks, workers * _AHEAD, in_flight)
    finally:
        for future in in_flight:
            future.cancel()


def on_jobs(tasks: Iterable[Callable[[], T]], jobs: int, ahead: int = _AHEAD) -> Results[T]:
    """Yield each task's result in order. Closing early, or SIGTERM, ends the workers at once.

    One job needs no other process. Each worker may run so many tasks ``ahead`` of the result.
    """
    if jobs <= 1:
        yield from (task() for task in tasks)
        return
    jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
    pids: SimpleQueue[int] = multiprocessing.SimpleQueue()
    parent_alive, held = multiprocessing.Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, initializer=_enrol, initargs=(pids, parent_alive, held))
    with exit_on_sigterm(), closing(pids), parent_alive, pool:
        try:
            yield from _stream(pool, tasks, jobs * ahead, deque())
            pool.shutdown()
        except BrokenProcessPool as error:
            raise InputError("a worker process died; one job may show the cause") from error
        finally:
            held.close()
            # A worker inside a long C call runs no Python, so it cannot end itself.
            running = {child.pid: child for child in multiprocessing.active_children()}
            while not pids.empty():
                if worker := running.get(pids.get()):
                    worker.kill()


class Terminated(SystemExit):
    """A signal has asked the program to end."""


@contextmanager
def exit_on_sigterm() -> Iterator[None]:
    """Let SIGTERM and SIGHUP run the clean-up as Ctrl-C does, unless the program handles them."""

    def leave(number: int, _frame: object) -> None:
        raise Terminated(128 + number)

    with ExitStack() as restore:
        for stop in _STOPS if current_thread() is main_thread() else ():
            if signal.getsignal(stop) == signal.SIG_DFL:
                restore.callback(signal.signal, stop, signal.signal(stop, leave))
        yield


def _stream(
    executor: Executor, tasks: Iterable[Callable[[], T]], most: int, in_flight: deque[Future[T]]
) -> Iterator[T]:
    # Executor.map would submit every task before it gave the first result.
    for task in tasks:
        in_flight.append(executor.submit(task))
        if len(in_flight) >= most:
            yield in_flight.popleft().result()
    while in_flight:
        yield in_flight.popleft().result()


def _enrol(pids: "SimpleQueue[int]", parent_alive: Connection, held: Connection) -> None:
    """Name a worker to its parent, and end it when the parent closes the pipe or is killed."""

    def watch() -> None:
        wait([parent_alive])
        os._exit(1)

    # Ctrl-C is for the parent to act on. SIG_IGN would pass on to any program that a task runs.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    pids.put(os.getpid())
    held.close()
    Thread(target=watch, daemon=True).start()
