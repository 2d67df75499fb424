"""Threads for compiled code, which may take seconds to notice a stop. Nobody waits that long."""

import atexit
import threading
from collections.abc import Callable, Sequence

from everyway.halt import Halt

_WAIT = 0.15  # seconds


class Background(threading.Thread):
    """It starts at once. `stop` asks its work to end."""

    def __init__(self, work: Callable[[], None], stop: Callable[[], None]) -> None:
        super().__init__(target=work, daemon=True)
        self.stop = stop
        self.start()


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
