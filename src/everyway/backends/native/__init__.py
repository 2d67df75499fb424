"""Our own compiled code: a search for exact covers, and a count without listing for any model.

The *kernel* is the compiled search. cover.hpp defines its terms, kernel.py wraps it, planner.py
chooses how it branches, and engine.py runs it. The folder `frontier` has the count. The methods
below import these only when they are called, because the compiled code may not have been built.
"""

from collections.abc import Sequence
from functools import cache

from everyway.backends.counting import Count, CountingBackend, Ranking, Weigher
from everyway.backends.engine import Engine, Monitor
from everyway.modelling.colours import NoCover
from everyway.backends.formulation import Formulation
from everyway.modelling.parts import Part
from everyway.modelling.problem import Problem
from everyway.symmetry.group import TRIVIAL, Group


@cache
def is_built() -> bool:
    """Whether the C++ code was compiled when everyway was installed."""
    try:
        from everyway.backends.native import _kernel  # noqa: F401
        from everyway.backends.native.frontier import _counter  # noqa: F401
    except ImportError:
        return False
    return True


class _Native(CountingBackend):
    """The back end `native`, which lists exact covers and counts any model."""

    name = "native"

    def missing(self) -> str | None:
        advice = "the native back end is not built; install a C++ compiler, then everyway again"
        return None if is_built() else advice

    def objection(self, formulation: Formulation) -> str | None:
        why = formulation.widths.why_overflowing
        return why and f"{why} and in native; use clasp or sat"

    def engine(self, problem: Problem) -> Engine:
        from everyway.backends.native.domains.engine import DomainEngine
        import os
        if os.environ.get("FD"):
            return DomainEngine(problem)
        try:
            return super().engine(problem)
        except NoCover:
            return DomainEngine(problem)

    def counter(self, problem: Problem, group: Group, part: Part, memory_mb: int) -> Count | None:
        from everyway.backends.native.frontier.counting import counter_for

        return counter_for(problem, group, part, memory_mb)

    def ranking(self, problem: Problem, memory_mb: int, monitor: Monitor) -> Ranking | None:
        from everyway.backends.native.frontier.counting import counter_for
        from everyway.backends.native.kernel import Kernel

        count = counter_for(problem, TRIVIAL, Part(), memory_mb, Kernel(problem))
        return count.ranking(monitor) if count else None

    def search_size(self, problem: Problem) -> tuple[float, float]:
        from everyway.backends.native.planner import search_size

        return search_size(problem)

    def weigher(self, problem: Problem, weights: Sequence[int]) -> Weigher:
        from everyway.backends.native.histogram import NativeWeigher

        return NativeWeigher(problem, weights)


BACKEND = _Native()
