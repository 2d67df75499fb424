"""Threads for compiled code, which may take seconds to notice a stop."""

import atexit
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from everyway.support.cancelling import Deadline, check_cancelled

T = TypeVar("T")

_WAIT = 0.15  # seconds for threads to end, which is all that a prompt stop can spare
_POLL = 0.02  # seconds between two checks for a stop


class Background(threading.Thread):
    """It starts at once. `stop` asks its work to end."""

    def __init__(self, work: Callable[[], None], stop: Callable[[], None]) -> None:
        super().__init__(target=work, daemon=True)
        self.stop = stop
        self.start()


def usable_cores() -> int:
    known = hasattr(os, "sched_getaffinity")
    return len(os.sched_getaffinity(0)) if known else os.cpu_count() or 1


def call(function: Callable[[], T]) -> T:
    """Waits for a function that releases the GIL. A stop or Ctrl-C ends the wait, not the call."""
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
        thread.join(_POLL)
    return future.result()


def running() -> list[Background]:
    """The background threads that are still alive."""
    return [thread for thread in threading.enumerate() if isinstance(thread, Background)]


def end(threads: Sequence[Background]) -> None:
    """Stops the threads. Those that do not end promptly are left to end by themselves."""
    for thread in threads:
        thread.stop()
    patience = Deadline(_WAIT)
    for thread in threads:
        thread.join(patience.remaining())


@atexit.register
def _join_all() -> None:
    """Waits for every thread, since a solver that is still running would abort the interpreter."""
    for thread in running():
        thread.stop()
        thread.join()


@contextmanager
def on_stop(deadline: Deadline, action: Callable[[], object]) -> Iterator[None]:
    """Repeats the action from the moment of a stop, since a solver may miss one request."""
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(_POLL):
            if deadline.reason():
                action()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
