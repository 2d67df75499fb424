"""The compiled kernel on one model: its searchers, their estimates, and what a search will cost."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, ParamSpec, TypeVar

from everyway.backends.native._kernel import Cover, Searcher
from everyway.backends.plan import Task
from everyway.modelling.covers import as_cover
from everyway.modelling.model import Model
from everyway.modelling.parts import Part, Propagator, Row
from everyway.support import background
from everyway.support.bits import mask_of
from everyway.support.cancelling import cancellable
from everyway.support.errors import InputError
from everyway.symmetry.breaking import Case

#: The methods of search. Only the scans have a cache.
FEWEST, SCAN, GREEDY_SCAN = METHODS = range(3)

SLICE = 0.1  # seconds between two checks of the deadline and of Ctrl-C
TOO_LARGE = "the model is too large for the native back end"

# A cache gains from the first of these seconds of search, and is full at the second. In between it
# divides the time by this power of the search's size, which is a fit. Beyond, the power falls with
# the square root of the size.
_CACHE_PAYS, _CACHE_FULL, _CACHE_POWER = 0.4, 60, 0.3
_COMPARING = 2e-5  # seconds to list one solution, and for Python to compare it with its images
_DENSE = 3e5  # solutions a second, from which most nodes lead to one
_LARGE = 20_000  # variables and constraints, from which one call of the kernel may outlast a stop
# One path of an estimate costs about the square of the constraints plus this overhead, and all
# paths together may cost this much. In a tree so deep that it binds, the choice is seldom close.
_PATH_OVERHEAD, _ESTIMATE_BUDGET = 100, 10**8

Trail = Sequence[tuple[int, list[int], int, int]]
Slice = tuple[int, list[tuple[int, ...]], Trail | None, int]  # as `Searcher.search` describes it

P = ParamSpec("P")
T = TypeVar("T")


class Strategy(NamedTuple):
    """One way to search, with its estimates."""

    cases: Sequence[Case]
    method: int = FEWEST
    seconds: Sequence[float] = ()  # for each case, without a cache
    solutions: float = 0
    compared: float = 0  # of those, the ones that Python must compare with their images

    @property
    def cost(self) -> float:
        """Seconds in all. A cache gains more as a search grows, until it overflows."""
        power = _CACHE_POWER * (_CACHE_FULL / max(sum(self.seconds), _CACHE_FULL)) ** 0.5
        gain = 0 if self.method == FEWEST else power
        search = sum(s / max(s / _CACHE_PAYS, 1) ** gain for s in self.seconds)
        return search + self.compared * _COMPARING

    def expecting(self, solutions: float) -> "Strategy":
        """With its share of these solutions to compare, since its own paths may have met none."""
        both = zip(self.cases, self.seconds, strict=True)
        share = sum(own for case, own in both if not case.representative) / (sum(self.seconds) or 1)
        return self._replace(compared=max(self.compared, share * solutions))

    @property
    def is_dense(self) -> bool:
        """Whether most nodes lead to solutions."""
        return self.solutions > _DENSE * sum(self.seconds)


class Kernel:
    """A model as the kernel's cover: its variables are options, and its constraints items."""

    def __init__(self, model: Model) -> None:
        self.written = model
        self.model, self.colours, self._is_literal = as_cover(model)
        self.cover = Cover(model.variables, cancellable(self.model.constraints))

    @property
    def suits_frontier(self) -> bool:
        """If not, the sweep tells fewer states apart: it stops counting once "at least" is met."""
        rows = self.model.constraints
        return self._is_literal and not any(low and high == len(xs) > low for xs, low, high in rows)

    def call(self, function: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
        """Calls the kernel in such a way that a stop need not wait for it."""
        call = partial(function, *arguments, **keywords)
        large = self.model.variables + len(self.model.constraints) >= _LARGE
        return background.call(call) if large else call()

    def searcher(self, part: Part, method: int, cache_bytes: int = 0) -> Searcher:
        """One that uses the method; or FEWEST, if the method cannot take the part."""
        for choice in (method, FEWEST):
            with suppress(NotImplementedError):
                return self.call(Searcher, self.cover, part, choice, cache_bytes)
        raise InputError(TOO_LARGE)

    def search(self, searcher: Searcher, method: int, part: Part, *limits: Any) -> Slice:
        """One slice of the part. If the searcher cannot take it, one that is made for it can."""
        result = self.call(searcher.search, part, *limits)
        result = result or self.call(self.searcher(part, method).search, part, *limits)
        assert result
        return result

    def estimate(self, searcher: Searcher, paths: int, seed: int = 0) -> tuple[float, float]:
        """Seconds without a cache, and solutions, from that many random paths through the tree."""
        affordable = _ESTIMATE_BUDGET // (len(self.model.constraints) + _PATH_OVERHEAD) ** 2
        return self.call(searcher.estimate, max(1, min(paths, affordable)), seed)


class CoverPropagator(Propagator):
    """Leaves to the kernel what has to go through every option."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        super().__init__(kernel.model)

    def _find_rows(self) -> list[Row]:
        rows = self._kernel.model.constraints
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
    """What a slice left: the later branches at each level of its trail, and the node it reached."""
    (true, banned), share, case, *_ = task
    for chosen, done, left, branches in trail:
        banned |= mask_of(done)
        share /= branches
        if left:
            yield Task(Part(true, banned | 1 << chosen), share * left, case)
        true |= 1 << chosen if chosen else 0
    yield Task(Part(true, banned), share, case)
