"""The reasons to stop a run early. Whatever takes long looks here several times a second."""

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


class Halted(Exception):
    """Unwinds a run that was told to stop. It never reaches a user."""


class Overdue(BaseException):
    """Raised at any point of watched code that goes on after a stop, such as a user's own.

    As with KeyboardInterrupt, nothing may catch it and carry on with the work.
    """


class Halt:
    def __init__(self, seconds: float | None = None, parent: "Halt | None" = None) -> None:
        self.deadline = math.inf if seconds is None else monotonic() + seconds
        self._parent = parent
        self._reason: str | None = None

    def request(self, reason: str) -> None:
        """Safe to call from a signal handler or another thread."""
        self._reason = self._reason or reason
        self.deadline = min(self.deadline, monotonic())

    def reason(self) -> str | None:
        if self._reason is None and monotonic() > self.deadline:
            self._reason = "time-limit"
        return self._reason or (self._parent.reason() if self._parent else None)

    def check(self) -> None:
        if reason := self.reason():
            raise Halted(reason)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Lets `look_up` stop code that knows nothing of a run, such as building a model.

        The block must be ready for Halted at any point.
        """
        token = watched.set(self)
        try:
            yield
        except Overdue as overdue:
            raise Halted(*overdue.args) from None
        finally:
            watched.reset(token)

    def remaining(self) -> float:
        return max(-self.overdue(), 0)

    def overdue(self) -> float:
        """Seconds since the run should have stopped; negative if it may go on."""
        own = monotonic() - self.deadline
        return max(own, self._parent.overdue()) if self._parent else own


watched: ContextVar[Halt | None] = ContextVar("watched", default=None)


def look_up() -> None:
    if halt := watched.get():
        halt.check()


def heeding(items: Iterable[T]) -> Iterator[T]:
    """The items, with a `look_up` every so often."""
    iterator = iter(items)

    def batch() -> list[T]:
        look_up()
        return list(islice(iterator, 2048))

    return chain.from_iterable(iter(batch, []))
