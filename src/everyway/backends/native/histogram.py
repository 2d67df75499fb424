"""Counts an exact cover's solutions by the sum of their variables' weights, visiting each one."""

import threading
from collections import Counter
from collections.abc import Sequence

from everyway.backends.counting import Weigher
from everyway.backends.engine import Finish, Stream
from everyway.backends.native._kernel import WeightCounts
from everyway.backends.native.kernel import ALGORITHMS, SLICE_SECONDS, Kernel, Strategy, remainder
from everyway.backends.plan import Batch, Outcome, Plan, Task
from everyway.modelling.parts import Part
from everyway.modelling.problem import Problem
from everyway.support.cancelling import Deadline
from everyway.support.memory import table_bytes

# With several threads, a task hands back its rest after this short time. Longer tasks leave threads
# idle at the start and the end of a search, and shorter ones spend more time in Python.
_SHARING_SECONDS = 0.015
# This many random paths are enough to choose an algorithm, and take a few milliseconds.
_ESTIMATE_PATHS = 400
# Visiting one solution takes this long. No cache can save that, so it is estimated separately.
_SECONDS_PER_SOLUTION = 4e-7
# The cache gets this many bytes for each second of the search, which is about what it can fill.
_CACHE_BYTES_PER_SECOND = 4e7
# The cache holds only dead ends. A search that spends this share of its time on solutions has few.
_DENSE_SHARE = 0.45
# Such a search gets a smaller cache, which is quicker to reach in memory.
_DENSE_CACHE_BYTES_PER_SECOND = 4e6


class NativeWeigher(Weigher):
    """An engine that adds each solution's weight to a histogram.

    Its threads share one searcher, so that each gains from the dead ends that the others meet.
    """

    resumable = True
    has_short_tasks = True

    def __init__(self, problem: Problem, weights: Sequence[int]) -> None:
        self._kernel = Kernel(problem)
        self._weights = weights
        self._histograms: dict[int, WeightCounts] = {}  # one for each thread
        estimates = {algorithm: self._estimate(algorithm) for algorithm in ALGORITHMS}
        self._algorithm = min(estimates, key=estimates.__getitem__)
        searching = estimates[self._algorithm][0]
        # Every algorithm meets the same solutions, so all estimates of those are equally good.
        visiting = sum(seconds for _, seconds in estimates.values()) / len(estimates)
        self.seconds = searching + visiting
        is_dense = visiting > _DENSE_SHARE * self.seconds
        self._cache_rate = _DENSE_CACHE_BYTES_PER_SECOND if is_dense else _CACHE_BYTES_PER_SECOND

    def _estimate(self, algorithm: int) -> tuple[float, float]:
        """Returns the seconds for the search, and those for visiting its solutions."""
        searcher = self._kernel.searcher(Part(), algorithm)
        seconds, solutions = self._kernel.estimate(searcher, _ESTIMATE_PATHS)
        return Strategy((), algorithm, [seconds]).cost, solutions * _SECONDS_PER_SOLUTION

    def follow(self, plan: Plan) -> None:
        self.plan = plan
        cache_bytes = min(self.seconds * self._cache_rate, table_bytes(plan.memory_mb))
        self._searcher = self._kernel.searcher(Part(), self._algorithm, int(cache_bytes))

    def seconds_for(self, task: Task, time_slice: float) -> float:
        return _SHARING_SECONDS if self.plan.has_workers else SLICE_SECONDS

    def stream(self, task: Task, deadline: Deadline, capacity: int, finish: Finish) -> Stream:
        thread = threading.get_ident()
        if thread not in self._histograms:
            self._histograms[thread] = WeightCounts(self._weights)
        limits = deadline.remaining(), 0, self._histograms[thread]
        _, _, trail, _ = self._kernel.search(self._searcher, self._algorithm, task.part, *limits)
        # The largest tasks come first, so that small ones are left to keep all threads busy.
        finish(Outcome(rest=[] if trail is None else [*remainder(task, trail)]))
        yield Batch()

    def counts(self) -> dict[int, int]:
        total: Counter[int] = Counter()
        for histogram in self._histograms.values():
            total.update(histogram.counts())
        return total
