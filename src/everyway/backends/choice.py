"""Names the back ends, and makes the one that is asked for."""

from typing import TYPE_CHECKING, NamedTuple

from everyway.modelling.model import Model

if TYPE_CHECKING:
    from everyway.backends.engine import Engine

BACKENDS = ("auto", "cpsat", "sat", "dfs", "native")

# Each is tested against brute force. Of PySAT's others, kissat crashes when it is given a clause
# after a solve, lingeling cannot be stopped, and the maple family crashes or crawls.
SOLVERS = ("cadical195", "cadical153", "glucose4", "gluecard4", "minicard", "minisat22")


class Recipe(NamedTuple):
    """All that it takes to make an engine, here or in another process."""

    backend: str
    solver: str
    memory_mb: int
    model: Model

    def engine(self, threads: int = 1) -> "Engine":
        if self.backend == "cpsat":
            from everyway.backends.cpsat import CpSat

            return CpSat(self.model)
        if self.backend == "sat":
            from everyway.backends.sat import Sat

            return Sat(self.model, self.solver)
        from everyway.backends.native.engine import Native

        return Native(self.model, self.memory_mb, threads)

    def portable(self) -> "Recipe":
        """Without the labels, which a worker has no use for and might not be able to unpickle."""
        model = Model()
        model.labels = [None] * len(self.model.labels)
        model.shown, model.constraints = self.model.shown, self.model.constraints
        return self._replace(model=model)
