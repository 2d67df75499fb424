"""Hands solutions from a solver's thread to the caller's in lists, since a switch is slow."""

import threading
from collections import deque
from collections.abc import Callable, Generator
from time import monotonic

from everyway.backends.plan import Witness
from everyway.support.background import Background, end
from everyway.support.cancelling import Deadline

_QUEUED = 256  # solutions by which the solver may be ahead of a slow reader
_WAIT = 0.02  # seconds for which a solution may wait for others


class Channel:
    """Unless it is `listing`, the solver may add to `counted` and put nothing."""

    def __init__(self, listing: bool) -> None:
        self.listing, self.counted = listing, 0
        self._waiting: deque[Witness] = deque()
        self._ready, self._taken = threading.Event(), threading.Event()
        self._due, self._closed = 0.0, False

    def put(self, witness: Witness) -> None:
        """Called on the solver's thread."""
        self._waiting.append(witness)
        if len(self._waiting) >= _QUEUED or monotonic() > self._due:
            self._due = monotonic() + _WAIT
            self._taken.clear()
            self._ready.set()
            while len(self._waiting) >= _QUEUED and not self._closed:
                self._taken.wait(_WAIT)

    def run(
        self, solve: Callable[[Deadline], None], deadline: Deadline
    ) -> Generator[list[Witness], None, None]:
        """What `solve` puts, with an empty list now and then. It raises what that raises."""
        own, endings = Deadline(parent=deadline), list[BaseException | None]()

        def work() -> None:
            try:
                with own.watching():
                    solve(own)
                endings.append(None)
            except BaseException as error:
                endings.append(error)
            self._ready.set()

        def stop() -> None:
            self._closed = True
            self._taken.set()
            own.cancel("closed")

        thread = Background(work, stop)
        try:
            while self._waiting or not endings:
                self._ready.wait(0 if endings else _WAIT)
                self._ready.clear()
                found = [self._waiting.popleft() for _ in range(len(self._waiting))]
                self._taken.set()
                yield found
            if endings[0]:
                raise endings[0]
        finally:
            end([thread])
