"""Runs tasks on Dask distributed. The client only connects; it listens on no port."""

import logging
import pickle
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from time import monotonic
from typing import Any
from uuid import uuid4

import everyway
from everyway.backends.choice import Recipe
from everyway.backends.engine import Engine, Outcome
from everyway.search.schedule import Order
from everyway.support.cancelling import Deadline
from everyway.support.errors import EverywayError, InputError, ResourceError

_CONNECT_SECONDS = 5


def version_fault(expected: str) -> Callable[[], str | None]:
    """A check for a worker to run. It is sent whole, since the worker may lack everyway."""

    def check() -> str | None:
        try:
            from everyway import __version__
        except ImportError:
            return "does not have everyway"
        return None if __version__ == expected else f"has everyway {__version__}, not {expected}"

    return check


@lru_cache(1)
def _engine(job: bytes) -> Engine:
    recipe, plan = pickle.loads(job)
    engine = recipe.engine()
    if plan is not None:
        engine.plan = plan
    made: Engine = engine
    return made


def run_order(version: str, job: bytes, order: Order) -> Outcome:
    if fault := version_fault(version)():  # workers may join at any time
        raise InputError(f"a Dask worker {fault}")
    return _engine(job).run(order.task, Deadline(order.seconds), order.capacity)


class Cluster:
    slice = 2.0

    def __init__(
        self,
        address: str,
        recipe: Recipe,
        plan: object,
        deadline: Deadline,
        note: Callable[[str], None],
    ) -> None:
        self._address, self._deadline, self._note = address, deadline, note
        self._client = _connect(address, deadline)
        self._futures: dict[Any, int] = {}
        self._done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._looked = 0.0
        self._waiting = False
        self.width = 2
        try:
            for worker, fault in self._client.run(version_fault(everyway.__version__)).items():
                if fault:
                    raise InputError(f"the Dask worker {worker} {fault}")
            # As a task's result, and not as scattered data, the job outlives any worker.
            job = pickle.dumps((recipe.portable(), plan))
            self._job = self._client.submit(bytes, job, key=f"everyway-job-{uuid4().hex}")
            self._look()
        except BaseException as error:
            self.close()
            raise self._explain(error) from None

    def _look(self) -> None:
        self._looked = monotonic()
        threads = sum(self._client.nthreads().values())
        self.width = max(2 * threads, 2)  # one order running and one waiting, for each thread
        if not threads and not self._waiting:
            self._note(f"the scheduler at {self._address} has no workers; waiting for one")
        self._waiting = not threads

    def submit(self, order: Order) -> None:
        order = order._replace(seconds=min(order.seconds, self._deadline.remaining()))
        try:
            future = self._client.submit(
                run_order, everyway.__version__, self._job, order, key=f"everyway-{uuid4().hex}"
            )
        except Exception as error:
            raise self._explain(error) from None
        self._futures[future.key] = order.number
        future.add_done_callback(self._done.put)

    def collect(self, timeout: float) -> list[tuple[int, Outcome]]:
        try:
            if self._client.status != "running":
                raise OSError("the connection was lost")
            if monotonic() > self._looked + 2:
                self._look()
            future = self._done.get(timeout=timeout)
            try:
                outcome = future.result(timeout=0.5)
            except TimeoutError:  # its worker died holding the result; Dask runs it again
                self._done.put(future)
                return []
            # One future stands for one order, however often a task was run.
            return [(self._futures.pop(future.key), outcome)]
        except queue.Empty:
            return []
        except Exception as error:
            raise self._explain(error) from None

    def _explain(self, error: BaseException) -> BaseException:
        if isinstance(error, EverywayError) or not isinstance(error, Exception):
            return error
        return ResourceError(f"the Dask cluster at {self._address} failed: {error or repr(error)}")

    def hurry(self) -> None:
        """Dask cannot stop a running task. Each ends by itself when its time is up."""

    def close(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=1)


def _connect(address: str, deadline: Deadline) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs the dask extra: pip install ".[dask]"') from None
    for name in ("distributed", "distributed.client"):  # their failures reach us as errors
        logging.getLogger(name).setLevel(logging.CRITICAL)
    result: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def connect() -> None:
        try:
            result.put(Client(address, timeout=_CONNECT_SECONDS, set_as_default=False))
        except Exception as error:
            result.put(error)

    threading.Thread(target=connect, daemon=True).start()
    while True:
        deadline.check()
        with suppress(queue.Empty):
            client = result.get(timeout=0.1)
            if isinstance(client, Exception):
                raise InputError(f"no Dask scheduler answers at {address}: {client}")
            return client
