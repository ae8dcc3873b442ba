"""Run a stream of tasks on an executor, a few at a time, and leave no process behind."""

import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from threading import Thread
from typing import TypeVar

from dicespec.core.errors import InputError

T = TypeVar("T")
Results = Generator[T, None, None]

_TASKS_PER_WORKER = 3
MOST_PROCESSES = 256


def cores() -> int:
    """Count the cores that this process may use."""
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def on_executor(executor: Executor, tasks: Iterable[Callable[[], T]], workers: int) -> Results[T]:
    """Yield each task's result in order. Closing early cancels the tasks that are waiting."""
    in_flight: deque[Future[T]] = deque()
    try:
        yield from _stream(executor, tasks, workers, in_flight)
    finally:
        for future in in_flight:
            future.cancel()


def on_processes(tasks: Iterable[Callable[[], T]], workers: int) -> Results[T]:
    """Yield each task's result in order. Closing early ends the workers at once."""
    parent_alive, held = Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, initializer=_end_with_parent, initargs=(parent_alive, held))
    with parent_alive, pool, held:
        try:
            yield from _stream(pool, tasks, workers, deque())
        except BrokenProcessPool as error:
            raise InputError("a worker process died; one job may show the cause") from error
        pool.shutdown()


def _stream(
    executor: Executor, tasks: Iterable[Callable[[], T]], workers: int, in_flight: deque[Future[T]]
) -> Iterator[T]:
    # Executor.map would submit every task before it gave the first result.
    for task in tasks:
        in_flight.append(executor.submit(task))
        if len(in_flight) >= workers * _TASKS_PER_WORKER:
            yield in_flight.popleft().result()
    while in_flight:
        yield in_flight.popleft().result()


def _end_with_parent(parent_alive: Connection, held: Connection) -> None:
    """Make a worker end when its parent closes the pipe, even by being killed."""

    def watch() -> None:
        wait([parent_alive])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    held.close()
    Thread(target=watch, daemon=True).start()
