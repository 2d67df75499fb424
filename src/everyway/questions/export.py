"""Exports a puzzle in the file format of another program, or as pieces to print or cut."""

from argparse import Namespace
from operator import attrgetter

from everyway.cli.command import ENCODING, LOADING, Argument, amount, command
from everyway.cli.inputs import puzzle_and_output
from everyway.families.packing.puzzle import Packing
from everyway.families.packing.spec import Spec
from everyway.families.puzzle import Puzzle, require
from everyway.families.writing import file_text
from everyway.formats import dimacs, dlx
from everyway.formats.loading import PuzzleLike, load_in_time
from everyway.games.puzzle import GamePuzzle
from everyway.modelling.covers import as_cover
from everyway.support.errors import InputError, errors_at, unknown

FORMATS = ("dimacs", "dlx", "toml", "xmpuzzle", "stl", "svg")
_DEFAULT_CELL_MM = 10  # a piece of a few cells then fits in the hand
_DEFAULT_CLEARANCE_MM = 0.2  # with less, pieces may jam; with more, they sit loosely


def export(
    puzzle: PuzzleLike,
    format: str = "dimacs",
    *,
    encoding: str | None = None,
    cell: float | None = None,
    clearance: float | None = None,
) -> str:
    """Returns the puzzle as the text of a file in the given format.

    DIMACS and DLX hold the model, whose number of solutions is the count `all`. TOML and xmpuzzle
    hold the puzzle. STL and SVG hold the pieces, to print or to cut, with `cell` and `clearance` in
    millimetres.
    """
    puzzle = load_in_time(puzzle, None, None)[0]
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    if format not in ("stl", "svg") and (cell, clearance) != (None, None):
        raise InputError(f"a cell and a clearance are for stl and svg, not for {format}")
    if format in ("xmpuzzle", "stl", "svg"):
        spec = require(puzzle, Packing, f"{format} is for packings").spec
        with errors_at(puzzle.name):
            return _packing(puzzle, spec, format, cell, clearance)
    encoding = puzzle.encoding(None if format == "toml" else encoding)
    if text := file_text(puzzle, format):
        return text
    if format == "toml":
        raise puzzle.refusal("only a puzzle of a built-in family can be written as TOML")
    is_game = isinstance(puzzle, GamePuzzle)
    if format == "dlx":
        from everyway.search.formulation import PuzzleFormulation

        puzzle = PuzzleFormulation(puzzle, encoding).spelled_out_for(attrgetter("why_no_cover"))
        why = "it is a game" if is_game else PuzzleFormulation(puzzle, encoding).why_no_cover
        if why:
            raise puzzle.refusal(f"DLX holds only exact covers, and this is none: {why}")
    # DIMACS and DLX have no objective, so an inquiry first fixes the model at its optimum.
    if puzzle.aim.is_open or is_game:
        from everyway.questions.game_states import with_horizon
        from everyway.questions.inquiry import Inquiry

        inquiry = Inquiry(puzzle, {"encoding": encoding})
        puzzle = with_horizon(inquiry, puzzle) if isinstance(puzzle, GamePuzzle) else inquiry.puzzle
    model = puzzle.model(encoding)
    if format == "dimacs":
        return dimacs.write(model)
    return dlx.write(dlx.from_model(as_cover(model.problem()).cover))


def _packing(
    puzzle: Puzzle, spec: Spec, format: str, cell: float | None, clearance: float | None
) -> str:
    """Exports a packing as xmpuzzle, STL or SVG, which can hold no other kind of puzzle."""
    if format == "xmpuzzle":
        from everyway.formats import burrtools_writer

        return burrtools_writer.write(spec, puzzle.heading, puzzle.source)
    if spec.grid.has_balls or any(spec.grid.periods):
        raise InputError(f"{format} is for flat boards and for cubes, not for {spec.grid}")
    from everyway.output.making import cutting, stl
    from everyway.output.making.parts import Sizes

    sizes = Sizes(
        _DEFAULT_CELL_MM if cell is None else cell,
        _DEFAULT_CLEARANCE_MM if clearance is None else clearance,
    )
    return stl.write(spec, sizes) if format == "stl" else cutting.write(spec, sizes, puzzle.heading)


@command(
    *LOADING,
    ENCODING,
    Argument(
        "--cell", "for stl and svg: the side of a cell (default 10)", metavar="MM", type=amount
    ),
    Argument("--clearance", "the gap between two pieces (default 0.2)", metavar="MM", type=amount),
    formats=FORMATS,
)
def run_export(arguments: Namespace) -> None:
    """Writes the puzzle as another program's file."""
    with puzzle_and_output(arguments) as (puzzle, out):
        options = {name: getattr(arguments, name) for name in ("encoding", "cell", "clearance")}
        out.write(export(puzzle, out.format, **options))
