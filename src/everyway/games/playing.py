"""The search of a game's states, with a solver as its rival under `auto`.

Where many moves are independent, the states are past counting while the model is easy. Nothing
tells that in advance. So a solver tries once early on, briefly, and once more if memory runs out,
for as long as the states took. What it finds is kept only if it finishes.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import Protocol

from everyway.backends import Backend
from everyway.families.puzzle import Puzzle, Solution
from everyway.games.exploring import Exploration
from everyway.games.findings import Findings
from everyway.search.decoding import Decoder
from everyway.search.options import Options
from everyway.search.planning import lightest_solver
from everyway.search.progress import Meter
from everyway.search.result import Result
from everyway.support.cancelling import Cancelled
from everyway.support.errors import InputError

_FIRST_TRY = 1.0  # seconds after which it begins, and for which it lasts


class Attempt(Protocol):
    """A search of the same game with other options."""

    @property
    def result(self) -> Result: ...
    @property
    def searched(self) -> Puzzle: ...
    def __iter__(self) -> Iterator[Solution]: ...


class _Overtaken(Exception):
    """Ends the search of the states, since the solver has finished."""


class Race:
    """A search of the states, with a solver beside it if the options say `auto`."""

    def __init__(
        self, known: Findings, options: Options, meter: Meter, start: Callable[[Options], Attempt]
    ) -> None:
        self._known, self._options, self._meter, self._start = known, options, meter, start
        self._began, self._has_tried = monotonic(), False
        self._may_try = options.backend == "auto"
        self._solutions: list[Solution] | None = None  # the solver's, once it has finished

    def run(
        self, backend: Backend, decoder: Decoder | None, *, listing: bool
    ) -> Iterator[Solution]:
        """Every solution to list. Raises Cancelled unless the counts are then complete."""
        exploration = Exploration(self._known, self._options, self._meter, decoder)
        try:
            for solution in exploration.run(backend, self._first_try, listing=listing):
                self._may_try = False  # a solver would list it again
                yield solution
            return
        except (_Overtaken, MemoryError):
            pass  # the states are freed only after this block
        except Cancelled as cancelled:
            if str(cancelled) != "memory":
                raise
        if self._solutions is None and not self._solver_finishes():
            raise Cancelled(self._meter.deadline.reason() or "memory")
        yield from self._solutions or ()

    def _first_try(self) -> None:
        if not self._has_tried and monotonic() > self._began + _FIRST_TRY:
            self._has_tried = True
            if self._solver_finishes():
                raise _Overtaken

    def _solver_finishes(self) -> bool:
        """Gives it as long as the search of the states has run."""
        if not self._may_try:
            return False
        seconds, name = max(monotonic() - self._began, _FIRST_TRY), lightest_solver().name
        quiet = replace(self._options, jobs=1, on_note=None, on_progress=None)
        with suppress(InputError, MemoryError):  # the model may be past a limit
            attempt = self._start(replace(quiet, backend=name, time_limit=seconds))
            solutions = list(attempt)
            if attempt.result.stop in ("exhausted", "limit"):
                self._solutions = solutions
                self._known.take_over(attempt.searched, attempt.result)
        return self._solutions is not None
