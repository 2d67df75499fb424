"""`Search`, the iterator over a puzzle's solutions. It applies the limits and times the run."""

from collections import deque
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from time import perf_counter

from everyway.families.puzzle import Puzzle, Solution
from everyway.modelling.parts import Part
from everyway.search.decoding import Decoder
from everyway.search.method import Request, Solutions, method_for
from everyway.search.options import Options
from everyway.search.progress import ProgressMonitor
from everyway.search.result import Result, ValueCounts
from everyway.support.cancelling import Deadline, Overdue, Stop, Stopped, watched

# A notebook shows this many solutions of a search or a result, which fill about one screen.
_SHOWN_IN_NOTEBOOKS = 12


class Search(Iterator[Solution]):
    """An iterator that finds a puzzle's solutions as they are asked for.

    `result` has the counts so far. The puzzle's method does the work.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        options: Options,
        *,
        listing: bool = True,
        within: Part | None = None,
        deadline: Deadline | None = None,
        decoder: Decoder | None = None,
        by: str | None = None,
    ) -> None:
        """`deadline` may stop it before the time limit. `Request` describes the other keywords."""
        self.puzzle = puzzle
        self.deadline = Deadline(parent=deadline)
        self.monitor = ProgressMonitor(self.deadline, options, self)
        request = Request(options, self.monitor, listing, within, decoder, by)
        self.method = method_for(puzzle, request)
        self._options = options
        self._stop: Stop = "running"
        self._started = self._ended = 0.0
        self._first: list[Solution] = []
        self._peeked: deque[Solution] = deque()  # drawn in a notebook, and not yet yielded
        self._cause_of_stop: BaseException | None = None
        self._solutions = self._run()

    def _run(self) -> Solutions:
        """Yields the method's solutions up to the limit, and notes when and why that ended."""
        self._started = perf_counter()
        if self._options.time_limit is not None:
            self.deadline.time = self._started + self._options.time_limit
        try:
            with closing(self.method.solutions()) as solutions:
                for number, solution in enumerate(solutions, 1):
                    if number <= _SHOWN_IN_NOTEBOOKS:
                        self._first.append(solution)
                    if number == self._options.limit:
                        solutions.close()
                        self._end("limit")
                    yield solution
            self._end("exhausted")
        except Stopped as stop:
            # The error is kept, as freeing the half-built model in its traceback would take long.
            self._cause_of_stop = stop
            self._end(stop.reason)
        except MemoryError:
            self._end("memory")
        except (KeyboardInterrupt, GeneratorExit):
            self._end("interrupted")
            raise
        finally:
            self._end("error")  # this has no effect if another reason was given above
        if self._stop == "exhausted" and not self.method.findings.counts.all:
            self.method.explain_absence()

    def _end(self, stop: Stop) -> None:
        """Stops the clock. Only the first reason counts."""
        if self._stop == "running":
            self._stop, self._ended = stop, perf_counter()

    def __next__(self) -> Solution:
        return self._peeked.popleft() if self._peeked else self._advance()

    def _advance(self) -> Solution:
        """Finds the next solution, with this search's deadline as the one that long loops check."""
        # `Deadline.watching` does the same, but costs too much for each of millions of solutions.
        token = watched.set(self.deadline)
        try:
            return next(self._solutions)
        except Overdue as overdue:  # the command's timer fired while `_run` was already ending
            self._solutions.close()
            if self._stop in ("running", "error"):
                self._stop, self._ended = overdue.reason, perf_counter()
            raise StopIteration from None
        finally:
            watched.reset(token)

    def finish(self) -> Result:
        """Runs the search to its end, and returns the result."""
        deque(self, 0)
        return self.result

    def close(self) -> None:
        """Stops the search, and frees its solver and its workers."""
        self._solutions.close()

    def __enter__(self) -> "Search":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def interrupt(self) -> bool:
        """Asks the search to end soon. Returns False if it is still building, or has ended."""
        self.deadline.cancel("interrupted")
        return bool(self.monitor.search_started) and self._stop == "running"

    @property
    def result(self) -> Result:
        """The counts so far, which are lower bounds until the search is complete."""
        found, aim = self.method.findings, self.method.findings.searched.aim
        seconds = build_seconds = 0.0
        if self._started:
            ended = self._ended or perf_counter()
            seconds = ended - self._started
            build_seconds = (self.monitor.search_started or ended) - self._started
        statistic, by = self.method.request.by, None
        if statistic is not None:
            rows = sorted(found.tally.items())
            by = {
                value: ValueCounts(*n) if found.counts_orbits else ValueCounts(n.all)
                for value, n in rows
            }
        return Result(
            puzzle=self.puzzle,
            backend=found.backend,
            stop=self._stop,
            all=found.counts.all,
            rotations=found.counts.rotations if found.counts_orbits else None,
            distinct=found.counts.distinct if found.counts_orbits else None,
            group_order=found.group_order,
            statistic=statistic,
            by=by,
            optimum=aim.optimum,
            best=found.best if aim.is_open else None,
            seeks_optimum=aim.is_open and self._stop != "exhausted",
            seconds=seconds,
            build_seconds=build_seconds,
            solver=found.solver,
            encoding=found.encoding,
            reason=found.reason,
            states=found.states,
            orders=found.orders,
            game=found.game,
            taken_apart=found.taken_apart,
            memory=self._options.memory,
            has_symmetries=self.puzzle.has_symmetries,
            fraction=self.monitor.fraction,
            resumed_fraction=self.monitor.resumed_fraction,
            _first=tuple(self._first),
        )

    def faster_backend(self) -> str | None:
        return self.method.faster_backend()

    def _repr_svg_(self) -> str:
        wanted = _SHOWN_IN_NOTEBOOKS + 1 - len(self._peeked)
        self._peeked += islice(iter(self._advance, None), wanted)
        return self.result._repr_svg_()
