"""A puzzle as the text of a file."""

from everyway.backends import native
from everyway.families.neighbours import file as neighbours_file
from everyway.families.neighbours.puzzle import Neighbours
from everyway.families.packing import writer
from everyway.families.packing.puzzle import Packing
from everyway.families.puzzle import Puzzle
from everyway.formats import dimacs, dlx
from everyway.formats.loading import PuzzleLike, load
from everyway.support.errors import InputError, unknown

FORMATS = ("dimacs", "dlx", "toml")


def export(puzzle: PuzzleLike, format: str = "dimacs", *, encoding: str | None = None) -> str:
    """DIMACS and DLX hold the model, whose solutions are `all`. TOML holds the whole puzzle."""
    puzzle = puzzle if isinstance(puzzle, Puzzle) else load(puzzle)
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    if format == "toml":
        if isinstance(puzzle, Packing):
            return writer.to_toml(puzzle)
        if isinstance(puzzle, Neighbours):
            return neighbours_file.to_toml(puzzle)
        raise InputError(
            f"{puzzle.name}: only packing and Neighbours puzzles can be written as TOML"
        )
    model = puzzle.model(encoding)
    if format == "dimacs":
        return dimacs.write(model)
    if isinstance(puzzle, dlx.ExactCover):
        return dlx.write(puzzle)
    if objection := native.objection(model):
        raise InputError(
            f"{puzzle.name}: DLX holds only exact covers, and this is none: {objection}"
        )
    return dlx.write(dlx.from_model(model))
