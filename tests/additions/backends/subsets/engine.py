"""As a `SolverEngine` it gains symmetry breaking, jobs, checkpoints and estimates."""

from itertools import product

from everyway.backends.solver import SolverEngine


class Subsets(SolverEngine):
    releases_gil = False

    def enumerate(self, problem, emit, deadline, effort):
        seen = set()  # helpers may complete one solution in several ways
        for literals in product(*[(v, -v) for v in range(1, problem.variables + 1)]):
            deadline.check()
            true, shown = set(literals), literals[: problem.shown]
            if shown not in seen and all(
                low <= len(true.intersection(own)) <= high for own, low, high in problem.constraints
            ):
                seen.add(shown)
                emit([literal for literal in literals if literal > 0])


ENGINE = Subsets
