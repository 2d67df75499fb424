"""Runs a plan's tasks in this thread, on workers or on a cluster, under a checkpoint if any."""

from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

from everyway.backends.engine import Engine, Monitor, Stream
from everyway.backends.plan import Plan
from everyway.search.schedule import Pool, Schedule

if TYPE_CHECKING:
    from everyway.search.checkpoint import Checkpoint


def execute(
    plan: Plan,
    engine: Engine,
    monitor: Monitor,
    problem: Any = None,
    checkpoint: "Checkpoint | None" = None,
    scheduler: str | None = None,
) -> Stream:
    """Yields the plan's solutions, the stored ones first. Raises Cancelled unless it yields all.

    `problem` is the engine's input. Workers in other processes make their own engines from it.
    """
    engine.follow(plan)
    schedule = Schedule(engine, monitor, checkpoint.record if checkpoint else None)
    for number, outcome in checkpoint.outcomes() if checkpoint else ():
        monitor.deadline.check()
        monitor.progress(0)
        yield schedule.retire(number, outcome)
    monitor.resumed_fraction = schedule.fraction
    # With a checkpoint even one job gets a worker, which searches on while the disk is written.
    needs_pool = plan.has_workers or (checkpoint and engine.resumable)
    start_pool = partial(_start_pool, engine, monitor, problem, scheduler) if needs_pool else None
    with closing(schedule.run(start_pool)) as batches:
        for batch in batches:
            monitor.progress(schedule.fraction)
            yield batch


def _start_pool(engine: Engine, monitor: Monitor, problem: Any, scheduler: str | None) -> Pool:
    """Starts workers of the kind that the user asked for and that the engine can use."""
    from everyway.search.pools import ProcessPool, Recipe, ThreadPool

    if scheduler:
        from everyway.search.cluster import Cluster

        return Cluster(scheduler, Recipe.of(engine.plan, problem), monitor)
    if engine.releases_gil:
        return ThreadPool(engine)
    return ProcessPool(engine, Recipe.of(engine.plan, problem))
