"""Tests each assembly that an engine finds, within the task that found it.

In this way, taking apart is shared out among workers and stored in checkpoints just as the search
is. An assembly for which a task has no time left waits in a new task. An assembly whose test is
slow is *hard*. It gets a task of its own, which runs after all others and has no time limit.
"""

import math
from collections.abc import Sequence
from contextlib import closing
from itertools import compress
from operator import not_
from time import perf_counter
from typing import NamedTuple

from everyway.backends.engine import Engine, Finish, Monitor, Stream
from everyway.backends.plan import UNLIMITED, Batch, Outcome, Plan, Task, Witness
from everyway.grids.slides import Slide
from everyway.solids.sieve import Sieve
from everyway.support.cancelling import Cancelled, Deadline
from everyway.support.memory import table_bytes
from everyway.symmetry.group import SymmetryGroup

# A call of the sieve's quick test cannot be stopped, so it gets at most this many assemblies.
_ASSEMBLIES_PER_CALL = 2000
# For the same reason, such a call returns after this many seconds.
_SECONDS_PER_CALL = 0.05
# An engine that can pause is asked for as many assemblies as can be tested in this fraction of a
# task's time. Then few are left to wait, and all workers finish together.
_FRACTION_OF_TASK_TIME = 1 / 8
# That number starts low, because nothing is known yet of how slow the tests are.
_FIRST_ASSEMBLIES = 16
# It may double from task to task up to this, which bounds the memory of a task.
_MOST_ASSEMBLIES = 20_000
# A test that takes longer than this is put off, so that it does not hold up the easy ones.
_HARD_SECONDS = 1
# The search may find several images of one assembly, so this many results are remembered.
_REMEMBERED_RESULTS = 5_000

#: For the least image of each assembly that was tested, its slides, or None if it is locked.
Remembered = dict[Witness, list[Slide] | None]


class Verdicts(NamedTuple):
    """Some assemblies, sorted by whether they come apart. A checkpoint stores it as it is."""

    #: Each as it was found, then its least image, and the slides that take that image apart.
    coming_apart: list[tuple[Witness, Witness, list[Slide]]]
    locked: list[Witness]
    locked_count: int  # further locked ones, which need not be listed to be counted


class ComesApart(NamedTuple):
    """The `Filter` that passes the assemblies which come apart."""

    sieve: Sieve
    group: SymmetryGroup
    memory_mb: float  # for the test of one assembly

    def wrap(self, engine: Engine) -> Engine:
        return _FilteringEngine(engine)


def with_filter(draft: Plan, sieve: Sieve) -> Plan:
    """Returns the plan for finding and testing every assembly. The tests get half of the memory."""
    half = draft.memory_mb / 2
    test = ComesApart(sieve, draft.group, table_bytes(half) / 10**6 / draft.jobs)
    return draft._replace(filter=test, limit=None, memory_mb=math.ceil(half))


class _FilteringEngine(Engine):
    """An engine that tests the solutions of another, and yields `Verdicts` in place of them."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._assemblies_per_task = _FIRST_ASSEMBLIES
        self._remembered: Remembered = {}
        self.releases_gil = engine.releases_gil
        self.resumable = self.has_short_tasks = engine.resumable

    def settle(self, plan: Plan, monitor: Monitor) -> Plan:
        return self._engine.settle(plan, monitor)

    def follow(self, plan: Plan) -> None:
        self.plan = plan
        self._engine.follow(plan)

    def stream(self, task: Task, deadline: Deadline, capacity: int, finish: Finish) -> Stream:
        started = perf_counter()
        intended_seconds = _FRACTION_OF_TASK_TIME * deadline.remaining()
        tests = _TaskTests(self.plan, task, deadline, self._remembered)
        outcomes = [Outcome()]  # The inner engine appends its outcome, if it runs.
        last = Batch()
        try:
            with closing(self._assemblies(task, deadline, outcomes.append)) as batches:
                for batch in batches:
                    verdicts = tests.judge(batch.found)
                    last = batch._replace(case=task.case, found=(), moves=None, verdicts=verdicts)
                    if not self.resumable:
                        yield last
        except Cancelled:  # it comes from an engine that hands back no tasks when it is stopped
            yield Batch(task.case, unjudged=[*tests.hard, *tests.waiting])
            raise
        self._adjust_task_size(tests, intended_seconds)
        finish(tests.added_to(outcomes[-1])._replace(seconds=perf_counter() - started))
        # A resumable engine gives one batch. It is yielded only now that the outcome is stored,
        # since the reader may end the search at any of its solutions.
        if self.resumable:
            yield last

    def _assemblies(self, task: Task, deadline: Deadline, finish: Finish) -> Stream:
        if task.unjudged:
            yield Batch(task.case, task.unjudged)
        else:
            capacity = self._assemblies_per_task if self.resumable else UNLIMITED
            yield from self._engine.stream(task, deadline, capacity, finish)

    def _adjust_task_size(self, tests: "_TaskTests", intended_seconds: float) -> None:
        """Sets the next task's number of assemblies so that their tests take the intended time."""
        wanted = self._assemblies_per_task
        is_informative = tests.received >= wanted or tests.seconds > intended_seconds
        if intended_seconds < math.inf and is_informative:
            fitting = (
                intended_seconds * tests.decided / tests.seconds if tests.seconds else math.inf
            )
            self._assemblies_per_task = math.ceil(
                min(max(fitting, 1), 2 * wanted, _MOST_ASSEMBLIES)
            )

    def divide(self, task: Task, remaining: float, workers: int) -> list[Task]:
        return [task] if task.unjudged else self._engine.divide(task, remaining, workers)

    def seconds_for(self, task: Task, time_slice: float) -> float:
        if task.unjudged:
            return math.inf if task.is_hard else time_slice
        return self._engine.seconds_for(task, time_slice)

    def learn(self, task: Task, outcome: Outcome) -> None:
        if not task.unjudged:
            searches = [rest for rest in outcome.rest if not rest.unjudged]
            self._engine.learn(task, outcome._replace(rest=searches))


class _TaskTests:
    """The tests of the assemblies that one task finds, and the assemblies that it leaves over."""

    def __init__(self, plan: Plan, task: Task, deadline: Deadline, remembered: Remembered) -> None:
        self._filter: ComesApart = plan.filter
        self._task = task
        self._deadline = deadline
        # A "representative" case has only one member of each orbit. In any other case of the plan,
        # the search may find several images of one assembly.
        self._finds_images = not plan.cases[task.case].representative
        self._remembered = remembered if self._finds_images else {}
        # The verdicts are needed again at the end only if the outcome is stored or sent.
        self._keeps_verdicts = plan.in_parts or plan.has_workers
        self._kept: list[Verdicts] = []
        self._is_stuck = False  # A hard assembly ran out of memory, so trying again cannot help.
        self.received = 0
        self.waiting: list[Witness] = []  # there was no time to begin their tests
        self.hard: list[Witness] = []  # their tests were begun and given up
        self.seconds = 0.0

    @property
    def decided(self) -> int:
        return self.received - len(self.waiting) - len(self.hard)

    def judge(self, found: Sequence[Witness]) -> Verdicts:
        """Tests as many of the assemblies as there is time for."""
        started = perf_counter()
        coming_apart = []
        locked: list[Witness] = []
        done = 0
        self.received += len(found)
        while done < len(found) and not self._deadline.reason():
            chunk = found[done : done + _ASSEMBLIES_PER_CALL]
            are_locked = self._filter.sieve.plainly_locked(chunk, _SECONDS_PER_CALL)
            locked += compress(chunk, are_locked)
            done += len(are_locked)
            for witness in compress(chunk, map(not_, are_locked)):
                if self._deadline.reason():
                    self.waiting.append(witness)
                    continue
                try:
                    least_image, slides = self._full_test(witness)
                except (Cancelled, MemoryError) as stop:
                    self.hard.append(witness)
                    self._is_stuck = self._task.is_hard and isinstance(stop, MemoryError)
                    continue
                if slides is None:
                    locked.append(witness)
                else:
                    coming_apart.append((witness, least_image, slides))
        self.waiting += found[done:]
        self.seconds += perf_counter() - started
        if self._finds_images:
            verdicts = Verdicts(coming_apart, locked, 0)
        else:
            verdicts = Verdicts(coming_apart, [], len(locked))
        if self._keeps_verdicts:
            self._kept.append(verdicts)
        return verdicts

    def _full_test(self, witness: Witness) -> tuple[Witness, list[Slide] | None]:
        """Returns the assembly's least image with its slides, or with None if it is locked.

        Testing the least image gives the same slides whichever image the search has found.
        """
        sieve, group, memory_mb = self._filter
        least_image = group.members(witness)[0]
        if least_image in self._remembered:
            return least_image, self._remembered[least_image]
        deadline = self._deadline
        if not self._task.is_hard:
            deadline = Deadline(_HARD_SECONDS, self._deadline.parent)
        slides = sieve.slides(least_image, int(memory_mb * 10**6), deadline.check)
        if slides is not None:
            sieve.check(least_image, slides)
        if len(self._remembered) < _REMEMBERED_RESULTS:
            self._remembered[least_image] = slides
        return least_image, slides

    def added_to(self, outcome: Outcome) -> Outcome:
        """Returns the engine's outcome with the verdicts, and with tasks for the undecided."""
        task = self._task
        # The fraction of the search that this task covered is divided among its assemblies.
        share_each = (task.share - sum(rest.share for rest in outcome.rest)) / max(self.received, 1)

        def task_for(assemblies: list[Witness], is_hard: bool) -> Task:
            share = share_each * len(assemblies)
            return Task(share=share, case=task.case, unjudged=assemblies, is_hard=is_hard)

        middle = len(self.waiting) // 2  # in two halves, two workers can share them
        halves = self.waiting[:middle], self.waiting[middle:]
        rest = [task_for(half, task.is_hard) for half in halves if half]
        rest += [task_for([witness], True) for witness in self.hard]
        verdicts = Verdicts(
            [entry for kept in self._kept for entry in kept.coming_apart],
            [witness for kept in self._kept for witness in kept.locked],
            sum(kept.locked_count for kept in self._kept),
        )
        return outcome._replace(
            found=(), rest=[*rest, *outcome.rest], verdicts=verdicts, is_stuck=self._is_stuck
        )
