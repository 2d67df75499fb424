"""Search, decode, check and count: the one place where puzzles and back ends meet."""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice
from time import monotonic
from types import TracebackType
from typing import TYPE_CHECKING, Any

from everyway.backends import native
from everyway.backends.choice import SOLVERS, Recipe
from everyway.families.puzzle import Puzzle, Solution
from everyway.families.standin import Unread
from everyway.formats.loading import PuzzleLike, load_in_time
from everyway.modelling.parts import Part
from everyway.search.decoding import Decoder
from everyway.search.options import Options, Progress
from everyway.search.result import Result
from everyway.search.solving import Solving
from everyway.support.cancelling import HANDING_ON, Cancelled, Deadline, Overdue, watched
from everyway.support.errors import InputError
from everyway.symmetry.census import Census

if TYPE_CHECKING:
    from everyway.backends.dfs import Dfs

_SHOWN_IN_NOTEBOOKS = 12
_LONG_RUN = 5  # seconds


def solutions(puzzle: PuzzleLike, **options: Any) -> "Search":
    """The solutions, found as they are asked for. docs/api.md lists the options."""
    return Search(*prepare(puzzle, Options(**options)))


def count(puzzle: PuzzleLike, **options: Any) -> Result:
    """The three counts. Look at `complete` before you trust them."""
    return Search(*prepare(puzzle, Options(**options)), listing=False).finish()


def prepare(puzzle: PuzzleLike, options: Options) -> tuple[Puzzle, Options]:
    """Loads the puzzle if need be, and takes the time for that off the limit."""
    loaded, seconds = load_in_time(puzzle, options.time_limit, options.on_note)
    return loaded, replace(options, time_limit=seconds)


def choose_backend(puzzle: Puzzle, options: Options) -> str:
    """The back end that is asked for, if it can take the puzzle; or the likely fastest."""
    backend = options.backend
    if isinstance(puzzle, Unread):
        return backend
    if backend == "dfs" and puzzle.rules is None:
        raise InputError(f"{puzzle.name}: dfs searches a puzzle's rules, and this one has none")
    if backend not in ("auto", "native"):
        return backend
    if backend == "auto" and not (options.in_parts or options.encoding) and puzzle.is_tiny():
        return "dfs"
    objection = puzzle.why_no_exact_cover(options.encoding)
    if backend == "auto" and objection:
        return "sat"
    if objection:
        raise InputError(
            f"{puzzle.name}: the native back end takes only exact covers, and this is none: "
            f"{objection}; use cpsat or sat"
        )
    if native.is_built():
        return "native"
    if backend == "native":
        raise InputError(native.NOT_BUILT)
    if options.on_note:
        options.on_note(f"using cpsat, because {native.NOT_BUILT}")
    return "cpsat"


class Search:
    """An iterator over solutions. `result` has the counts so far."""

    def __init__(
        self,
        puzzle: Puzzle,
        options: Options,
        *,
        listing: bool = True,
        within: Part | None = None,
        deadline: Deadline | None = None,
    ) -> None:
        """`within` narrows the search to a part, without symmetry. `deadline` can stop it too."""
        self.puzzle, self._options, self._within = puzzle, options, within
        if within is not None:
            if options.backend == "dfs":
                raise InputError("this question narrows a model, so it needs cpsat, sat or native")
            # Naming the encoding keeps `auto` from choosing dfs.
            self._options = replace(options, encoding=puzzle.encoding(options.encoding))
        self._command = "enumerate" if listing else "count"
        self._listing = listing or options.limit is not None or puzzle.replays_when_counted
        self._encoding = puzzle.encoding(options.encoding)
        self._backend = options.backend
        self.deadline = Deadline(parent=deadline)
        self._stop = "running"
        self._reason: str | None = None
        self._started = self._built = self._ended = self._reported = 0.0
        self._census: Census | None = None
        self.solving: Solving | None = None
        self.decoder: Decoder | None = None
        self._dfs: Dfs | None = None
        self._advised = False
        self._unwound: BaseException | None = None
        self._first: list[Solution] = []
        self._peeked: deque[Solution] = deque()
        self._solutions = self._run()
        if options.backend == "dfs":
            choose_backend(puzzle, options)

    def __iter__(self) -> Iterator[Solution]:
        return self

    def __next__(self) -> Solution:
        return self._peeked.popleft() if self._peeked else self._advance()

    def _advance(self) -> Solution:
        # Deadline.watching would do, but it costs too much for each of millions of solutions.
        token = watched.set(self.deadline)
        try:
            return next(self._solutions)
        except Overdue as overdue:  # it came while the search was already winding up
            self._solutions.close()
            if self._stop in ("running", "error"):
                self._stop, self._ended = str(overdue), monotonic()
            raise StopIteration from None
        finally:
            watched.reset(token)

    def finish(self) -> Result:
        """Runs to the end."""
        deque(self, 0)
        return self.result

    def close(self) -> None:
        """Stops the search, and frees its solver and workers."""
        self._solutions.close()

    def __enter__(self) -> "Search":
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def interrupt(self) -> bool:
        """Asks the search to end soon. False if it is not yet, or no longer, listening."""
        self.deadline.cancel("interrupted")
        return bool(self._built) and self._stop == "running"

    @property
    def result(self) -> Result:
        census, dfs, solving = self._census, self._dfs, self.solving
        counts = (census.all, census.rotations, census.distinct) if census else (0, 0, 0)
        every, rotations, distinct = (solving and solving.counts) or counts
        ended = self._ended or monotonic()
        return Result(
            puzzle=self.puzzle,
            backend=self._backend,
            stop=self._stop,
            all=every,
            rotations=rotations,
            distinct=distinct,
            seconds=ended - self._started if self._started else 0.0,
            build_seconds=(self._built or ended) - self._started if self._started else 0.0,
            solver=(self._options.solver or SOLVERS[0]) if self._backend == "sat" else None,
            encoding=self._encoding if len(self.puzzle.encodings) > 1 and not dfs else None,
            reason=self._reason,
            states=dfs.states if dfs else None,
            orders=dfs.orders if dfs and self.puzzle.shows_each_move else None,
            _first=tuple(self._first),
        )

    def _repr_svg_(self) -> str:
        self._peeked += islice(
            iter(self._advance, None), _SHOWN_IN_NOTEBOOKS + 1 - len(self._peeked)
        )
        return self.result._repr_svg_()

    def _run(self) -> Generator[Solution, None, None]:
        self._started = self._reported = monotonic()
        if self._options.time_limit is not None:
            self.deadline.time = self._started + self._options.time_limit
        stop = "error"
        try:
            with closing(self._find()) as found:
                for number, solution in enumerate(found, 1):
                    if number <= _SHOWN_IN_NOTEBOOKS:
                        self._first.append(solution)
                    if number == self._options.limit:
                        found.close()
                        self._stop, self._ended = "limit", monotonic()
                    yield solution
            stop = "exhausted"
        except (Cancelled, Overdue) as cancelled:
            # Its frames may hold a half-built model, and freeing that would delay the result.
            stop, self._unwound = str(cancelled), cancelled
        except MemoryError:
            stop = "memory"
        except (KeyboardInterrupt, GeneratorExit):
            stop = "interrupted"
            raise
        finally:
            if self._stop == "running":
                self._stop, self._ended = stop, monotonic()
        if self._stop == "exhausted" and not self.result.all and self._within is None:
            self._reason = "; ".join(filter(None, [self._reason, self._relax()])) or None

    def _find(self) -> Generator[Solution, None, None]:
        puzzle, options = self.puzzle, self._options
        if isinstance(puzzle, Unread):
            raise Cancelled("time-limit")
        self._backend = choose_backend(puzzle, options)
        if self._within is None and (reason := puzzle.obstacle()):
            self._reason = reason
            if self._backend != "dfs" or not puzzle.shows_each_move:  # which reports its orders
                return
        decoder = Decoder(puzzle, self._encoding, self.deadline, symmetric=self._within is None)
        if self._backend != "dfs":
            puzzle.model(self._encoding)
        self.deadline.check()
        self.decoder = decoder
        self._census = Census(decoder.group, options.symmetry, limited=options.limit is not None)
        search = self._search_rules if self._backend == "dfs" else self._search_model
        yield from search(decoder, self._census)

    def _search_rules(self, decoder: Decoder, census: Census) -> Generator[Solution, None, None]:
        from everyway.backends.dfs import Dfs

        rules = self.puzzle.rules
        assert rules is not None
        self._dfs, self._built = Dfs(rules, rules.start, self._options.memory), monotonic()
        seen = set()  # a user's rules may have several states for one solution
        for found in self._dfs.stream(self.deadline):
            self._tick()
            if found is None or (key := decoder.key_of(list(rules.facts(found[0])))) in seen:
                continue
            if rules.solutions_recur:
                seen.add(key)
            if not decoder.proven:
                decoder.check_images(key)
            for listed in census.add(key, alone=False):
                yield decoder.solution(listed, key, found[1])

    def _search_model(self, decoder: Decoder, census: Census) -> Generator[Solution, None, None]:
        options, model = self._options, self.puzzle.model(self._encoding)
        recipe = Recipe(self._backend, options.solver or SOLVERS[0], options.memory, model)
        solving = Solving(recipe, options, self.deadline, decoder.group, proven=decoder.proven)
        solving.tick, solving.note = self._tick, options.on_note or solving.note
        self.solving, self._built = solving, monotonic()
        # The kernel counts most solutions unseen, so replaying the few others would prove little.
        replays = self._listing or not solving.native
        harvests = solving.run(self._within or Part(), self._command, listing=self._listing)
        with closing(harvests):
            for harvest in harvests:
                self._tick()
                if harvest is None:
                    continue
                census.cases = solving.cases
                census.add_alone(harvest.counted)
                alone = solving.cases[harvest.case].alone
                for number, witness in enumerate(harvest.found, 1):
                    key = decoder.key(witness) if model.has_helpers else witness
                    if not decoder.proven:
                        decoder.check_images(key)
                    for listed in census.add(key, alone):
                        if replays:
                            yield decoder.solution(listed, witness)
                    if not number % 128 or len(witness) > 100:
                        self._tick()
                        self._check_overdue()

    def _check_overdue(self) -> None:
        """What was found is still handed on after a stop, but only for a moment."""
        if self.deadline.overdue() > HANDING_ON:
            self.deadline.check()

    def _tick(self) -> None:
        now, options, solving = monotonic(), self._options, self.solving
        if now < self._reported + 0.1:
            return
        self._reported, seconds = now, now - self._built
        if options.on_note and solving and seconds > _LONG_RUN and not self._advised:
            self._advised = True
            if (
                not (solving.native or self.puzzle.why_no_exact_cover(self._encoding))
                and native.is_built()
            ):
                options.on_note("--backend native can take this puzzle, and is likely far faster")
        if options.on_progress:
            result, fraction, left = self.result, None, None
            if solving and solving.fraction > solving.resumed_fraction:
                fraction = min(solving.fraction, 1)
                left = seconds * (1 - fraction) / (fraction - solving.resumed_fraction)
            options.on_progress(
                Progress(result.seconds, result.all, result.distinct, fraction, left)
            )

    def _relax(self) -> str | None:
        for hint, easier in self.puzzle.relaxations():
            deadline = Deadline(2, self.deadline)
            # The easier puzzle may be past a limit.
            with suppress(InputError, Cancelled), deadline.watching():
                search = Search(easier, Options(limit=1, jobs=1), within=Part(), deadline=deadline)
                if not easier.obstacle() and search.finish().all:
                    return hint
        return None
