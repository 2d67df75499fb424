"""Threads for engines that release the GIL, and processes for those that do not."""

import pickle
import queue
import subprocess
import threading
from contextlib import suppress
from functools import partial

from everyway.backends.choice import Recipe
from everyway.backends.engine import Engine, Outcome
from everyway.search.schedule import Order
from everyway.support.background import Background, end, start_python
from everyway.support.cancelling import Deadline
from everyway.support.errors import ResourceError

_ATTEMPTS = 3


class Threads:
    slice = 0.25

    def __init__(self, engine: Engine, width: int) -> None:
        self.width, self._engine, self._deadline = width, engine, Deadline()
        self._orders: queue.SimpleQueue[Order | None] = queue.SimpleQueue()
        self._results: queue.SimpleQueue[tuple[int, Outcome] | BaseException] = queue.SimpleQueue()
        self._threads = [Background(partial(self._serve, n), self._dismiss) for n in range(width)]

    def _dismiss(self) -> None:
        self._deadline.cancel("closed")
        self._orders.put(None)

    def _serve(self, seat: int) -> None:
        while order := self._orders.get():
            try:
                self._results.put((order.number, self._run(seat, order)))
            except BaseException as error:
                self._results.put(error)
        self._orders.put(None)  # for the next thread

    def _run(self, seat: int, order: Order) -> Outcome:
        return self._engine.run(order.task, Deadline(order.seconds, self._deadline), order.capacity)

    def submit(self, order: Order) -> None:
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


class Processes(Threads):
    """Each thread talks to one worker over its pipes. A worker ends when its input does.

    multiprocessing would run the user's script again, and leave workers behind after `kill -9`.
    """

    def __init__(self, engine: Engine, recipe: Recipe, width: int) -> None:
        self._recipe = recipe.portable()
        self._workers: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()  # over starting, writing to and ending workers
        self._closed = False
        super().__init__(engine, width)

    def _run(self, seat: int, order: Order) -> Outcome:
        for _ in range(_ATTEMPTS):
            with suppress(EOFError, OSError, pickle.UnpicklingError):
                with self._lock:
                    if self._closed or self._deadline.reason():
                        return Outcome(rest=[order.task])
                    if seat not in self._workers:
                        self._workers[seat] = start_python("everyway.search.worker")
                        _send(self._workers[seat], self._recipe)
                    worker = self._workers[seat]
                    _send(worker, order)
                assert worker.stdout
                result: Outcome | BaseException = pickle.load(worker.stdout)
                if isinstance(result, BaseException):
                    raise result
                return result
            with self._lock:
                if seat in self._workers:
                    _end(self._workers.pop(seat))
        raise ResourceError(f"a worker process died {_ATTEMPTS} times on one part of the search")

    def hurry(self) -> None:
        with self._lock:
            for worker in () if self._deadline.reason() else self._workers.values():
                with suppress(OSError):
                    _send(worker, None)
            super().hurry()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers.values():
                worker.kill()
        super().close()
        for worker in list(self._workers.values()):
            _end(worker)


def _send(worker: "subprocess.Popen[bytes]", message: Recipe | Order | None) -> None:
    assert worker.stdin
    pickle.dump(message, worker.stdin)
    worker.stdin.flush()


def _end(worker: "subprocess.Popen[bytes]") -> None:
    worker.kill()
    with suppress(OSError), worker:  # closes its pipes and waits for it
        pass
