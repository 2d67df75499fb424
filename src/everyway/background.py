"""Threads for compiled code, which may take seconds to notice a stop. Nobody waits that long."""

import atexit
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

from everyway.halt import Halt, look_up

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
        look_up()
        thread.join(0.02)
    return future.result()


def running() -> list[Background]:
    return [thread for thread in threading.enumerate() if isinstance(thread, Background)]


def end(threads: Sequence[Background]) -> None:
    """Those that do not end promptly are left to end by themselves."""
    for thread in threads:
        thread.stop()
    patience = Halt(_WAIT)
    for thread in threads:
        thread.join(patience.remaining())


@atexit.register
def _outwait() -> None:
    """A solver that is still running would abort the interpreter as it exits."""
    for thread in running():
        thread.stop()
        thread.join()
