"""Runs back ends side by side, and compares the very solutions that they find."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from time import monotonic
from typing import Any, NamedTuple

from everyway.backends import BACKENDS, Backend, all_backends, backend_named
from everyway.families.puzzle import COUNTS, Puzzle, Solution
from everyway.formats.loading import PuzzleLike
from everyway.search.options import Options
from everyway.search.result import Result
from everyway.search.search import Search, prepare
from everyway.support.cancelling import Cancelled, Deadline
from everyway.support.tables import Table, Value


class Run(NamedTuple):
    """One back end's result, with the size of the model that it searched."""

    result: Result
    variables: int | None
    constraints: int | None
    timeline: list[tuple[float, int]]  # seconds, and distinct solutions by then

    @property
    def name(self) -> str:
        result = self.result
        return " ".join(filter(None, [result.backend, result.solver, result.encoding]))


class Difference(NamedTuple):
    """A solution that one run has and another lacks."""

    solution: Solution
    found_by: Run
    missed_by: Run


@dataclass(frozen=True)
class Comparison:
    runs: Sequence[Run]
    difference: Difference | None  # a solution that a complete run lacks

    @property
    def agree(self) -> bool:
        """Whether runs finished with the same solutions. One alone has none to agree with."""
        finished = sum(run.result.complete for run in self.runs)
        return finished >= min(2, len(self.runs)) and not self.contradicts

    @property
    def contradicts(self) -> bool:
        """Whether some run has a solution or a count that a complete run rules out."""
        pairs = product([run.result for run in self.runs], repeat=2)
        over = (getattr(a, n) > getattr(b, n) for a, b in pairs if b.complete for n in COUNTS)
        return self.difference is not None or any(over)

    def table(self) -> Table:
        columns = ["puzzle", "backend", "solver", "encoding", "variables", "constraints"]
        columns += [*COUNTS, "complete", "build_seconds", "search_seconds"]
        rows: list[list[Value]] = []
        for result, variables, constraints, _ in self.runs:
            method = result.puzzle.name, result.backend, result.solver, result.encoding
            times = round(result.build_seconds, 4), round(result.seconds - result.build_seconds, 4)
            rows.append([*method, variables, constraints, *result.row(), result.complete, *times])
        return Table(columns, rows)

    def __str__(self) -> str:
        return str(self.table())

    def _repr_markdown_(self) -> str:
        return self.table().render("markdown")


def compare(
    puzzle: PuzzleLike,
    *,
    backends: Iterable[str] = (),
    solvers: Iterable[str] = (),
    encodings: Iterable[str] = (),
    time_limit: float | None = 60,
    **options: Any,
) -> Comparison:
    """By default, every back end that can take the puzzle, in every encoding."""
    common = Options(time_limit=time_limit, **options)
    puzzle, _ = prepare(puzzle, common)
    runs: list[Run] = []
    found: list[dict[object, Solution]] = []
    for setting in _settings(puzzle, common, list(backends), list(solvers), list(encodings)):
        search, started = Search(copy := puzzle.without_caches(), setting), monotonic()
        solutions: dict[object, Solution] = {}
        timeline: list[tuple[float, int]] = []
        for solution in search:
            solutions[solution.facts] = solution
            timeline.append((monotonic() - started, len(timeline) + 1))
        model = copy.model(setting.encoding) if search.plan and setting.reads_model else None
        size = (model.variables, len(model.constraints)) if model else (None, None)
        runs.append(Run(search.result, size[0], size[1], timeline))
        found.append(solutions)
    # Every back end lists the least member of each orbit, so equal sets mean equal orbits.
    differences = (
        Difference(solution, run, other)
        for other, its_own in zip(runs, found, strict=True)
        if other.result.complete
        for run, solutions in zip(runs, found, strict=True)
        for facts, solution in solutions.items()
        if facts not in its_own
    )
    return Comparison(runs, next(differences, None))


def _settings(
    puzzle: Puzzle, common: Options, backends: list[str], solvers: list[str], encodings: list[str]
) -> list[Options]:
    """The options of each run."""
    encodings = list(map(puzzle.encoding, encodings)) or list(puzzle.encodings)
    settings = []
    able = (b.name for b in all_backends() if _takes(b, puzzle, common.time_limit))
    for name in backends or able:
        own = replace(common, backend=name, solver=None, encoding=encodings[0], jobs=1)
        has_solvers = own.backend in BACKENDS and backend_named(own.backend).solvers
        for solver in solvers if solvers and has_solvers else [None]:
            for encoding in encodings if own.reads_model else encodings[:1]:
                jobs = (common.jobs or 1) if own.reads_model else 1
                settings.append(replace(own, solver=solver, encoding=encoding, jobs=jobs))
    return settings


def _takes(backend: Backend, puzzle: Puzzle, seconds: float | None) -> bool:
    """Whether the back end can run here and take the puzzle."""
    # A model that takes all the time to build leaves nothing to compare.
    with suppress(Cancelled), Deadline(seconds if backend.reads_model else None).watching():
        return not (backend.missing() or backend.objection(puzzle, None))
    return False
