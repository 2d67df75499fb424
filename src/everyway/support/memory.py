"""The cap on memory: its default, the part of it that tables get, and a guard for Python code."""

import re
import sys
from collections.abc import Sized
from contextlib import suppress
from pathlib import Path
from time import monotonic

from everyway.support.cancelling import Cancelled

_ALLOCATOR_BYTES = 16  # allowed for what an object takes beyond its own size
_MEASURE_AFTER = 0.03  # seconds; a shorter search is not worth importing psutil for
_BESIDE_TABLES_MB = 40  # for Python itself and a model of ordinary size
_TABLE_SHARE = 0.9  # of the rest, since tables have some bookkeeping beside them
_AMPLE_MB = 4000  # a cap at which the rest of that share has room for any model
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
    """What compiled tables may take, so that the whole process keeps to the cap.

    They get some room even if the process is past the cap already, as a large program may be.
    """
    least = min(memory_mb / 2, max(memory_mb / 4, _BESIDE_TABLES_MB))
    return round(max(memory_mb - beside_mb, least) * _TABLE_SHARE * 10**6)


def count_bytes(memory_mb: int) -> int:
    """The same for a count without listing, allowing for a large model that is in memory."""
    if memory_mb > _AMPLE_MB:
        return table_bytes(memory_mb)
    import psutil

    return table_bytes(memory_mb, psutil.Process().memory_info().rss / 10**6)


def cap_advice(memory_mb: int) -> str:
    """The cap as a message names it."""
    return f"the memory limit of {memory_mb:,} MB, which --memory raises"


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
