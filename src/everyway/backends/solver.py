"""The engines of general solvers, such as CP-SAT.

Such a solver cannot say what it has left when it is stopped. So its engine gives it the search in
small tasks, and splits a task that takes too long. plan.py defines tasks, cases and parts.
"""

import math
from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from functools import cached_property, partial
from time import perf_counter

from everyway.backends.channel import Channel
from everyway.backends.engine import (
    Engine,
    Finish,
    Monitor,
    Stream,
    has_large_group,
    symmetry_breaker,
)
from everyway.backends.plan import Batch, Effort, Outcome, Plan, Task, Witness
from everyway.backends.sizing import MOST_STORED_VARIABLES, TaskSizer
from everyway.modelling.constraints import Compound
from everyway.modelling.parts import Propagator, Subproblem, subproblem
from everyway.modelling.problem import Problem
from everyway.modelling.search_constraints import Leader
from everyway.support.bits import mask_of, members
from everyway.support.cancelling import Cancelled, Deadline
from everyway.support.memory import SolverMemory
from everyway.symmetry.breaking import TWICE, Case, leaders
from everyway.symmetry.deep import deep_cases

Emit = Callable[[Sequence[int]], None]  # the callback that gets each solution's true variables

# Compound constraints are decomposed again for each case. With more cases than this for each
# symmetry, that costs more than breaking the symmetry saves.
_MOST_CASES_PER_SYMMETRY = 4


class GeneralEngine(Engine):
    """An engine for any problem, which plans how to break its symmetry."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._shown = mask_of(problem.shown)

    @cached_property
    def _propagator(self) -> Propagator:
        return Propagator(self.problem)

    def settle(self, plan: Plan, monitor: Monitor) -> Plan:
        """Breaks the symmetry by cases or, where that gives only one, by lex-leader constraints."""
        if not plan.settled:
            plan = plan.with_cases(self._cases(plan, monitor))
        wants_first_solution = plan.limit and not plan.has_bound
        group = plan.group.listed
        if group and plan.may_use_symmetry and len(plan.cases) == 1 and not wants_first_solution:
            return plan._replace(strategy=leaders(group, plan.cases[0].part, self.problem.shown))
        return plan

    def _cases(self, plan: Plan, monitor: Monitor) -> list[Case]:
        """Returns the plan's cases, without those that pruning shows to be empty."""
        is_plain = not (self.problem.compounds or self.problem.has_helpers)
        if len(plan.group) == 1 and (self.resumable or not is_plain):  # Pruning would not pay.
            return [Case(plan.part, representative=True)]
        if not (breaking := symmetry_breaker(plan, self._propagator)):
            return []
        breaker, pivots = breaking
        if has_large_group(plan):
            return deep_cases(breaker)
        most = _MOST_CASES_PER_SYMMETRY * len(plan.group) if self.problem.compounds else math.inf
        if not pivots or len(pivots[0]) > most or breaker.is_dense(pivots[0]):
            return breaker.whole()
        cases = []
        for part, representative in breaker.cases(pivots[0], TWICE):
            monitor.deadline.check()
            if pruned := self._propagator.prune(part):
                cases.append(Case(pruned, representative))
        return cases


class SplittingEngine(GeneralEngine):
    """An engine that splits the search into tasks of a few seconds. A subclass writes `solve`."""

    @abstractmethod
    def solve(self, task: Task, channel: Channel, deadline: Deadline, effort: Effort) -> None:
        """Puts each solution of the task that satisfies `self.leaders` into the channel, once.

        It runs on a thread of its own, and raises Cancelled if it stops before the end. In either
        event, it adds the solver's statistics to `effort`.
        """

    def follow(self, plan: Plan) -> None:
        self.plan = plan
        self._sizer = TaskSizer(plan, self.problem)
        self._memory = SolverMemory(plan.memory_mb)
        #: Lex-leader constraints, which keep only solutions that come no later than their images.
        self.leaders: Sequence[Leader] = plan.strategy or ()

    def stream(self, task: Task, deadline: Deadline, capacity: int, finish: Finish) -> Stream:
        started = perf_counter()
        effort = Effort()
        found: list[Witness] = []
        stored_variables, most = 0, self._sizer.most_solutions or capacity
        # Solutions that were reported earlier can be skipped only if the solver lists them.
        channel = Channel(listing=bool(capacity or task.reported))
        solve = partial(self.solve, task, channel, effort=effort)
        try:
            with closing(channel.run(solve, deadline)) as lists:
                for new in lists:
                    if task.reported:
                        new = [w for w in new if self.shown_mask(w) not in task.reported]
                    found += new
                    stored_variables += sum(map(len, new)) + len(new)
                    yield Batch(task.case, new, effort=effort)
                    if stored_variables > MOST_STORED_VARIABLES or 0 < most <= len(found):
                        raise Cancelled("full")
                    if self._memory.is_exceeded():
                        raise MemoryError
        except Cancelled:
            # The smaller tasks search the whole part again, and skip what has been found.
            reported = task.reported.union(map(self.shown_mask, found))
            rest = self.split(task._replace(reported=reported))
            finish(Outcome(found, 0, rest, perf_counter() - started, effort, channel.counted))
        else:
            finish(Outcome(found, channel.counted, (), perf_counter() - started, effort))
            yield Batch(task.case, (), channel.counted)

    def shown_mask(self, witness: Witness) -> int:
        """Returns the solution's true shown variables as a bit mask."""
        return mask_of(witness) & self._shown

    def split(self, task: Task, fraction: float = 0) -> list[Task]:
        """Divides the task into smaller ones. One task comes back if no variable is left to fix.

        No task comes back if propagation shows that there is no solution. With a `fraction`, it
        makes as few tasks as it can, and the first is about that fraction of the whole.
        """
        parts = [(task.part, 1.0)]
        while len(parts) == 1:  # A split into one part has only fixed a forced variable.
            if (smaller := self._propagator.split(parts[0][0], fraction)) is None:
                break
            parts = smaller
        total = sum(weight for _, weight in parts)
        tasks = []
        for part, weight in parts:
            reported = frozenset(filter(part.holds, task.reported))
            tasks.append(Task(part, task.share * weight / total, task.case, reported))
        return tasks

    def divide(self, task: Task, remaining: float, workers: int) -> list[Task]:
        fraction = self._sizer.fraction_to_run(task, remaining, workers)
        return self.split(task, fraction) if fraction else [task]

    def seconds_for(self, task: Task, time_slice: float) -> float:
        # A task with no variable left to branch on must be finished, however long that takes.
        can_split = self._shown & ~(task.part.true | task.part.banned)
        return self._sizer.time_limit if can_split else math.inf

    def learn(self, task: Task, outcome: Outcome) -> None:
        self._sizer.learn(task, outcome)


class SolverEngine(SplittingEngine):
    """An engine whose solver starts afresh on each task. A subclass writes `enumerate`."""

    #: The kinds of compound constraint that the solver takes whole. All others are decomposed.
    takes: Collection[type] = ()

    @abstractmethod
    def enumerate(
        self, problem: Subproblem, emit: Emit, deadline: Deadline, effort: Effort
    ) -> None:
        """Calls `emit` once for each solution, with its true variables in rising order.

        It raises Cancelled if it stops before the end. In either event, it adds the solver's
        statistics to `effort`.
        """

    def solve(self, task: Task, channel: Channel, deadline: Deadline, effort: Effort) -> None:
        further: list[Compound] = list(self.leaders)
        if self.plan.preference:
            further.append(self.plan.preference)
        # The subproblem renumbers the undecided variables. `original[v]` is the old number of v.
        problem, original = subproblem(self.problem, task.part, further)
        fixed = members(task.part.true)
        is_renumbered = original != list(range(self.problem.variables + 1))

        def emit(true: Sequence[int]) -> None:
            true = true[: bisect_right(true, problem.variables)]  # decomposing may have added some
            if is_renumbered:
                true = sorted([*fixed, *map(original.__getitem__, true)])
            channel.put(tuple(true))

        self.enumerate(problem.lowered(self.takes), emit, deadline, effort)
