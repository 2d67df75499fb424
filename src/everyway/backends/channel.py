"""Runs a solver on a thread of its own, and passes its solutions to the caller's thread.

They are passed in lists, because switching between threads for each solution would be slow.
"""

import threading
from collections import deque
from collections.abc import Callable, Generator
from time import perf_counter

from everyway.backends.plan import Witness
from everyway.support.background import Background, end
from everyway.support.cancelling import Deadline

# The solver pauses when this many solutions are waiting, so that they cannot fill the memory.
_MOST_WAITING = 256
# A solution waits at most this long for others to join it, which nobody notices on a screen.
_WAIT_SECONDS = 0.02


class Channel:
    """A queue of solutions from a solver's thread to the caller's.

    If `listing` is False, the solver may set `counted` to its number of solutions and `put` none.
    """

    def __init__(self, listing: bool) -> None:
        self.listing = listing
        self.counted = 0
        self._waiting: deque[Witness] = deque()
        self._ready = threading.Event()  # tells the caller to take what is waiting
        self._taken = threading.Event()  # tells the solver that it may go on
        self._next_delivery = 0.0
        self._is_closed = False

    def put(self, witness: Witness) -> None:
        """Adds a solution. It is called on the solver's thread."""
        self._waiting.append(witness)
        if len(self._waiting) >= _MOST_WAITING or perf_counter() > self._next_delivery:
            self._next_delivery = perf_counter() + _WAIT_SECONDS
            self._taken.clear()
            self._ready.set()
            while len(self._waiting) >= _MOST_WAITING and not self._is_closed:
                self._taken.wait(_WAIT_SECONDS)

    def run(
        self, solve: Callable[[Deadline], None], deadline: Deadline
    ) -> Generator[list[Witness], None, None]:
        """Runs `solve` on a thread, and yields lists of its solutions. Its errors are raised here.

        While no solution comes, it yields an empty list now and then.
        """
        solver_deadline = Deadline(parent=deadline)
        endings: list[BaseException | None] = []  # gets the solver's error or None when it ends

        def work() -> None:
            try:
                with solver_deadline.watching():
                    solve(solver_deadline)
                endings.append(None)
            except BaseException as error:
                endings.append(error)
            self._ready.set()

        def stop() -> None:
            self._is_closed = True
            self._taken.set()
            solver_deadline.cancel("closed")

        thread = Background(work, stop)
        try:
            while self._waiting or not endings:
                self._ready.wait(0 if endings else _WAIT_SECONDS)
                self._ready.clear()
                found = [self._waiting.popleft() for _ in range(len(self._waiting))]
                self._taken.set()
                yield found
            if endings[0]:
                raise endings[0]
        finally:
            end([thread])
