"""Finds the smallest rectangle or box that a packing's pieces fill."""

import math
from argparse import Namespace
from collections.abc import Iterator
from typing import Any, Protocol, runtime_checkable

from everyway.cli.command import (
    PUZZLE,
    SET,
    SOLVING,
    TAKE_APART,
    Argument,
    command,
    positive_integer,
)
from everyway.cli.inputs import puzzle_and_output, search_options
from everyway.families.puzzle import Puzzle, Solution, require
from everyway.formats.loading import PuzzleLike
from everyway.pictures import terminal
from everyway.questions.inquiry import Inquiry
from everyway.support.cancelling import check_cancelled
from everyway.support.errors import ResourceError
from everyway.support.text import json_document


@runtime_checkable
class _FillsRectangles(Protocol):
    """A puzzle whose pieces can be tried on boards of other sizes."""

    def rectangles(self) -> Iterator[tuple[tuple[int, ...], Puzzle]]:
        """Yields each size that the pieces might fill, by rising area, and the puzzle for it."""


def smallest_rectangle(
    puzzle: PuzzleLike, *, most_cells: int = 400, **options: Any
) -> dict[tuple[int, ...], Solution]:
    """Returns each rectangle or box of the least size that the pieces fill, with one solution."""
    found: dict[tuple[int, ...], Solution] = {}
    with Inquiry(puzzle, options).watching() as inquiry:
        what_is_for = "rectangles are for packings of squares or cubes"
        pieces: _FillsRectangles = require(inquiry.puzzle, _FillsRectangles, what_is_for)
        for size, box in pieces.rectangles():
            check_cancelled()
            if found and math.prod(size) > math.prod(min(found)):
                break
            if math.prod(size) > most_cells:
                fault = f"the pieces fill no rectangle of up to {most_cells} cells"
                raise ResourceError(f"{box.name}: {fault}")
            box.title = "x".join(map(str, size))
            if not box.obstacle():
                for solution in inquiry.every(inquiry.search(box, limit=1)):
                    found[size] = solution
    return found


@command(
    PUZZLE,
    SET,
    *SOLVING,
    TAKE_APART,
    Argument(
        "--cells",
        "give up beyond this area (default 400)",
        metavar="N",
        type=positive_integer,
        default=400,
    ),
)
def run_smallest(arguments: Namespace) -> None:
    """Writes one solution for each of the smallest rectangles."""
    with puzzle_and_output(arguments) as (puzzle, out):
        found = smallest_rectangle(puzzle, most_cells=arguments.cells, **search_options(arguments))
        if out.format == "json":
            rectangles = [{"size": size, "solution": found[size].to_dict()} for size in found]
            out.line(json_document(puzzle.name, rectangles=rectangles))
            return
        for solution in found.values():
            out.line(terminal.solution_text(solution.play(), out.style) + "\n")
        sizes = " and ".join("x".join(map(str, size)) for size in found)
        out.line(f"Smallest: {sizes}" if found else "The pieces fill no rectangle.")
