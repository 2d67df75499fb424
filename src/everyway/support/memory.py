"""The limit on memory: its default, the share for compiled tables, and a guard for searches."""

import re
import sys
from collections.abc import Sized
from contextlib import suppress
from pathlib import Path
from time import perf_counter

from everyway.support.cancelling import Cancelled

_ALLOCATOR_BYTES = 16  # an allowance for what a Python object takes beyond its reported size
_MEASURE_AFTER_SECONDS = 0.03  # a shorter search is not worth importing psutil for
_SECONDS_BETWEEN_READINGS = 0.1  # of a solver's memory, which grows by some megabytes in that time
_BESIDE_TABLES_MB = 40  # reserved for Python itself and a model of ordinary size
_TABLE_SHARE = 0.9  # of the remaining memory; the rest is for the tables' bookkeeping
# With a higher limit than this, the bookkeeping share has room for any model, so `count_bytes` need
# not measure the process.
_AMPLE_MB = 4000
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def default_mb() -> int:
    """Half of the memory that is available, which in a container is at most its limit."""
    if sys.platform != "linux":
        import psutil

        return max(int(psutil.virtual_memory().available) // (2 * 10**6), 1)
    # Importing psutil would add a fifth to the time of a small count.
    found = re.findall(r"MemAvailable: *(\d+)", Path("/proc/meminfo").read_text())
    sizes = [int(kilobytes) * 1024 for kilobytes in found]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # There may be no such file, or it may say "max".
            sizes.append(int(Path(path).read_text()))
    return max(min(sizes) // (2 * 10**6), 1)


def table_bytes(memory_mb: float, beside_mb: float = _BESIDE_TABLES_MB) -> int:
    """Returns the bytes that compiled tables may take, so that the process keeps to the limit.

    `beside_mb` is what the rest of the process takes. The tables get some room even if that is past
    the limit already, as it may be in a large program that calls everyway.
    """
    least = min(memory_mb / 2, max(memory_mb / 4, _BESIDE_TABLES_MB))
    return round(max(memory_mb - beside_mb, least) * _TABLE_SHARE * 10**6)


def count_bytes(memory_mb: int) -> int:
    """Does what `table_bytes` does, but allows for a large model by measuring the process."""
    if memory_mb > _AMPLE_MB:
        return table_bytes(memory_mb)
    import psutil

    return table_bytes(memory_mb, psutil.Process().memory_info().rss / 10**6)


def cap_advice(memory_mb: int) -> str:
    return f"the memory limit of {memory_mb:,} MB, which --memory raises"


class SolverMemory:
    """A watch on the memory of a solver, which may run in this process or in a child of it."""

    def __init__(self, memory_mb: int) -> None:
        self._memory_mb = memory_mb
        self._next_reading = perf_counter() + _SECONDS_BETWEEN_READINGS
        self._most_bytes: float | None = None
        self._is_exceeded = False

    def is_exceeded(self) -> bool:
        """Whether the processes have ever taken more than the limit. It is cheap to ask often."""
        if perf_counter() > self._next_reading and not self._is_exceeded:
            import psutil

            process = psutil.Process()
            resident = process.memory_info().rss
            with suppress(psutil.Error):  # A child may end at any moment.
                resident += sum(child.memory_info().rss for child in process.children())
            # As a table does, it gets some room even if the calling program is past the limit.
            self._most_bytes = self._most_bytes or resident + table_bytes(
                self._memory_mb, resident / 10**6
            )
            self._is_exceeded = resident > self._most_bytes
            self._next_reading = perf_counter() + _SECONDS_BETWEEN_READINGS
        return self._is_exceeded


class MemoryGuard:
    """A check that stops a search in Python when its visited states outgrow the memory limit."""

    def __init__(self, memory_mb: int) -> None:
        self._limit_bytes = memory_mb * 10**6
        self._began = perf_counter()
        self._resident = 0  # bytes that the process had when it was first measured

    def check(self, visited: Sized, state: object) -> None:
        """Raises Cancelled if the search uses too much memory. `state` is a sample of `visited`."""
        table = sys.getsizeof(visited)
        size = table + len(visited) * (sys.getsizeof(state) + _ALLOCATOR_BYTES)
        if perf_counter() > self._began + _MEASURE_AFTER_SECONDS:
            import psutil

            # Only the system knows what nested states, the stack and the rules' caches take.
            resident = psutil.Process().memory_info().rss
            self._resident = self._resident or resident
            size = max(size, resident - self._resident)
        if size + table / 2 > self._limit_bytes:  # a dictionary needs more while it grows
            raise Cancelled("memory")
