"""Counts a cover's solutions by weight. The kernel visits each, and Python sees only the sums."""

from collections.abc import Sequence

from everyway.backends.native._kernel import Histogram
from everyway.backends.native.kernel import METHODS, SLICE, Kernel, Strategy, remainder
from everyway.backends.plan import Task
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.support.cancelling import Deadline

_PATHS = 400  # for the estimate of each method
_SECONDS_A_SOLUTION = 3e-8
# The cache can only hold dead ends. It gets these bytes for each second of search.
_CACHE_BYTES_A_SECOND = 4e6


class Weighing:
    def __init__(self, model: Model, weights: Sequence[int]) -> None:
        self._kernel, self._weights = Kernel(model), weights
        estimates = {method: self._estimate(method) for method in METHODS}
        self._method = min(estimates, key=estimates.__getitem__)
        self.seconds = estimates[self._method]

    def _estimate(self, method: int) -> float:
        seconds, solutions = self._kernel.estimate(self._kernel.searcher(Part(), method), _PATHS)
        return Strategy((), method, [seconds]).cost + solutions * _SECONDS_A_SOLUTION

    def counts(self, deadline: Deadline, memory_mb: float) -> dict[int, int]:
        kernel, histogram = self._kernel, Histogram(self._weights)
        cache = min(self.seconds * _CACHE_BYTES_A_SECOND, memory_mb * 10**6)
        searcher, pending = kernel.searcher(Part(), self._method, int(cache)), [Task(Part())]
        while pending:
            deadline.check()
            task = pending.pop()
            work = task.part, SLICE, 0, histogram
            result = searcher.search(*work) or kernel.searcher(task.part, self._method).search(
                *work
            )
            assert result
            pending += [] if result[2] is None else remainder(task, result[2])
        return histogram.counts()
