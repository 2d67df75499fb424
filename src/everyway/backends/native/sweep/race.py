"""Sweeps one problem in several orders, and always goes on with the one that has least left."""

import math
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from everyway.backends.engine import Monitor
from everyway.backends.native.sweep._sweep import Problem, Sweep
from everyway.support import background

AS_WRITTEN, FEWEST_OPEN, FEWEST_NEIGHBOURS = ORDERS = range(3)

_WORTH_ANOTHER = 3  # times its set-up, which the best order must have left before another is tried
_LOYALTY = 1.5  # times as much left as another, before the order in hand is dropped for that one
# A sweep runs for this share of the time so far, within these seconds, before all are compared.
_OF_TIME_SO_FAR, _SHORTEST, _LONGEST = 0.1, 1e-4, 0.05
_SLOW_SET_UP = 0.02  # seconds, from which a stop should not have to wait for it
_MOST_BITS = 1000  # that a float can hold

T = TypeVar("T")


class Race:
    """All its seconds are the sweeps' own estimates. `set_up` is what starting one takes."""

    def __init__(self, problem: Problem, memory: int, set_up: float, *, keep: bool = False) -> None:
        self._problem, self._memory, self._set_up, self._keep = problem, memory, set_up, keep
        self._untried = list(ORDERS)
        self._sweeps: dict[int, Sweep] = {}
        self._leader: int | None = None
        self.spent = 0.0

    @property
    def out_of_memory(self) -> bool:
        return not (self._untried or self._sweeps)

    def run(self, patience: float, monitor: Monitor) -> Sweep | None:
        """A finished sweep; or None, as soon as the race looks like outlasting the patience."""
        while not self.out_of_memory:
            monitor.deadline.check()
            left = {order: sweep.seconds - sweep.spent for order, sweep in self._sweeps.items()}
            left |= dict.fromkeys(self._untried, _WORTH_ANOTHER * self._set_up)
            order = min(left, key=lambda own: left[own] / (_LOYALTY if own == self._leader else 1))
            if self.spent + left[order] / 2 > patience:  # later layers are often smaller
                return None
            try:
                sweep = self._advance(order)
            except MemoryError:
                self._sweeps.pop(order, None)
                continue
            if sweep.factors is not None:
                return sweep
            monitor.counting(sweep.fraction)
        return None

    def _advance(self, order: int) -> Sweep:
        """Gives the order one turn."""
        room = self._memory - sum(own.memory for n, own in self._sweeps.items() if n != order)
        if order in self._untried:
            self._untried.remove(order)
            self._sweeps[order] = self._start(order, room, 0)
        sweep, self._leader = self._sweeps[order], order
        self.spent -= sweep.spent
        try:
            sweep.advance(min(max(sweep.spent * _OF_TIME_SO_FAR, _SHORTEST), _LONGEST), room)
        finally:
            self.spent += sweep.spent
        return sweep

    def _start(self, order: int, room: int, beam: int) -> Sweep:
        self.spent += self._set_up
        start = partial(Sweep, self._problem, order, room, self._keep and not beam, beam)
        return stoppable(start, self._set_up)

    def guess(self, beam: int, patience: float, monitor: Monitor) -> float:
        """About how many solutions there are, from a sample of each layer; 0 if it finds none."""
        try:
            sweep = self._start(self._leader or AS_WRITTEN, self._memory, beam)
            while sweep.factors is None and sweep.seconds < patience:
                monitor.deadline.check()
                sweep.advance(min(patience * _OF_TIME_SO_FAR, _LONGEST), self._memory)
        except MemoryError:
            return 0
        if not sweep.factors or not all(sweep.factors):
            return 0
        bits = sweep.skipped + sum(map(math.log2, sweep.factors))
        return 2**bits if bits < _MOST_BITS else math.inf


def stoppable(work: Callable[[], T], seconds: float) -> T:
    """Does compiled work of about this many seconds in such a way that a stop need not wait."""
    return background.call(work) if seconds > _SLOW_SET_UP else work()
