"""Looks for symmetries that nobody declared, beside a compiled search that only counts.

They never show in a result. An orderly search finds one solution of each orbit, and adds the size
of that orbit to all three counts. backends/auto.py has the figures of the policy.
"""

from contextlib import suppress
from functools import cached_property
from time import perf_counter

from everyway.backends import auto
from everyway.backends.counting import CompiledBackend, FirstEngine
from everyway.backends.engine import Engine, Monitor
from everyway.backends.plan import Plan
from everyway.modelling.covers import has_integers
from everyway.modelling.problem import Problem
from everyway.support.cancelling import Cancelled, Deadline
from everyway.symmetry.chain import TooLarge
from everyway.symmetry.large import generated

# A search that has done this much of its tree is left to finish.
_NEARLY_DONE = 0.9999


class Restart(Exception):
    """The signal that ends a search, because this engine is expected to be faster."""

    def __init__(self, engine: FirstEngine) -> None:
        self.engine = engine


class Lookout:
    """A look for a problem's symmetries, which waits until the search has made it affordable."""

    def __init__(
        self, backend: CompiledBackend, problem: Problem, plan: Plan, monitor: Monitor
    ) -> None:
        self._backend = backend
        self._problem = problem
        self._memory_mb = plan.memory_mb
        self._kept = [plan.statistic] if plan.statistic else []
        self._deadline = monitor.deadline
        self._started = perf_counter()
        self._seconds_tried = 0.0  # for which the last look ran in vain
        self._orderly: FirstEngine | None = None
        self._order = 1  # of the group that was found
        self._is_done = False

    @cached_property
    def _seconds_needed(self) -> float:
        return auto.looking_seconds(self._problem)

    def beside_search(self, engine: Engine, fraction: float = 0) -> None:
        """Looks if it is time to, and raises Restart if this compiled search should give way.

        `fraction` is how much of it is done.
        """
        if fraction > _NEARLY_DONE:
            return
        elapsed, (expected, _) = perf_counter() - self._started, engine.expected
        is_trusted = expected < auto.TRUSTED_SECONDS and has_integers(self._problem)
        self._look_if_affordable(max(elapsed, expected if is_trusted else 0))
        if self._orderly:
            share = self._orderly.expected[0] / (self._plain_seconds or 1)
            if auto.should_restart(engine, share, self._order, elapsed):
                raise Restart(self._orderly)

    def beside_count(self) -> None:
        """Does the same while a cover is counted without listing, before its search has begun."""
        self._look_if_affordable(elapsed := perf_counter() - self._started)
        if self._orderly and auto.should_stop_counting(self._plain_seconds, self._order, elapsed):
            raise Restart(self._orderly)

    @cached_property
    def _plain_seconds(self) -> float:
        return self._backend.first_engine(self._problem).expected[0]

    def _look_if_affordable(self, run_seconds: float) -> None:
        seconds = auto.SHARE_FOR_LOOKING * run_seconds
        if self._is_done or seconds < auto.RESTART_FACTOR * self._seconds_tried:
            return
        if seconds > self._seconds_needed:
            self._seconds_tried = seconds
            with suppress(Cancelled):  # If the run itself must stop, its search notices that.
                self._orderly, self._is_done = self._look(seconds), True

    def _look(self, seconds: float) -> FirstEngine | None:
        """Returns an orderly engine if there are symmetries, or raises Cancelled if it is late."""
        from everyway.symmetry.finding import find_symmetries

        deadline = Deadline(auto.LOOKING_MARGIN * seconds, self._deadline)
        memory_mb = self._memory_mb if seconds > auto.SECONDS_FOR_A_CHILD else None
        if generators := find_symmetries(self._problem, deadline, memory_mb, self._kept):
            with suppress(TooLarge), Deadline(seconds, self._deadline).watching():
                group = generated([(g, False) for g in generators], len(generators[0]))
                self._order = len(group)
                return self._backend.first_engine(self._problem, group)
        return None
