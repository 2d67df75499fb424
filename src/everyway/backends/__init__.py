"""The ways to search. A back end knows no family, and a search imports no solver but through it."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from everyway.backends.engine import Count, Engine, Histogram
    from everyway.families.puzzle import Puzzle
    from everyway.games.puzzle import GamePuzzle
    from everyway.games.states.graph import StateGraph, Survey
    from everyway.modelling.model import Model
    from everyway.modelling.parts import Part
    from everyway.symmetry.group import Group

#: Each is a folder here, with a `BACKEND` in its `__init__.py` and an `ENGINE` in its `engine.py`.
BACKENDS = ("cpsat", "sat", "dfs", "native", "clasp")


class Backend:
    """What a back end declares about itself. None of it needs its solver, which is slow to load."""

    name: str
    #: `auto` takes the back end of the lowest rank that suits the puzzle.
    rank: int
    #: The choices for `solver`, the default first.
    solvers: Sequence[str] = ()
    #: It searches the model, and so can take parts of it: jobs, checkpoints and narrowed questions.
    reads_model = True
    #: Asked for any solution with a preference, it gives the best that it can find.
    minimises = False
    #: It is so fast on what suits it that a long run on another back end should name it.
    is_specialist = False
    #: About the seconds that loading its solver takes, which a count without listing would save.
    loading_seconds = 0.015
    #: Its `count` takes any model.
    sweeps = False
    #: It solves a game by a search of its states, with `graph`, and needs no model for that.
    explores = False

    def missing(self) -> str | None:
        """What to install, if the back end cannot run here."""
        return None

    def objection(self, puzzle: "Puzzle", encoding: str | None) -> str | None:
        """Why it cannot take the puzzle, or None if it can."""
        return None

    def suits(self, puzzle: "Puzzle", encoding: str | None) -> bool:
        """Whether it is likely to be faster on the puzzle than the back ends of higher rank."""
        return not self.objection(puzzle, encoding)

    def problem(self, puzzle: "Puzzle", encoding: str | None) -> Any:
        """All that its engine may know of the puzzle."""
        return puzzle.model(encoding)

    def count(self, model: "Model", group: "Group", part: "Part", memory_mb: int) -> "Count | None":
        """A way to count the model without listing, even if it objects to the puzzle."""
        return None

    def histogram(self, model: "Model", weights: Sequence[int]) -> "Histogram | None":
        """A way to count an exact cover by weight, with one weight for each variable, from 0."""
        return None

    def graph(self, game: "GamePuzzle", survey: "Survey") -> "StateGraph":
        """A new search of the game's states."""
        raise NotImplementedError

    def engine(self, problem: Any) -> "Engine":
        """A new engine for the problem. The first one loads the solver."""
        return self.load()(problem)

    def load(self) -> "Callable[[Any], Engine]":
        """The class of its engine, with the solver loaded."""
        kind: Callable[[Any], Engine] = import_module(f"{__name__}.{self.name}.engine").ENGINE
        return kind


def backend_named(name: str) -> Backend:
    backend: Backend = import_module(f"{__name__}.{name}").BACKEND
    return backend


def all_backends() -> list[Backend]:
    return list(map(backend_named, BACKENDS))
