"""Tells the user how a search is going."""

from collections.abc import Callable
from time import monotonic

from everyway.backends import Backend
from everyway.backends.engine import Monitor
from everyway.search.options import Options, Progress
from everyway.search.result import Result
from everyway.support.cancelling import Deadline

_INTERVAL = 0.1  # seconds between two reports
_LONG_RUN = 5  # seconds, after which a faster back end is worth the user's attention


class Meter(Monitor):
    """`result` gives the counts so far, and `faster` a back end that would be far faster."""

    def __init__(
        self,
        deadline: Deadline,
        options: Options,
        result: Callable[[], Result],
        faster: Callable[[], Backend | None],
    ) -> None:
        super().__init__(deadline)
        self._options, self._result, self._faster = options, result, faster
        self._fraction = self.resumed = 0.0  # of the search: done in all, and by earlier runs
        self.started = self._reported = 0.0  # when the model was built and the solver loaded
        self._advised = not options.on_note

    def note(self, text: str) -> None:
        if self._options.on_note:
            self._options.on_note(text)

    def progress(self, fraction: float) -> None:
        self._fraction = fraction
        self.tick()

    def tick(self) -> None:
        """Reports, if that is due."""
        if (now := monotonic()) < max(self._reported, self.started) + _INTERVAL:
            return
        self._reported, seconds = now, now - self.started
        if seconds > _LONG_RUN and not self._advised:
            self._advised = True
            if backend := self._faster():
                self.note(
                    f"--backend {backend.name} can take this puzzle, and is likely far faster"
                )
        if report := self._options.on_progress:
            result, fraction, left = self._result(), None, None
            if self._fraction > self.resumed:
                fraction = min(self._fraction, 1)
                left = seconds * (1 - fraction) / (fraction - self.resumed)
            report(Progress(result.seconds, result.all, result.distinct, fraction, left))
