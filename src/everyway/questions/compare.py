"""Runs several back ends on a puzzle, and compares their solutions as well as their counts."""

import math
import os
from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import astuple, dataclass, replace
from functools import cache, partial
from importlib import import_module
from itertools import product
from time import perf_counter, process_time
from typing import Any, NamedTuple

from everyway.backends import BACKENDS, Backend, all_backends, auto, backend_named
from everyway.backends.counting import CountingBackend
from everyway.backends.plan import Effort
from everyway.cli.command import (
    BACKEND,
    DATA,
    ENCODING,
    JOBS,
    MEMORY,
    OPEN,
    PUZZLES,
    SET,
    SHEET_FORMATS,
    SOLVER,
    SYMMETRY,
    TABLE_FORMATS,
    TAKE_APART,
    TIME_LIMIT,
    Argument,
    command,
    split_names,
)
from everyway.cli.console import note
from everyway.cli.inputs import load_puzzle, search_options
from everyway.cli.output import output, plot_writer
from everyway.cli.process import tell
from everyway.counting import prepare
from everyway.families.puzzle import COUNTS, Puzzle, Solution
from everyway.formats.loading import PuzzleLike
from everyway.games.puzzle import GamePuzzle
from everyway.output.plot import Curve, plot
from everyway.output.saving import encode
from everyway.search.decoding import ClaimsSymmetries
from everyway.search.formulation import PuzzleFormulation
from everyway.search.options import Options
from everyway.search.result import Result
from everyway.search.search import Search
from everyway.support.cancelling import Cancelled, Deadline
from everyway.support.errors import CheckFailed, InputError
from everyway.support.extras import BrokenExtra
from everyway.support.tables import Table, TableValue

# A run that may be hopeless is a guest; see `_is_guest`. It gets as long as the slowest other run
# that finished, but at least this long.
_LEAST_GUEST_SECONDS = 2


class Run(NamedTuple):
    """One back end's result, with the size of the model that it searched."""

    result: Result
    variables: int | None  # None, like `constraints`, if the run searched no model
    constraints: int | None
    timeline: list[tuple[float, int]]  # pairs of seconds and the distinct solutions found by then
    effort: Effort
    cpu_seconds: float  # of this process and of its workers

    @property
    def name(self) -> str:
        return f"{self.result.backend_and_solver} {self.result.encoding or ''}".rstrip()


class Difference(NamedTuple):
    """A solution that one run has and another lacks."""

    solution: Solution
    found_by: Run
    missed_by: Run


@dataclass(frozen=True)
class Comparison:
    """The runs of several back ends on one puzzle, and whether they agree."""

    runs: Sequence[Run]
    difference: Difference | None  # a solution that a complete run lacks
    too_slow: Sequence[str] = ()  # the names of runs that nobody asked for, and that were given up
    #: Why each back end that is installed but cannot be loaded was left out.
    broken: Sequence[str] = ()

    @property
    def agree(self) -> bool:
        """Whether no run contradicts another, and at least two finished (or the only one did)."""
        finished = sum(run.result.complete for run in self.runs)
        return finished >= min(2, len(self.runs)) and not self.contradicts

    @property
    def contradicts(self) -> bool:
        """Whether some run has a solution or a count that a complete run rules out."""
        results = [run.result for run in self.runs]
        for result, other, name in product(results, results, (*COUNTS, "assemblies")):
            exact = getattr(other, name) if other.complete else None
            if exact is not None and (getattr(result, name) or 0) > exact:
                return True
        return self.difference is not None or len(self.optima) > 1

    @property
    def optima(self) -> set[int]:
        """The values that runs have proved to be the optimum."""
        return {run.result.optimum for run in self.runs if run.result.optimum is not None}

    def table(self) -> Table:
        columns = ["puzzle", "backend", "solver", "encoding", "variables", "constraints"]
        columns += [*COUNTS, "complete", "build_seconds", "search_seconds"]
        columns += ["cpu_seconds", "solver_variables", "solver_constraints", "clauses"]
        columns += ["conflicts", "decisions", "optimum"]
        rows: list[list[TableValue]] = []
        for result, variables, constraints, _, effort, cpu_seconds in self.runs:
            method = result.puzzle.name, result.backend, result.solver, result.encoding
            times = round(result.build_seconds, 4), round(result.seconds - result.build_seconds, 4)
            rows.append([*method, variables, constraints, *result.row(), result.complete, *times])
            rows[-1] += [round(cpu_seconds, 4), *astuple(effort), result.optimum]
        return Table(columns, rows)

    def __str__(self) -> str:
        return str(_for_screen(self.table()))

    def _repr_markdown_(self) -> str:
        return self.table().render("markdown")


def _for_screen(table: Table) -> Table:
    """Returns a narrower table, without the model's sizes, long headings or empty columns."""
    empty = [
        name
        for number, name in enumerate(table.columns)
        if all(row[number] is None for row in table.rows)
    ]
    table = table.without("variables", "constraints", *empty)
    columns = [name.removeprefix("solver_").removesuffix("_seconds") for name in table.columns]
    return Table(columns, table.rows)


def compare(
    puzzle: PuzzleLike,
    *,
    backends: Iterable[str] = (),
    solvers: Iterable[str] = (),
    encodings: Iterable[str] = (),
    time_limit: float | None = 60,
    **options: Any,
) -> Comparison:
    """Runs each back end on the puzzle, and compares what they find.

    By default it runs every back end that can take the puzzle, in every encoding.
    """
    common = Options(time_limit=time_limit, **options)
    puzzle, _ = prepare(puzzle, common)
    named = list(backends)
    settings = _settings(puzzle, common, named, list(solvers), list(encodings))
    _import_solvers(puzzle, settings)
    bytes_each = common.memory * 10**6 // len(settings)
    guests = (
        [] if named else [n for n, setting in enumerate(settings) if _is_guest(puzzle, setting)]
    )
    done = {n: _run(puzzle, own, bytes_each) for n, own in enumerate(settings) if n not in guests}
    seconds = [run.result.seconds for run, _ in done.values() if run.result.complete]
    patience = max(max(seconds, default=math.inf), _LEAST_GUEST_SECONDS)
    too_slow, broken = [], []
    for number in guests:
        limit = min(patience, math.inf if time_limit is None else time_limit)
        try:
            run, solutions = _run(puzzle, replace(settings[number], time_limit=limit), bytes_each)
        except InputError as refusal:
            if isinstance(refusal, BrokenExtra):
                broken.append(str(refusal))
            continue
        if run.result.complete or not seconds:
            done[number] = run, solutions
        else:
            too_slow.append(run.name)
    ordered = [(*done[number], settings[number]) for number in sorted(done)]
    # Every back end lists the least member of each orbit, so equal sets mean equal orbits.
    differences = (
        Difference(solution, run, other)
        for other, other_solutions, setting in ordered
        if other.result.complete and _can_list(setting)
        for run, solutions, _ in ordered
        for facts, solution in solutions.items()
        if facts not in other_solutions
    )
    return Comparison([run for run, _, _ in ordered], next(differences, None), too_slow, broken)


def _is_guest(puzzle: Puzzle, options: Options) -> bool:
    """Whether the back end may be hopeless on a puzzle that the solvers find easy.

    That is so for one that only counts, and for the compiled search unless it has an exact cover.
    Unless it was named, such a run gets a short time, and is left out if that is not enough.
    """
    backend = options.named_backend
    if not isinstance(backend, CountingBackend):
        return False
    if not backend.lists or isinstance(puzzle, GamePuzzle):
        return not backend.lists
    with suppress(Cancelled), Deadline(options.time_limit).watching():
        return bool(PuzzleFormulation(puzzle, options.encoding).why_no_cover)
    return False


def _can_list(options: Options) -> bool:
    """A back end that only counts is compared by its counts alone."""
    return not options.named_backend or options.named_backend.lists


def _run(puzzle: Puzzle, options: Options, bytes_left: int) -> tuple[Run, dict[object, Solution]]:
    """Returns one run, and its solutions by their facts. It stops if they exceed `bytes_left`."""
    # A copy has no model yet, so building it is timed.
    search = Search(copy(puzzle), options, listing=_can_list(options))
    started = perf_counter()
    cpu_before = _cpu_seconds()
    solutions: dict[object, Solution] = {}
    timeline: list[tuple[float, int]] = []
    for solution in search:
        bytes_left -= solution.size
        if bytes_left < 0:
            search.deadline.cancel("memory")
        solutions[solution.facts] = solution
        timeline.append((perf_counter() - started, len(timeline) + 1))
    cpu_seconds = _cpu_seconds() - cpu_before
    model = search.method.findings.model
    if model and puzzle.aim.is_open and not isinstance(puzzle, GamePuzzle):
        # The size is that of the model as it was written, with no bound on its objective.
        model = search.puzzle.model(options.encoding)
    variables = model.variables if model else None
    constraints = len(model.constraints) + len(model.compounds) if model else None
    run = Run(search.result, variables, constraints, timeline, search.monitor.effort, cpu_seconds)
    return run, solutions


def _import_solvers(puzzle: Puzzle, settings: Iterable[Options]) -> None:
    """Imports what the runs need, so that the time of an import is not charged to a run."""
    names = {setting.backend for setting in settings}
    # `auto` may choose any back end, and checking a user's symmetries may need a SAT solver.
    needs_all = names - set(BACKENDS) or isinstance(puzzle, ClaimsSymmetries)
    for backend in all_backends():
        if (needs_all or backend.name in names) and not backend.missing():
            backend.load()
    import_module("everyway.families.custom.claims")


def _cpu_seconds() -> float:
    """Returns the CPU time of this process and of those of its children that have ended."""
    times = os.times()
    return process_time() + times.children_user + times.children_system


def _settings(
    puzzle: Puzzle, common: Options, backends: list[str], solvers: list[str], encodings: list[str]
) -> list[Options]:
    """Returns the options for each combination of back end, solver and encoding to be run."""
    encodings = list(map(puzzle.encoding, encodings)) or list(puzzle.encodings)
    settings = []
    takes = cache(partial(_takes, puzzle, common.time_limit))
    able = (b.name for b in all_backends() if any(takes(b, encoding) for encoding in encodings))
    for name in backends or able:
        base = replace(common, backend=name, solver=None, encoding=encodings[0], jobs=1)
        has_choice = base.backend in BACKENDS and len(backend_named(base.backend).solvers) > 1
        for solver in solvers if solvers and has_choice else [None]:
            for encoding in encodings if base.reads_model else encodings[:1]:
                if not backends and not takes(backend_named(name), encoding):
                    continue
                jobs = (common.jobs or 1) if base.reads_model and _can_list(base) else 1
                settings.append(replace(base, solver=solver, encoding=encoding, jobs=jobs))
    return settings


def _takes(puzzle: Puzzle, seconds: float | None, backend: Backend, encoding: str) -> bool:
    """Whether the back end can run here and take the puzzle."""
    # The answer is False if building the model alone would use up the time limit.
    with suppress(Cancelled), Deadline(seconds if backend.reads_model else None).watching():
        if isinstance(puzzle, GamePuzzle) and backend.name in auto.STATE_SEARCHERS:
            return True
        if not backend.lists:  # Its run is left out if it refuses the puzzle.
            return not backend.missing()
        return not backend.objection(PuzzleFormulation(puzzle, encoding))
    return False


@command(
    PUZZLES,
    SET,
    DATA,
    OPEN,
    *(option.changed(metavar="NAME,NAME") for option in (BACKEND, SOLVER, ENCODING)),
    TIME_LIMIT,
    JOBS,
    MEMORY,
    SYMMETRY,
    TAKE_APART,
    Argument("--plot", "also draw solutions against time, as SVG, PNG or PDF", metavar="FILE"),
    formats=(*TABLE_FORMATS, *SHEET_FORMATS),
)
def run_compare(arguments: Namespace) -> int:
    """Writes the table or the plot, and fails if the back ends contradict each other."""
    if not arguments.puzzles:
        raise InputError("name at least one puzzle to compare on")
    puzzles = [load_puzzle(arguments, name) for name in arguments.puzzles]
    kinds = ("backend", "solver", "encoding")
    options = search_options(arguments, *kinds, "on_note")
    options |= {f"{kind}s": split_names(getattr(arguments, kind)) for kind in kinds}
    with output(arguments) as out, plot_writer(arguments) as write_plot:
        comparisons = [compare(puzzle, **options) for puzzle in puzzles]
        charts = [
            [Curve(run.name, run.result, run.timeline) for run in c.runs] for c in comparisons
        ]
        if out.format in SHEET_FORMATS:
            out.write(encode(plot(charts), out.format))
        else:
            runs = [run for comparison in comparisons for run in comparison.runs]
            table = Comparison(runs, None).table()
            results = [run.result for run in runs]
            out.table(_for_screen(table) if out.format == "text" else table, results)
        if write_plot:
            write_plot(plot(charts))
    return max(map(_report, (puzzle.name for puzzle in puzzles), comparisons))


def _report(name: str, comparison: Comparison) -> int:
    """Tells the user whether the runs on the puzzle of this name agree. Returns the exit code."""
    optima = sorted(comparison.optima)
    if len(optima) > 1:
        raise CheckFailed(f"{name}: the runs prove different optima, {optima[0]} and {optima[-1]}")
    if comparison.difference:
        solution, found_by, missed_by = comparison.difference
        tell(solution)
        fault = f"{found_by.name} finds this solution, and {missed_by.name} does not"
        raise CheckFailed(f"{name}: {fault}")
    if comparison.contradicts:
        fault = "the back ends find the same solutions, but count them differently"
        raise CheckFailed(f"{name}: {fault}")
    finished = sum(run.result.complete for run in comparison.runs)
    total = len(comparison.runs)
    for fault in comparison.broken:
        note(fault)
    if comparison.too_slow:
        left_out = " and ".join(comparison.too_slow)
        note(
            f"{name}: {left_out} did not finish soon; --backend gives any run the whole time limit"
        )
    if comparison.agree:
        note(f"{name}: {finished} of {total} runs finished, and no solution differs")
    else:
        note(f"{name}: too few runs finished to say that they agree")
    return 3 if finished < total else 0
