"""Holds a search in Python to its limit on memory."""

import sys
from collections.abc import Sized
from time import monotonic

from everyway.support.cancelling import Cancelled

_ALLOCATOR_BYTES = 16  # allowed for what an object takes beyond its own size
_MEASURE_AFTER = 0.03  # seconds; a shorter search is not worth importing psutil for


class MemoryGuard:
    def __init__(self, memory_mb: int) -> None:
        self._memory, self._began = memory_mb * 10**6, monotonic()
        self._resident = 0  # bytes that the process had when it was first measured

    def check(self, visited: Sized, state: object) -> None:
        """Raises Cancelled if the search has outgrown its memory. The state is a typical one."""
        table = sys.getsizeof(visited)
        size = table + len(visited) * (sys.getsizeof(state) + _ALLOCATOR_BYTES)
        if monotonic() > self._began + _MEASURE_AFTER:
            import psutil

            # Only the system knows what nested states, the stack and the rules' caches take.
            resident = psutil.Process().memory_info().rss
            self._resident = self._resident or resident
            size = max(size, resident - self._resident)
        if size + table / 2 > self._memory:  # a dictionary needs more while it grows
            raise Cancelled("memory")
