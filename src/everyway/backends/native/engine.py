"""Runs the kernel in slices, and hands back what a slice leaves as tasks."""

import math
import threading
from collections.abc import Iterator
from time import monotonic

from everyway.backends.engine import (
    FEW_TO_RANK,
    Engine,
    Finish,
    Monitor,
    Range,
    Ranking,
    Stream,
    Trial,
)
from everyway.backends.native._kernel import Searcher
from everyway.backends.native.dynamic import DynamicProgram
from everyway.backends.native.kernel import SCAN, SLICE, Kernel, Strategy, remainder
from everyway.backends.native.planner import DEEP, Planner
from everyway.backends.plan import Batch, Effort, Outcome, Plan, Task, Witness
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.support.background import usable_cores
from everyway.support.cancelling import Deadline
from everyway.support.memory import table_bytes
from everyway.symmetry.group import TRIVIAL

# Bytes for the caches of a search. They only save time, so they do not grow with the machine.
_ALL_CACHES = 1_350 * 10**6
_HELD = 50_000  # variables in the solutions of one task, which keeps a listing's memory flat
# A cache pays from these seconds of search, and gets this many bytes for each. A dense listing has
# few dead ends to remember, so its cache is kept to a size that fits the processor's own.
_CACHE_FROM, _CACHE_BYTES_A_SECOND, _SMALL_CACHE = 0.008, 2e7, 10**6

# An estimate takes this many samples of this many paths at most, and more paths for each case.
_SAMPLES, _PATHS, _PATHS_A_CASE = 1000, 1000, 30
_DECODING = 3e-5  # seconds for Python to decode one solution
# Factors by which times may be out: a search's, since the cache's gain and the machine's speed are
# only guessed; and decoding's.
_MARGIN, _DECODING_MARGIN = 4, 3
_MANY = 1e6  # solutions; to rank fewer, listing is quicker unless a search finds that many a second
_SIZE_PATHS = 300  # enough to tell whether there are so many


class Native(Engine):
    """A task that is cut short loses no work, so tasks are never divided in advance."""

    resumable = counts_unseen = True

    def __init__(self, model: Model) -> None:
        self.model, self.kernel = model, Kernel(model)
        self._searchers: dict[int, Searcher] = {}
        self._lock = threading.Lock()

    def default_jobs(self) -> int:
        # What a slice leaves grows with the square of the depth, so the deepest run in one piece.
        return 1 if len(self.kernel.model.constraints) >= DEEP else usable_cores()

    def settle(self, plan: Plan, monitor: Monitor) -> Plan:
        return Planner(self.kernel, plan, monitor).settle()

    def stream(self, task: Task, deadline: Deadline, capacity: int, finish: Finish) -> Stream:
        kernel, started, pending, counted, size = self.kernel, monotonic(), [task], 0, 0
        found: list[Witness] = []
        effort = Effort(len(self.model.shown), len(kernel.model.constraints))
        while pending:
            task = pending.pop()
            work = task.part, min(deadline.remaining(), SLICE), max(capacity - len(found), 0)
            searcher, method = self._searcher(task.case, capacity > 0), self.plan.strategy.method
            count, solutions, trail, nodes = kernel.search(searcher, method, *work)
            effort.add(Effort(decisions=nodes))
            found += map(kernel.colours.witness, solutions) if kernel.colours else solutions
            counted += count - len(solutions)
            size += sum(map(len, solutions))
            pending += [] if trail is None else remainder(task, trail)
            if deadline.reason() or 0 < capacity <= len(found) or size > _HELD:
                break
        finish(Outcome(found, counted, pending[::-1], monotonic() - started, effort))
        yield Batch(task.case, found, counted)

    def _searcher(self, case: int, listing: bool) -> Searcher:
        """The case's searcher, whose cache the threads share. Only the latest cases keep theirs."""
        plan, strategy = self.plan, self.plan.strategy
        with self._lock:
            if (searcher := self._searchers.pop(case, None)) is None:
                if len(self._searchers) > plan.jobs:
                    del self._searchers[next(iter(self._searchers))]
                seconds, kept = strategy.seconds[case], sorted(strategy.seconds)[-plan.jobs - 1 :]
                memory = min(table_bytes(plan.memory_mb), _ALL_CACHES) * seconds / sum(kept)
                size = min(seconds * _CACHE_BYTES_A_SECOND, memory) if seconds >= _CACHE_FROM else 0
                if listing and strategy.is_dense:
                    size = min(size, _SMALL_CACHE)
                searcher = self.kernel.searcher(plan.cases[case].part, strategy.method, int(size))
            self._searchers[case] = searcher
            return searcher

    def samples(self, deadline: Deadline, seed: int) -> Iterator[tuple[float, float]]:
        """Follows random paths through the kernel's own search tree."""
        strategy: Strategy = self.plan.strategy
        paths = _PATHS // (len(strategy.cases) + 1) + _PATHS_A_CASE

        def estimate(part: Part, paths: int, number: int) -> tuple[float, float]:
            searcher = self.kernel.searcher(part, strategy.method)
            return self.kernel.estimate(searcher, paths, seed * _SAMPLES + number)

        for number in range(1, _SAMPLES + 1):
            seconds = [estimate(case.part, paths, number)[0] for case in strategy.cases]
            yield strategy._replace(seconds=seconds).cost, estimate(Part(), _PATHS, number)[1]
            if number > 1 and deadline.reason():
                return

    def corrected(self, seconds: Range, solutions: Range, trial: Trial) -> Range:
        listed = solutions.likely / len(self.plan.group) * _DECODING if self.plan.listing else 0
        low, likely = seconds.low / _MARGIN + listed / _DECODING_MARGIN, seconds.likely + listed
        high = (seconds.high + listed) * _MARGIN
        return Range(low, likely, high)

    def size(self) -> tuple[float, float]:
        """Rough seconds and solutions, with no symmetry broken."""
        return self.kernel.estimate(self.kernel.searcher(Part(), SCAN), _SIZE_PATHS)

    def ranking(self, memory_mb: int, monitor: Monitor) -> Ranking | None:
        """Keeps the layers of a dynamic program, from which any solution can be read off."""
        solutions = 0.0
        if self.kernel.suits_frontier:
            seconds, solutions = self.size()
            if solutions < FEW_TO_RANK or solutions < _MANY * min(seconds, 1):
                return None
            program = DynamicProgram(monitor, memory_mb, math.inf)
            counter = program.run(self.kernel.cover, Part(), keep=True)
            if counter and counter.total is not None:
                return counter.total, counter.solution
        from everyway.backends.native.sweep.counting import TOO_MANY_TO_LIST, sweep_count

        sweep = sweep_count(self.model, TRIVIAL, Part(), memory_mb)
        return sweep.ranking(monitor, alone=solutions > TOO_MANY_TO_LIST) if sweep else None


ENGINE = Native
