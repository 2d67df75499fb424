"""CP-SAT, set up to enumerate.

With several workers, or with an objective, it loses solutions and still reports success. So no
parameter is passed through from a user, and parallel runs split the model instead.
"""

from bisect import bisect_right
from itertools import compress

# cp_model.py wraps this module, and its import of pandas takes longer than most of our searches.
from ortools.sat.python import cp_model_helper as cp

from everyway.backends.solver import Emit, Solver
from everyway.modelling.cnf import Blocker
from everyway.modelling.model import Constraint
from everyway.modelling.parts import Subproblem
from everyway.support.background import on_stop
from everyway.support.cancelling import Cancelled, Deadline
from everyway.support.errors import CheckFailed

_PARAMETERS = """
    enumerate_all_solutions: true
    num_workers: 1
    catch_sigint_signal: false
    search_branching: FIXED_SEARCH
    cp_model_presolve: false
    symmetry_level: 0
    linearization_level: 0
    cp_model_probing_level: 0
    use_sat_inprocessing: false
"""

# CP-SAT cannot project, so free helpers repeat a solution. After this many repeats it is cheaper
# to forbid what was found and start again.
_REPEATS = 20
_BATCH = 50_000  # variables that are declared between two checks of the deadline


class _Collector(cp.SolutionCallback):
    """Emits each new solution, and stops the solver once too many have been repeats."""

    def __init__(self, problem: Subproblem, emit: Emit) -> None:
        super().__init__()
        self._shown, self._emit = problem.shown, emit
        # Reading past the last value would throw a C++ exception, which is slow.
        self._variables = range(1, problem.variables + 1)
        self._seen: set[tuple[int, ...]] = set()
        self.unblocked: list[tuple[int, ...]] = []
        self.repeats = 0

    def OnSolutionCallback(self) -> None:
        # The values are a view that must not outlive the response.
        response = self.Response()  # type: ignore[no-untyped-call]
        true = list(compress(self._variables, response.solution))
        key = tuple(true[: bisect_right(true, self._shown)])
        if key not in self._seen:
            self._seen.add(key)
            self.unblocked.append(key)
            self._emit(true)
        else:
            self.repeats += 1
            if self.repeats >= _REPEATS:
                self.StopSearch()


class CpSat(Solver):
    def enumerate(self, problem: Subproblem, emit: Emit, deadline: Deadline) -> None:
        proto = cp.CpModelProto()
        for start in range(0, problem.variables, _BATCH):
            deadline.check()
            _parse(proto, "variables { domain: [0, 1] }" * min(_BATCH, problem.variables - start))
        _parse(proto, "search_strategy { domain_reduction_strategy: SELECT_MAX_VALUE }")
        proto.search_strategy[0].variables.extend(list(range(problem.shown)))
        for constraint in problem.constraints:
            deadline.check()
            _add(proto, constraint)
        blocker = Blocker(problem.constraints, range(1, problem.shown + 1))
        collector = _Collector(problem, emit)
        while True:
            response = _solve(proto, collector, deadline)
            if response.status in (cp.CpSolverStatus.OPTIMAL, cp.CpSolverStatus.INFEASIBLE):
                return
            deadline.check()
            if response.status == cp.CpSolverStatus.MODEL_INVALID:
                raise CheckFailed(f"CP-SAT refuses the model: {response.solution_info}")
            if collector.repeats < _REPEATS:
                raise Cancelled("memory")  # the one limit of its own that it has
            for key in collector.unblocked:
                clause = blocker.clause(key)
                _add(proto, Constraint(tuple(clause), 1, max(len(clause), 1)))
            collector.unblocked, collector.repeats = [], 0


def _parse(message: cp.CpModelProto | cp.SatParameters, text: str) -> None:
    """Adds fields to the message, from their text format."""
    if not message.merge_text_format(text):
        raise _unsuitable(f"our {type(message).__name__}")


def _unsuitable(what: str) -> CheckFailed:
    """The error for a version of OR-Tools that rejects or ignores a setting."""
    return CheckFailed(
        f"this OR-Tools does not take {what}, so CP-SAT could lose solutions; "
        "install the version that everyway asks for, or use --backend sat"
    )


def _add(proto: cp.CpModelProto, constraint: Constraint) -> None:
    """Adds the constraint in the most specific form that CP-SAT has for it."""
    literals, low, high = constraint
    references = [literal - 1 if literal > 0 else literal for literal in literals]
    target = proto.constraints.add()
    if low == 1 and high >= len(literals):
        target.bool_or.literals.extend(references)
    elif high == 1:
        (target.exactly_one if low else target.at_most_one).literals.extend(references)
    else:
        negated = sum(literal < 0 for literal in literals)
        target.linear.vars.extend([abs(literal) - 1 for literal in literals])
        target.linear.coeffs.extend([1 if literal > 0 else -1 for literal in literals])
        target.linear.domain.extend([low - negated, high - negated])


def _solve(proto: cp.CpModelProto, found: _Collector, deadline: Deadline) -> cp.CpSolverResponse:
    """Runs CP-SAT once, with one worker that enumerates, until it ends or is stopped."""
    parameters = cp.SatParameters()
    _parse(parameters, _PARAMETERS)
    if parameters.num_workers != 1 or not parameters.enumerate_all_solutions:
        raise _unsuitable("one worker that enumerates")
    solver = cp.SolveWrapper()
    solver.set_parameters(parameters)
    solver.add_solution_callback(found)
    try:
        with on_stop(deadline, solver.stop_search):
            response: cp.CpSolverResponse = solver.solve(proto)
            return response
    finally:
        solver.clear_solution_callback(found)


ENGINE = CpSat
