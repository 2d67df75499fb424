"""Ganak, a model counter, as a second opinion on a count. It cannot list solutions.

Its cache tells components apart by their hashes, so a count is wrong with a tiny probability. Its
command has a switch against that, but its Python package has none. So `auto` never uses it.
"""

from importlib.util import find_spec

from everyway.backends.counting import Count, CountingBackend
from everyway.backends.formulation import Formulation
from everyway.modelling.parts import Part
from everyway.modelling.problem import Problem
from everyway.symmetry.group import Group


class _Ganak(CountingBackend):
    """The back end `ganak`, which counts any model as clauses."""

    name = "ganak"
    lists = False

    def missing(self) -> str | None:
        advice = (
            'the back end ganak needs its extra; run pip install ".[ganak]" in everyway\'s folder'
        )
        return None if find_spec("pyganak") else advice

    def objection(self, formulation: Formulation) -> str | None:
        advice = "use one that searches, such as auto"
        return (
            super().objection(formulation)
            or f"the back end ganak cannot list solutions or find an optimum; {advice}"
        )

    def load(self) -> None:
        """Imports nothing, since Ganak runs in a process of its own."""

    def counter(self, problem: Problem, group: Group, part: Part, memory_mb: int) -> Count:
        from everyway.backends.ganak.counting import GanakCount

        return GanakCount(problem, group, part, memory_mb)


BACKEND = _Ganak()
