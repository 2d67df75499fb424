"""Tells the user how a search is going."""

from collections import deque
from collections.abc import Callable
from time import monotonic

from everyway.backends.engine import Monitor
from everyway.backends.plan import Effort
from everyway.search.options import Options, Progress
from everyway.search.planning import faster_backend
from everyway.search.result import Result
from everyway.support.cancelling import Deadline
from everyway.support.text import grouped

_INTERVAL = 0.1  # seconds between two reports
# A guess must have stayed within this factor, for this last part of the time so far.
_STEADY_WITHIN, _STEADY_FOR = 1.5, 2 / 3
_THINNING = 1.02  # guesses are kept at times that lie this factor apart
_FLOAT_BITS = 1000  # a count of more bits cannot be divided as a float
_LONG_RUN = 5  # seconds, after which a faster back end is worth the user's attention


class Forecast:
    """Says when a guess at the whole time can be trusted: once it has stopped moving.

    The fraction done takes all branches to be equally large. Where they are not, it leaps and then
    stalls, and the guess grows as fast as the time that passes.
    """

    def __init__(self) -> None:
        self._guesses: deque[tuple[float, float]] = deque()  # each after so many seconds

    def holds(self, seconds: float, total: float) -> bool:
        """Takes in the latest guess, and says whether those of late agree with it."""
        guesses, since = self._guesses, seconds * (1 - _STEADY_FOR)
        if not guesses or seconds > guesses[-1][0] * _THINNING:
            guesses.append((seconds, total))
        while len(guesses) > 1 and guesses[1][0] <= since:
            guesses.popleft()
        totals = [total, *(guess for _, guess in guesses)]
        return guesses[0][0] <= since and max(totals) <= _STEADY_WITHIN * min(totals)


class Meter(Monitor):
    """`result` gives the state of the search so far."""

    def __init__(self, deadline: Deadline, options: Options, result: Callable[[], Result]) -> None:
        super().__init__(deadline)
        self._options, self._result = options, result
        self.fraction = self.resumed = 0.0  # of the search: done in all, and by earlier runs
        self.effort, self._forecast = Effort(), Forecast()
        self.started = 0.0  # when the model was built and the solver loaded
        self._reported, self._advised = monotonic(), not options.on_note

    def note(self, text: str) -> None:
        if self._options.on_note:
            self._options.on_note(text)

    def progress(self, fraction: float) -> None:
        self.fraction = fraction
        self.tick()

    def counting(self, fraction: float) -> None:
        self.tick(f"counting without listing, {fraction:.0%} of the way through one pass")

    def poll(self) -> None:
        """Reports if that is due, and raises Cancelled if the work must stop."""
        self.deadline.check()
        self.tick()

    def tick(self, remark: str = "") -> None:
        """Reports, if that is due. The remark says what is going on, unless that is a search."""
        if (now := monotonic()) < self._reported + _INTERVAL:
            return
        self._reported, seconds, result = now, now - self.started, self._result()
        if seconds > _LONG_RUN and not self._advised:
            self._advised = True
            if backend := faster_backend(result.puzzle, result.encoding, result.backend):
                advice = "can take this puzzle, and is likely far faster"
                self.note(f"--backend {backend} {advice}")
        if report := self._options.on_progress:
            fraction = left = None
            if self.fraction > self.resumed:
                fraction = min(self.fraction, 1)
                left = seconds * (1 - fraction) / (fraction - self.resumed)
                left = left if self._forecast.holds(seconds, seconds + left) else None
            counts = result.all, result.distinct or 0
            report(Progress(result.seconds, *counts, fraction, left, remark or _remark(result)))


def _remark(result: Result) -> str:
    """What the search has established so far."""
    if result.all:
        found, noun = result.all, "in all"
        if result.has_symmetries and result.distinct:
            found, noun = result.distinct, "distinct"
        rate = found / result.seconds if found.bit_length() < _FLOAT_BITS else 0
        return f"{grouped(found)}+ {noun}" + (f", {rate:,.0f}/s" if rate >= 1 else "")
    known = {
        f"{result.states or 0:,} states": result.states is not None,
        f"at least {result.at_least} moves": result.at_least,
        f"{result.assemblies or 0:,}+ assemblies": result.assemblies,
        f"the best value so far is {result.best}": result.best is not None,
        f"the optimum is {result.optimum}": result.optimum is not None,
    }
    return (
        ", ".join(text for text, applies in known.items() if applies) or "searching, no count yet"
    )
