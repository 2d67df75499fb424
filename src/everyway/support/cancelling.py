"""Deadlines, by which a run is cancelled. Long work checks its deadline many times a second.

All timing uses `perf_counter`, since `monotonic` has steps of 16 ms on Windows before Python 3.13.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from time import perf_counter
from typing import Literal, TypeVar

T = TypeVar("T")

#: Why a piece of work has ended. A result's `stop` is any of them but the last two, which end only
#: one task or one worker.
Stop = Literal[
    "running",  # it has not ended
    "exhausted",  # it is complete
    "limit",  # it has found as many solutions as were wanted
    "time-limit",
    "memory",
    "horizon",  # a game may have longer plays than its model had room for
    "interrupted",
    "error",
    "full",  # a task has found as many solutions as it may hold
    "closed",  # nobody waits for its result any more
]

# A stop has three stages, which end this many seconds after the deadline. Together they are short
# enough for Ctrl-C to feel prompt.
#: Until then, workers may report what they have found.
REPORTING = 0.2
#: Until then, those solutions are decoded and passed on to the user.
HANDING_ON = 0.3
#: Then the command interrupts any code that is still running, by raising Overdue in it.
OVERDUE = 0.35

# `cancellable` checks after this many items: often enough for a prompt stop, at almost no cost.
_ITEMS_PER_CHECK = 2048


class Stopped(BaseException):
    """The base of the two exceptions that unwind a run which must stop. Neither reaches a user."""

    def __init__(self, reason: Stop) -> None:
        super().__init__(reason)
        self.reason = reason


class Cancelled(Stopped, Exception):
    """The exception that code raises when it checks its deadline or memory and must stop."""


class Overdue(Stopped):
    """The exception that interrupts code which ignores its deadline, such as a user's model.

    Like KeyboardInterrupt it can arise at any point, and nothing may catch it and carry on.
    """


class Deadline:
    """The moment at which work must stop: after `seconds`, on `cancel`, or when `parent` passes."""

    def __init__(self, seconds: float | None = None, parent: "Deadline | None" = None) -> None:
        self.time = math.inf if seconds is None else perf_counter() + seconds
        self.parent = parent
        self._reason: Stop | None = None

    def cancel(self, reason: Stop) -> None:
        """Asks the work to stop now. It is safe to call from a signal handler or another thread."""
        self._reason = self._reason or reason
        self.time = min(self.time, perf_counter())

    def reason(self) -> Stop | None:
        """Why the work must stop, or None if it may go on."""
        if self._reason is None and perf_counter() > self.time:
            self._reason = "time-limit"
        return self._reason or (self.parent.reason() if self.parent else None)

    def check(self) -> None:
        """Raises Cancelled if the work must stop."""
        if reason := self.reason():
            raise Cancelled(reason)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Makes this the deadline that `check_cancelled` uses within the block.

        That can stop code which is not handed a deadline, such as building a model. The block must
        be ready for Cancelled at any point.
        """
        token = watched.set(self)
        try:
            yield
        except Overdue as overdue:
            raise Cancelled(overdue.reason) from None
        finally:
            watched.reset(token)

    def remaining(self) -> float:
        """Seconds until the work must stop."""
        return max(-self.overdue(), 0)

    def overdue(self) -> float:
        """Seconds since the run should have stopped; negative if it may go on."""
        seconds = perf_counter() - self.time
        return max(seconds, self.parent.overdue()) if self.parent else seconds


#: The deadline of the code that is running now.
watched: ContextVar[Deadline | None] = ContextVar("watched", default=None)


def check_cancelled() -> None:
    """Raises Cancelled if the deadline that watches this code has passed."""
    if deadline := watched.get():
        deadline.check()


def cancellable(items: Iterable[T]) -> Iterator[T]:
    """Returns an iterator over the items that reads them in batches, checking for a stop."""
    iterator = iter(items)

    def batch() -> list[T]:
        check_cancelled()
        return list(islice(iterator, _ITEMS_PER_CHECK))

    return chain.from_iterable(iter(batch, []))  # This calls `batch` until it returns [].
