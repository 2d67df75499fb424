"""What the command needs of its process: standard streams, signals and a prompt end."""

import atexit
import gc
import io
import math
import os
import signal
import sys
from contextlib import suppress
from functools import cache
from time import monotonic
from types import FrameType

from everyway.support.cancelling import OVERDUE, Deadline, Overdue, watched
from everyway.support.drafts import discard_drafts
from everyway.support.errors import MODEL_MODULE

# Thresholds for the garbage collector, while a model is built and during a search. Both are far
# above Python's own, which would go through the model again and again.
_WHILE_BUILDING, _WHILE_SEARCHING = (50_000, 10, 1000), (100_000, 10, 10)
_TICK = 0.05  # seconds between two signals of the timer, which is how late it may stop code
_LATEST = 60  # seconds; the shortest time limit that a command has by default
_DEBOUNCE = 1  # seconds; a stop may take this long, so a `kill` repeated sooner is ignored


def expect_a_model() -> None:
    """A model is many small objects and no garbage. A full collection of it delays any stop."""
    gc.set_threshold(*_WHILE_BUILDING)


@cache
def keep_the_model() -> None:
    """Once a search is under way, garbage is collected as usual from all that comes later."""
    gc.freeze()
    gc.set_threshold(*_WHILE_SEARCHING)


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
    signal.signal(signal.SIGTERM, forward := _SignalForwarder())
    if sys.platform != "win32":
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
            signal.signal(signal.SIGHUP, forward)
        signal.signal(signal.SIGALRM, enforcer := _Enforcer())
        sys.unraisablehook = enforcer.retry
        # Python drops its handlers as it exits, and a tick would then kill the process.
        atexit.register(signal.setitimer, signal.ITIMER_REAL, 0)


def enforce_stops(seconds: float | None) -> None:
    """From that many seconds on, watched code is stopped even if it never checks its deadline."""
    first = _LATEST if seconds is None else min(seconds, _LATEST)
    if sys.platform != "win32" and isinstance(signal.getsignal(signal.SIGALRM), _Enforcer):
        signal.setitimer(signal.ITIMER_REAL, first + _TICK, _TICK)


def exit_on_interrupt() -> None:
    """Once the command's work is over, Ctrl-C has nothing to unwind, so it ends the process."""
    signal.signal(signal.SIGINT, lambda number, frame: _exit_at_once(130))


class _SignalForwarder:
    """Turns `kill` and a hang-up into Ctrl-C.

    A quick repeat is ignored, since `timeout` signals both the process and its group.
    """

    forwarded_at = -math.inf

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if number != signal.SIGTERM:
            signal.signal(number, signal.SIG_IGN)  # the terminal and the shell may each hang up
        if monotonic() > self.forwarded_at + _DEBOUNCE:
            self.forwarded_at = monotonic()
            signal.raise_signal(signal.SIGINT)


class _Enforcer:
    """Stops watched code that does not check its deadline by itself."""

    warned = False  # code that has only just been resumed, by a slow reader, gets one more tick
    enforced: Deadline | None = None  # the stop that was raised last
    interrupt_pending = False  # a Ctrl-C was dropped, and the next tick repeats it

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if self.interrupt_pending:
            self.interrupt_pending = False
            signal.raise_signal(signal.SIGINT)
        deadline = watched.get()
        late = deadline is not None and deadline.overdue() > OVERDUE - _TICK
        strike, self.warned = late and self.warned, late
        if deadline and strike and not _is_importing(frame):
            self.enforced = deadline
            watched.set(None)  # or the tidying up would be cut short too
            raise Overdue(deadline.reason())

    def retry(self, dropped: "sys.UnraisableHookArgs") -> None:
        """Python drops what is raised inside a finaliser, so such a stop is raised again later."""
        if isinstance(dropped.exc_value, KeyboardInterrupt):
            enforce_stops(0)
            self.interrupt_pending = True
        elif isinstance(dropped.exc_value, Overdue):
            watched.set(self.enforced)
        else:
            sys.__unraisablehook__(dropped)


def _is_importing(frame: FrameType | None) -> bool:
    """A compiled module that is cut short while it loads turns the stop into an ImportError."""
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None


def leave(code: int) -> int:
    """After a stop, nobody should wait for a large model to be freed or for a solver to notice."""
    from everyway.support import background

    if MODEL_MODULE in sys.modules:  # a user's model may have files to flush and handlers to run
        gc.unfreeze()
    elif code in (3, 130) or background.running():
        with suppress(OSError):
            sys.stdout.flush()
        _exit_at_once(code)
    else:
        gc.freeze()  # or Python would search all objects for garbage on its way out
    return code


def _exit_at_once(code: int) -> None:
    """`os._exit` skips the exit handlers, so the drafts are discarded here."""
    discard_drafts()
    os._exit(code)
