"""Finds slips: pictures of boards and pieces that are well formed, but look like mistakes.

A shape that is given as a size or as a list of cells has no picture, and is never in doubt.
"""

from collections.abc import Collection

from everyway.families.marks import spelt_shape
from everyway.families.packing.shapes import DrawnShape, possible_cells
from everyway.grids.grid import Cell, Correction, Grid, bounds
from everyway.support.errors import ambiguous

# A board is inverted if its author marked the obstacles instead of the cells. A flat board is
# suspected of that if it has more gaps than cells. A solid one needs more than this many gaps for
# each cell, because the layers of a pyramid leave most of their box empty.
_GAPS_PER_SOLID_CELL = 3


def piece_slip(piece: DrawnShape, grid: Grid) -> str:
    """Returns a complaint if the piece's picture looks like a mistake, and otherwise ""."""
    if not piece.picture.layers:
        return ""
    return _complaint(piece, grid.correct_piece(piece.marks))


def board_slip(board: DrawnShape, grid: Grid, *, may_be_inverted: bool) -> str:
    """Returns a complaint if the board's picture looks like a mistake, and otherwise ""."""
    if not board.picture.layers:
        return ""
    correction = grid.correct_board(board.marks, [*map(len, board.picture.layers)])
    if not correction and may_be_inverted:
        correction = _inverted(board, grid)
    return _complaint(board, correction)


def _complaint(shape: DrawnShape, correction: Correction | None) -> str:
    """Returns a message that offers the correction and the shape as drawn, or "" without one."""
    if not correction:
        return ""
    why, meant = correction
    as_drawn = str([*map(list, sorted(shape.marks))]) if len(shape.marks) > 1 else '"#"'
    return str(ambiguous(why, [spelt_shape(meant), f"the cells as drawn, {as_drawn}"]))


def _inverted(board: DrawnShape, grid: Grid) -> Correction | None:
    """Offers the gaps as the board, if the marks look like a few obstacles among them."""
    cells = board.marks
    drawn = possible_cells(board.picture.fields(grid.dimensions), min(cells), grid)
    gaps = [cell for cell in drawn if cell not in cells]
    if (
        len(gaps) > len(cells) * (_GAPS_PER_SOLID_CELL if grid.is_solid else 1)
        and "?" not in cells.values()
        and _spans_picture(gaps, drawn, grid)
        and not _spans_picture(cells, drawn, grid)
    ):
        return "the few marks could be the board, or obstacles on it", gaps
    return None


def _spans_picture(cells: Collection[Cell], drawn: Collection[Cell], grid: Grid) -> bool:
    """Returns whether the cells are one region that reaches every side of the picture."""
    return bounds(cells) == bounds(drawn) and grid.is_connected({*cells})
