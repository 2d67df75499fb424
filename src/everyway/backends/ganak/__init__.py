"""Ganak, a model counter, as a second opinion on a count. It cannot list solutions.

Its cache tells components apart by their hashes, so a count is wrong with a tiny probability. Its
command has a switch against that, but its Python package has none. So `auto` never uses it.
"""

from importlib.util import find_spec

from everyway.backends.counting import Count, CountingBackend
from everyway.backends.formulation import Formulation
from everyway.backends.plan import Plan
from everyway.modelling.problem import Problem
from everyway.support.extras import missing_extra


class _Ganak(CountingBackend):
    """The back end `ganak`, which counts any model as clauses."""

    name = "ganak"
    lists = False

    def missing(self) -> str | None:
        return None if find_spec("pyganak") else missing_extra("ganak", "the back end ganak")

    def objection(self, formulation: Formulation) -> str | None:
        advice = "use one that searches, such as auto"
        return (
            super().objection(formulation)
            or f"the back end ganak cannot list solutions or find an optimum; {advice}"
        )

    def load(self) -> None:
        """Imports nothing, since Ganak runs in a process of its own."""

    def counter(self, problem: Problem, plan: Plan) -> Count | None:
        from everyway.backends.ganak.counting import GanakCount
        from everyway.symmetry.burnside import conjugacy_classes

        classes = conjugacy_classes(plan.group)
        return GanakCount(problem, classes, plan.part, plan.memory_mb) if classes else None


BACKEND = _Ganak()
