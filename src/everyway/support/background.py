"""Threads and processes for compiled code, which may take seconds to notice a stop."""

import atexit
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from everyway.support.cancelling import Deadline, check_cancelled

if TYPE_CHECKING:
    import subprocess

T = TypeVar("T")

_WAIT = 0.15  # seconds


class Background(threading.Thread):
    """It starts at once. `stop` asks its work to end."""

    def __init__(self, work: Callable[[], None], stop: Callable[[], None]) -> None:
        super().__init__(target=work, daemon=True)
        self.stop = stop
        self.start()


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
        thread.join(0.02)
    return future.result()


def running() -> list[Background]:
    return [thread for thread in threading.enumerate() if isinstance(thread, Background)]


def end(threads: Sequence[Background]) -> None:
    """Those that do not end promptly are left to end by themselves."""
    for thread in threads:
        thread.stop()
    patience = Deadline(_WAIT)
    for thread in threads:
        thread.join(patience.remaining())


@atexit.register
def _outwait() -> None:
    """A solver that is still running would abort the interpreter as it exits."""
    for thread in running():
        thread.stop()
        thread.join()


@contextmanager
def on_stop(deadline: Deadline, action: Callable[[], object]) -> Iterator[None]:
    """Repeats the action from the moment of a stop, since a solver may miss one request."""
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(0.02):
            if deadline.reason():
                action()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()


def start_python(
    module: str, *arguments: str | os.PathLike[str], stderr: int | None = None
) -> "subprocess.Popen[bytes]":
    """A process that runs one of our modules, with pipes to and from it."""
    import subprocess

    # The first entry is the user's script's folder, unless everyway itself was found there.
    path = [*sys.path[1:], Path(__file__).parents[2]]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, filter(None, path)))},
        start_new_session=True,  # Ctrl-C is for the parent to deal with
    )
