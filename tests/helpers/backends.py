"""The back ends that the tests run on, and a helper that reads the counts from a result."""

from everyway.backends import backend_named

SOLVERS = backend_named("sat").solvers
SOLVER_BACKENDS = ["cpsat", "sat", "clasp"]
MODEL_BACKENDS = [*SOLVER_BACKENDS, "native"]
BACKENDS = [*MODEL_BACKENDS, "dfs"]


def counts(result):
    assert result.complete
    return result.all, result.rotations, result.distinct
