"""Counts one problem in several orders of its variables, since no order is best for every model."""

import math
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from everyway.backends.engine import Monitor
from everyway.backends.native.frontier._counter import CountingProblem, ModelCounter
from everyway.support import background

#: The orders of the variables, numbered as in order.hpp. The first is the order as written.
ORDERS = range(3)

# An untried order is taken to need as long as this many set-ups. So it is started only if the best
# order so far has more than that left, and the set-up can be repaid.
_UNTRIED_SET_UPS = 3
# The leading order keeps its turn until it has this many times as much left as another. That stops
# two similar orders from taking turns, which would double the work.
_LEADER_ADVANTAGE = 1.5
# A turn lasts for this share of the order's time so far, which bounds the waste on a bad order.
_TURN_SHARE = 0.1
# A turn lasts at least this many seconds, so that it outweighs the cost of the call from Python.
_SHORTEST_TURN_SECONDS = 1e-4
# A turn lasts at most this many seconds, so that a stop is noticed soon.
_LONGEST_TURN_SECONDS = 0.05
# Compiled work of more seconds than this runs on another thread, so that a stop need not wait.
_BACKGROUND_SECONDS = 0.02
# A guess keeps this many states of each layer. More would make it better and slower.
_GUESS_STATES = 150
# A guess may take as long as this many set-ups, which keeps it in proportion to the model's size.
_GUESS_SET_UPS = 15
# A guess of more binary digits than this is infinite, since a float ends at 1024.
_MAX_GUESS_BITS = 1000

T = TypeVar("T")


class OrderRace:
    """A race between counters of one problem, in which the one with least work left runs next.

    All seconds here are the counters' own estimates, so the race goes the same way in every run.
    `set_up` is the time to start one counter. With `keep`, the winner can give solutions by rank.
    """

    def __init__(
        self, problem: CountingProblem, memory: int, set_up: float, *, keep: bool = False
    ) -> None:
        self._problem = problem
        self._memory = memory
        self._set_up = set_up
        self._keep = keep
        self._untried = list(ORDERS)
        self._counters: dict[int, ModelCounter] = {}  # by order
        self._leader: int | None = None  # the order that had the last turn
        self.spent = 0.0

    @property
    def out_of_memory(self) -> bool:
        """Whether every order has been dropped for lack of memory."""
        return not (self._untried or self._counters)

    def run(self, patience: float, monitor: Monitor) -> ModelCounter | None:
        """Returns the winner, or None as soon as the race looks like outlasting the patience."""
        while not self.out_of_memory:
            monitor.deadline.check()
            order, seconds_left = self._next_order()
            if self.spent + seconds_left / 2 > patience:  # later layers are often smaller
                return None
            try:
                counter = self._take_turn(order)
            except MemoryError:
                self._counters.pop(order, None)
                continue
            if counter.factors is not None:
                return counter
            monitor.counting(counter.fraction)
        return None

    def guess(self, monitor: Monitor) -> float:
        """Estimates the solutions from a few states of each layer. Returns 0 if it finds none."""
        patience = _GUESS_SET_UPS * self._set_up
        try:
            counter = self._start(self._leader or 0, self._memory, _GUESS_STATES)
            while counter.factors is None and counter.seconds < patience:
                monitor.deadline.check()
                counter.advance(min(patience * _TURN_SHARE, _LONGEST_TURN_SECONDS), self._memory)
        except MemoryError:
            return 0
        if not counter.factors or not all(counter.factors):
            return 0
        bits = counter.skipped + sum(map(math.log2, counter.factors))
        return 2**bits if bits < _MAX_GUESS_BITS else math.inf

    def _next_order(self) -> tuple[int, float]:
        """Returns the order whose turn it is, and the seconds that it has left."""
        left = {order: counter.seconds - counter.spent for order, counter in self._counters.items()}
        left |= dict.fromkeys(self._untried, _UNTRIED_SET_UPS * self._set_up)
        weighted = left.copy()
        if self._leader in weighted:
            weighted[self._leader] /= _LEADER_ADVANTAGE
        order = min(weighted, key=weighted.__getitem__)
        return order, left[order]

    def _take_turn(self, order: int) -> ModelCounter:
        """Runs the order's counter for one turn, in the memory that the others leave."""
        others = (counter for other, counter in self._counters.items() if other != order)
        memory = self._memory - sum(counter.memory for counter in others)
        if order in self._untried:
            self._untried.remove(order)
            self._counters[order] = self._start(order, memory, 0)
        counter = self._counters[order]
        self._leader = order
        turn = min(max(counter.spent * _TURN_SHARE, _SHORTEST_TURN_SECONDS), _LONGEST_TURN_SECONDS)
        self.spent -= counter.spent
        try:
            counter.advance(turn, memory)
        finally:
            self.spent += counter.spent
        return counter

    def _start(self, order: int, memory: int, beam: int) -> ModelCounter:
        """Returns a new counter, and adds its set-up to the time spent."""
        self.spent += self._set_up
        start = partial(ModelCounter, self._problem, order, memory, self._keep and not beam, beam)
        return call_stoppably(start, self._set_up)


def call_stoppably(work: Callable[[], T], seconds: float) -> T:
    """Calls `work`, on another thread if `seconds` is long, so that a stop need not wait."""
    return background.call(work) if seconds > _BACKGROUND_SECONDS else work()
