"""The back ends, which search a problem for its solutions. They know nothing of puzzles.

Each back end has two classes. Its `Backend` describes it, and is quick to import. Its `Engine` runs
the search. The package `everyway.search` reaches an engine only through a `Backend`, so a solver's
library is imported only when it is used.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from everyway.backends.engine import Engine
    from everyway.backends.formulation import Formulation
    from everyway.backends.plan import Plan

#: Each is a folder here, with a `BACKEND` in its `__init__.py`. One that can search has an `ENGINE`
#: in its `engine.py`.
BACKENDS = ("cpsat", "sat", "dfs", "native", "clasp", "ganak")


class Backend:
    """A description of a back end: what it can take, and how to start its engine."""

    name: str
    #: The choices for the option `solver`. The first is the default.
    solvers: Sequence[str] = ()
    #: True if it searches the puzzle's model (variables and constraints), and False if it plays the
    #: puzzle's rules (states and moves). Only the search of a model can be divided into parts.
    reads_model = True
    #: Whether it can list solutions. If not, it can only count them.
    lists = True
    #: Whether it can minimise a sum, given as a `Preference`, when it is asked for one solution.
    minimises = False
    #: Roughly how many seconds it takes to import its solver.
    loading_seconds = 0.015

    @property
    def is_loaded(self) -> bool:
        """Whether its solver has been imported already."""
        return f"{__name__}.{self.name}.engine" in sys.modules

    def missing(self) -> str | None:
        """Returns what to install, if the back end needs an extra that is not installed."""
        return None

    def objection(self, formulation: "Formulation") -> str | None:
        """Returns why its engine cannot take the puzzle, or None if it can."""
        why = formulation.widths.why_not_searched_as_clauses
        return why and f"{why}; this is too wide for {self.name}, so use cpsat"

    def problem(self, formulation: "Formulation") -> Any:
        """Returns the input for `engine`. By default, it is the variables and the constraints."""
        return formulation.problem

    def load(self) -> Any:
        """Imports the solver, and returns the function that makes its engine, such as a class."""
        return import_module(f"{__name__}.{self.name}.engine").ENGINE

    def engine(self, problem: Any) -> "Engine":
        """Returns a new engine for the problem."""
        engine: Engine = self.load()(problem)
        return engine

    def engine_for(self, plan: "Plan", problem: Any) -> "Engine":
        """Returns a new engine that can follow the plan."""
        return self.engine(problem)


def backend_named(name: str) -> Backend:
    backend: Backend = import_module(f"{__name__}.{name}").BACKEND
    return backend


def all_backends() -> list[Backend]:
    return list(map(backend_named, BACKENDS))
