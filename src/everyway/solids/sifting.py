"""Runs each assembly that an engine finds through the sieve, within the task that found it.

So taking apart is shared out and stored as the search is. An assembly for which a task has no time
left waits in a new task. One that takes long gets a task of its own, which runs last, to its end.
"""

import math
from collections.abc import Sequence
from contextlib import closing
from itertools import compress
from operator import not_
from time import monotonic
from typing import NamedTuple

from everyway.backends.engine import Engine, Finish, Monitor, Stream
from everyway.backends.plan import UNLIMITED, Batch, Outcome, Plan, Sifted, Task, Witness
from everyway.solids.sieve import Sieve
from everyway.solids.slides import Slide
from everyway.support.cancelling import Cancelled, Deadline
from everyway.support.memory import table_bytes
from everyway.symmetry.large import AnyGroup

_AT_A_TIME, _SECONDS_AT_A_TIME = 2000, 0.05  # for one call of the sieve, which cannot be stopped
# An engine that can pause is asked for as many assemblies as take this part of a task's time, so
# that few are left to wait and all workers end together. Their number starts low, and may double.
_OF_A_TASK, _FIRST_FOUND, _MOST_FOUND = 1 / 8, 16, 20_000
_HARD = 1  # seconds, from which an assembly is put off, so that it holds up no other
_KEPT = 5_000  # verdicts, for where the search finds several images of one assembly

Verdicts = dict[Witness, list[Slide] | None]


class Sifting(NamedTuple):
    """All that a worker needs to take assemblies apart. It travels in the plan."""

    sieve: Sieve
    group: AnyGroup
    memory_mb: float  # for one assembly


def with_sieve(draft: Plan, sieve: Sieve) -> Plan:
    """The draft for finding every assembly. The sieve's searches share half of the memory."""
    half = draft.memory_mb / 2
    sifting = Sifting(sieve, draft.group, table_bytes(half) / 10**6 / draft.jobs)
    return draft._replace(sifting=sifting, limit=None, memory_mb=math.ceil(half))


class Sifter(Engine):
    """Its batches and outcomes have their assemblies under `sifted`, and no others."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._wanted = engine, _FIRST_FOUND
        self._verdicts: Verdicts = {}
        self.releases_gil, self.resumable = engine.releases_gil, engine.resumable
        self.has_short_tasks = engine.resumable
        if hasattr(engine, "model"):
            self.model = engine.model

    def settle(self, plan: Plan, monitor: Monitor) -> Plan:
        return self._engine.settle(plan, monitor)

    def follow(self, plan: Plan) -> None:
        self.plan = plan
        self._engine.follow(plan)

    def stream(self, task: Task, deadline: Deadline, capacity: int, finish: Finish) -> Stream:
        started, aim = monotonic(), _OF_A_TASK * deadline.remaining()
        work = _Work(self.plan, task, deadline, self._verdicts)
        outcomes, last = [Outcome()], Batch()
        try:
            with closing(self._assemblies(task, deadline, outcomes.append)) as batches:
                for batch in batches:
                    sifted = work.sift(batch.found)
                    last = batch._replace(case=task.case, found=(), moves=None, sifted=sifted)
                    if not self.resumable:
                        yield last
        except Cancelled:  # from an engine that keeps no rest
            yield Batch(task.case, sifted=Sifted(undecided=[*work.hard, *work.waiting]))
            raise
        if aim < math.inf and (work.met >= self._wanted or work.seconds > aim):
            fitting = aim * work.decided / work.seconds if work.seconds else math.inf
            self._wanted = math.ceil(min(max(fitting, 1), 2 * self._wanted, _MOST_FOUND))
        finish(work.added_to(outcomes[-1])._replace(seconds=monotonic() - started))
        if self.resumable:  # it has one batch, which is stored before a reader can end the search
            yield last

    def _assemblies(self, task: Task, deadline: Deadline, finish: Finish) -> Stream:
        if task.waiting:
            yield Batch(task.case, task.waiting)
        else:
            most = self._wanted if self.resumable else UNLIMITED
            yield from self._engine.stream(task, deadline, most, finish)

    def divide(self, task: Task, remaining: float, width: int) -> list[Task]:
        return [task] if task.waiting else self._engine.divide(task, remaining, width)

    def seconds_for(self, task: Task, time_slice: float) -> float:
        if task.waiting:
            return math.inf if task.is_hard else time_slice
        return self._engine.seconds_for(task, time_slice)

    def learn(self, task: Task, outcome: Outcome) -> None:
        if not task.waiting:
            rest = [own for own in outcome.rest if not own.waiting]
            self._engine.learn(task, outcome._replace(rest=rest))


class _Work:
    """The sifting of one task, and what it has to leave."""

    def __init__(self, plan: Plan, task: Task, deadline: Deadline, known: Verdicts) -> None:
        self._sifting: Sifting = plan.sifting
        # Unless its case is representative, the search may find several images of one assembly.
        self._has_images = not plan.cases[task.case].representative
        self._known = known if self._has_images else {}
        self._task, self._deadline, self.met = task, deadline, 0
        # Unless an outcome is stored or sent, nobody reads its verdicts.
        self._keeps, self._kept = plan.in_parts or plan.has_workers, list[Sifted]()
        self.waiting: list[Witness] = []
        self.hard: list[Witness] = []
        self._is_stuck = False
        self.seconds = 0.0  # spent on sifting

    @property
    def decided(self) -> int:
        return self.met - len(self.waiting) - len(self.hard)

    def sift(self, found: Sequence[Witness]) -> Sifted:
        """Decides as many as there is time for."""
        apart, locked, done = [], list[Witness](), 0
        started = monotonic()
        self.met += len(found)
        while done < len(found) and not self._deadline.reason():
            some = found[done : done + _AT_A_TIME]
            verdicts = self._sifting.sieve.plainly_locked(some, _SECONDS_AT_A_TIME)
            locked += compress(some, verdicts)
            done += len(verdicts)
            for witness in compress(some, map(not_, verdicts)):
                if self._deadline.reason():
                    self.waiting.append(witness)
                    continue
                try:
                    key, slides = self._search(witness)
                except (Cancelled, MemoryError) as stop:
                    self.hard.append(witness)
                    self._is_stuck = self._task.is_hard and isinstance(stop, MemoryError)
                    continue
                if slides is None:
                    locked.append(witness)
                else:
                    apart.append((witness, key, slides))
        self.waiting += found[done:]
        self.seconds += monotonic() - started
        sifted = Sifted(apart, locked) if self._has_images else Sifted(apart, counted=len(locked))
        self._kept += [sifted] if self._keeps else []
        return sifted

    def _search(self, witness: Witness) -> tuple[Witness, list[Slide] | None]:
        """The assembly's least image, with its slides. So ties fall alike whichever was found."""
        sieve, group, memory_mb = self._sifting
        patience = self._deadline if self._task.is_hard else Deadline(_HARD, self._deadline.parent)
        if (key := group.members(witness)[0]) in self._known:
            return key, self._known[key]
        if (slides := sieve.slides(key, int(memory_mb * 10**6), patience.check)) is not None:
            sieve.check(key, slides)
        if len(self._known) < _KEPT:
            self._known[key] = slides
        return key, slides

    def added_to(self, outcome: Outcome) -> Outcome:
        """The engine's outcome with the verdicts, and with tasks for what is undecided."""
        task, waiting = self._task, self.waiting
        each = (task.share - sum(own.share for own in outcome.rest)) / max(self.met, 1)
        halves = waiting[: len(waiting) // 2], waiting[len(waiting) // 2 :]  # for two workers
        lists = [*((own, task.is_hard) for own in halves), *(([own], True) for own in self.hard)]
        rest = [
            Task(share=each * len(own), case=task.case, waiting=own, is_hard=is_hard)
            for own, is_hard in lists
            if own
        ]
        outcome = outcome._replace(found=(), rest=[*rest, *outcome.rest])
        return outcome._replace(sifted=Sifted.joined(self._kept), is_stuck=self._is_stuck)
