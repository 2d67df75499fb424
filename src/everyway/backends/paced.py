"""The engine of a solver that loses its work when it is stopped, and so gets it in small tasks."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from time import monotonic

from everyway.backends.channel import Channel
from everyway.backends.engine import (
    Engine,
    Finish,
    Monitor,
    Range,
    Stream,
    Trial,
    wants_depth,
    ways_to_break,
)
from everyway.backends.pace import HELD, Pace
from everyway.backends.plan import IDLE, UNLIMITED, Batch, Effort, Outcome, Plan, Task, Witness
from everyway.modelling.constraints import Assignment, Leader
from everyway.modelling.model import Model
from everyway.modelling.numbering import Key
from everyway.modelling.parts import Propagator
from everyway.support.bits import mask_of, members
from everyway.support.cancelling import HANDING_ON, Cancelled, Deadline
from everyway.symmetry.breaking import TWICE, Case, leaders
from everyway.symmetry.census import ListedCensus
from everyway.symmetry.group import Group

_CASES_A_SYMMETRY = 4  # at most, for a model with compound constraints

_SAMPLES = 25  # that should fit into the time for an estimate
_QUICK, _SHRINK = 8, 30  # parts grow if this many times too quick, and shrink so if too slow
_LEAST_SHARE = 1e-200  # dividing by less could overflow
_LOW_MARGIN, _HIGH_MARGIN = 3, 1.5  # on the time; samples err towards too slow
_TRUSTED = 20  # solutions from which a trial's own pace says more than samples do


class Paced(Engine):
    """The solver works in a thread of its own, so that the caller can always stop it."""

    def __init__(self, model: Model) -> None:
        self.model, self._shown = model, mask_of(model.shown)

    @abstractmethod
    def solve(self, task: Task, channel: Channel, deadline: Deadline, effort: Effort) -> None:
        """Gives the channel each solution that meets the leaders, once. Or it raises Cancelled.

        It adds to the effort what it knows, even if it is stopped.
        """

    @cached_property
    def _propagator(self) -> Propagator:
        return Propagator(self.model)

    def settle(self, plan: Plan, monitor: Monitor) -> Plan:
        plan = plan if plan.settled else plan.with_cases(self._cases(plan, monitor))
        group, hurried = plan.group, plan.limit and not plan.has_aim
        if (
            plan.may_use_symmetry
            and isinstance(group, Group)
            and len(plan.cases) == 1
            and not hurried
        ):
            return plan._replace(strategy=leaders(group, plan.cases[0].part, self.model.shown))
        return plan

    def _cases(self, plan: Plan, monitor: Monitor) -> list[Case]:
        """The cases, none of which is plainly empty."""
        if not (ways := ways_to_break(plan, self._propagator)):
            return []
        (breaker, pivots), cases = ways, []
        if wants_depth(plan):
            return breaker.deep_cases()
        # Lowering is done again for each case, which many cases and a small group do not repay.
        most = _CASES_A_SYMMETRY * len(plan.group) if self.model.compounds else math.inf
        if not pivots or len(pivots[0]) > most or breaker.is_dense(pivots[0]):
            return breaker.whole()
        for part, representative in breaker.cases(pivots[0], TWICE):
            monitor.deadline.check()
            if pruned := self._propagator.prune(part):
                cases.append(Case(pruned, representative))
        return cases

    def follow(self, plan: Plan) -> None:
        self.plan, self._pace = plan, Pace(plan, self.model.has_helpers)
        self.leaders: Sequence[Leader] = plan.strategy or ()

    def stream(self, task: Task, deadline: Deadline, capacity: int, finish: Finish) -> Stream:
        started, size, effort = monotonic(), 0, Effort()
        found: list[Witness] = []
        channel = Channel(listing=bool(capacity or task.known))
        work = channel.run(lambda own: self.solve(task, channel, own, effort), deadline)
        try:
            with closing(work) as lists:
                for new in lists:
                    if task.known:
                        new = [witness for witness in new if self._mask(witness) not in task.known]
                    found += new
                    size += sum(map(len, new)) + len(new)
                    yield Batch(task.case, new, effort=effort)
                    if size > HELD or 0 < capacity <= len(found):
                        raise Cancelled("full")
        except Cancelled:
            # A solver cannot say what it has left, so the smaller tasks skip what it has found.
            rest = self._split(task._replace(known=task.known.union(map(self._mask, found))))
            finish(Outcome(found, 0, rest, monotonic() - started, effort, channel.counted))
        else:
            finish(Outcome(found, channel.counted, (), monotonic() - started, effort))
            yield Batch(task.case, (), channel.counted)

    def _mask(self, witness: Witness) -> int:
        """The solution's shown variables."""
        return mask_of(witness) & self._shown

    def _split(self, task: Task, head: float = 0) -> list[Task]:
        """Smaller tasks, if there can be any. With `head`: about that fraction, and the rest."""
        parts = [(task.part, 1.0)]
        while len(parts) == 1 and (more := self._propagator.split(parts[0][0], head)) is not None:
            parts = more
        total, (_, share, case, known, *_) = sum(weight for _, weight in parts), task
        return [
            Task(part, share * weight / total, case, frozenset(filter(part.holds, known)))
            for part, weight in parts
        ]

    def divide(self, task: Task, remaining: float, width: int) -> list[Task]:
        head = self._pace.head(task, remaining, width)
        return self._split(task, head) if head else [task]

    def seconds_for(self, task: Task, time_slice: float) -> float:
        # A task with no variable left to split on must be finished, however long that takes.
        splits = self._shown & ~(task.part.true | task.part.banned)
        return self._pace.patience if splits else math.inf

    def learn(self, task: Task, outcome: Outcome) -> None:
        self._pace.learn(task, outcome)

    def samples(self, deadline: Deadline, seed: int) -> Iterator[tuple[float, float]]:
        group, cases = self.plan.group, self.plan.cases
        if isinstance(group, Group):
            return self._dives(cases, self.weight, deadline, seed)
        # A solution's weight would take all its images, so the count is sampled with no breaking.
        whole = self._dives([Case(self.plan.part)], lambda key: 1, deadline, seed)
        both = zip(self._dives(cases, lambda key: 0, deadline, seed), whole, strict=False)
        return ((seconds, count) for (seconds, _), (_, count) in both)

    def weight(self, key: Key) -> float:
        """How many of all solutions this one stands for, if the group is listed."""
        return self._census.weight(key, self._is_leader)

    @cached_property
    def _census(self) -> ListedCensus:
        assert isinstance(self.plan.group, Group)
        return ListedCensus(self.plan.group, self.plan.cases)

    def _is_leader(self, key: Key) -> bool:
        assignment = Assignment(key, self.model.variables)
        return all(leader.holds(assignment) for leader in self.leaders)

    def _dives(
        self, cases: Sequence[Case], weight: Callable[[Key], float], deadline: Deadline, seed: int
    ) -> Iterator[tuple[float, float]]:
        """Solves random small parts, and scales each up by the odds against picking it."""
        from random import Random

        rng = Random(seed)
        # A part of this share should be solved in this many seconds. Both adapt to what happens.
        small, patience = 1.0, max(deadline.remaining() / _SAMPLES, IDLE)
        last_call = Deadline(deadline.remaining() + HANDING_ON)
        while True:
            case = rng.randrange(len(cases))
            task, seconds, count = Task(cases[case].part, 1 / len(cases), case), 0.0, 0.0
            while True:
                if task.share <= small:
                    outcome = self.run(task, Deadline(patience, last_call), UNLIMITED)
                    if not outcome.rest:
                        keys = (tuple(members(self._mask(found))) for found in outcome.found)
                        seconds, count = outcome.seconds, sum(map(weight, keys))
                        small *= 2 if outcome.seconds < patience / _QUICK else 1
                        break
                    small = task.share / _SHRINK
                if not (smaller := self._split(task)):
                    break
                if len(smaller) == 1:
                    small, patience = max(small, task.share), patience * 2
                task = rng.choice(smaller)
                if task.share < _LEAST_SHARE or last_call.reason():
                    return
            yield seconds / task.share, count / task.share
            if deadline.reason():
                return

    def corrected(self, seconds: Range, solutions: Range, trial: Trial) -> Range:
        # Each small part pays for a solver's start, which a real run does far less often.
        low, likely, high = seconds.low / _LOW_MARGIN, seconds.likely, seconds.high * _HIGH_MARGIN
        if trial.distinct >= _TRUSTED:  # and later solutions may come up to twice as fast
            pace = (trial.seconds - trial.build_seconds) / trial.all
            low, likely = min(low, pace * solutions.low / 2), min(likely, pace * solutions.likely)
        elif self.model.has_helpers:  # each part also has to learn about them afresh
            low = 0
        return Range(low, likely, high)
