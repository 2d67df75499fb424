"""The engine of clasp. It runs all tasks on one program, so that clasp keeps what it has learnt.

To count under symmetry without listing, it finds only the least member of each orbit, in two cases
over the same part. The first has the solutions that equal none of their images. Each of those
stands for a full orbit, so they are only counted. The second has the few others, which are listed.
"""

from collections.abc import Sequence
from contextlib import suppress

from everyway.backends.channel import Channel
from everyway.backends.clasp.program import Program
from everyway.backends.engine import Monitor, has_large_group
from everyway.backends.plan import Effort, Plan, Task
from everyway.backends.solver import SplittingEngine
from everyway.modelling.problem import Problem
from everyway.support.bits import members
from everyway.support.cancelling import Cancelled, Deadline
from everyway.symmetry.breaking import Case, leaders

# The two cases compare every solution with every image. With more variables times symmetries than
# this, that slows the search by more than it gains.
_MOST_COMPARED = 30_000
# Symmetric solutions are rare, so their case is assumed to be this share of the other's work.
_SYMMETRIC_SHARE = 0.02


class ClaspEngine(SplittingEngine):
    """An engine that gives clasp each task as a set of assumptions."""

    counts_unseen = True

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._idle: list[Program] = []  # programs not in use; a thread takes one for each task

    def settle(self, plan: Plan, monitor: Monitor) -> Plan:
        is_new = not plan.settled
        plan = super().settle(plan, monitor)
        group, shown = plan.group.listed, self.problem.shown
        if not group:
            return plan
        if (
            is_new
            and plan.may_use_symmetry
            and not (plan.listing or has_large_group(plan))
            and not all(case.representative for case in plan.cases)
            and len(group) * len(shown) <= _MOST_COMPARED
        ):
            cases = [Case(plan.part, representative=True), Case(plan.part)]
            plan = plan.with_cases(cases, [1, _SYMMETRIC_SHARE])
        if _parts_by_symmetry(plan.cases):
            return plan._replace(strategy=leaders(group, plan.part, shown, whole=True))
        return plan

    def solve(self, task: Task, channel: Channel, deadline: Deadline, effort: Effort) -> None:
        program, cases = self._program(), self.plan.cases
        effort.add(Effort(program.variables, program.clasp.rules))
        assumptions = [*members(task.part.true), *(-v for v in members(task.part.banned))]
        if _parts_by_symmetry(cases):
            assumptions.append(-program.ties if cases[task.case].representative else program.ties)
        emit = channel.put if channel.listing else None
        found, is_all = program.clasp.solve(
            assumptions, emit, deadline, effort, self._sizer.most_solutions
        )
        channel.counted = 0 if emit else found
        if not is_all:
            raise Cancelled(deadline.reason() or "memory")
        # A program is not reused after a stop, since a late interrupt would end its next search.
        if not deadline.reason():
            self._idle.append(program)

    def _program(self) -> Program:
        with suppress(IndexError):
            return self._idle.pop()
        return Program(self.problem, self.leaders)


def _parts_by_symmetry(cases: Sequence[Case]) -> bool:
    """Whether these are the two cases: the solutions without a symmetry, and those with one.

    A checkpoint stores only the cases, so this is read from them. No other way of breaking the
    symmetry makes two cases with the same part.
    """
    return len(cases) == 2 and cases[0].part == cases[1].part


ENGINE = ClaspEngine
