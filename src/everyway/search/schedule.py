"""Works through a stack of tasks until none is left. Only then is a search complete."""

import math
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from time import monotonic
from typing import NamedTuple, Protocol

from everyway.backends.engine import Engine, Outcome, Solver, Task, Witness
from everyway.support.cancelling import REPORTING, Cancelled, Deadline

_WARM_UP = 0.3  # seconds of work before any worker is started


class Order(NamedTuple):
    number: int
    task: Task
    seconds: float
    capacity: int


class Pool(Protocol):
    width: int  # how many orders to keep under way
    slice: float  # seconds for which a resumable task should run, to outweigh sending it

    def submit(self, order: Order) -> None: ...
    def collect(self, timeout: float) -> list[tuple[int, Outcome]]: ...
    def hurry(self) -> None: ...
    def close(self) -> None: ...


class Harvest(NamedTuple):
    case: int
    found: Sequence[Witness] = ()
    counted: int = 0


class Pace:
    """Learns how large a share a general solver should get, from how long the last ones took."""

    def __init__(self, first_share: float) -> None:
        self._share = self._seconds = 0.0
        self._ceiling = first_share

    def learn(self, task: Task, outcome: Outcome) -> None:
        self._seconds += outcome.seconds
        self._share += task.share / (8 if outcome.rest else 1)
        self._ceiling = min(self._ceiling, task.share / 8) if outcome.rest else self._ceiling * 2
        self._ceiling = min(self._ceiling, 1)

    @property
    def seconds(self) -> float:
        """What a task should take: long enough to repay a solver's start, short enough to lose."""
        return min(max(1.5, self._seconds / 100), 30)

    @property
    def patience(self) -> float:
        """When to split a task that proves too large, although its work is then lost."""
        return 7 * self.seconds

    def share(self, remaining: float, width: int) -> float:
        if not self._share or not self._seconds:
            return self._ceiling
        rate, seconds = self._seconds / self._share, self.seconds
        if width > 1:  # smaller towards the end, so that all finish together
            seconds = min(seconds, max(remaining * rate / (4 * width), 0.1))
        return min(self._ceiling, seconds / rate)


class Schedule:
    """`record` hears of each outcome. Its rest are numbered on from the highest number so far."""

    def __init__(
        self,
        engine: Engine,
        deadline: Deadline,
        capacity: Callable[[Task], int],
        first_share: float,
    ) -> None:
        self.least_patience = 0.0
        self._engine, self._deadline, self._capacity = engine, deadline, capacity
        self._pending: dict[int, Task] = {}  # the last is next
        self._running: dict[int, Task] = {}
        self._numbered = 0
        self._pace = Pace(first_share)
        self.record: Callable[[int, Outcome], None] = lambda number, outcome: None
        self.fraction = 0.0

    def add(self, tasks: Iterable[Task]) -> None:
        numbered = list(enumerate(tasks, self._numbered))
        self._numbered += len(numbered)
        self._pending.update(reversed(numbered))

    def settle(self, number: int, outcome: Outcome) -> Task:
        """Takes a task off the books and puts its rest on them."""
        task = self._running.pop(number, None) or self._pending.pop(number)
        self.add(outcome.rest)
        self.fraction += task.share - sum(rest.share for rest in outcome.rest)
        if outcome.seconds:
            self._pace.learn(task, outcome)
        return task

    def run(
        self, make_pool: Callable[[], Pool] | None, *, warm_up: bool
    ) -> Generator[Harvest | None, None, None]:
        """Yields None while it waits. Raises Cancelled if it is stopped with work left."""
        until = monotonic() + _WARM_UP * warm_up
        while self._pending and (make_pool is None or monotonic() < until):
            self._deadline.check()
            if order := self._next(1, 0.25, warming=make_pool is not None):
                yield from self._run_here(order)
        if self._pending and make_pool:
            self._deadline.check()
            with closing(make_pool()) as pool:
                yield from self._run_on(pool)

    def _run_here(self, order: Order) -> Generator[Harvest | None, None, None]:
        number, task, seconds, capacity = order
        deadline = Deadline(seconds, self._deadline)
        if not isinstance(self._engine, Solver):
            yield self._finish(number, self._engine.run(task, deadline, capacity))
            return
        with closing(self._engine.work(task, deadline, capacity)) as working:
            try:
                while True:
                    witness = next(working)
                    yield None if witness is None else Harvest(task.case, [witness])
            except StopIteration as finished:
                self._finish(number, finished.value)

    def _run_on(self, pool: Pool) -> Generator[Harvest | None, None, None]:
        def top_up(idle: int = 0) -> None:
            width = pool.width + idle
            while self._pending and len(self._running) < width and not self._deadline.reason():
                if order := self._next(pool.width, pool.slice):
                    pool.submit(order)

        while self._pending or self._running:
            top_up()
            if reason := self._deadline.reason():
                pool.hurry()  # what the running tasks have found is worth a short wait
                if not self._running or self._deadline.overdue() > REPORTING:
                    raise Cancelled(reason)
            results = pool.collect(0.1)
            if not isinstance(self._engine, Solver):  # no worker should wait for the checkpoint
                top_up(len(results))
            harvests = [self._finish(*result) for result in results]
            top_up()
            yield from harvests
            yield None

    def _next(self, width: int, resumable: float, warming: bool = False) -> Order | None:
        """The next order, or None if the next task was split instead."""
        number, task = self._pending.popitem()
        self._running[number] = task
        if not isinstance(self._engine, Solver):
            return Order(number, task, resumable, self._capacity(task))
        share = self._pace.share(1 - self.fraction, width)
        if task.share > 1.5 * share > 0:
            smaller = self._engine.split(task, share / task.share)
            if len(smaller) != 1:
                self._finish(number, Outcome(rest=smaller))
                return None
        seconds = max(self.least_patience, self._pace.patience)
        if not self._engine.propagator.live(
            task.part
        ):  # it cannot be split, so it must be finished
            seconds = math.inf
        return Order(number, task, _WARM_UP if warming else seconds, self._capacity(task))

    def _finish(self, number: int, outcome: Outcome) -> Harvest:
        self.record(number, outcome)
        return Harvest(self.settle(number, outcome).case, outcome.found, outcome.counted)
