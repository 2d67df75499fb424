"""Runs all tasks on one program, under assumptions, so that clasp keeps what it has learnt.

To count under symmetry without seeing the solutions, it finds only the least member of each orbit.
Those that equal none of their images stand for full orbits, and are one case. The few symmetric
ones are a second case over the same part, and are listed.
"""

from collections.abc import Sequence
from contextlib import suppress

from everyway.backends.channel import Channel
from everyway.backends.clasp.program import Program
from everyway.backends.engine import Monitor, wants_depth
from everyway.backends.paced import Paced
from everyway.backends.plan import Effort, Plan, Task
from everyway.modelling.model import Model
from everyway.modelling.numbering import Key
from everyway.support.bits import members
from everyway.support.cancelling import Cancelled, Deadline
from everyway.symmetry.breaking import Case, leaders
from everyway.symmetry.group import Group

_MOST_COMPARED = 30_000  # variables times symmetries; more would slow the search beyond the gain
_SYMMETRIC_SHARE = 0.02  # a guess at their part of the work


class ClaspEngine(Paced):
    counts_unseen = True

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._idle: list[Program] = []  # each thread takes one for the time of a task

    def settle(self, plan: Plan, monitor: Monitor) -> Plan:
        is_new, plan = not plan.settled, super().settle(plan, monitor)
        group, shown = plan.group, self.model.shown
        if not isinstance(group, Group):
            return plan
        if (
            is_new
            and plan.may_use_symmetry
            and not (plan.listing or wants_depth(plan))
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
        found, is_all = program.clasp.solve(assumptions, emit, deadline, effort)
        channel.counted = 0 if emit else found
        if not is_all:
            raise Cancelled(deadline.reason() or "memory")
        if not deadline.reason():  # a stop that came too late for this search would end the next
            self._idle.append(program)

    def _program(self) -> Program:
        with suppress(IndexError):
            return self._idle.pop()
        return Program(self.model, self.leaders)

    def weight(self, key: Key) -> float:
        if _parts_by_symmetry(self.plan.cases):
            return len(self.plan.group.members(key))
        return super().weight(key)


def _parts_by_symmetry(cases: Sequence[Case]) -> bool:
    """Whether they are the solutions without a symmetry and those with one.

    A checkpoint stores only the cases, and no other way of breaking gives two the same part.
    """
    return len(cases) == 2 and cases[0].part == cases[1].part


ENGINE = ClaspEngine
