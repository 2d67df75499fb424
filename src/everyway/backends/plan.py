"""The plain data of a search: its plan, the tasks into which that is divided, and their outcomes.

A *part* is the set of solutions in which some variables are fixed (see modelling/parts.py). A plan
lists *cases*, which are parts that together keep at least one solution of each orbit under the
symmetries (see symmetry/breaking.py). Each case starts as one *task*. A task that is stopped early
hands back the rest of its work as smaller tasks. No solution belongs to two tasks, so a search is
complete exactly when no task is left.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from everyway.modelling.parts import Part
from everyway.modelling.search_constraints import Preference
from everyway.modelling.terms import Term
from everyway.symmetry.breaking import Case
from everyway.symmetry.census import Counts
from everyway.symmetry.group import TRIVIAL, SymmetryGroup

#: A solution as a solver gives it: all true variables in rising order, helper variables included.
Witness = tuple[int, ...]

#: Whole orbits that were counted and not listed: a statistic's value or 0, and the three counts.
Tallied = tuple[int, int, int, int]

#: Stands for "no limit" as a number of solutions. It still fits a 64-bit integer.
UNLIMITED = 10**18
#: Seconds for which to wait for a solution before progress is reported anyway.
IDLE_SECONDS = 0.1


class Plan(NamedTuple):
    """Everything that is decided about a search before it runs.

    The package `everyway.search` fills in the first set of fields from the user's options, which
    makes a *draft*. An engine then *settles* the draft by filling in the second set.
    """

    backend: str
    solver: str | None = None
    group: SymmetryGroup = TRIVIAL
    part: Part = Part()  # the part of the search space that is to be searched
    pruning: bool = True  # variables that are in no solution may be ruled out before the search
    may_use_symmetry: bool = False  # the symmetries are proved, and pruning is on
    may_count_first: bool = False  # no solution is wanted, so a count without listing will do
    listing: bool = True  # every solution must be handed over, and not only counted
    has_bound: bool = False  # a constraint holds an objective at or near its optimum
    preference: Preference | None = None  # which solutions are better, if only one is wanted
    statistic: Sequence[Term] = ()  # a sum by whose values the solutions are counted, if any
    limit: int | None = None  # the user wants no more than this many solutions
    memory_mb: int = 1
    jobs: int = 1
    in_parts: bool = False  # the user asked for jobs, a checkpoint or a cluster
    on_cluster: bool = False
    filter: Any = None  # a `Filter` of engine.py, if each solution must pass a further test

    settled: bool = False  # the cases are final
    cases: Sequence[Case] = ()
    shares: Sequence[float] = ()  # an estimate of each case's fraction of the work
    is_orderly: bool = False  # the engine itself keeps only the least member of each orbit
    strategy: Any = None  # whatever else the engine has chosen
    counts: Counts | None = None  # the answer, if it was found while planning

    @property
    def has_workers(self) -> bool:
        """Whether tasks run side by side."""
        return self.jobs > 1 or self.on_cluster

    def with_cases(self, cases: Sequence[Case], weights: Sequence[float] = ()) -> "Plan":
        """Returns the settled plan. `weights` are the cases' relative sizes, by default equal."""
        weights = weights or [1] * len(cases)
        total = sum(weights)
        return self._replace(settled=True, cases=cases, shares=[w / total for w in weights])


class Task(NamedTuple):
    """A piece of a search that is still to be done."""

    part: Part = Part()
    share: float = 1.0  # an estimate of its fraction of the whole search
    case: int = 0  # the index in `Plan.cases` of the case in which it lies
    #: Solutions in the part that a stopped task has already handed over, and that must be skipped.
    #: Each is a bit mask of its true shown variables.
    reported: frozenset[int] = frozenset()
    #: Solutions that the plan's filter has yet to test. If there are any, the task only tests them.
    unjudged: Sequence[Witness] = ()
    #: The task is slow and cannot be divided, so it runs after all others.
    is_hard: bool = False


@dataclass
class Effort:
    """A solver's statistics. A figure that the solver does not give is None.

    The first three are the size of the largest problem that it got. The last two are totals over
    all calls of the solver.
    """

    variables: int | None = None
    constraints: int | None = None
    clauses: int | None = None
    conflicts: int | None = None
    decisions: int | None = None

    def add(self, other: "Effort") -> None:
        """Adds the statistics of another call of the solver."""
        for name, figure in vars(other).items():
            if figure is not None:
                so_far = getattr(self, name) or 0
                is_sum = name in ("conflicts", "decisions")
                setattr(self, name, so_far + figure if is_sum else max(so_far, figure))


class Outcome(NamedTuple):
    """What came of running a task.

    Each new solution of the task is in exactly one of `found`, `counted`, `tally` and `rest`.
    """

    found: Sequence[Witness] = ()
    counted: int = 0  # the number of solutions that were counted and not listed
    rest: Sequence[Task] = ()  # the tasks that are left to do in its place; none if it finished
    seconds: float = 0.0
    effort: Effort | None = None
    #: Solutions of `rest` that were counted before the stop. They serve only as a lower bound.
    lower_bound: int = 0
    #: The results of the plan's filter, as lists and numbers that a checkpoint can store.
    verdicts: Any = None
    #: The task needs more memory than this run has, so it stays undone.
    is_stuck: bool = False
    tally: Sequence[Tallied] = ()


class Batch(NamedTuple):
    """Some solutions of one case, on their way from an engine to be counted and shown.

    `found`, `counted` and `tally` are as in `Outcome`. An empty one lets the reader show progress.
    """

    case: int = 0
    found: Sequence[Witness] = ()
    counted: int = 0
    tally: Sequence[Tallied] = ()
    # An engine that plays the puzzle's rules knows the next three as well.
    moves: tuple[Any, ...] | None = None  # the moves that reach the batch's one solution
    states: int | None = None  # the number of states that it has visited so far
    orders: int | None = None  # the number of move orders, once the search has ended
    effort: Effort | None = None  # the running task's statistics, for a reader that stops here
    # A filter gives these two in place of `found`.
    verdicts: Any = None
    unjudged: Sequence[Witness] = ()  # solutions that it had not judged when the search stopped
