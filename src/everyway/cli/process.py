"""Manages the command's process: its streams, signals, garbage collector and exit."""

import atexit
import gc
import io
import math
import os
import signal
import sys
from contextlib import suppress
from functools import cache
from time import perf_counter
from types import FrameType

from everyway.cli import windows
from everyway.support.cancelling import OVERDUE, Deadline, Overdue, watched
from everyway.support.drafts import discard_drafts
from everyway.support.errors import MODEL_MODULE

# Thresholds for the garbage collector. Both sets are far above Python's defaults, with which the
# collector would go through the many small objects of a model again and again.
_GC_WHILE_BUILDING = (50_000, 10, 1000)
_GC_WHILE_SEARCHING = (100_000, 10, 10)
# The interval of the timer that enforces stops. A shorter one stops code sooner, but interrupts it
# more often.
_TICK_SECONDS = 0.05
# The timer's signal. Windows has no SIGALRM, but never sends SIGTERM, so that is free.
if sys.platform == "win32":
    _TICK = signal.SIGTERM
else:
    _TICK = signal.SIGALRM
# The timer starts after this long at the latest, which is the shortest default time limit of any
# command.
_LATEST_TIMER_START_SECONDS = 60
# Stopping cleanly may take this long, so a `kill` that is repeated sooner is ignored.
_REPEATED_KILL_SECONDS = 1


def collect_garbage_rarely() -> None:
    """Makes full collections rare, since they delay a stop and find little in a growing model."""
    gc.set_threshold(*_GC_WHILE_BUILDING)


@cache
def freeze_existing_objects() -> None:
    """Exempts the finished model from garbage collection. Only the first call has an effect."""
    gc.freeze()
    gc.set_threshold(*_GC_WHILE_SEARCHING)


def prepare_streams() -> None:
    """Makes the output UTF-8, and replaces a stream that was closed, as by `>&-`."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    if sys.platform == "win32" and sys.stdout is sys.__stdout__:
        windows.prepare_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def tell(text: object, end: str = "\n") -> None:
    """Writes to standard error. Errors are ignored, so that a run survives a closed terminal."""
    with suppress(OSError):
        print(text, end=end, file=sys.stderr, flush=True)


def take_signals() -> None:
    """Installs handlers, so that `kill`, a hang-up and Ctrl-Break have the effect of Ctrl-C."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    forward = _SignalForwarder()
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, forward)
    else:
        signal.signal(signal.SIGTERM, forward)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
            signal.signal(signal.SIGHUP, forward)
    enforcer = _Enforcer()
    signal.signal(_TICK, enforcer)
    sys.unraisablehook = enforcer.retry
    # Cancel the timer at exit. Python drops its handlers then, and a tick would be fatal.
    atexit.register(_set_timer, 0)


def enforce_stops(seconds: float | None) -> None:
    """Starts the timer that calls `_Enforcer` at each tick, from this many seconds on.

    None means that the user gave no time limit. It does nothing unless `take_signals` has run.
    """
    first = min(math.inf if seconds is None else seconds, _LATEST_TIMER_START_SECONDS)
    if isinstance(signal.getsignal(_TICK), _Enforcer):
        _set_timer(first + _TICK_SECONDS)


def _set_timer(first: float) -> None:
    """Makes the ticks begin after this many seconds. Zero ends them."""
    if sys.platform == "win32":
        windows.set_timer(_TICK, first, _TICK_SECONDS)
    else:
        signal.setitimer(signal.ITIMER_REAL, first, _TICK_SECONDS)


def exit_on_interrupt() -> None:
    """Makes Ctrl-C end the process at once. Call it when there is nothing left to clean up."""
    signal.signal(signal.SIGINT, lambda number, frame: _exit_at_once(130))


class _SignalForwarder:
    """A signal handler that turns `kill`, a hang-up and Ctrl-Break into Ctrl-C.

    A quick repeat is ignored, since `timeout` signals both the process and its group.
    """

    forwarded_at = -math.inf

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if sys.platform != "win32" and number == signal.SIGHUP:
            signal.signal(number, signal.SIG_IGN)  # the terminal and the shell may each hang up
        if perf_counter() > self.forwarded_at + _REPEATED_KILL_SECONDS:
            self.forwarded_at = perf_counter()
            signal.raise_signal(signal.SIGINT)


class _Enforcer:
    """The timer's signal handler, which stops code that runs on after its deadline.

    It raises Overdue inside code that runs under `Deadline.watching`, such as a user's model. The
    deadline must be overdue at two ticks in a row, because code that was blocked on its output has
    had no chance to stop by itself.
    """

    was_late = False  # whether the deadline was overdue at the previous tick
    enforced: Deadline | None = None  # the deadline for which Overdue was last raised
    interrupt_pending = False  # whether Python dropped a Ctrl-C, which the next tick repeats

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if self.interrupt_pending:
            self.interrupt_pending = False
            signal.raise_signal(signal.SIGINT)
        deadline = watched.get()
        late = deadline is not None and deadline.overdue() > OVERDUE - _TICK_SECONDS
        late_twice = late and self.was_late
        self.was_late = late
        if deadline and late_twice and not _is_importing(frame):
            self.enforced = deadline
            watched.set(None)  # otherwise the next tick would interrupt the clean-up
            raise Overdue(deadline.reason() or "time-limit")

    def retry(self, dropped: "sys.UnraisableHookArgs") -> None:
        """Arranges to raise a stop again if Python dropped it, as it does inside a finaliser."""
        if isinstance(dropped.exc_value, KeyboardInterrupt):
            enforce_stops(0)
            self.interrupt_pending = True
        elif isinstance(dropped.exc_value, Overdue):
            watched.set(self.enforced)
        else:
            sys.__unraisablehook__(dropped)


def _is_importing(frame: FrameType | None) -> bool:
    """Whether an import is running. A compiled module would turn a stop into an ImportError."""
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None


def leave(code: int) -> int:
    """Prepares a quick exit, and returns the code unless it ends the process itself.

    After a stop, it does not wait for a large model to be freed or for a solver's thread to end.
    """
    from everyway.support import background  # it imports threading, which --version can spare

    if MODEL_MODULE in sys.modules:  # a user's model may have files to flush and handlers to run
        gc.unfreeze()
    elif code in (3, 130) or background.running():
        with suppress(OSError):
            sys.stdout.flush()
        _exit_at_once(code)
    else:
        gc.freeze()  # otherwise Python would search all objects for garbage as it exits
    return code


def _exit_at_once(code: int) -> None:
    """Ends the process without its exit handlers, after deleting half-written files."""
    discard_drafts()
    os._exit(code)
