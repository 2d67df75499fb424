"""The engine for exact covers. It runs their compiled search, the kernel, in short slices of time.

When a slice ends, the kernel says which branches it has not searched, and those become new tasks.
"""

import threading
from collections.abc import Iterator
from time import perf_counter

from everyway.backends.engine import Engine, Finish, Monitor, Stream
from everyway.backends.estimates import Range, Sampler, Trial, with_decoding
from everyway.backends.native._kernel import Searcher
from everyway.backends.native.kernel import SLICE_SECONDS, Kernel, Strategy, remainder
from everyway.backends.native.planner import DEEP_CONSTRAINTS, Planner
from everyway.backends.plan import Batch, Effort, Outcome, Plan, Task, Witness
from everyway.modelling.parts import Part
from everyway.modelling.problem import Problem
from everyway.support.background import usable_cores
from everyway.support.cancelling import Deadline
from everyway.support.memory import table_bytes

# A task ends once its solutions have this many true variables in all, which bounds its memory.
_MOST_STORED_VARIABLES = 50_000

# All caches together get at most this. They only save time, so they do not grow with the machine.
_MOST_CACHE_BYTES = 1_350 * 10**6
# A case whose search is shorter than this gets no cache, since clearing one would take longer.
_LEAST_SECONDS_FOR_A_CACHE = 0.008
# A cache gets this many bytes for each second of its search, which is about what it can fill.
_CACHE_BYTES_PER_SECOND = 2e7
# A listing with few dead ends has little to remember, so its cache need only fit the processor's.
_SMALL_CACHE_BYTES = 10**6

# An estimate ends after this many samples, because more would hardly narrow its range.
_MOST_SAMPLES = 1000
# One sample follows this many random paths, shared among the cases, which takes milliseconds.
_PATHS_PER_SAMPLE = 1000
# Each case gets this many more, so that none has too few when the cases are many.
_EXTRA_PATHS_PER_CASE = 30


class CoverEngine(Engine, Sampler):
    """An engine for exact covers. A stopped task loses no work, so none is divided in advance."""

    resumable = True
    counts_unseen = True

    def __init__(self, problem: Problem) -> None:
        self.kernel = Kernel(problem)
        self._searchers: dict[int, Searcher] = {}  # by case, the most recently used last
        self._lock = threading.Lock()

    def default_jobs(self) -> int:
        # The tasks that a slice leaves take space in the square of the search's depth. So a problem
        # with very many constraints, whose search may be deep, gets no workers by default.
        return 1 if len(self.kernel.problem.constraints) >= DEEP_CONSTRAINTS else usable_cores()

    def settle(self, plan: Plan, monitor: Monitor) -> Plan:
        plan = Planner(self.kernel, plan, monitor).settle()
        if plan.strategy:
            self.expected = plan.strategy.cost, plan.strategy.solutions
        return plan

    def stream(self, task: Task, deadline: Deadline, capacity: int, finish: Finish) -> Stream:
        kernel, algorithm = self.kernel, self.plan.strategy.algorithm
        started = perf_counter()
        pending = [task]
        found: list[Witness] = []
        counted = stored_variables = 0
        effort = Effort(len(kernel.problem.shown), len(kernel.problem.constraints))
        while pending:
            task = pending.pop()
            searcher = self._searcher(task.case, listing=capacity > 0)
            limits = min(deadline.remaining(), SLICE_SECONDS), max(capacity - len(found), 0)
            count, solutions, trail, nodes = kernel.search(searcher, algorithm, task.part, *limits)
            effort.add(Effort(decisions=nodes))
            found += map(kernel.colours.witness, solutions) if kernel.colours else solutions
            counted += count - len(solutions)
            stored_variables += sum(map(len, solutions))
            if trail is not None:
                pending += remainder(task, trail)
            is_full = 0 < capacity <= len(found) or stored_variables > _MOST_STORED_VARIABLES
            if is_full or deadline.reason():
                break
        finish(Outcome(found, counted, pending[::-1], perf_counter() - started, effort))
        yield Batch(task.case, found, counted)

    def _searcher(self, case: int, *, listing: bool) -> Searcher:
        """Returns the case's searcher, whose cache the threads share. Only the latest are kept."""
        with self._lock:
            searcher = self._searchers.pop(case, None)
            if searcher is None:
                if len(self._searchers) > self.plan.jobs:
                    del self._searchers[next(iter(self._searchers))]
                part, algorithm = self.plan.cases[case].part, self.plan.strategy.algorithm
                searcher = self.kernel.searcher(part, algorithm, self._cache_bytes(case, listing))
            self._searchers[case] = searcher
            return searcher

    def _cache_bytes(self, case: int, listing: bool) -> int:
        """Returns the size of a case's cache. The `jobs + 1` largest must fit memory together."""
        strategy: Strategy = self.plan.strategy
        seconds = strategy.seconds[case]
        if seconds < _LEAST_SECONDS_FOR_A_CACHE:
            return 0
        longest = sorted(strategy.seconds)[-self.plan.jobs - 1 :]
        memory = min(table_bytes(self.plan.memory_mb), _MOST_CACHE_BYTES)
        size = min(seconds * _CACHE_BYTES_PER_SECOND, memory * seconds / sum(longest))
        return int(min(size, _SMALL_CACHE_BYTES) if listing and strategy.is_dense else size)

    def samples(self, deadline: Deadline, seed: int) -> Iterator[tuple[float, float]]:
        """Follows random paths through the kernel's own search tree."""
        strategy: Strategy = self.plan.strategy
        paths = _PATHS_PER_SAMPLE // (len(strategy.cases) + 1) + _EXTRA_PATHS_PER_CASE

        def estimate(part: Part, paths: int, number: int) -> tuple[float, float]:
            searcher = self.kernel.searcher(part, strategy.algorithm)
            return self.kernel.estimate(searcher, paths, seed * _MOST_SAMPLES + number)

        for number in range(1, _MOST_SAMPLES + 1):
            seconds = [estimate(case.part, paths, number)[0] for case in strategy.cases]
            _, solutions = estimate(Part(), _PATHS_PER_SAMPLE, number)
            yield strategy._replace(seconds=seconds).cost, solutions
            if number > 1 and deadline.reason():
                return

    def corrected(self, seconds: Range, solutions: Range, trial: Trial) -> Range:
        listed = solutions.likely / len(self.plan.group) if self.plan.listing else 0
        return with_decoding(seconds, listed)


ENGINE = CoverEngine
