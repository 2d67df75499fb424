"""Workers on this machine: threads if an engine releases Python's global lock, else processes."""

import queue
import threading
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from everyway.backends import backend_named
from everyway.backends.engine import Engine
from everyway.backends.plan import Outcome, Plan
from everyway.modelling.problem import Problem
from everyway.search.schedule import SLICE_SECONDS, WorkOrder
from everyway.support.background import Background, end
from everyway.support.cancelling import Deadline
from everyway.support.errors import ResourceError
from everyway.symmetry.group import TRIVIAL

if TYPE_CHECKING:
    from everyway.support.processes import Child

# A task is tried this often. One death of a worker may be chance, but a task that keeps killing its
# worker would never end.
_ATTEMPTS = 3


class ThreadPool:
    """A pool of threads that share one engine."""

    slice_seconds = SLICE_SECONDS

    def __init__(self, engine: Engine) -> None:
        jobs = engine.plan.jobs
        # With a task queued for each thread, none waits while an outcome goes to the checkpoint.
        self.width = 2 * jobs if engine.resumable else jobs
        self._engine = engine
        self._deadline = Deadline()
        self._orders: queue.SimpleQueue[WorkOrder | None] = queue.SimpleQueue()
        self._results: queue.SimpleQueue[tuple[int, Outcome] | BaseException] = queue.SimpleQueue()
        self._threads = [Background(partial(self._serve, n), self._dismiss) for n in range(jobs)]

    def _dismiss(self) -> None:
        """Tells every thread to end."""
        self._deadline.cancel("closed")
        self._orders.put(None)

    def _serve(self, thread: int) -> None:
        """Runs orders on the thread of this number until it is dismissed."""
        while order := self._orders.get():
            try:
                self._results.put((order.number, self._run(thread, order)))
            except BaseException as error:
                self._results.put(error)
        self._orders.put(None)  # this dismisses the next thread

    def _run(self, thread: int, order: WorkOrder) -> Outcome:
        return order.run(self._engine, self._deadline)

    def submit(self, order: WorkOrder) -> None:
        self._orders.put(order)

    def collect(self, timeout: float) -> list[tuple[int, Outcome]]:
        try:
            result = self._results.get(timeout=timeout)
        except queue.Empty:
            return []
        if isinstance(result, BaseException):
            raise result
        return [result]

    def hurry(self) -> None:
        self._deadline.cancel("closed")

    def close(self) -> None:
        self.hurry()
        end(self._threads)
        # The threads refer back to the pool. That cycle would keep the engine's caches in memory.
        self._threads = []


class Recipe(NamedTuple):
    """All that it takes to make the same engine in another process."""

    plan: Plan
    problem: Problem

    @classmethod
    def of(cls, plan: Plan, problem: Problem) -> "Recipe":
        """Returns a recipe for one task at a time. It omits the group, which workers never use."""
        return cls(plan._replace(group=TRIVIAL, jobs=1), problem)

    def engine(self) -> Engine:
        """Returns a new engine that follows the plan."""
        engine = backend_named(self.plan.backend).engine_for(self.plan, self.problem)
        if self.plan.filter:
            engine = self.plan.filter.wrap(engine)
        engine.follow(self.plan)
        return engine


class _Worker:
    """The object in a worker process, which runs one order after another."""

    def __init__(self, recipe: Recipe) -> None:
        self._engine = recipe.engine()

    def run(self, order: WorkOrder) -> Outcome:
        from everyway.support.processes import HURRY

        return order.run(self._engine, HURRY)


class ProcessPool(ThreadPool):
    """A pool in which each thread talks to one worker process, and replaces it if it dies."""

    def __init__(self, engine: Engine, recipe: Recipe) -> None:
        memory_mb = max(recipe.plan.memory_mb // engine.plan.jobs, 1)  # The workers share it.
        self._recipe = recipe._replace(plan=recipe.plan._replace(memory_mb=memory_mb))
        self._children: dict[int, Child] = {}
        self._lock = threading.Lock()  # no child is started while the pool is told to stop
        super().__init__(engine)

    def _run(self, thread: int, order: WorkOrder) -> Outcome:
        from everyway.support.processes import Child, ChildDied

        for _ in range(_ATTEMPTS):
            with suppress(ChildDied):
                with self._lock:
                    if self._deadline.reason():
                        return Outcome(rest=[order.task])
                    if is_new := thread not in self._children:
                        self._children[thread] = Child()
                    child = self._children[thread]
                if is_new:
                    child.create(_Worker, self._recipe)
                return child.call(_Worker.run, order)
            with self._lock:
                if thread in self._children:
                    self._children.pop(thread).close()
        raise ResourceError(f"a worker process died {_ATTEMPTS} times on one part of the search")

    def hurry(self) -> None:
        with self._lock:
            if not self._deadline.reason():
                for child in self._children.values():
                    child.hurry()
            super().hurry()

    def close(self) -> None:
        with self._lock:
            self._deadline.cancel("closed")
            for child in self._children.values():
                child.kill()
        super().close()
        for child in list(self._children.values()):
            child.close()
