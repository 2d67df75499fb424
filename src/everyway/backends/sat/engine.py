"""The engine of the SAT solvers.

They hold Python's global lock while they solve. So a large problem is solved in a child process,
which a stop can end at any moment.
"""

from contextlib import suppress

from everyway.backends.plan import Effort
from everyway.backends.sat.loop import enumerate_here
from everyway.backends.solver import Emit, SolverEngine
from everyway.modelling.cnf import counter_size
from everyway.modelling.constraints import Constraint
from everyway.modelling.parts import Subproblem
from everyway.modelling.verbs.connected import OneRegion
from everyway.support.background import on_stop
from everyway.support.cancelling import Deadline, cancellable
from everyway.support.errors import ResourceError
from everyway.support.processes import Child, ChildDied, report

# From about this many clauses, even a few conflicts can hold the lock for most of a second.
_LARGE_CLAUSES = 400_000
# Constraints are sent this many at a time, because pickling all at once could not be stopped.
_CONSTRAINTS_PER_MESSAGE = 10_000


class SatEngine(SolverEngine):
    """An engine that finds one solution after another, and forbids each with a clause."""

    releases_gil = False
    takes = (OneRegion,)  # See cuts.py.

    def enumerate(
        self, problem: Subproblem, emit: Emit, deadline: Deadline, effort: Effort
    ) -> None:
        clauses = sum(counter_size(c) + 1 for c in cancellable(problem.constraints))
        run = _enumerate_in_child if clauses >= _LARGE_CLAUSES else enumerate_here
        run(self.plan.solver, problem, emit, deadline, effort)


def _enumerate_in_child(
    solver: str | None, problem: Subproblem, emit: Emit, deadline: Deadline, effort: Effort
) -> None:
    def receive(message: Effort | list[int]) -> None:
        if isinstance(message, Effort):
            effort.add(message)
        else:
            emit(message)

    with suppress(ChildDied), Child() as child, on_stop(deadline.reason, child.kill):
        child.create(_Job, solver, problem._replace(constraints=[]))
        for start in range(0, len(problem.constraints), _CONSTRAINTS_PER_MESSAGE):
            constraints = problem.constraints[start : start + _CONSTRAINTS_PER_MESSAGE]
            child.call(_Job.add, list(map(tuple, constraints)))
        child.call(_Job.enumerate, on_report=receive)
        return
    deadline.check()
    raise ResourceError("the SAT solver's process died; memory may have run out")


class _Job:
    """The object in the child process that collects the problem's constraints and solves it."""

    def __init__(self, solver: str | None, problem: Subproblem) -> None:
        self._solver = solver
        self._problem = problem

    def add(self, constraints: list[tuple[object, ...]]) -> None:
        self._problem.constraints.extend(map(Constraint._make, constraints))

    def enumerate(self) -> None:
        enumerate_here(self._solver, self._problem, report, Deadline(), _ReportedEffort())


class _ReportedEffort(Effort):
    """Statistics that go straight to the parent, since the child may be killed at any moment."""

    def add(self, other: Effort) -> None:
        report(other)


ENGINE = SatEngine
