"""Enumerates with a PySAT solver: it solves, forbids the solution, and solves again.

PySAT takes over Ctrl-C only on the main thread, and CaDiCaL cannot be interrupted at all. So the
solver runs on another thread, a few conflicts at a time, or for a large problem in another process.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from time import perf_counter
from typing import Any

from pysat.solvers import Solver as PySat

from everyway.backends.plan import Effort, Witness
from everyway.backends.sat import BACKEND
from everyway.backends.sat.cuts import Cutter
from everyway.backends.solver import Emit
from everyway.modelling.blocking import Blocker
from everyway.modelling.cnf import Encoder
from everyway.modelling.parts import Part, Subproblem, subproblem
from everyway.modelling.problem import Problem
from everyway.modelling.verbs.connected import OneRegion
from everyway.support import background
from everyway.support.cancelling import Deadline, cancellable

_COUNTS_NATIVELY = ("gluecard4", "minicard")  # These solvers take "at most k" as it is.

# The number of conflicts in one call of the solver adapts so that a call takes about this long,
# which is how late a stop is noticed.
_CALL_SECONDS = 0.1
# The first call has few conflicts, because nothing is known yet of how long one takes.
_FIRST_CONFLICTS = 300
# With fewer conflicts than this in a call, a solver would spend its time on starting again.
_FEWEST_CONFLICTS = 50


def enumerate_here(
    name: str | None, problem: Subproblem, emit: Emit, deadline: Deadline, effort: Effort
) -> None:
    """Does what `SolverEngine.enumerate` does, with the solver of this name, in this process."""
    blocker = Blocker(problem.constraints, range(1, problem.shown + 1))
    reported = problem.variables - problem.added
    solver, encoder = _loaded(name, problem, effort)
    with solver:
        regions = [compound for compound in problem.compounds if isinstance(compound, OneRegion)]
        cutter = Cutter(solver, regions, encoder)
        solver.set_phases(range(1, problem.shown + 1))
        try:
            while is_satisfiable(solver, deadline):
                values = solver.get_model() or ()
                if cutter.cuts_off(values):
                    continue
                true = [v for v in values[:reported] if v > 0]
                emit(true)
                clause = blocker.clause(true[: bisect_right(true, problem.shown)])
                if not clause:  # an empty clause says that there can be no other solution
                    return
                solver.add_clause(clause)
        finally:
            work = solver.accum_stats()
            effort.add(Effort(conflicts=work["conflicts"], decisions=work["decisions"]))


def _loaded(name: str | None, problem: Subproblem, effort: Effort) -> tuple[Any, Encoder]:
    """Returns a new solver with the problem's plain constraints. `effort` gets its size."""
    solver = PySat(name=name or BACKEND.solvers[0])
    # PySAT reports values only up to the highest variable in a clause, so an extra one comes last.
    last = problem.variables + 1
    add = solver.solver.add_clause
    add([last])
    as_clauses = []
    for constraint in problem.constraints:
        literals, low, high = constraint
        if name in _COUNTS_NATIVELY and high > 1 and (low > 1 or high < len(literals)):
            solver.add_atmost(list(literals), high)
            solver.add_atmost([-literal for literal in literals], len(literals) - low)
        else:
            as_clauses.append(constraint)
    encoder = Encoder(last)
    clauses = 0
    for clause in cancellable(encoder.clauses(as_clauses)):
        add(clause)
        clauses += 1
    native = 2 * (len(problem.constraints) - len(as_clauses))
    effort.add(Effort(encoder.variables - 1, native or None, clauses))
    return solver, encoder


def is_satisfiable(solver: Any, deadline: Deadline, assumptions: Sequence[int] = ()) -> bool:
    """Returns whether there is a solution. It checks the deadline after every few conflicts."""
    conflicts = _FIRST_CONFLICTS
    while True:
        deadline.check()
        started = perf_counter()
        solver.conf_budget(conflicts)
        if (answer := solver.solve_limited(assumptions)) is not None:
            return bool(answer)
        quick = perf_counter() - started < _CALL_SECONDS
        conflicts = conflicts * 2 if quick else max(conflicts // 2, _FEWEST_CONFLICTS)


class Completer:
    """A SAT solver that finds values for a problem's helpers, given its shown variables."""

    def __init__(self, problem: Problem, deadline: Deadline) -> None:
        self._problem = problem
        self._deadline = deadline
        renumbered, self._original = subproblem(problem, Part())
        self._solver, _ = _loaded(None, renumbered.lowered(), Effort())

    def witness(self, key: Sequence[int]) -> Witness | None:
        """Returns all true variables of a solution with just these shown ones, if there is one."""
        true = set(key)
        shown = enumerate(self._problem.shown, 1)
        assumptions = [new if old in true else -new for new, old in shown]
        if not background.call(partial(is_satisfiable, self._solver, self._deadline, assumptions)):
            return None
        values = self._solver.get_model()[: self._problem.variables]
        return tuple(sorted(self._original[value] for value in values if value > 0))
