"""PySAT: solve, forbid the solution, solve again.

PySAT takes over Ctrl-C only on the main thread, and CaDiCaL cannot be interrupted at all. So it
runs on another thread, a few conflicts at a time, or for a large problem in another process.
"""

from bisect import bisect_right
from collections.abc import Sequence
from time import monotonic
from typing import Any

from everyway.backends.choice import SOLVERS
from everyway.backends.engine import Emit, Problem, Solver, Witness
from everyway.modelling.cnf import Blocker, Encoder, counter_size
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.support.cancelling import Deadline, cancellable

_COUNTS_NATIVELY = ("gluecard4", "minicard")
# From about this many clauses, even a few conflicts can hold the GIL for most of a second.
_LARGE = 400_000


class Sat(Solver):
    releases_gil = False

    def __init__(self, model: Model, solver: str = SOLVERS[0]) -> None:
        super().__init__(model)
        self._name = solver

    def enumerate(self, problem: Problem, emit: Emit, deadline: Deadline) -> None:
        if sum(counter_size(c) + 1 for c in cancellable(problem.constraints)) < _LARGE:
            self.enumerate_here(problem, emit, deadline)
        else:
            from everyway.backends.sat_process import enumerate_apart

            enumerate_apart(self._name, problem, emit, deadline)

    def enumerate_here(self, problem: Problem, emit: Emit, deadline: Deadline) -> None:
        blocker = Blocker(problem.constraints, range(1, problem.shown + 1))
        with self._loaded(problem, deadline) as solver:
            solver.set_phases(range(1, problem.shown + 1))
            while _solve(solver, deadline):
                true = [v for v in (solver.get_model() or ())[: problem.variables] if v > 0]
                emit(true)
                if not (clause := blocker.clause(true[: bisect_right(true, problem.shown)])):
                    return
                solver.add_clause(clause)

    def _loaded(self, problem: Problem, deadline: Deadline) -> Any:
        from pysat.solvers import Solver as PySat

        solver = PySat(name=self._name)
        last = problem.variables + 1  # a model stops at the highest variable that a clause names
        add = solver.solver.add_clause
        add([last])
        as_clauses = []
        for constraint in problem.constraints:
            literals, low, high = constraint
            if self._name in _COUNTS_NATIVELY and high > 1 and (low > 1 or high < len(literals)):
                solver.add_atmost(list(literals), high)
                solver.add_atmost([-literal for literal in literals], len(literals) - low)
            else:
                as_clauses.append(constraint)
        clauses = Encoder(last).clauses(as_clauses)
        for number, clause in enumerate(clauses):
            add(clause)
            if not number % 10_000:
                deadline.check()
        return solver


def _solve(solver: Any, deadline: Deadline, assumptions: Sequence[int] = ()) -> bool:
    conflicts = 300
    while True:
        deadline.check()
        started = monotonic()
        solver.conf_budget(conflicts)
        answer = solver.solve_limited(assumptions)
        if answer is not None:
            return bool(answer)
        conflicts = conflicts * 2 if monotonic() - started < 0.1 else max(conflicts // 2, 50)


class Completer(Sat):
    """Finds values for the helpers, given the shown variables."""

    def __init__(self, model: Model, deadline: Deadline) -> None:
        super().__init__(model)
        problem, self._original = self._within(Part())
        self._solver, self._deadline = self._loaded(problem, deadline), deadline

    def witness(self, key: Sequence[int]) -> Witness | None:
        from concurrent.futures import ThreadPoolExecutor

        true, shown = set(key), enumerate(self.model.shown, 1)
        assumptions = [new if old in true else -new for new, old in shown]
        with ThreadPoolExecutor(1) as thread:
            if not thread.submit(_solve, self._solver, self._deadline, assumptions).result():
                return None
        values = self._solver.get_model()[: self.model.variables]
        return tuple(sorted(self._original[value] for value in values if value > 0))
