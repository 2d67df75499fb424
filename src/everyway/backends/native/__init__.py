"""Our own compiled code: two searches, and two ways to count without listing.

The *kernel* is the search for exact covers. cover.hpp defines its terms, kernel.py wraps it,
planner.py chooses how it branches, and engine.py runs it. The folder `domains` has the search for
any model. The folders `frontier` and `components` have the counts. The methods
below import these only when they are called, so that a run loads just the code that it uses.
"""

from collections.abc import Sequence
from contextlib import suppress

from everyway.backends.counting import CompiledBackend, Count, FirstEngine, Ranking, Weigher
from everyway.backends.engine import Engine, Monitor
from everyway.backends.formulation import Formulation
from everyway.backends.plan import Plan
from everyway.modelling.colours import NoCover
from everyway.modelling.covers import is_plain_cover
from everyway.modelling.problem import Problem
from everyway.symmetry.group import TRIVIAL, SymmetryGroup


class _Native(CompiledBackend):
    """The back end `native`, which searches any model whose numbers fit 64 bits."""

    name = "native"
    counts_by_value = True

    def objection(self, formulation: Formulation) -> str | None:
        why = formulation.widths.why_overflowing
        return why and f"{why} and in native; use clasp or sat"

    def engine(self, problem: Problem) -> Engine:
        return (
            super().engine(problem)
            if is_plain_cover(problem)
            else self.first_engine(problem).best()
        )

    def engine_for(self, plan: Plan, problem: Problem) -> Engine:
        return self.first_engine(problem, plan.group) if plan.is_orderly else self.engine(problem)

    def first_engine(self, problem: Problem, group: SymmetryGroup = TRIVIAL) -> FirstEngine:
        from everyway.backends.native.domains.engine import DomainEngine

        return DomainEngine(problem, group)

    def counter(self, problem: Problem, plan: Plan) -> Count | None:
        from everyway.backends.native.frontier.counting import counter_for

        return counter_for(problem, plan)

    def ranking(
        self, problem: Problem, memory_mb: int, monitor: Monitor, *, alone: bool
    ) -> Ranking | None:
        from everyway.backends.native.frontier.counting import counter_for
        from everyway.backends.native.kernel import Kernel

        kernel = None
        with suppress(NoCover):
            kernel = Kernel(problem)
        count = counter_for(problem, Plan(self.name, memory_mb=memory_mb), kernel)
        return count.ranking(monitor, alone=alone) if count else None

    def weigher(self, problem: Problem, weights: Sequence[int]) -> Weigher:
        from everyway.backends.native.histogram import NativeWeigher

        return NativeWeigher(problem, weights)


BACKEND = _Native()
