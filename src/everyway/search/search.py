"""A search is three steps: plan, execute, decode. This joins them, and keeps the result."""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from time import monotonic
from typing import TYPE_CHECKING, Any, cast

from everyway.backends import Backend, backend_named
from everyway.backends.engine import Engine
from everyway.backends.plan import Batch, Effort, Plan, Witness
from everyway.families.puzzle import Puzzle, Solution
from everyway.families.standin import Unread
from everyway.formats.loading import PuzzleLike, load_in_time
from everyway.modelling.constraints import Preference
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.search.decoding import PAST_LIMIT, Decoder
from everyway.search.execution import execute
from everyway.search.optimum import brackets
from everyway.search.options import Options
from everyway.search.planning import choose_backend, choose_sweeper, settle
from everyway.search.progress import Meter
from everyway.search.result import Result
from everyway.search.shortcut import shortcut
from everyway.support.cancelling import Cancelled, Deadline, Overdue, watched
from everyway.support.errors import InputError
from everyway.symmetry.census import Census, Counts

if TYPE_CHECKING:
    from everyway.games.findings import Findings
    from everyway.games.puzzle import GamePuzzle
    from everyway.search.checkpoint import Checkpoint
    from everyway.solids.tally import Tally

_SHOWN_IN_NOTEBOOKS = 12  # solutions; about a screenful
_SECONDS_TO_EXPLAIN = 2  # why there is no solution, which is not worth a long wait


def solutions(puzzle: PuzzleLike, **options: Any) -> "Search":
    """The solutions, found as they are asked for. docs/api.md lists the options."""
    return Search(*prepare(puzzle, Options(**options)))


def count(puzzle: PuzzleLike, **options: Any) -> Result:
    """The three counts. Look at `complete` before you trust them."""
    return Search(*prepare(puzzle, Options(**options)), listing=False).finish()


def prepare(puzzle: PuzzleLike, options: Options) -> tuple[Puzzle, Options]:
    """Loads the puzzle if need be, and takes the time for that off the limit."""
    seconds, note, apart = options.time_limit, options.on_note, options.take_apart
    loaded, seconds = load_in_time(puzzle, seconds, note, take_apart=apart)
    return loaded, replace(options, time_limit=seconds)


class Search(Iterator[Solution]):
    """An iterator over solutions. `result` has the counts so far."""

    def __init__(
        self,
        puzzle: Puzzle,
        options: Options,
        *,
        listing: bool = True,
        within: Part | None = None,
        deadline: Deadline | None = None,
        decoder: Decoder | None = None,
    ) -> None:
        """`within` narrows the search to a part, without symmetry. `deadline` can stop it too.

        A caller that goes on to work with orbits brings the decoder, so that it is made only once.
        """
        puzzle = puzzle.taken_apart() if options.take_apart else puzzle
        self._encoding = puzzle.encoding(options.encoding)
        if within is not None:
            options.require_model("this question narrows a model, so it needs {}")
            options = replace(options, encoding=self._encoding)  # so that `auto` takes the model
        elif not (options.reads_model or isinstance(puzzle, Unread)):
            choose_backend(puzzle, options)  # with no model to build, a refusal can come at once
        self.puzzle, self._options, self._within, self._decoder = puzzle, options, within, decoder
        self.deadline = Deadline(parent=deadline)
        self._searched = puzzle
        self._findings: Findings | None = None  # of a game
        self._tally: Tally | None = None  # of assemblies, if they are taken apart
        #: The last model that a solver was given.
        self.model: Model | None = None
        self._best: int | None = None
        self._counts_orbits = True
        #: A draft once the engine is made, and settled once planning is done.
        self.plan: Plan | None = None
        self._command = "enumerate" if listing else "count"
        self._is_wanted = listing or options.limit is not None  # each solution, by the caller
        self._listing = self._is_wanted or puzzle.replays_when_counted
        self._backend, self._stop, self._started, self._ended = options.backend, "running", 0.0, 0.0
        self._reason: str | None = None
        self._counts: Census | Counts = Counts()
        self._latest = Batch()
        self._meter = Meter(self.deadline, options, lambda: self.result)
        self._unwound: BaseException | None = None
        self._first: list[Solution] = []
        self._peeked: deque[Solution] = deque()
        self._solutions = self._run()

    @property
    def searched(self) -> Puzzle:
        """The puzzle with its objective fixed at the optimum, or a game with its horizon."""
        return self._findings.searched if self._findings else self._searched

    def _find(self) -> Generator[Solution, None, None]:
        """Every solution to list. Raises Cancelled unless the counts are then complete."""
        puzzle = self.puzzle
        if isinstance(puzzle, Unread):
            raise Cancelled("time-limit")
        backend = self._choose(self._options)
        self._reason = puzzle.obstacle() if self._within is None else None
        if puzzle.is_game:
            yield from self._play(backend)
        # A walk of the rules goes on, for a puzzle whose result reports its move orders.
        elif not self._reason or (puzzle.shows_each_move and not backend.reads_model):
            yield from self._solve(backend)

    def _play(self, backend: Backend) -> Generator[Solution, None, None]:
        """Searches a game's states; or its model, once that has a horizon."""
        from everyway.games.findings import Findings
        from everyway.games.horizon import find_horizon
        from everyway.games.playing import Race

        game, options, meter = cast("GamePuzzle", self.puzzle), self._options, self._meter
        known = self._findings = Findings(game.within(0) if self._reason else game)
        if self._reason:
            return
        if backend.explores:
            self._leave_out_symmetries(game.is_past_limit)
            self.plan, meter.started = Plan(backend.name), monotonic()
            listing, decoder = self._is_wanted, self._decoder
            again = partial(Search, game, listing=listing, deadline=self.deadline, decoder=decoder)
            yield from Race(known, options, meter, again).run(backend, decoder, listing=listing)
        elif find_horizon(known, options, meter, partial(self._any_solution, backend)):
            yield from self._solve(backend)
            known.conclude(has_solutions=self._counts.all > 0)

    def _leave_out_symmetries(self, is_past_limit: bool) -> None:
        self._counts_orbits = not is_past_limit
        if is_past_limit:
            self._meter.note(f"{self.puzzle.name}: {PAST_LIMIT}, so only `all` is counted")

    def _solve(self, backend: Backend) -> Generator[Solution, None, None]:
        """Proves the optimum if there is one to prove, and searches, under the checkpoint."""
        puzzle, options, whole = self.searched, self._options, self._within is None
        decoder = self._decoder or Decoder(puzzle, self._encoding, self.deadline, symmetric=whole)
        self._leave_out_symmetries(decoder.is_past_limit)
        with ExitStack() as cleanup:
            stored = None
            if options.checkpoint is not None:
                from everyway.search.checkpoint import Checkpoint

                head = Plan(backend.name, self._solver, decoder.group)
                model = puzzle.model(self._encoding)
                stored = Checkpoint(options, self._command, head, model, puzzle.sieve)
                cleanup.callback(stored.close)
                if (stored.backend, stored.solver) != (head.backend, head.solver):
                    backend = self._choose(
                        replace(options, backend=stored.backend, solver=stored.solver)
                    )
            if puzzle.optimises:
                if not self._optimise(backend, decoder, stored):
                    return
                decoder.aim(self.searched)
                if not stored:  # `auto` may know a quicker way to list what reaches the optimum
                    backend = self._choose(options)
            sweeper = None if self._listing else choose_sweeper(options)
            yield from self._search(backend, sweeper, decoder, stored)

    def _choose(self, options: Options) -> Backend:
        """Takes these options from here on, and the back end that they lead to."""
        backend = choose_backend(self._searched, options, counting=not self._listing)
        self._options, self._backend = options, backend.name
        return backend

    def _search(
        self,
        backend: Backend,
        sweeper: Backend | None,
        decoder: Decoder,
        stored: "Checkpoint | None",
    ) -> Generator[Solution, None, None]:
        """Plans, executes and decodes, unless the sweeper has the counts first."""
        puzzle, options, meter = self.searched, self._options, self._meter
        draft = self._draft(puzzle, decoder)
        resumed = stored.resume(draft) if stored else draft
        counts, sweep = resumed.counts, None
        if sweeper and not counts:
            sweep = shortcut(sweeper, puzzle, self._encoding, draft, meter)
        if sweep:
            self.plan, meter.started = draft, meter.started or monotonic()
            counts = sweep.before(puzzle.model(self._encoding))
            if counts and stored and resumed.may_count_first and not resumed.settled:
                stored.record_plan(draft._replace(counts=counts))
        if not counts:
            engine, draft = self._engine(backend, puzzle, draft)
            self.plan = plan = settle(draft, engine, meter, stored)
            counts = plan.counts
        if not counts:
            census = decoder.census(plan, options.symmetry)
            self._counts, replay = census, self._listing or not engine.counts_unseen
            if plan.sifting:
                from everyway.solids.tally import Tally

                self._tally = Tally(decoder, plan, listing=self._is_wanted)
            with closing(execute(plan, engine, meter, stored, options.scheduler)) as batches:
                for batch in batches:
                    self._latest = batch
                    yield from (self._tally or decoder).decode(batch, census, meter, replay)
                    if sweep and (counts := sweep.beside()):
                        break
        if counts:
            self._counts = counts
            if sweeper:
                self._backend, self._options = sweeper.name, replace(options, solver=None)

    def _optimise(self, backend: Backend, decoder: Decoder, stored: "Checkpoint | None") -> bool:
        """Proves the optimum, and fixes it in `searched`. False if there is no solution."""
        objective = self.puzzle.model(self._encoding).objective
        assert objective
        preference = Preference(objective.cost) if backend.minimises else None

        def any_solution(asked: Puzzle) -> Witness | None:
            return self._any_solution(backend, asked, decoder, stored, preference)

        known, halving = stored.bracket if stored else None, not backend.minimises
        for bracket in brackets(self.puzzle, self._encoding, any_solution, known, halving=halving):
            self._best = objective.value(bracket.best)
            if stored and bracket != known:
                stored.record_bracket(bracket)
        if self._best is not None:
            self._searched = self.puzzle.aiming_at(self._best, exact=True)
        return self._best is not None

    def _any_solution(
        self,
        backend: Backend,
        asked: Puzzle,
        decoder: Decoder,
        stored: "Checkpoint | None" = None,
        preference: Preference | None = None,
    ) -> Witness | None:
        """One solution of a variant of the puzzle, if it has any."""
        meter = self._meter
        engine, draft = self._engine(backend, asked, self._draft(asked, decoder))
        draft = draft._replace(part=Part(), limit=1, listing=True, may_count_first=False)
        plan = settle(draft._replace(preference=preference), engine, meter, stored)
        with closing(execute(plan, engine, meter, stored, self._options.scheduler)) as batches:
            batch = next((batch for batch in batches if batch.found), Batch())
        meter.effort.add(batch.effort or Effort())
        return batch.found[0] if batch.found else None

    def _engine(self, backend: Backend, puzzle: Puzzle, draft: Plan) -> tuple[Engine, Plan]:
        """An engine for the puzzle, and the draft with the number of jobs for that."""
        problem = backend.problem(puzzle, self._encoding)
        self.deadline.check()
        engine, self.model = backend.engine(problem), problem if backend.reads_model else None
        self._meter.started = self._meter.started or monotonic()
        self.plan = draft._replace(jobs=self._options.jobs or engine.default_jobs())
        if puzzle.sieve:
            from everyway.solids.sifting import Sifter, with_sieve

            engine, self.plan = Sifter(engine), with_sieve(self.plan, puzzle.sieve)
        return engine, self.plan

    def _draft(self, puzzle: Puzzle, decoder: Decoder) -> Plan:
        """What is asked for, as a plan that an engine has yet to settle."""
        options = self._options
        return Plan(
            backend=self._backend,
            solver=self._solver,
            group=decoder.group,
            part=self._within or Part(),
            pruning=options.pruning,
            may_use_symmetry=options.pruning and decoder.proven,
            may_count_first=not self._listing,
            listing=self._listing,
            has_aim=puzzle.aim is not None,
            limit=options.limit,
            memory_mb=options.memory,
            in_parts=options.in_parts,
            on_cluster=bool(options.scheduler),
        )

    @property
    def _solver(self) -> str | None:
        """The solver that the user chose or the back end's default, if it has a choice."""
        solvers = () if self._backend == "auto" else backend_named(self._backend).solvers
        return self._options.solver or next(iter(solvers), None)

    def __next__(self) -> Solution:
        return self._peeked.popleft() if self._peeked else self._advance()

    def _advance(self) -> Solution:
        """The next solution, found under the search's deadline."""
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

    def __exit__(self, *error: object) -> None:
        self.close()

    def interrupt(self) -> bool:
        """Asks the search to end soon. False if it is not yet, or no longer, listening."""
        self.deadline.cancel("interrupted")
        return self.plan is not None and self._stop == "running"

    @property
    def result(self) -> Result:
        """The counts so far, which are lower bounds until the search is complete."""
        ended, latest = self._ended or monotonic(), self._latest
        walked = latest.states is not None  # the rules, so no encoding played any part
        result = Result(
            puzzle=self.puzzle,
            backend=self._backend,
            stop=self._stop,
            all=self._counts.all,
            rotations=self._counts.rotations if self._counts_orbits else None,
            distinct=self._counts.distinct if self._counts_orbits else None,
            optimum=self.searched.optimum,
            best=self._best if self.searched.optimises else None,
            seeks_optimum=self.searched.optimises and self._stop != "exhausted",
            seconds=ended - self._started if self._started else 0.0,
            build_seconds=(self._meter.started or ended) - self._started if self._started else 0.0,
            solver=self._solver,
            encoding=self._encoding if len(self.puzzle.encodings) > 1 and not walked else None,
            reason=self._reason,
            states=latest.states,
            orders=latest.orders if self.puzzle.shows_each_move else None,
            assemblies=0 if self.puzzle.takes_apart else None,
            memory=self._options.memory,
            has_symmetries=self.puzzle.knows_symmetries,
            fraction=self._meter.fraction,
            resumed_fraction=self._meter.resumed,
            _first=tuple(self._first),
        )
        more = self._findings or self._tally
        return more.added_to(result) if more else result

    @property
    def effort(self) -> Effort:
        """What the solver was given, and the work that it has done."""
        return self._meter.effort

    def _repr_svg_(self) -> str:
        wanted = _SHOWN_IN_NOTEBOOKS + 1 - len(self._peeked)
        self._peeked += islice(iter(self._advance, None), wanted)
        return self.result._repr_svg_()

    def _run(self) -> Generator[Solution, None, None]:
        """`_find` up to the limit, keeping the time and why the search ended."""
        self._started = monotonic()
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
            why = None if self.result.assemblies else self._solvable_variant()
            self._reason = "; ".join(filter(None, [self._reason, why])) or None

    def _solvable_variant(self) -> str | None:
        """Which easier puzzle has a solution, if one is found soon."""
        for hint, easier in self.puzzle.relaxations():
            deadline = Deadline(_SECONDS_TO_EXPLAIN, self.deadline)
            # The easier puzzle may be past a limit.
            with suppress(InputError, Cancelled), deadline.watching():
                search = Search(easier, Options(limit=1, jobs=1), within=Part(), deadline=deadline)
                if not easier.obstacle() and search.finish().all:
                    return hint
        return None
