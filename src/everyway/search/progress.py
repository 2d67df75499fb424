"""Tells the user how a search is going."""

from collections import deque
from collections.abc import Callable
from time import perf_counter
from typing import Protocol

from everyway.backends.engine import Monitor
from everyway.search.options import Options, Progress
from everyway.search.result import Result
from everyway.support.cancelling import Deadline
from everyway.support.text import grouped

# Reports come this often, which looks smooth and costs nothing.
_INTERVAL_SECONDS = 0.1
# After this long, a faster back end is worth the user's attention.
_LONG_RUN_SECONDS = 5
# An estimate of the total time is shown only if it has stayed within this factor...
_STEADY_FACTOR = 1.5
# ... for this last fraction of the time so far. Stricter values would hardly ever show one.
_STEADY_FRACTION = 2 / 3
# Past estimates are kept only at times that lie this factor apart, so that few are stored.
_SPACING_FACTOR = 1.02
# A count with more bits than this cannot be divided as a float.
_FLOAT_BITS = 1000


class Forecast:
    """A record of estimates of a run's total time, which says when they can be trusted.

    The fraction done takes all branches to be equally large. Where they are not, it leaps and then
    stalls, and the estimate grows as fast as time passes. So only a steady estimate is trusted.
    """

    def __init__(self) -> None:
        self._estimates: deque[tuple[float, float]] = deque()  # (seconds so far, total seconds)

    def holds(self, seconds: float, total: float) -> bool:
        """Records the latest estimate, and returns whether the recent ones agree with it."""
        estimates = self._estimates
        since = seconds * (1 - _STEADY_FRACTION)
        if not estimates or seconds > estimates[-1][0] * _SPACING_FACTOR:
            estimates.append((seconds, total))
        while len(estimates) > 1 and estimates[1][0] <= since:
            estimates.popleft()
        totals = [total, *(estimate for _, estimate in estimates)]
        return estimates[0][0] <= since and max(totals) <= _STEADY_FACTOR * min(totals)


class Watched(Protocol):
    """A search on which progress is reported."""

    @property
    def result(self) -> Result:
        """Its counts so far."""

    def faster_backend(self) -> str | None:
        """Returns a back end that is likely to be far faster, if there is one."""


class ProgressMonitor(Monitor):
    """A monitor that calls the user's `on_progress` and `on_note` for one search."""

    def __init__(self, deadline: Deadline, options: Options, search: Watched | None = None) -> None:
        super().__init__(deadline)
        self._options = options
        self._search = search
        #: The fraction of the search that is done, including what a checkpoint held.
        self.fraction = 0.0
        #: When the model had been built and the solver loaded, or 0 until then.
        self.search_started = 0.0
        #: A function to call now and then during a count without listing.
        self.while_counting: Callable[[], None] | None = None
        self._forecast = Forecast()
        self._last_report = perf_counter()
        self._may_advise = options.on_note is not None

    def begin_search(self) -> None:
        """Notes that building has ended and searching begins. Only the first call counts."""
        self.search_started = self.search_started or perf_counter()

    def note(self, text: str) -> None:
        if self._options.on_note:
            self._options.on_note(text)

    def progress(self, fraction: float) -> None:
        self.fraction = fraction
        self.tick()

    def counting(self, fraction: float) -> None:
        self.tick(f"counting without listing, {fraction:.0%} of the way through one pass")
        if self.while_counting:
            self.while_counting()

    def poll(self) -> None:
        """Raises Cancelled if the work must stop, and otherwise calls `tick`."""
        self.deadline.check()
        self.tick()

    def tick(self, remark: str = "") -> None:
        """Reports progress, unless it just did. A remark replaces the usual text on the counts."""
        now = perf_counter()
        if now < self._last_report + _INTERVAL_SECONDS or not self._search:
            return
        self._last_report = now
        seconds = now - self.search_started
        if self._may_advise and seconds > _LONG_RUN_SECONDS:
            self._may_advise = False
            if backend := self._search.faster_backend():
                self.note(f"--backend {backend} can take this puzzle, and is likely far faster")
        if report := self._options.on_progress:
            result = self._search.result
            counts = result.all, result.distinct or 0
            fraction, left = self._fraction_and_seconds_left(seconds)
            report(Progress(result.seconds, *counts, fraction, left, remark or _remark(result)))

    def _fraction_and_seconds_left(self, seconds: float) -> tuple[float | None, float | None]:
        if self.fraction <= self.resumed_fraction:
            return None, None
        fraction = min(self.fraction, 1)
        left = seconds * (1 - fraction) / (fraction - self.resumed_fraction)
        return fraction, left if self._forecast.holds(seconds, seconds + left) else None


def _remark(result: Result) -> str:
    """Returns what the search has established so far, in a few words."""
    if result.all:
        found, noun = result.all, "in all"
        if result.has_symmetries and result.distinct:
            found, noun = result.distinct, "distinct"
        rate = found / result.seconds if found.bit_length() < _FLOAT_BITS else 0
        return f"{grouped(found)}+ {noun}" + (f", {rate:,.0f}/s" if rate >= 1 else "")
    remarks = []
    if result.states is not None:
        remarks.append(f"{result.states:,} states")
    if result.at_least and result.game and result.game.has_costs:
        remarks.append(f"a cost of at least {result.at_least}")
    elif result.at_least:
        remarks.append(f"at least {result.at_least} moves")
    if result.assemblies:
        remarks.append(f"{result.assemblies:,}+ assemblies")
    if result.best is not None:
        remarks.append(f"the best value so far is {result.best}")
    if result.optimum is not None:
        remarks.append(f"the optimum is {result.optimum}")
    return ", ".join(remarks) or "searching, no count yet"
