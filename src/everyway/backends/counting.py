"""The interface of a counter, which counts a problem's solutions without listing them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from everyway.backends import Backend
from everyway.backends.engine import Engine, Monitor
from everyway.backends.plan import Plan
from everyway.modelling.numbering import Key
from everyway.modelling.problem import Problem
from everyway.symmetry.census import Counts
from everyway.symmetry.group import TRIVIAL, SymmetryGroup

#: All solutions in a fixed order: their number, and a function from a position to the solution.
Ranking = tuple[int, Callable[[int], Key]]


class Count(ABC):
    """A count without listing, which can pause and go on later.

    Nothing tells in advance whether such a count is quick. So it gets a time budget in seconds,
    called its *patience*, and pauses as soon as it looks like exceeding that.
    """

    #: A budget in seconds that is enough for an easy problem of this size, and too short to notice.
    trial = 0.0
    #: Whether some way of counting was given up because its states did not fit in memory.
    out_of_memory = False

    @abstractmethod
    def counts(self, patience: float, monitor: Monitor) -> Counts | None:
        """Returns the three counts, or None if it pauses. Earlier calls may use up the patience."""

    def guess(self, monitor: Monitor) -> float:
        """Returns about how many solutions there are, or 0 if it cannot tell."""
        return 0

    def ranking(self, monitor: Monitor, *, alone: bool = False) -> Ranking | None:
        """Returns all solutions in a fixed order, or None if they should be listed instead.

        `alone` says that the caller cannot list them, so it must try even if they are few.
        """
        return None


class CountingBackend(Backend, ABC):
    """A back end that can count any model without listing, even one that its engine cannot take."""

    #: Whether it can count by a plan's statistic. It then gives `CountsByValue`.
    counts_by_value = False

    @abstractmethod
    def counter(self, problem: Problem, plan: Plan) -> Count | None:
        """Returns an unstarted count, or None if its sums, tables or classes are too many."""


class CompiledBackend(CountingBackend, ABC):
    """The back end that `auto` starts with. It can also search, and can estimate a search."""

    @abstractmethod
    def ranking(
        self, problem: Problem, memory_mb: int, monitor: Monitor, *, alone: bool
    ) -> Ranking | None:
        """Does what `Count.ranking` does, with the kind of count that suits the problem."""

    @abstractmethod
    def first_engine(self, problem: Problem, group: SymmetryGroup = TRIVIAL) -> "FirstEngine":
        """Returns an engine for any problem, which is quick to make and has `expected` set.

        Given a group, its search is orderly. If that is not the plan's group, it can only count.
        """

    @abstractmethod
    def weigher(self, problem: Problem, weights: Sequence[int]) -> "Weigher":
        """Returns a `Weigher` for an exact cover, in which variable v has weight `weights[v]`."""


class FirstEngine(Engine):
    """An engine that has estimated its search as it was made, and may know of a better one."""

    @abstractmethod
    def best(self) -> Engine:
        """Returns itself, or an engine for its problem that is slower to make but faster to run."""

    @abstractmethod
    def orderly(self, plan: Plan, monitor: Monitor) -> "FirstEngine":
        """Returns an engine with an orderly search if that suits the plan's group, else itself."""


class Weigher(Engine):
    """An engine that only counts how many solutions have each sum of their variables' weights."""

    #: An estimate of the seconds that its search takes on one core.
    seconds: float

    @abstractmethod
    def counts(self) -> dict[int, int]:
        """Returns the number of solutions of each weight, once all tasks have been run."""
