"""Finds the smallest rectangle or box that a packing's pieces fill."""

import math
from collections.abc import Iterator
from typing import Any, Protocol, runtime_checkable

from everyway.families.puzzle import Puzzle, Solution, require
from everyway.formats.loading import PuzzleLike
from everyway.pictures import terminal
from everyway.questions import command
from everyway.questions.command import Argument, Command
from everyway.questions.inquiry import Inquiry
from everyway.questions.replies import CommandRequest, Reply
from everyway.support.cancelling import check_cancelled
from everyway.support.errors import ResourceError
from everyway.support.text import json_document


@runtime_checkable
class _FillsRectangles(Protocol):
    """A puzzle whose pieces can be tried on boards of other sizes."""

    def rectangles(self) -> Iterator[tuple[tuple[int, ...], Puzzle]]:
        """Yields each size that they might fill, by rising area, with the puzzle of filling it."""


def smallest_rectangle(
    puzzle: PuzzleLike, *, most_cells: int = 400, **options: Any
) -> dict[tuple[int, ...], Solution]:
    """Returns each rectangle or box of the least size that the pieces fill, with one solution."""
    found: dict[tuple[int, ...], Solution] = {}
    inquiry = Inquiry(puzzle, options)
    with inquiry.watching():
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


def _reply(request: CommandRequest, puzzle: Puzzle) -> Reply:
    """Yields one solution for each of the smallest rectangles."""
    found = smallest_rectangle(puzzle, most_cells=request.arguments.cells, **request.options())
    if request.format == "json":
        rectangles = [{"size": size, "solution": found[size].to_dict()} for size in found]
        yield json_document(puzzle.name, rectangles=rectangles)
        return
    for solution in found.values():
        yield terminal.solution_text(solution.play(), request.style) + "\n"
    sizes = " and ".join("x".join(map(str, size)) for size in found)
    yield f"Smallest: {sizes}" if found else "The pieces fill no rectangle."


COMMAND = Command(
    summary="the smallest rectangle that the pieces fill",
    heading=command.DESIGNING,
    arguments=(
        command.PUZZLE,
        command.SET,
        *command.SOLVING,
        command.TAKE_APART,
        Argument(
            "--cells",
            "give up beyond this area (default 400)",
            metavar="N",
            type=command.positive_integer,
            default=400,
        ),
    ),
    reply=_reply,
)
