"""Gives the command on Windows what it relies on elsewhere: a timer, and streams as on Unix."""

import errno
import io
import sys
from typing import Any

_timers: list[Any] = []  # the handle of the timer that is running, if there is one


def set_timer(number: int, first: float, interval: float) -> None:
    """Does what `signal.setitimer` does, for the signal of this number. Zero seconds cancel it.

    The system's own thread trips the signal. One of Python's could not while the main thread holds
    the global lock, as it does to match a regular expression or to compute a huge power.
    """
    import ctypes

    system = vars(ctypes)["windll"].kernel32
    if _timers:
        system.DeleteTimerQueueTimer(None, _timers.pop(), ctypes.c_void_p(-1))  # -1 means: wait
    if first:
        timer = ctypes.c_void_p()
        milliseconds = round(1000 * first), round(1000 * interval)
        trip = ctypes.pythonapi.PyErr_SetInterruptEx, ctypes.c_void_p(number)
        if system.CreateTimerQueueTimer(ctypes.byref(timer), None, *trip, *milliseconds, 0):
            _timers.append(timer)


def prepare_streams() -> None:
    """Makes a console obey escape sequences, and a closed pipe raise BrokenPipeError."""
    if sys.stdout.isatty() or sys.stderr.isatty():
        from colorama import just_fix_windows_console

        just_fix_windows_console()
    if not sys.stdout.isatty():
        output = _Output(sys.stdout.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(output), encoding="utf-8")


class _Output(io.FileIO):
    """Standard output. Windows reports "invalid argument" when the reader of a pipe has gone."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, "Broken pipe") from None
            raise
