"""Counts the solutions of many dates, or throws of dice, a block at a time.

A block is the dates that begin with the same labels. One search serves it, in which a piece of one
cell stands on a label of each later kind, so its dates share their dead ends. A block that would
take long is cut into smaller ones, so that cores, stops and checkpoints have something to go by.
"""

import math
import queue
from collections import Counter
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from everyway.backends.engine import MEMORY_SHARE
from everyway.families.optional import Date
from everyway.families.puzzle import Puzzle
from everyway.modelling.rules import Fact
from everyway.search.inquiry import Inquiry
from everyway.search.planning import choose_backend
from everyway.search.result import Result
from everyway.search.search import Search
from everyway.support.background import Background, end, usable_cores
from everyway.support.cancelling import Cancelled, Deadline

_LONGEST = 10.0  # estimated seconds of one block, which is what a stop may cost on each core
_SHARE = 0.25  # of a time limit, which one block may take at most
_A_DATE = 0.05  # seconds; if listing takes more for each date, a count of its own may be quicker
_POLL = 0.05


class Block(NamedTuple):
    """The counts of the dates that begin with these labels, in their order. None is to cut it."""

    start: Date
    counts: list[int] | None


class Blocks:
    def __init__(self, inquiry: Inquiry, kinds: Sequence[Sequence[str]]) -> None:
        self._inquiry, self._kinds = inquiry, kinds
        self._deadline = Deadline(parent=inquiry.deadline)
        self._longest = min(_LONGEST, _SHARE * inquiry.deadline.remaining())
        options = replace(inquiry.options, on_progress=None)
        self._backend = choose_backend(inquiry.puzzle, options)
        # Other back ends hold Python's lock, so they share out the cores within each search.
        self._is_threaded = self._backend.is_specialist and not options.scheduler
        self._jobs = options.jobs or usable_cores() if self._is_threaded else 1
        if self._is_threaded and kinds:
            options = replace(options, jobs=1, memory=max(options.memory // self._jobs, 1))
        self._options = options

    def dates(self, start: Date) -> list[Date]:
        """Those that begin with these labels."""
        return [(*start, *rest) for rest in product(*self._kinds[len(start) :])]

    def count(self, known: Mapping[Date, int]) -> Generator[Block | None, None, None]:
        """Each block that has an unknown date, as it finishes; and None now and then."""
        starts: queue.LifoQueue[Date | None] = queue.LifoQueue()
        results: queue.SimpleQueue[Block | BaseException] = queue.SimpleQueue()

        def serve() -> None:
            while (start := starts.get()) is not None:
                try:
                    with self._deadline.watching():
                        results.put(Block(start, self._counts(start, known)))
                except BaseException as error:
                    results.put(error)

        def dismiss() -> None:
            self._deadline.cancel("closed")
            starts.put(None)

        waiting = self._put([()], known, starts.put)
        threads = [Background(serve, dismiss) for _ in range(self._jobs)]
        try:
            while waiting:
                try:
                    block = results.get(timeout=_POLL)
                except queue.Empty:
                    self._deadline.check()
                    yield None
                    continue
                if isinstance(block, BaseException):
                    raise block
                waiting -= 1
                if block.counts is None:
                    smaller = [(*block.start, label) for label in self._kinds[len(block.start)]]
                    waiting += self._put(smaller, known, starts.put)
                else:
                    yield block
        finally:
            end(threads)

    def _put(
        self, starts: list[Date], known: Mapping[Date, int], put: Callable[[Date], None]
    ) -> int:
        """Queues the blocks that have an unknown date, so that the first is taken first."""
        wanted = [start for start in starts if not all(map(known.__contains__, self.dates(start)))]
        for start in reversed(wanted):
            put(start)
        return len(wanted)

    def _counts(self, start: Date, known: Mapping[Date, int]) -> list[int] | None:
        """The block's counts; or None, if it is to be cut."""
        self._deadline.check()
        kinds = self._kinds[len(start) :]
        size, opened = math.prod(map(len, kinds)), self._inquiry.puzzle.on_date(start)
        if isinstance(opened, int):
            return [opened] * size
        if not kinds:
            search = Search(opened, self._options, listing=False, deadline=self._deadline)
            return [_complete(search).all]
        is_begun = any(map(known.__contains__, self.dates(start)))
        is_alone = not start and len(kinds) > 1  # so that other cores have work too
        if is_begun or is_alone or not (combined := opened.on_any_date(kinds)):
            return None
        puzzle, facts = combined
        # A date's place in the block is a number whose digits are the places of its labels.
        weights = {
            facts[label]: place * math.prod(map(len, kinds[number + 1 :]))
            for number, labels in enumerate(kinds)
            for place, label in enumerate(labels)
        }
        found = {} if puzzle.obstacle() else self._by_weight(puzzle, weights, size, len(kinds))
        return None if found is None else [found.get(place, 0) for place in range(size)]

    def _by_weight(
        self, puzzle: Puzzle, weights: Mapping[Fact, int], size: int, kinds: int
    ) -> Mapping[int, int] | None:
        """How many solutions have each sum of weights; or None, if that would take long."""
        if self._is_threaded:
            model = puzzle.model()
            each = [weights.get(label, 0) for label in model.labels]
            if histogram := self._backend.histogram(model, each):
                if histogram.seconds > min(self._longest, size * _A_DATE):
                    return None
                return histogram.counts(self._deadline, self._options.memory * MEMORY_SHARE)
        if kinds > 1:
            return None
        search = Search(puzzle, replace(self._options, symmetry="none"), deadline=self._deadline)
        found = Counter(sum(weights.get(fact, 0) for fact in own.facts) for own in search)
        _complete(search)
        return found


def _complete(search: Search) -> Result:
    """The search's result. Raises Cancelled if it was stopped."""
    if not (result := search.finish()).complete:
        raise Cancelled(result.stop)
    return result
