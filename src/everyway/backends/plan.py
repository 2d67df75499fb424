"""The plain data of a search: its plan, the tasks into which it falls, and what comes of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from everyway.modelling.constraints import Preference
from everyway.modelling.parts import Part
from everyway.modelling.rules import Move
from everyway.symmetry.breaking import Case
from everyway.symmetry.census import Counts
from everyway.symmetry.group import TRIVIAL
from everyway.symmetry.large import AnyGroup

Witness = tuple[int, ...]  # a solution: the true variables, helpers included, in order

UNLIMITED = 10**18  # as a number of solutions
IDLE = 0.1  # seconds without a solution, after which an empty batch lets progress be shown


class Plan(NamedTuple):
    """A search drafts it from what the user asks, and an engine settles the rest."""

    backend: str
    solver: str | None = None
    group: AnyGroup = TRIVIAL
    part: Part = Part()
    pruning: bool = True
    may_use_symmetry: bool = False  # the group is proven, and pruning is on
    may_count_first: bool = False  # planning may find the counts, since no solution is wanted
    listing: bool = True  # every solution must be seen
    has_aim: bool = False  # a constraint holds an objective at or near its optimum
    preference: Preference | None = None  # if any one solution will do, which is better
    limit: int | None = None
    memory_mb: int = 1
    jobs: int = 1
    in_parts: bool = False  # the user asked for jobs, a checkpoint or a cluster
    on_cluster: bool = False
    sifting: Any = None  # how to take each solution apart, if only those that come apart count

    settled: bool = False  # the cases are final
    cases: Sequence[Case] = ()
    shares: Sequence[float] = ()  # a guess at each case's fraction of the work
    strategy: Any = None  # the back end's own choices
    counts: Counts | None = None  # if planning found them, nothing is left to execute

    @property
    def has_workers(self) -> bool:
        """Whether tasks run side by side."""
        return self.jobs > 1 or self.on_cluster

    def with_cases(self, cases: Sequence[Case], weights: Sequence[float] = ()) -> "Plan":
        """The settled plan. With no weights, each case is taken to be as much work as another."""
        weights = weights or [1] * len(cases)
        return self._replace(settled=True, cases=cases, shares=[w / sum(weights) for w in weights])


class Task(NamedTuple):
    """A part that is still to be searched."""

    part: Part = Part()
    share: float = 1.0  # a guess at its fraction of the whole search
    case: int = 0  # the number of the case that it lies in
    known: frozenset[int] = frozenset()  # its solutions that were already reported, as masks
    waiting: Sequence[Witness] = ()  # in place of a part: assemblies that are yet to be sifted
    is_hard: bool = False  # that is one assembly, whose search is long


@dataclass
class Effort:
    """What a solver was given in its largest call, and the work of all calls. None is unknown."""

    variables: int | None = None
    constraints: int | None = None
    clauses: int | None = None
    conflicts: int | None = None
    decisions: int | None = None

    def add(self, other: "Effort") -> None:
        """Takes in that of another call."""
        for name, theirs in vars(other).items():
            if theirs is not None:
                own, is_work = getattr(self, name) or 0, name in ("conflicts", "decisions")
                setattr(self, name, own + theirs if is_work else max(own, theirs))


class Sifted(NamedTuple):
    """Assemblies, by whether they come apart."""

    # Each as it was found, its least image, and the slides that take that apart.
    apart: Sequence[tuple[Witness, Witness, Sequence[Any]]] = ()
    locked: Sequence[Witness] = ()
    counted: int = 0  # locked ones that are not listed
    undecided: Sequence[Witness] = ()  # when the search ends

    @classmethod
    def joined(cls, several: Sequence["Sifted"]) -> "Sifted":
        apart = [entry for own in several for entry in own.apart]
        locked = [witness for own in several for witness in own.locked]
        return cls(apart, locked, sum(own.counted for own in several))


class Outcome(NamedTuple):
    """`found`, `counted` and the solutions of `rest` are a task's new solutions, once each."""

    found: Sequence[Witness] = ()
    counted: int = 0  # solutions that were not listed
    rest: Sequence[Task] = ()
    seconds: float = 0.0
    effort: Effort | None = None
    glimpsed: int = 0  # solutions of `rest` that it counted, which serve only as a lower bound
    sifted: Sifted | None = None
    is_stuck: bool = False  # the task needs more memory, so this run cannot do it


class Batch(NamedTuple):
    """Solutions of one case, on their way to be decoded. An empty one shows that work goes on."""

    case: int = 0
    found: Sequence[Witness] = ()
    counted: int = 0
    # An engine that plays the rules also knows these.
    moves: tuple[Move, ...] | None = None  # that reach the one solution
    states: int | None = None  # visited so far
    orders: int | None = None  # of moves that solve the puzzle, once all are known
    effort: Effort | None = None  # of a task that is still running, for a reader that ends it here
    sifted: Sifted | None = None
