"""Counts a cover's solutions by weight. The kernel visits each, and Python sees only the sums."""

import queue
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from everyway.backends.engine import Monitor
from everyway.backends.native._kernel import Histogram, Searcher
from everyway.backends.native.kernel import METHODS, SLICE, Kernel, Strategy, remainder
from everyway.backends.plan import Task
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.support.background import Background, end
from everyway.support.memory import table_bytes

_SLICE_TO_SHARE = 0.01  # seconds, after which a task is split if other threads may have none
_PATHS = 400  # for the estimate of each method
_A_SOLUTION = 4e-7  # seconds, which the kernel's estimate leaves out since a cache cannot save them
# A search is dense if this share of its time goes on solutions. The cache holds only dead ends, so
# a dense search gets a smaller one, which is quicker to reach in memory.
_DENSE = 0.45
_CACHE_BYTES_A_SECOND, _DENSE_BYTES_A_SECOND = 4e7, 4e6


class Weighing:
    """Threads share one searcher, so that each gains from the dead ends that the others meet."""

    def __init__(self, model: Model, weights: Sequence[int]) -> None:
        self._kernel, self._weights = Kernel(model), weights
        estimates = {method: self._estimate(method) for method in METHODS}
        self._method = min(estimates, key=estimates.__getitem__)
        # The solutions are the same for each method, so all guesses at them count alike.
        searching = estimates[self._method][0]
        visiting = sum(own for _, own in estimates.values()) / len(estimates)
        self.seconds = searching + visiting
        is_dense = visiting > _DENSE * self.seconds
        self._cache = self.seconds * (_DENSE_BYTES_A_SECOND if is_dense else _CACHE_BYTES_A_SECOND)
        self._tasks: queue.LifoQueue[Task | None] = queue.LifoQueue()
        self._left: queue.SimpleQueue[list[Task] | BaseException] = queue.SimpleQueue()

    def _estimate(self, method: int) -> tuple[float, float]:
        """Seconds for the search, and for visiting its solutions."""
        seconds, solutions = self._kernel.estimate(self._kernel.searcher(Part(), method), _PATHS)
        return Strategy((), method, [seconds]).cost, solutions * _A_SOLUTION

    def counts(self, monitor: Monitor, jobs: int, memory_mb: int) -> dict[int, int]:
        cache = min(self._cache, table_bytes(memory_mb))
        searcher = self._kernel.searcher(Part(), self._method, int(cache))
        histograms = [Histogram(self._weights) for _ in range(jobs)]
        dismiss = partial(self._tasks.put, None)
        threads = [Background(partial(self._serve, searcher, own), dismiss) for own in histograms]
        self._left.put([Task()])
        unfinished = 1
        try:
            while unfinished:
                monitor.deadline.check()
                monitor.progress(0)
                with suppress(queue.Empty):
                    if isinstance(left := self._left.get(timeout=SLICE), BaseException):
                        raise left
                    unfinished += len(left) - 1
                    for task in left:
                        self._tasks.put(task)
        finally:
            end(threads)
        return sum((Counter(own.counts()) for own in histograms), Counter[int]())

    def _serve(self, searcher: Searcher, histogram: Histogram) -> None:
        """Searches a slice of one task after another, and reports what is left of each."""
        try:
            while task := self._tasks.get():
                work = task.part, _SLICE_TO_SHARE if self._tasks.empty() else SLICE, 0, histogram
                _, _, trail, _ = self._kernel.search(searcher, self._method, *work)
                self._left.put([] if trail is None else [*remainder(task, trail)])
        except BaseException as error:
            self._left.put(error)
