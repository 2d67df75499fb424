"""Runs the frontier counter for exact covers, which is compiled from frontier.hpp."""

import math
from collections.abc import Sequence
from contextlib import suppress

from everyway.backends.counting import Ranking
from everyway.backends.engine import Monitor
from everyway.backends.native._kernel import Cover, CoverCounter
from everyway.backends.native.frontier.polynomial import Exponent
from everyway.backends.native.kernel import SCAN, Kernel
from everyway.modelling.parts import Part
from everyway.modelling.problem import Problem
from everyway.support.bits import mask_of, members
from everyway.support.cancelling import cancellable
from everyway.support.memory import count_bytes
from everyway.symmetry.burnside import cycle_starts
from everyway.symmetry.group import Permutation, images

# This turns the time budget into a number of states, so that giving up never depends on the clock.
_SECONDS_PER_STATE = 2e-7
# The compiled code first runs for this many seconds. The time then doubles with each call, so that
# giving up early wastes little.
_FIRST_SLICE_SECONDS = 0.0005
# No call runs for longer than this, so that a stop is noticed soon.
_LONGEST_SLICE_SECONDS = 0.1
# The trial of one order of the items gets this share of the states that the patience allows.
_TRIAL_SHARE = 1 / 20
# A trial visits at most this many states, so that it stays short when the patience is long.
_MAX_TRIAL_STATES = 10**4
# A trial takes at most this many bytes, so that a bad order is given up before it fills the memory.
_MAX_TRIAL_BYTES = 10**8
# If an order gets through this fraction of the items in its trial, the other is not worth a trial.
_GOOD_TRIAL_FRACTION = 0.3
# The greedy order must get this many times as far as the written one, as a trial is a rough guide.
_GREEDY_LEAD = 2
# This many random paths are enough to tell whether a cover has many solutions.
_ESTIMATE_PATHS = 300


class CoverPass:
    """A pass of the frontier counter over an exact cover. It cannot go on after giving up."""

    def __init__(self, kernel: Kernel, part: Part, memory_mb: int) -> None:
        self._kernel = kernel
        self._part = part
        self._memory = count_bytes(memory_mb)
        self.out_of_memory = False
        self.is_unsuitable = False  # the cover fits the compiled counter in neither order

    def count(
        self,
        symmetry: Permutation | None,
        patience: float,
        monitor: Monitor,
        exponent: Exponent = (),
    ) -> int | None:
        """Returns how many solutions the symmetry fixes, or with no symmetry how many there are.

        The result is None if that cannot be done, or looks like taking over `patience` seconds.
        An exponent may negate no variable.
        """
        cover, part = self._kernel.cover, self._part
        first = cycle_starts(symmetry or (), self._kernel.problem.variables + 1)
        if symmetry:
            cover, part = _cover_of_cycles(self._kernel.problem, first, part)
        shifts = [0] * len(first) if exponent else []
        for option, weight in exponent:
            shifts[first[option]] += weight
        counter = self._run(cover, part, patience / _SECONDS_PER_STATE, monitor, shifts=shifts)
        if not counter or counter.total is None:
            return None
        return counter.total << sum(images(shifts, members(part.true)) if shifts else ())

    def ranking(self, monitor: Monitor) -> Ranking | None:
        """Returns all solutions in a fixed order, or None if the pass cannot be done."""
        counter = self._run(self._kernel.cover, self._part, math.inf, monitor, keep=True)
        if not counter or counter.total is None:
            return None
        return counter.total, counter.solution

    def estimate_search(self) -> tuple[float, float]:
        """Returns rough figures for the seconds of a plain search, and for its solutions."""
        return self._kernel.estimate(self._kernel.searcher(self._part, SCAN), _ESTIMATE_PATHS)

    def _run(
        self,
        cover: Cover,
        part: Part,
        max_states: float,
        monitor: Monitor,
        *,
        keep: bool = False,
        shifts: Sequence[int] = (),
    ) -> CoverCounter | None:
        """Returns a finished counter, or None if it gives up. `keep` allows solutions by rank."""
        greedy = self._is_greedy_better(cover, part, max_states, monitor)
        if greedy is None:
            self.is_unsuitable = True
            return None
        counter = CoverCounter(cover, part, greedy, self._memory, keep, shifts)
        seconds = _FIRST_SLICE_SECONDS
        try:
            while True:
                monitor.deadline.check()
                fraction, visited, ahead = counter.advance(seconds)
                if counter.total is not None:
                    return counter
                if visited + ahead / 2 > max_states:  # later layers are often smaller
                    return None
                monitor.counting(fraction)
                seconds = min(seconds * 2, _LONGEST_SLICE_SECONDS)
        except MemoryError:
            self.out_of_memory = True
            return None

    def _is_greedy_better(
        self, cover: Cover, part: Part, max_states: float, monitor: Monitor
    ) -> bool | None:
        """Returns whether a short trial favours the greedy order of the items over the written one.

        The result is None if neither order works.
        """
        trial_states = min(max_states * _TRIAL_SHARE, _MAX_TRIAL_STATES)
        progress = {}
        for greedy in (False, True):
            with suppress(NotImplementedError, MemoryError):
                counter = CoverCounter(
                    cover, part, greedy, min(self._memory // 2, _MAX_TRIAL_BYTES)
                )
                fraction = visited = 0.0
                while counter.total is None and visited < trial_states:
                    monitor.deadline.check()
                    fraction, visited, _ = counter.advance(0)
                progress[greedy] = fraction
                if counter.total is not None or fraction > _GOOD_TRIAL_FRACTION:
                    return greedy
        if progress.get(True, 0) > _GREEDY_LEAD * progress.get(False, 0):
            return True
        return next(iter(progress), None)


def _cover_of_cycles(model: Problem, first: Sequence[int], part: Part) -> tuple[Cover, Part]:
    """Returns the cover in which each cycle of options is one option, named by its first member."""
    # Items that the symmetry exchanges become equal, and the dictionary keeps one of them.
    items = dict.fromkeys(
        (tuple(sorted(map(first.__getitem__, literals))), low, high)
        for literals, low, high in cancellable(model.constraints)
    )
    # A cycle cannot be chosen if it holds an item more often than the item has room for. The item's
    # options are sorted, so such a cycle appears twice among them, `room` places apart.
    overfilling = {
        option
        for options, _, room in items
        for option, later in zip(options, options[room:], strict=False)
        if option == later
    }
    banned = [v for v in model.shown if first[v] != v or v in overfilling]
    banned += [first[variable] for variable in members(part.banned)]
    true = [first[variable] for variable in members(part.true)]
    return Cover(model.variables, items), Part(mask_of(true), mask_of(banned))
