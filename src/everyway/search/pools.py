"""Threads for engines that release the GIL, and processes for those that do not."""

import queue
import threading
from contextlib import suppress
from functools import partial
from subprocess import Popen

from everyway.backends.engine import Engine
from everyway.backends.plan import Outcome
from everyway.search.schedule import SLICE, Request
from everyway.search.worker import Recipe
from everyway.support import processes
from everyway.support.background import Background, end
from everyway.support.cancelling import Deadline
from everyway.support.errors import ResourceError

_ATTEMPTS = 3  # one death may be chance, but a task that keeps killing its worker would never end


class Threads:
    """A pool of threads that share one engine."""

    slice = SLICE

    def __init__(self, engine: Engine) -> None:
        jobs = engine.plan.jobs
        self.width = 2 * jobs if engine.has_short_tasks else jobs
        self._engine, self._deadline = engine, Deadline()
        self._requests: queue.SimpleQueue[Request | None] = queue.SimpleQueue()
        self._results: queue.SimpleQueue[tuple[int, Outcome] | BaseException] = queue.SimpleQueue()
        self._threads = [Background(partial(self._serve, n), self._dismiss) for n in range(jobs)]

    def _dismiss(self) -> None:
        """Tells every thread to end."""
        self._deadline.cancel("closed")
        self._requests.put(None)

    def _serve(self, slot: int) -> None:
        """Runs requests on one thread until it is dismissed."""
        while request := self._requests.get():
            try:
                self._results.put((request.number, self._run(slot, request)))
            except BaseException as error:
                self._results.put(error)
        self._requests.put(None)  # for the next thread

    def _run(self, slot: int, request: Request) -> Outcome:
        return request.run(self._engine, self._deadline)

    def submit(self, request: Request) -> None:
        self._requests.put(request)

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


class Processes(Threads):
    """Each thread talks to one worker process, and starts another if that one dies."""

    def __init__(self, engine: Engine) -> None:
        self._recipe = Recipe.of(engine)
        self._workers: dict[int, Popen[bytes]] = {}
        self._lock = threading.Lock()  # over starting, writing to and ending workers
        super().__init__(engine)

    def _run(self, slot: int, request: Request) -> Outcome:
        for _ in range(_ATTEMPTS):
            with suppress(*processes.PIPE_ERRORS):
                with self._lock:
                    if self._deadline.reason():
                        return Outcome(rest=[request.task])
                    if slot not in self._workers:
                        self._workers[slot] = processes.start("everyway.search.worker")
                        processes.send(self._workers[slot].stdin, self._recipe)
                    worker = self._workers[slot]
                    processes.send(worker.stdin, request)
                outcome: Outcome = processes.receive(worker)
                return outcome
            with self._lock:
                if slot in self._workers:
                    processes.end(self._workers.pop(slot))
        raise ResourceError(f"a worker process died {_ATTEMPTS} times on one part of the search")

    def hurry(self) -> None:
        with self._lock:
            for worker in () if self._deadline.reason() else self._workers.values():
                with suppress(OSError):
                    processes.send(worker.stdin, None)
            super().hurry()

    def close(self) -> None:
        with self._lock:
            self._deadline.cancel("closed")
            for worker in self._workers.values():
                worker.kill()
        super().close()
        for worker in list(self._workers.values()):
            processes.end(worker)
