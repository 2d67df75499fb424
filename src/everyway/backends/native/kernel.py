"""The Python side of the compiled search for exact covers, which is called the kernel.

In the kernel's terms, a problem's variables are *options* and its constraints are *items*. One call
of the search is a *slice*. If that stops early, it returns a *trail*, which is the path from the
root of the search tree to the node that it had reached.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, ParamSpec, TypeVar

from everyway.backends.native._kernel import Cover, Searcher
from everyway.backends.plan import Task
from everyway.modelling.covers import as_cover
from everyway.modelling.parts import Part, Propagator, Row
from everyway.modelling.problem import Problem
from everyway.support import background
from everyway.support.bits import mask_of
from everyway.support.cancelling import cancellable
from everyway.support.errors import InputError
from everyway.symmetry.breaking import Case

#: The algorithms. FEWEST branches on the item with the fewest options. The two scans fill
#: the first open item of a fixed order, and only they have a cache.
FEWEST, SCAN, GREEDY_SCAN = ALGORITHMS = range(3)

#: The kernel returns to Python after this long, so that a deadline or Ctrl-C is noticed soon.
SLICE_SECONDS = 0.1
TOO_LARGE = "the model is too large for the native back end"

# A scan's cache begins to save time in a search of this length.
_CACHE_PAYS_SECONDS = 0.4
# A search that is n times that long gets n to this power times faster, as fitted to measurements.
_CACHE_POWER = 0.3
# A search of this length fills the cache. In one n times as long, the power is divided by sqrt(n).
_CACHE_FULL_SECONDS = 60
# Listing one solution and comparing it with its images in Python takes about this long.
_SECONDS_TO_COMPARE = 2e-5
# At this rate, most nodes of a search lead to a solution.
_DENSE_SOLUTIONS_PER_SECOND = 3e5
# With this many variables and constraints, a call may take so long that it needs its own thread.
_LARGE_PROBLEM = 20_000
# One random path costs about (the number of constraints + this overhead) squared.
_PATH_OVERHEAD = 100
# All paths of an estimate may cost this much. Only very deep trees get fewer paths for that reason,
# and there the choice of algorithm is seldom a close one.
_ESTIMATE_BUDGET = 10**8

#: Where a slice stopped, and what it returns. _kernel.pyi describes both.
Trail = Sequence[tuple[int, list[int], int, int]]
Slice = tuple[int, list[tuple[int, ...]], Trail | None, int]

P = ParamSpec("P")
T = TypeVar("T")


class Strategy(NamedTuple):
    """A choice of cases and of a search algorithm, with estimates of what it would take."""

    cases: Sequence[Case]
    algorithm: int = FEWEST
    seconds: Sequence[float] = ()  # for each case, without a cache
    solutions: float = 0
    compared: float = 0  # how many of those Python must compare with their images

    @property
    def cost(self) -> float:
        """The total seconds. A cache gains more as a search grows, until it is full."""
        power = 0.0
        if self.algorithm != FEWEST:
            overflow = max(sum(self.seconds), _CACHE_FULL_SECONDS) / _CACHE_FULL_SECONDS
            power = _CACHE_POWER / overflow**0.5
        search = sum(s / max(s / _CACHE_PAYS_SECONDS, 1) ** power for s in self.seconds)
        return search + self.compared * _SECONDS_TO_COMPARE

    def expecting(self, solutions: float) -> "Strategy":
        """Returns a copy whose `compared` is at least what this many solutions would give."""
        timed_cases = zip(self.cases, self.seconds, strict=True)
        comparing = sum(seconds for case, seconds in timed_cases if not case.representative)
        share = comparing / (sum(self.seconds) or 1)
        return self._replace(compared=max(self.compared, share * solutions))

    @property
    def is_dense(self) -> bool:
        """Whether most nodes lead to solutions."""
        return self.solutions > _DENSE_SOLUTIONS_PER_SECOND * sum(self.seconds)


class Kernel:
    """A problem that has been rewritten as an exact cover and loaded into the compiled search."""

    def __init__(self, problem: Problem) -> None:
        self.original = problem
        # `colours` gives any helpers their values (see modelling/colours.py). `_is_literal` says
        # that the problem was already written as a cover.
        self.problem, self.colours, self._is_literal = as_cover(problem)
        self.cover = Cover(problem.variables, cancellable(self.problem.constraints))

    @property
    def suits_frontier(self) -> bool:
        """Whether the frontier counter's pass for covers should be tried.

        It is not if an item only has a lower bound. The pass for any model then has fewer states,
        since it stops counting once that bound is met.
        """
        rows = self.problem.constraints
        return self._is_literal and not any(low and high == len(xs) > low for xs, low, high in rows)

    def call(self, function: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
        """Calls the kernel. For a large problem it uses another thread, so a stop need not wait."""
        call = partial(function, *arguments, **keywords)
        large = self.problem.variables + len(self.problem.constraints) >= _LARGE_PROBLEM
        return background.call(call) if large else call()

    def searcher(self, part: Part, algorithm: int, cache_bytes: int = 0) -> Searcher:
        """Returns a searcher that uses the algorithm, or FEWEST if that cannot take the part."""
        for choice in (algorithm, FEWEST):
            with suppress(NotImplementedError):
                return self.call(Searcher, self.cover, part, choice, cache_bytes)
        raise InputError(TOO_LARGE)

    def search(self, searcher: Searcher, algorithm: int, part: Part, *limits: Any) -> Slice:
        """Searches the part for one slice, with a new searcher if the given one cannot take it."""
        result = self.call(searcher.search, part, *limits)
        result = result or self.call(self.searcher(part, algorithm).search, part, *limits)
        assert result
        return result

    def estimate(self, searcher: Searcher, paths: int, seed: int = 0) -> tuple[float, float]:
        """Estimates the seconds without a cache and the solutions, from this many random paths."""
        affordable = _ESTIMATE_BUDGET // (len(self.problem.constraints) + _PATH_OVERHEAD) ** 2
        return self.call(searcher.estimate, max(1, min(paths, affordable)), seed)


class CoverPropagator(Propagator):
    """A propagator that has the compiled code do its slow steps: making masks, and pruning."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        super().__init__(kernel.problem)

    def _find_rows(self) -> list[Row]:
        rows = self._kernel.problem.constraints
        if not self._is_affordable(len(rows)):
            return []
        both = zip(self._kernel.cover.masks(), rows, strict=True)
        return [
            Row(mask, low, high, xs) for mask, (xs, low, high) in both if not mask & ~self.shown
        ]

    def prune(self, part: Part) -> Part | None:
        if not self.rows or (narrowed := self.propagate(part)) is None:
            return self.propagate(part)
        dead = self._kernel.call(self._kernel.cover.dead, narrowed)
        return self.propagate(narrowed._replace(banned=narrowed.banned | mask_of(dead)))


def remainder(task: Task, trail: Trail) -> Iterator[Task]:
    """Yields what a slice left: the later branches at each level, and then the node it reached."""
    (true, banned), share, case, *_ = task
    for chosen, done, left, branches in trail:
        banned |= mask_of(done)
        share /= branches
        if left:
            yield Task(Part(true, banned | 1 << chosen), share * left, case)
        true |= 1 << chosen if chosen else 0  # option 0 stands for a branch that takes no option
    yield Task(Part(true, banned), share, case)
