"""The interface between `Search` and the ways of finding a puzzle's solutions.

Each way is a subclass of `Method`, and a puzzle's `search_method` is the dotted name of the one to
use. This folder has the subclass that searches a model. The others are in `games` and `solids`, and
are imported only through that name.
"""

from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import NamedTuple

from everyway.backends import Backend
from everyway.backends.plan import Plan
from everyway.families.puzzle import Puzzle, Solution, require
from everyway.families.standin import Unread
from everyway.families.statistics import HasStatistics
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.search.decoding import Decoder
from everyway.search.figures import AssemblyFigures, GameFigures
from everyway.search.options import Options
from everyway.search.progress import ProgressMonitor
from everyway.support.cancelling import Cancelled
from everyway.support.names import imported
from everyway.symmetry.census import Census, Counts
from everyway.symmetry.tally import Tally

Solutions = Generator[Solution, None, None]


class Request(NamedTuple):
    """The settings of one search, which a `Method` is given together with the puzzle."""

    options: Options
    monitor: ProgressMonitor  # receives progress and notes, and holds the deadline
    listing: bool = True  # False if the solutions need only be counted
    #: If given, only this part of the model's solutions is searched, and symmetry is not used.
    within: Part | None = None
    #: A decoder that the caller already has. Reusing it saves computing the symmetry group again.
    decoder: Decoder | None = None
    by: str | None = (
        None  # the name of a statistic, if the counts are wanted for each of its values
    )

    @property
    def wants_solutions(self) -> bool:
        """Whether each solution must be yielded. A count with a limit needs them to stop at it."""
        return self.listing or self.options.limit is not None


@dataclass
class Findings:
    """The results that a method has so far. `Search.result` is a snapshot of them."""

    #: The puzzle, with whatever the method has fixed in it, such as its optimum.
    searched: Puzzle
    backend: str
    solver: str | None
    encoding: str | None = None  # which of the puzzle's models was searched, if it has several
    counts: Census | Counts = Counts()  # noqa: RUF009
    #: False if the symmetry group is too large to use. Only the total, `counts.all`, is then known.
    counts_orbits: bool = True
    group_order: int | None = None  # if the symmetries were found in the model
    tally: Tally[int] = field(default_factory=Tally)  # if the request names a statistic
    best: int | None = None  # the best value of the objective that some solution is known to have
    reason: str | None = None  # why there is no solution
    states: int | None = None  # the number of states visited, if the search plays moves
    orders: int | None = None  # the number of move sequences that solve the puzzle, if it is known
    game: GameFigures | None = None
    taken_apart: AssemblyFigures | None = None
    #: The last plan and the last model that an engine was given.
    plan: Plan | None = None
    model: Model | None = None

    def use(self, backend: Backend, solver: str | None) -> None:
        """Records the back end and the solver in use. None means the back end's default solver."""
        self.backend = backend.name
        self.solver = solver or next(iter(backend.solvers), None)


class Method(ABC):
    """A way of finding the solutions of one puzzle. Creating it must be quick."""

    def __init__(self, puzzle: Puzzle, request: Request) -> None:
        self.puzzle = puzzle
        self.request = request
        self.options = request.options
        self.monitor = request.monitor
        self.findings = Findings(puzzle, self.options.backend, None)
        if named := self.options.named_backend:
            self.findings.use(named, self.options.solver)

    @abstractmethod
    def solutions(self) -> Solutions:
        """Yields each solution that is wanted, and keeps `findings` up to date.

        It returns only if the counts are then complete, and raises Cancelled otherwise.
        """

    def explain_absence(self) -> None:  # noqa: B027
        """Adds to `findings.reason`, after a complete search has found no solution."""

    def faster_backend(self) -> str | None:
        """Returns a back end to recommend to a user who has been waiting for some time."""
        return None

    def _count_only_all(self, why: object) -> None:
        """Records that the symmetry group cannot be used, and tells the user so."""
        self.findings.counts_orbits = False
        self.monitor.note(f"{self.puzzle.name}: {why}, so only `all` is counted")


class OutOfTime(Method):
    """The method of a puzzle that could not even be read within the time limit."""

    def __init__(self, puzzle: Puzzle, request: Request) -> None:
        super().__init__(puzzle, request)
        self.findings.taken_apart = AssemblyFigures() if self.options.take_apart else None

    def solutions(self) -> Solutions:
        raise Cancelled("time-limit")


def method_for(puzzle: Puzzle, request: Request) -> Method:
    """Returns the method that the puzzle names, ready to run."""
    if request.by is not None and not isinstance(puzzle, Unread):
        require(puzzle, HasStatistics, "a count by a statistic is for packings and for models")
    method: Method = imported(puzzle.search_method)(puzzle, request)
    return method
