"""The reasons to stop a run early. Whatever takes long looks here several times a second."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic


class Halted(Exception):
    """Unwinds a run that was told to stop. It never reaches a user."""


class Halt:
    def __init__(self, seconds: float | None = None, parent: "Halt | None" = None) -> None:
        self.deadline = math.inf if seconds is None else monotonic() + seconds
        self._parent = parent
        self._reason: str | None = None

    def request(self, reason: str) -> None:
        """Safe to call from a signal handler or another thread."""
        self._reason = self._reason or reason

    def reason(self) -> str | None:
        if self._reason is None and monotonic() > self.deadline:
            self._reason = "time-limit"
        return self._reason or (self._parent.reason() if self._parent else None)

    def check(self) -> None:
        if reason := self.reason():
            raise Halted(reason)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Lets `look_up` stop code that knows nothing of a run, such as building a model."""
        token = _watching.set(self)
        try:
            yield
        finally:
            _watching.reset(token)

    def remaining(self) -> float:
        own = max(self.deadline - monotonic(), 0)
        return min(own, self._parent.remaining()) if self._parent else own


_watching: ContextVar[Halt | None] = ContextVar("watching", default=None)


def look_up() -> None:
    if halt := _watching.get():
        halt.check()
