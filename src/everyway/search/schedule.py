"""Works through a stack of tasks until none is left. Only then is a search complete.

A task that is stopped early, or is too large to start, is replaced on the stack by smaller ones
(see backends/plan.py). Tasks run in the caller's thread, or on a pool of workers.
"""

from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from time import perf_counter
from typing import NamedTuple, Protocol

from everyway.backends.engine import Engine, Monitor, Stream
from everyway.backends.plan import IDLE_SECONDS, UNLIMITED, Batch, Outcome, Task
from everyway.support.cancelling import REPORTING, Cancelled, Deadline

#: A local task of a resumable engine is stopped after this long, so that a crash loses little.
SLICE_SECONDS = 0.25
# Workers are started only after this long, because most searches are over by then.
_WARM_UP_SECONDS = SLICE_SECONDS
# With few tasks waiting, a task gets this share of a slice, so that no worker waits for its rest.
_SHORT_SLICE = 0.04


class WorkOrder(NamedTuple):
    """A task as a worker gets it, with its number and its limits."""

    number: int
    task: Task
    seconds: float
    capacity: int  # as `Engine.stream` takes it

    def run(self, engine: Engine, parent: Deadline | None = None) -> Outcome:
        return engine.run(self.task, Deadline(self.seconds, parent), self.capacity)


class Pool(Protocol):
    """Workers of any kind: threads, processes or a cluster."""

    width: int  # how many orders it should have under way
    slice_seconds: float  # how long a resumable task should run, to repay sending it

    def submit(self, order: WorkOrder) -> None:
        """Passes the order to a worker, without waiting."""

    def collect(self, timeout: float) -> list[tuple[int, Outcome]]:
        """Waits up to `timeout` seconds, and returns each finished order's number and outcome."""

    def hurry(self) -> None:
        """Asks the workers to stop and to report what they have found so far."""

    def close(self) -> None:
        """Ends the workers."""


class Schedule:
    """The tasks of one search: those that wait, those that run, and the fraction that is done.

    Tasks are numbered as they arise. `record` is called with each task's number and outcome, and
    passing the same pairs to `retire` in a later run brings a new schedule to the same state.
    """

    def __init__(
        self,
        engine: Engine,
        monitor: Monitor,
        record: Callable[[int, Outcome], None] | None = None,
    ) -> None:
        self._engine = engine
        self._plan = plan = engine.plan
        self._deadline = monitor.deadline
        self._effort = monitor.effort
        self._record = record
        self._pending: dict[int, Task] = {}  # the last one is next
        self._running: dict[int, Task] = {}
        self._stuck: list[Task] = []  # tasks that ran out of memory; a checkpoint keeps them undone
        self._next_number = 0
        self._lower_bound = 0  # solutions that unfinished tasks had counted when the run stopped
        self.fraction = 0.0
        self._add(Task(plan.cases[n].part, share, n) for n, share in enumerate(plan.shares))

    def _add(self, tasks: Iterable[Task]) -> None:
        """Numbers the tasks, and puts them on the stack so that the first is next.

        Tasks marked `is_hard` go to the bottom, so that a stopped run has done the easy work first.
        """
        numbered = list(enumerate(tasks, self._next_number))
        self._next_number += len(numbered)
        if hard := {number: task for number, task in numbered if task.is_hard}:
            self._pending = hard | self._pending
        self._pending.update(reversed(numbered))

    def retire(self, number: int, outcome: Outcome) -> Batch:
        """Replaces a task by the tasks that it left, and returns what it found."""
        task = self._running.pop(number, None) or self._pending.pop(number)
        self._add(outcome.rest)
        self.fraction += task.share - sum(rest.share for rest in outcome.rest)
        if outcome.effort:
            self._effort.add(outcome.effort)
        if outcome.seconds:
            self._engine.learn(task, outcome)
        return Batch(
            task.case, outcome.found, outcome.counted, outcome.tally, verdicts=outcome.verdicts
        )

    def _finish(self, number: int, outcome: Outcome) -> Batch:
        """Records the outcome of a task that has just run, and retires the task."""
        if outcome.is_stuck:
            self._stuck.append(self._running.pop(number))
            return Batch()
        if self._record:
            self._record(number, outcome)
        if outcome.lower_bound and self._deadline.reason():  # its rest will never be searched
            self._lower_bound += outcome.lower_bound
        return self.retire(number, outcome)

    def run(self, start_pool: Callable[[], Pool] | None = None) -> Stream:
        """Yields the solutions of all tasks. Raises Cancelled if it is stopped with work left."""
        try:
            yield from self._run_here(until_pool=start_pool is not None)
            if self._pending and start_pool:
                self._deadline.check()
                with closing(start_pool()) as pool:
                    yield from self._run_on(pool)
            if self._stuck:
                raise Cancelled("memory")
        except Cancelled:
            # Hand on what the unfinished tasks have found, so that the partial counts include it.
            if self._lower_bound:
                yield Batch(counted=self._lower_bound)
            for task in (*self._stuck, *self._running.values(), *self._pending.values()):
                if task.unjudged:
                    yield Batch(task.case, unjudged=task.unjudged)
            raise

    def _run_here(self, *, until_pool: bool) -> Stream:
        """Runs tasks in this thread. With `until_pool`, it returns once workers should start."""
        needs_no_warm_up = self._plan.on_cluster or self._engine.has_short_tasks
        until = perf_counter() + (0 if needs_no_warm_up else _WARM_UP_SECONDS)
        while self._pending and (not until_pool or perf_counter() < until):
            self._deadline.check()
            if order := self._next_order(1, SLICE_SECONDS):
                seconds = min(order.seconds, _WARM_UP_SECONDS) if until_pool else order.seconds
                deadline = Deadline(seconds, self._deadline)
                finish = partial(self._finish, order.number)
                yield from self._engine.stream(order.task, deadline, order.capacity, finish)

    def _run_on(self, pool: Pool) -> Stream:
        """Keeps the pool's workers busy until no task is left."""

        def top_up() -> None:
            while self._pending and len(self._running) < pool.width and not self._deadline.reason():
                share = 1 if len(self._pending) >= pool.width else _SHORT_SLICE
                if order := self._next_order(pool.width, share * pool.slice_seconds):
                    pool.submit(order)

        while self._pending or self._running:
            top_up()
            if reason := self._deadline.reason():
                pool.hurry()  # what the running tasks have found is worth a short wait
                if not self._running or self._deadline.overdue() > REPORTING:
                    raise Cancelled(reason)
            batches = [self._finish(*result) for result in pool.collect(IDLE_SECONDS)]
            top_up()
            yield from batches or [Batch()]

    def _next_order(self, workers: int, slice_seconds: float) -> WorkOrder | None:
        """Takes the next task off the stack. Returns None if it was divided instead."""
        number, task = self._pending.popitem()
        self._running[number] = task
        smaller = self._engine.divide(task, 1 - self.fraction, workers)
        if len(smaller) != 1:
            self._finish(number, Outcome(rest=smaller))
            return None
        seconds = self._engine.seconds_for(task, slice_seconds)
        return WorkOrder(number, task, seconds, self._capacity(task))

    def _capacity(self, task: Task) -> int:
        """Returns at how many solutions the task should stop, or 0 if it need only count them."""
        plan = self._plan
        # In a representative case each solution stands for one full orbit, so a number is enough.
        if not (plan.listing or plan.statistic) and plan.cases[task.case].representative:
            return 0
        # The limit counts orbits and a task counts solutions, so the limit may stop a task too
        # soon. That is harmless for a resumable engine. It is needed with workers, which hand over
        # no solution until their task ends.
        if plan.limit and (self._engine.resumable or plan.in_parts):
            return plan.limit
        return UNLIMITED
