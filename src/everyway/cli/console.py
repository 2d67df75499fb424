"""What a command says beside its answer: notes, progress and the exit code."""

import sys
from time import monotonic
from typing import TYPE_CHECKING

from everyway.cli.process import keep_the_model, tell
from everyway.support.text import duration, printable

if TYPE_CHECKING:
    from everyway.search.options import Progress

# Seconds before the first progress line and between two, on a terminal and in a log. A log's lines
# also thin out as the run goes on, so that it stays short.
_ON_A_TERMINAL, _IN_A_LOG, _LOG_THINNING = (1, 0.2), (5, 5), 10


class _Status:
    """The progress line: redrawn in place on a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        self._due, self._showing = 0.0, False

    def show(self, progress: "Progress") -> None:
        """Shows the progress, if a line is due."""
        keep_the_model()
        terminal = sys.stderr.isatty()
        first, pause = _ON_A_TERMINAL if terminal else _IN_A_LOG
        if progress.seconds < first or monotonic() < self._due:
            return
        self._due = monotonic() + max(pause, 0 if terminal else progress.seconds / _LOG_THINNING)
        parts = [duration(progress.seconds), progress.remark]
        if progress.fraction is not None and (left := progress.seconds_left) is not None:
            parts += [f"about {progress.fraction:.1%} done", f"{duration(left)} left"]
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
