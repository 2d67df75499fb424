"""Runs compiled code on threads, since it may take seconds to notice that it must stop."""

import atexit
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from everyway.support.cancelling import Deadline, check_cancelled

T = TypeVar("T")

# `end` waits this long for threads. A longer wait would make Ctrl-C feel slow.
_WAIT_SECONDS = 0.15
# A stop is checked for this often, which is prompt and costs nothing.
_POLL_SECONDS = 0.02


class Background(threading.Thread):
    """A thread that starts at once, and has a function `stop` that asks its work to end."""

    def __init__(self, work: Callable[[], None], stop: Callable[[], None]) -> None:
        super().__init__(target=work, daemon=True)
        self.stop = stop
        self.start()


def usable_cores() -> int:
    """Returns the number of cores on which this process may run."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def call(function: Callable[[], T]) -> T:
    """Runs a function that releases the GIL on a thread, and returns its result.

    A passed deadline or Ctrl-C ends the wait with an exception, but the function goes on running.
    """
    from concurrent.futures import Future

    future: Future[T] = Future()

    def work() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    thread = Background(work, lambda: None)
    while thread.is_alive():
        check_cancelled()
        thread.join(_POLL_SECONDS)
    return future.result()


def running() -> list[Background]:
    return [thread for thread in threading.enumerate() if isinstance(thread, Background)]


def end(threads: Sequence[Background]) -> None:
    """Stops the threads. Those that do not end promptly are left to end by themselves."""
    for thread in threads:
        thread.stop()
    patience = Deadline(_WAIT_SECONDS)
    for thread in threads:
        thread.join(patience.remaining())


@atexit.register
def _join_all() -> None:
    """Waits for every thread, since a solver that is still running would abort the interpreter."""
    for thread in running():
        thread.stop()
        thread.join()


@contextmanager
def on_stop(must_stop: Callable[[], object], action: Callable[[], object]) -> Iterator[None]:
    """Watches the block from another thread, and calls the action once `must_stop` returns true.

    It repeats the action, because a solver may miss a single request.
    """
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(_POLL_SECONDS):
            if must_stop():
                action()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
