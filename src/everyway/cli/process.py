"""What the command needs of its process: standard streams, signals and a prompt end."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress
from types import FrameType

from everyway import background
from everyway.halt import Overdue, watched

_TICK = 0.05  # seconds
# A search takes up to 0.3 seconds to hand on what it has found, and must be left to do so.
_PATIENCE = 0.45


def prepare_streams() -> None:
    """Python has None for a stream that is closed, as by `>&-`."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def tell(text: object, end: str = "\n") -> None:
    """Writes to standard error. A run goes on without it, as it must after a hang-up."""
    with suppress(OSError):
        print(text, end=end, file=sys.stderr, flush=True)


def take_signals() -> None:
    """`kill` and a hang-up tidy up and keep what was found, as Ctrl-C does."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, _interrupt)
    if sys.platform != "win32":
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
            signal.signal(signal.SIGHUP, _hang_up)
        signal.signal(signal.SIGALRM, _enforce_stop)
        signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)


def _interrupt(number: int, frame: FrameType | None) -> None:
    signal.raise_signal(signal.SIGINT)


def _hang_up(number: int, frame: FrameType | None) -> None:
    signal.signal(number, signal.SIG_IGN)  # the terminal and the shell may each send one
    signal.raise_signal(signal.SIGINT)


def _enforce_stop(number: int, frame: FrameType | None) -> None:
    """Stops watched code that does not look at the clock by itself."""
    halt = watched.get()
    if halt and halt.overdue() > _PATIENCE and not _is_importing(frame):
        raise Overdue(halt.reason())


def _is_importing(frame: FrameType | None) -> bool:
    """A compiled module that is cut short while it loads turns the stop into an ImportError."""
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None


def leave(code: int) -> None:
    """Spares the user a wait for a large model to be freed, or for a solver that is not heeding."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, 0)
    gc.freeze()
    if background.running():
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(code)
