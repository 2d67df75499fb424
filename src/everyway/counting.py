"""The two basic questions: what are a puzzle's solutions, and how many are there?"""

from dataclasses import replace
from typing import Any

from everyway.families.puzzle import Puzzle
from everyway.formats.loading import PuzzleLike, load_in_time
from everyway.search.options import Options
from everyway.search.result import Result
from everyway.search.search import Search


def solutions(puzzle: PuzzleLike, **options: Any) -> Search:
    """Returns an iterator that finds the solutions as they are asked for."""
    return Search(*prepare(puzzle, Options(**options)))


def count(puzzle: PuzzleLike, **options: Any) -> Result:
    """Counts the solutions in all, up to rotation, and up to any symmetry.

    The counts are only lower bounds unless the result is `complete`.
    """
    return Search(*prepare(puzzle, Options(**options)), listing=False).finish()


def count_by(puzzle: PuzzleLike, name: str, **options: Any) -> Result:
    """Counts as `count` does. The result's `by` has the counts for each value of a statistic."""
    return Search(*prepare(puzzle, Options(**options)), listing=False, by=str(name)).finish()


def prepare(puzzle: PuzzleLike, options: Options) -> tuple[Puzzle, Options]:
    """Loads the puzzle if need be, and takes the time for that off the options' limit."""
    loaded, seconds = load_in_time(
        puzzle, options.time_limit, options.on_note, take_apart=options.take_apart
    )
    return loaded, replace(options, time_limit=seconds)
