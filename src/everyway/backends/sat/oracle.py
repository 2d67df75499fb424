"""A SAT solver that is asked many questions about one growing set of constraints."""

from collections.abc import Iterable, Sequence

from pysat.solvers import Solver as PySat

from everyway.backends.sat.loop import is_satisfiable
from everyway.modelling.cnf import Encoder
from everyway.modelling.constraints import Compound, Constraint, Gates
from everyway.modelling.problem import Problem
from everyway.support.cancelling import Deadline, cancellable

# Most questions are settled by propagation alone, and this solver takes least time for a call.
_SOLVER = "glucose4"


class Oracle:
    """A solver that starts with a problem's constraints. It must not run on the main thread."""

    def __init__(self, problem: Problem, deadline: Deadline) -> None:
        self._solver = PySat(name=_SOLVER)
        self._deadline = deadline
        self._variables = problem.variables
        self.add(problem.constraints, problem.compounds)

    def variable(self) -> int:
        """Returns a new variable."""
        self._variables += 1
        return self._variables

    def add(self, constraints: Iterable[Constraint], compounds: Iterable[Compound] = ()) -> None:
        gates = Gates(self._variables)
        gates.constraints += constraints
        for compound in cancellable(compounds):
            gates.require(compound)
        encoder = Encoder(gates.variables)
        add = self._solver.solver.add_clause
        for clause in cancellable(encoder.clauses(gates.constraints)):
            add(clause)
        self._variables = encoder.variables

    def solution(self, assumptions: Sequence[int]) -> set[int] | None:
        """Returns the true variables of a solution in which these literals hold, if any."""
        if not is_satisfiable(self._solver, self._deadline, assumptions):
            return None
        return {literal for literal in self._solver.get_model() if literal > 0}
