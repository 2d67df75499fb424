"""Cancelling a run. Whatever takes long checks its deadline several times a second."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

# Seconds after a stop: how long workers may take to report, until when what was found is handed
# on, and when the command gives up on code that goes on regardless.
REPORTING, HANDING_ON, OVERDUE = 0.2, 0.3, 0.35
_ITEMS_PER_CHECK = 2048  # so few that a stop is prompt, and so many that checking costs nothing


class Cancelled(Exception):
    """Unwinds a run that was told to stop. It never reaches a user."""


class Overdue(BaseException):
    """Raised at any point of watched code that goes on after a stop, such as a user's own.

    As with KeyboardInterrupt, nothing may catch it and carry on with the work.
    """


class Deadline:
    """When work must stop: at a time, on request, or when its parent must."""

    def __init__(self, seconds: float | None = None, parent: "Deadline | None" = None) -> None:
        self.time = math.inf if seconds is None else monotonic() + seconds
        self.parent = parent
        self._reason: str | None = None

    def cancel(self, reason: str) -> None:
        """Asks the work to stop now. It is safe to call from a signal handler or another thread."""
        self._reason = self._reason or reason
        self.time = min(self.time, monotonic())

    def reason(self) -> str | None:
        """Why the work must stop, or None if it may go on."""
        if self._reason is None and monotonic() > self.time:
            self._reason = "time-limit"
        return self._reason or (self.parent.reason() if self.parent else None)

    def check(self) -> None:
        """Raises Cancelled if the work must stop."""
        if reason := self.reason():
            raise Cancelled(reason)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Lets `check_cancelled` stop code that knows nothing of a run, such as building a model.

        The block must be ready for Cancelled at any point.
        """
        token = watched.set(self)
        try:
            yield
        except Overdue as overdue:
            raise Cancelled(*overdue.args) from None
        finally:
            watched.reset(token)

    def remaining(self) -> float:
        """Seconds until the work must stop."""
        return max(-self.overdue(), 0)

    def overdue(self) -> float:
        """Seconds since the run should have stopped; negative if it may go on."""
        own = monotonic() - self.time
        return max(own, self.parent.overdue()) if self.parent else own


#: The deadline of the code that is running now.
watched: ContextVar[Deadline | None] = ContextVar("watched", default=None)


def check_cancelled() -> None:
    """Raises Cancelled if the deadline that watches this code has passed."""
    if deadline := watched.get():
        deadline.check()


def cancellable(items: Iterable[T]) -> Iterator[T]:
    """The items, with a `check_cancelled` every so often."""
    iterator = iter(items)

    def batch() -> list[T]:
        check_cancelled()
        return list(islice(iterator, _ITEMS_PER_CHECK))

    return chain.from_iterable(iter(batch, []))
