"""CP-SAT, set up to enumerate.

With several workers, or with an objective, it loses solutions and still reports success. So no
parameter is passed through from a user, and parallel runs split the model instead. It gets an
objective only when it is asked for one solution. Presolve stays off, since version 9.15 is reported
to find some solvable models infeasible with it.
"""

from bisect import bisect_right

from ortools.sat.python import cp_model_helper as cp

from everyway.backends.cpsat.plain import PlainTranslation, parse, unsuitable
from everyway.backends.plan import Effort
from everyway.backends.solver import Emit, SolverEngine
from everyway.modelling.blocking import Blocker
from everyway.modelling.constraints import Constraint
from everyway.modelling.parts import Subproblem
from everyway.support.background import on_stop
from everyway.support.cancelling import Cancelled, Deadline
from everyway.support.errors import CheckFailed

_PARAMETERS = """
    enumerate_all_solutions: true
    num_workers: 1
    catch_sigint_signal: false
    cp_model_presolve: false
    symmetry_level: 0
    linearization_level: 0
    cp_model_probing_level: 0
    use_sat_inprocessing: false
"""
_MINIMISING = "enumerate_all_solutions: false search_branching: AUTOMATIC_SEARCH"
_COMPLETE = (cp.CpSolverStatus.OPTIMAL, cp.CpSolverStatus.INFEASIBLE)

# CP-SAT reports a solution once for each way to set its helper variables. After this many repeats,
# it is cheaper to forbid the solutions that were found and to start again.
_MOST_REPEATS = 20


class _Collector(cp.SolutionCallback):
    """A callback that emits each new solution, and stops the solver after too many repeats."""

    def __init__(self, shown: int, translation: PlainTranslation, emit: Emit) -> None:
        super().__init__()
        self._shown = shown
        self._translation = translation
        self._emit = emit
        self._seen: set[tuple[int, ...]] = set()
        self.unblocked: list[tuple[int, ...]] = []
        self.repeats = 0

    def OnSolutionCallback(self) -> None:
        true = self._translation.true_variables(self.Response())  # type: ignore[no-untyped-call]
        key = tuple(true[: bisect_right(true, self._shown)])
        if key not in self._seen:
            self._seen.add(key)
            self.unblocked.append(key)
            self._emit(true)
        else:
            self.repeats += 1
            if self.repeats >= _MOST_REPEATS:
                self.StopSearch()


class PlainCpSatEngine(SolverEngine):
    """An engine for CP-SAT that decomposes every compound constraint. engine.py builds on it."""

    translation = PlainTranslation

    def enumerate(
        self, problem: Subproblem, emit: Emit, deadline: Deadline, effort: Effort
    ) -> None:
        translation = self.translation(problem)
        proto = translation.proto
        parameters = _parameters(_fills_a_board(problem), self.plan.has_bound)
        effort.add(Effort(len(proto.variables), len(proto.constraints)))
        if proto.has_objective():  # one good solution is wanted, even from a run that is cut short
            parse(parameters, _MINIMISING)
            response = _solve(proto, parameters, None, deadline, effort)
            if response.status in (cp.CpSolverStatus.OPTIMAL, cp.CpSolverStatus.FEASIBLE):
                emit(translation.true_variables(response))
            if response.status not in _COMPLETE:
                raise Cancelled(deadline.reason() or "memory")
            return
        collector = _Collector(problem.shown, translation, emit)
        blocker = Blocker(problem.constraints, range(1, problem.shown + 1))
        while True:
            response = _solve(proto, parameters, collector, deadline, effort)
            if response.status in _COMPLETE:
                return
            deadline.check()
            if collector.repeats < _MOST_REPEATS:
                raise Cancelled("memory")  # no other limit is set that could have stopped it
            for key in collector.unblocked:
                clause = blocker.clause(key)
                translation.add(Constraint(tuple(clause), 1, max(len(clause), 1)))
            collector.unblocked, collector.repeats = [], 0


def _fills_a_board(problem: Subproblem) -> bool:
    """Whether the problem is mostly a series of choices, such as a piece for each cell.

    Taking those in the author's order is then several times faster than CP-SAT's own search. On
    anything else, that order can be hopeless. A graph colouring mostly forbids pairs instead.
    """
    rows = problem.constraints
    pairs = sum(len(literals) == 2 and low < high for literals, low, high in rows)
    if problem.compounds or (problem.shown == problem.variables and 2 * pairs > len(rows)):
        return False
    chosen = {x for literals, low, high in rows if low == high for x in literals}
    return 2 * sum(0 < x <= problem.shown for x in chosen) > problem.shown


def _parameters(has_fixed_order: bool, has_bound: bool) -> cp.SatParameters:
    """Returns the settings for one worker that enumerates, with a search that suits the problem."""
    parameters = cp.SatParameters()
    parse(parameters, _PARAMETERS + "search_branching: FIXED_SEARCH" * has_fixed_order)
    # A linear relaxation makes each solution ten times dearer. But without one, CP-SAT is lost on a
    # bound that few solutions reach, as in a knapsack, a shortest tour or the most bishops.
    parameters.linearization_level = int(has_bound)
    if parameters.num_workers != 1 or not parameters.enumerate_all_solutions:
        raise unsuitable("one worker that enumerates")
    return parameters


def _solve(
    proto: cp.CpModelProto,
    parameters: cp.SatParameters,
    found: _Collector | None,
    deadline: Deadline,
    effort: Effort,
) -> cp.CpSolverResponse:
    """Runs CP-SAT once, until it ends or is stopped."""
    solver = cp.SolveWrapper()
    solver.set_parameters(parameters)
    if found:
        solver.add_solution_callback(found)
    try:
        with on_stop(deadline.reason, solver.stop_search):
            response: cp.CpSolverResponse = solver.solve(proto)
    finally:
        if found:
            solver.clear_solution_callback(found)
    if response.status == cp.CpSolverStatus.MODEL_INVALID:
        raise CheckFailed(f"CP-SAT refuses the model: {response.solution_info}")
    effort.add(Effort(conflicts=response.num_conflicts, decisions=response.num_branches))
    return response
