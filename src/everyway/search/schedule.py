"""Works through a stack of tasks until none is left. Only then is a search complete."""

from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from time import monotonic
from typing import NamedTuple, Protocol

from everyway.backends.engine import Engine, Stream
from everyway.backends.plan import IDLE, UNLIMITED, Batch, Effort, Outcome, Sifted, Task
from everyway.support.cancelling import REPORTING, Cancelled, Deadline

_WARM_UP = 0.3  # seconds of work before any worker is started, since most searches need none
SLICE = 0.25  # seconds for a resumable task on this machine, which is all that a crash can lose


class Request(NamedTuple):
    """A task as a worker gets it."""

    number: int
    task: Task
    seconds: float
    capacity: int

    def run(self, engine: Engine, parent: Deadline | None = None) -> Outcome:
        return engine.run(self.task, Deadline(self.seconds, parent), self.capacity)


class Pool(Protocol):
    """Workers of any kind."""

    width: int  # how many requests to keep under way
    slice: float  # seconds for which a resumable task should run, to outweigh sending it

    def submit(self, request: Request) -> None: ...

    def collect(self, timeout: float) -> list[tuple[int, Outcome]]:
        """Outcomes by the numbers of their requests; none, if none comes in time."""

    def hurry(self) -> None:
        """Asks the workers to report what they have found so far."""

    def close(self) -> None: ...


class Schedule:
    """`record` hears of each outcome. Its rest are numbered on from the highest number so far."""

    def __init__(
        self,
        engine: Engine,
        deadline: Deadline,
        record: Callable[[int, Outcome], None] | None,
        effort: Effort,
    ) -> None:
        self._engine, self._plan, self._deadline = engine, engine.plan, deadline
        self._record = record or (lambda number, outcome: None)
        self._pending: dict[int, Task] = {}  # the last is next
        self._running: dict[int, Task] = {}
        self._stuck: list[Task] = []  # a checkpoint keeps them for a run with more memory
        self._numbered, self.fraction, self._effort = 0, 0.0, effort
        self._glimpsed = 0
        shares = enumerate(self._plan.shares)
        self._add(Task(self._plan.cases[case].part, share, case) for case, share in shares)

    def _add(self, tasks: Iterable[Task]) -> None:
        """Numbers the tasks, and puts them on the stack so that the first is next.

        Hard ones go to the bottom, so that a run that is stopped has done all that was easy.
        """
        numbered = list(enumerate(tasks, self._numbered))
        self._numbered += len(numbered)
        if hard := {number: task for number, task in numbered if task.is_hard}:
            self._pending = hard | self._pending
        self._pending.update(reversed(numbered))

    def retire(self, number: int, outcome: Outcome) -> Batch:
        """Replaces a task by what it left, and gives what it found."""
        task = self._running.pop(number, None) or self._pending.pop(number)
        self._add(outcome.rest)
        self.fraction += task.share - sum(rest.share for rest in outcome.rest)
        if outcome.effort:
            self._effort.add(outcome.effort)
        if outcome.seconds:
            self._engine.learn(task, outcome)
        return Batch(task.case, outcome.found, outcome.counted, sifted=outcome.sifted)

    def _finish(self, number: int, outcome: Outcome) -> Batch:
        """Records the outcome of a task that has run, and retires the task."""
        if outcome.is_stuck:
            self._stuck.append(self._running.pop(number))
            return Batch()
        self._record(number, outcome)
        if outcome.glimpsed and self._deadline.reason():  # so its rest will never be counted
            self._glimpsed += outcome.glimpsed
        return self.retire(number, outcome)

    def run(self, start_pool: Callable[[], Pool] | None) -> Stream:
        """The solutions of all tasks. Raises Cancelled if it is stopped with work left."""
        try:
            yield from self._run(start_pool)
            if self._stuck:
                raise Cancelled("memory")
        except Cancelled:
            if self._glimpsed:
                yield Batch(counted=self._glimpsed)
            for task in (*self._stuck, *self._running.values(), *self._pending.values()):
                if task.waiting:
                    yield Batch(task.case, sifted=Sifted(undecided=task.waiting))
            raise

    def _run(self, start_pool: Callable[[], Pool] | None) -> Stream:
        at_once = self._plan.on_cluster or self._engine.has_short_tasks
        until = monotonic() + (0 if at_once else _WARM_UP)
        while self._pending and (start_pool is None or monotonic() < until):
            self._deadline.check()
            if request := self._next(1, SLICE):
                number, task, seconds, capacity = request
                own = Deadline(min(seconds, _WARM_UP) if start_pool else seconds, self._deadline)
                yield from self._engine.stream(task, own, capacity, partial(self._finish, number))
        if self._pending and start_pool:
            self._deadline.check()
            with closing(start_pool()) as pool:
                yield from self._run_on(pool)

    def _run_on(self, pool: Pool) -> Stream:
        """Keeps the pool's workers busy until no task is left."""

        def top_up(idle: int = 0) -> None:
            width = pool.width + idle
            while self._pending and len(self._running) < width and not self._deadline.reason():
                if request := self._next(pool.width, pool.slice):
                    pool.submit(request)

        while self._pending or self._running:
            top_up()
            if reason := self._deadline.reason():
                pool.hurry()  # what the running tasks have found is worth a short wait
                if not self._running or self._deadline.overdue() > REPORTING:
                    raise Cancelled(reason)
            results = pool.collect(IDLE)
            if self._engine.resumable:  # its tasks are short, so none should wait for the disk
                top_up(len(results))
            batches = [self._finish(*result) for result in results]
            top_up()
            yield from batches or [Batch()]

    def _next(self, width: int, time_slice: float) -> Request | None:
        """The next request, or None if the next task was divided instead."""
        number, task = self._pending.popitem()
        self._running[number] = task
        if len(smaller := self._engine.divide(task, 1 - self.fraction, width)) != 1:
            self._finish(number, Outcome(rest=smaller))
            return None
        seconds = self._engine.seconds_for(task, time_slice)
        return Request(number, task, seconds, self._capacity(task))

    def _capacity(self, task: Task) -> int:
        """How many solutions the task should stop at; 0 if they need only be counted."""
        plan = self._plan
        if not plan.listing and plan.cases[task.case].representative:
            return 0
        # A limit is in orbits, so it may stop a task too soon, and that must not waste its work.
        return (plan.limit or UNLIMITED) if self._engine.resumable or plan.in_parts else UNLIMITED
