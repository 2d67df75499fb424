"""Has Ganak count the solutions, and those that each class of symmetries fixes.

It notices no stop and keeps to no limit on memory, so it runs in a child process that can be ended.
"""

from collections.abc import Sequence
from contextlib import suppress

from everyway.backends.counting import Count
from everyway.backends.engine import Monitor
from everyway.modelling.cnf import Clause, Encoder
from everyway.modelling.definitions import fixing_clauses
from everyway.modelling.lowering import lower
from everyway.modelling.parts import Part
from everyway.modelling.problem import Problem
from everyway.support.background import on_stop
from everyway.support.cancelling import Cancelled, cancellable
from everyway.support.errors import ResourceError
from everyway.support.extras import require_extra
from everyway.support.memory import SolverMemory
from everyway.support.processes import Child, ChildDied
from everyway.symmetry.burnside import ConjugacyClass, by_burnside
from everyway.symmetry.census import Counts

_CAVEAT = "Ganak trusts hashes, so there is a tiny probability that its count is wrong"


class GanakCount(Count):
    """A count by Ganak. It cannot pause, so it ignores its patience."""

    def __init__(
        self, problem: Problem, classes: Sequence[ConjugacyClass], part: Part, memory_mb: int
    ) -> None:
        self._problem = problem
        self._classes = classes
        self._part = part
        self._memory_mb = memory_mb

    def counts(self, patience: float, monitor: Monitor) -> Counts:
        monitor.note(_CAVEAT)
        problem = lower(self._problem)
        encoder = Encoder(problem.variables)
        clauses = list(cancellable(encoder.clauses(problem.constraints)))
        memory = SolverMemory(self._memory_mb)

        def must_stop() -> bool:
            return bool(monitor.deadline.reason()) or memory.is_exceeded()

        with suppress(ChildDied), Child(quiet=True) as child, on_stop(must_stop, child.kill):
            child.create(_Formula, encoder.variables, problem.shown, clauses)
            fixed: list[int] = []
            for symmetry, _, _ in self._classes:
                if fixed[:1] != [0]:
                    fixed.append(child.call(_Formula.count, fixing_clauses(self._part, symmetry)))
            return by_burnside(self._classes, fixed)
        monitor.deadline.check()
        if memory.is_exceeded():
            raise Cancelled("memory")
        raise ResourceError("Ganak's process died; memory may have run out")


class _Formula:
    """The object in the child process that holds the clauses."""

    def __init__(self, variables: int, shown: Sequence[int], clauses: list[Clause]) -> None:
        require_extra("ganak", "the back end ganak", "pyganak")
        self._variables = variables
        self._shown = shown
        self._clauses = clauses

    def count(self, further: list[Clause]) -> int:
        import pyganak

        # One more variable is shown and made true, so that the list of shown ones is never empty.
        extra = self._variables + 1
        clauses = [*self._clauses, *further, [extra]]
        if not all(clauses):
            return 0
        counter = pyganak.Counter()
        counter.new_vars(extra)
        counter.add_clauses(list(map(list, clauses)))
        counter.set_sampling_set([*self._shown, extra])
        return int(counter.count())
