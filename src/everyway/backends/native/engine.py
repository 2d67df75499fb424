"""Chooses how the kernel searches, and turns what a slice leaves into tasks.

There is no way to tell from a cover's shape which method or which symmetry breaking will win, so
the kernel estimates a few. The longer the search looks, the more is spent on choosing.
"""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import NamedTuple, TypeVar

from everyway.backends.engine import Engine, Outcome, Task
from everyway.backends.native._kernel import Cover, Searcher
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.support import background
from everyway.support.bits import mask_of
from everyway.support.cancelling import Deadline, cancellable
from everyway.support.errors import InputError
from everyway.symmetry.breaking import Breaker, Case, Pivot

FEWEST, SCAN, GREEDY_SCAN = range(3)

_SLICE = 0.1  # seconds between looks at the clock and at Ctrl-C
_CACHE_PAYS = 0.4  # seconds of search from which a cache can be counted on to gain
_SIFTING = 1e-5  # seconds a solution
_CACHE_FULL = 60  # seconds of search that fill it
_LARGE = 20_000  # variables and constraints, from which one call of the kernel may outlast a stop

T = TypeVar("T")


class Plan(NamedTuple):
    cases: Sequence[Case]
    method: int = FEWEST
    seconds: Sequence[float] = ()  # for each case, estimated without a cache
    solutions: float = 0
    sifted: float = 0  # of those, the ones that Python must compare with their images

    @property
    def cost(self) -> float:
        """Seconds in all. A cache gains more as a search grows, until it overflows: a fit."""
        power = 0.3 * (_CACHE_FULL / max(sum(self.seconds), _CACHE_FULL)) ** 0.5
        gains = power if self.method != FEWEST else 0  # it has no cache
        search = sum(s / max(s / _CACHE_PAYS, 1) ** gains for s in self.seconds)
        return search + self.sifted * _SIFTING

    @property
    def is_dense(self) -> bool:
        """Whether most nodes lead to solutions."""
        return self.solutions > 3e5 * sum(self.seconds)


class Native(Engine):
    """A task that is cut short loses no work, so its tasks are never split in advance."""

    def __init__(self, model: Model, memory_mb: int, threads: int = 1) -> None:
        super().__init__(model)
        self.cover = Cover(model.variables, cancellable(model.constraints))
        self.plan = Plan([])
        self._memory, self._threads = memory_mb * 10**6, threads
        self._searchers: dict[int, Searcher] = {}
        self._lock = threading.Lock()

    def stoppably(self, call: Callable[[], T]) -> T:
        """Makes a call of the kernel in such a way that a stop need not wait for it."""
        large = self.model.variables + len(self.model.constraints) >= _LARGE
        return background.call(call) if large else call()

    def glance(self, breaker: Breaker, pivots: Sequence[Pivot], deadline: Deadline) -> None:
        """A first plan. Node counts decide, never the clock, so a puzzle always gets the same."""
        cases = (breaker.merged(pivots[0]) or list(breaker.cases(pivots[0]))) if pivots else None
        self.plan = self._best([cases or breaker.whole()], (FEWEST, SCAN), 50, deadline)
        self._ways = breaker, pivots

    def hasten(self, deadline: Deadline) -> None:
        """For a few solutions of an endless search, the best method is one that finds any."""
        part = self.plan.cases[0].part
        for method in dict.fromkeys([self.plan.method, FEWEST, SCAN]):
            deadline.check()
            result = self.stoppably(partial(self._new(part, method).search, part, 0.3, 1))
            if result and result[0]:
                self.plan = self.plan._replace(method=method)
                return

    def refine(self, deadline: Deadline) -> None:
        """A better plan than `glance` made, if looking for one can pay."""
        cost, (breaker, pivots) = self.plan.cost, self._ways
        if cost < 0.05 or cost > 1e8 or self.plan.is_dense:
            return  # short, endless, or bound by what comes out
        layouts: list[Sequence[Case]] = [] if pivots else [breaker.whole()]
        for pivot in pivots[: 1 if cost < 3 else 4]:
            layouts += filter(None, [breaker.merged(pivot), list(breaker.cases(pivot))])
            if cost > 0.4 and not all(case.alone for case in layouts[-1]):
                layouts.append(list(breaker.cases(pivot, 2)))
        methods = [FEWEST, SCAN, GREEDY_SCAN] if cost > 0.15 else [self.plan.method]
        self.plan = self._best(layouts, methods, int(min(200 + cost * 6, 3000)), deadline)

    def size(self) -> tuple[float, float]:
        """Rough seconds and solutions, with no symmetry broken."""
        return self._estimate(self._new(Part(), SCAN), 300)

    def probe(self, seed: int) -> tuple[float, float]:
        """One random sample of the plan's seconds, and of all solutions."""
        plan, width = self.plan, 1000 // (len(self.plan.cases) + 1) + 30
        _, solutions = self._estimate(self._new(Part(), plan.method), 1000, seed)
        seconds = [
            self._estimate(self._new(c.part, plan.method), width, seed)[0] for c in plan.cases
        ]
        return plan._replace(seconds=seconds).cost, solutions

    def _estimate(self, searcher: Searcher, width: int, seed: int = 0) -> tuple[float, float]:
        """An estimate of a deep tree takes long, and there the choice is seldom close."""
        width = max(1, min(width, 10**8 // (len(self.model.constraints) + 100) ** 2))
        return self.stoppably(partial(searcher.estimate, width, seed))

    def plan_for(self, cases: Sequence[Case], deadline: Deadline) -> Plan:
        """The best method for cases that are already settled."""
        return self._best([cases], (FEWEST, SCAN, GREEDY_SCAN), 1000, deadline)

    def _best(
        self,
        layouts: Sequence[Sequence[Case]],
        methods: Sequence[int],
        width: int,
        deadline: Deadline,
    ) -> Plan:
        plans: list[Plan] = []
        for cases in layouts:
            for method in methods:
                cheapest = min((plan.cost for plan in plans), default=0)
                earlier = [plan.cost for plan in plans if plan.method == method]
                if earlier and min(earlier) > 4 * cheapest:
                    continue
                if method == FEWEST and len(self.model.constraints) > 5000:
                    plans.append(Plan(cases, method, [1e40] * len(cases)))
                    continue
                estimates = []
                paths = width * (1 if method == FEWEST else 4)  # a scan's are cheap and vary more
                with suppress(NotImplementedError):
                    for case in cases:
                        deadline.check()
                        searcher = self.stoppably(partial(Searcher, self.cover, case.part, method))
                        estimates.append(self._estimate(searcher, paths // len(cases) + 25))
                    seconds = [own + 0.0003 for own, _ in estimates]
                    found = [n for _, n in estimates]
                    sifted = sum(n for n, case in zip(found, cases, strict=True) if not case.alone)
                    plans.append(Plan(cases, method, seconds, sum(found), sifted))
        if not plans:
            raise InputError("the model is too large for the native back end")
        return min(plans, key=lambda plan: plan.cost)

    def _searcher(self, case: int, listing: bool) -> Searcher:
        """Threads in one case share its cache. Only the latest cases keep theirs."""
        plan = self.plan
        with self._lock:
            if (searcher := self._searchers.pop(case, None)) is None:
                if len(self._searchers) > self._threads:
                    del self._searchers[next(iter(self._searchers))]
                seconds, largest = plan.seconds[case], sorted(plan.seconds)[-self._threads - 1 :]
                size = min(seconds * 2e7, self._memory * 0.9 * seconds / sum(largest))
                if listing and plan.is_dense:  # it has few dead ends to remember
                    size = min(size, 10**6)
                size *= seconds >= 0.008  # a small cache is cheap, as it fits the processor's own
                searcher = self._new(plan.cases[case].part, plan.method, int(size))
            self._searchers[case] = searcher
            return searcher

    def _new(self, part: Part, method: int, cache_bytes: int = 0) -> Searcher:
        for choice in (method, FEWEST):
            with suppress(NotImplementedError):
                return self.stoppably(partial(Searcher, self.cover, part, choice, cache_bytes))
        raise InputError("the model is too large for the native back end")

    def run(self, task: Task, deadline: Deadline, capacity: int) -> Outcome:
        started, pending, counted = monotonic(), [task], 0
        found: list[tuple[int, ...]] = []
        size = 0
        while pending:
            part, share, case, _ = pending.pop()
            seconds, room = min(deadline.remaining(), _SLICE), max(capacity - len(found), 0)
            stretch = part, seconds, room
            result = self.stoppably(partial(self._searcher(case, capacity > 0).search, *stretch))
            result = result or self.stoppably(
                partial(self._new(part, self.plan.method).search, *stretch)
            )
            assert result is not None
            count, solutions, trail = result
            found += solutions
            counted += count - len(solutions)
            size += sum(map(len, solutions))
            if trail is not None:
                true, banned = part
                for chosen, done, left, branches in trail:
                    banned |= mask_of(done)
                    share /= branches
                    if left:
                        pending.append(Task(Part(true, banned | 1 << chosen), share * left, case))
                    true |= 1 << chosen if chosen else 0
                pending.append(Task(Part(true, banned), share, case))
            if deadline.reason() or 0 < capacity <= len(found) or size > 50_000:
                break
        return Outcome(found, counted, pending[::-1], monotonic() - started)
