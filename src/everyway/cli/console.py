"""Writes notes and the progress line to standard error."""

import sys
from time import perf_counter
from typing import TYPE_CHECKING

from everyway.cli.process import freeze_existing_objects, tell
from everyway.support.text import duration, printable

if TYPE_CHECKING:
    from everyway.search.options import Progress

# A terminal shows progress after this long, so that a quick command shows none.
_TERMINAL_DELAY_SECONDS = 1
# The pause between two updates on a terminal, which trades liveliness against flicker.
_TERMINAL_PAUSE_SECONDS = 0.2
# In a log every line stays, so the first line comes later and the pauses are longer.
_LOG_PAUSE_SECONDS = 5
# The pause in a log grows to the time so far divided by this, which keeps a long run's log short.
_LOG_PAUSE_DIVISOR = 10


class _Status:
    """The progress line. It is redrawn in place on a terminal, and appended to a log."""

    def __init__(self) -> None:
        self._due = 0.0  # the time before which no further line is written
        self._showing = False

    def show(self, progress: "Progress") -> None:
        """Shows the progress, if a line is due."""
        freeze_existing_objects()
        terminal = sys.stderr.isatty()
        if terminal:
            delay = _TERMINAL_DELAY_SECONDS
            pause = _TERMINAL_PAUSE_SECONDS
        else:
            delay = _LOG_PAUSE_SECONDS
            pause = max(_LOG_PAUSE_SECONDS, progress.seconds / _LOG_PAUSE_DIVISOR)
        if progress.seconds < delay or perf_counter() < self._due:
            return
        self._due = perf_counter() + pause
        parts = [duration(progress.seconds), progress.remark]
        if progress.fraction is not None and progress.seconds_left is not None:
            parts.append(f"about {progress.fraction:.1%} done")
            parts.append(f"{duration(progress.seconds_left)} left")
        line = ", ".join(parts)
        tell(f"\r{line[:79]}\x1b[K" if terminal else line + "\n", end="")
        self._showing = terminal

    def clear(self) -> None:
        """Wipes the line from a terminal, to make way for other text."""
        if self._showing:
            tell("\r\x1b[K", end="")
            self._showing = False


status = _Status()


def note(text: str) -> None:
    """Tells the user something on standard error."""
    status.clear()
    tell(f"note: {printable(text)}")
