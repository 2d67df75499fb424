"""Runs tasks on Dask distributed. The client only connects; it listens on no port."""

import logging
import pickle
import queue
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from time import perf_counter
from typing import Any
from uuid import uuid4

import everyway
from everyway.backends.engine import Engine, Monitor
from everyway.backends.plan import Outcome
from everyway.search.pools import Recipe
from everyway.search.schedule import WorkOrder
from everyway.support import background
from everyway.support.cancelling import Cancelled
from everyway.support.errors import EverywayError, InputError, ResourceError
from everyway.support.extras import require_extra

# The wait for a scheduler is short, so that a wrong address is reported soon.
_CONNECT_SECONDS = 5
# Workers may come and go, so they are counted again after this long.
_RECOUNT_SECONDS = 2
# A finished result that cannot be fetched in this time is taken to have died with its worker.
_FETCH_SECONDS = 0.5


def version_fault(expected: str) -> Callable[[], str | None]:
    """Returns a function that says what is wrong with a worker's everyway, if anything is.

    It is a closure so that Dask sends its code, since the worker may be unable to import it.
    """

    def check() -> str | None:
        try:
            from everyway import __version__
        except ImportError:
            return "does not have everyway"
        return None if __version__ == expected else f"has everyway {__version__}, not {expected}"

    return check


@lru_cache(1)
def _engine(job: bytes) -> Engine:
    """Returns the engine for a pickled recipe. A worker keeps it, with its cache, between tasks."""
    recipe: Recipe = pickle.loads(job)
    return recipe.engine()


def run_order(version: str, job: bytes, order: WorkOrder) -> Outcome:
    """Runs one order on a Dask worker. The job is a pickled recipe."""
    if fault := version_fault(version)():  # workers may join at any time
        raise InputError(f"a Dask worker {fault}")
    return order.run(_engine(job))


class Cluster:
    """A pool whose workers are those of a Dask scheduler."""

    # A resumable task runs this long, so that its round trip through the scheduler costs little.
    slice_seconds = 2.0

    def __init__(self, address: str, recipe: Recipe, monitor: Monitor) -> None:
        self._address = address
        self._monitor = monitor
        self._client = _connect(address)
        self._futures: dict[Any, int] = {}  # the number of each order, by its future's key
        self._done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._counted_at = 0.0
        self._has_no_workers = False
        self.width = 2
        try:
            for worker, fault in self._client.run(version_fault(everyway.__version__)).items():
                if fault:
                    raise InputError(f"the Dask worker {worker} {fault}")
            # The job is sent as a task's result, which Dask recomputes if the worker that holds it
            # dies. Scattered data would be lost.
            job = pickle.dumps(recipe)
            self._job = self._client.submit(bytes, job, key=f"everyway-job-{uuid4().hex}")
            self._count_workers()
        except BaseException as error:
            self.close()
            raise self._explain(error) from None

    def _count_workers(self) -> None:
        """Sets the width from the workers that there are now."""
        self._counted_at = perf_counter()
        threads = sum(self._client.nthreads().values())
        self.width = max(2 * threads, 2)  # one order running and one waiting, for each thread
        if not threads and not self._has_no_workers:
            self._monitor.note(f"the scheduler at {self._address} has no workers; waiting for one")
        self._has_no_workers = not threads

    def submit(self, order: WorkOrder) -> None:
        order = order._replace(seconds=min(order.seconds, self._monitor.deadline.remaining()))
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
            if perf_counter() > self._counted_at + _RECOUNT_SECONDS:
                self._count_workers()
            future = self._done.get(timeout=timeout)
            try:
                outcome = future.result(timeout=_FETCH_SECONDS)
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
        """Returns the error in the form in which the user should see it."""
        if isinstance(error, EverywayError) or not isinstance(error, Exception):
            return error
        return ResourceError(f"the Dask cluster at {self._address} failed: {error or repr(error)}")

    def hurry(self) -> None:
        """Dask cannot stop a running task. Each ends by itself when its time is up."""

    def close(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=1)


def _connect(address: str) -> Any:
    """Returns a client of the scheduler. A stop ends the wait for it."""
    require_extra("dask", "--scheduler", "distributed")
    from distributed import Client

    for name in ("distributed", "distributed.client"):  # their failures reach us as errors
        logging.getLogger(name).setLevel(logging.CRITICAL)
    connect = partial(Client, address, timeout=_CONNECT_SECONDS, set_as_default=False)
    try:
        return background.call(connect)
    except Cancelled:
        raise
    except Exception as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
