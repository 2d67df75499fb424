"""Finds pictures of boards and pieces that are well formed, but look like mistakes."""

import math
from collections.abc import Collection, Iterator
from itertools import groupby, pairwise, product
from operator import itemgetter

from everyway.families.marks import Marks, spelt_out
from everyway.families.packing.shapes import Frame, as_marks, is_connected, possible_cells, shifted
from everyway.grids.grid import TRIANGLE, Cell, Grid, bounds, box_size
from everyway.grids.spheres import SPHERE
from everyway.support.errors import ambiguous


def shape_slips(shape: Frame, grid: Grid, *, may_be_inverted: bool = False) -> Iterator[str]:
    """Says how the shape's picture may be meant otherwise. A list of cells is never in doubt."""
    cells = shape.marks
    drawn = possible_cells(shape.picture.fields(grid.dimensions), min(cells), grid)
    gaps = [cell for cell in drawn if cell not in cells]
    rival: Collection[Cell]
    if grid is SPHERE and drawn and (rival := _stacked_as_meant(shape)):
        why = "these layers of balls, each in the hollows of the one below, make no pyramid"
    elif grid is TRIANGLE and drawn and _falls_apart_as_drawn(cells):
        why = "a triangle points up where row + column is even, so these fall apart"
        rival = shifted(cells)
    elif (
        may_be_inverted
        and len(gaps) > len(cells) * (3 if grid.dimensions == 3 else 1)
        and "?" not in cells.values()
        and _is_outline(gaps, drawn, grid)
        and not _is_outline(cells, drawn, grid)
    ):
        why, rival = "the few marks could be the board, or obstacles on it", gaps
    else:
        return
    as_drawn = str([*map(list, sorted(cells))]) if len(cells) > 1 else '"#"'
    yield str(ambiguous(why, [spelt_out(as_marks(rival)), f"the cells as drawn, {as_drawn}"]))


def _is_outline(cells: Collection[Cell], drawn: Collection[Cell], grid: Grid) -> bool:
    """Whether the cells are one region that reaches every side of the picture."""
    return bounds(cells) == bounds(drawn) and is_connected({*cells}, grid)


def _falls_apart_as_drawn(cells: Marks) -> bool:
    """Whether a centred drawing, such as ".#./###", would join up if it stood a step aside."""
    first, (_, last) = bounds(cells)
    if first != (0, 0) or any((row, last - column) not in cells for row, column in cells):
        return False
    return is_connected(shifted(cells), TRIANGLE) and not is_connected(cells, TRIANGLE)


def _stacked_as_meant(board: Frame) -> list[Cell]:
    """The pyramid or tetrahedron whose layers these are, if they do not lie as its layers do."""
    layers = [[*own] for _, own in groupby(sorted(board.marks), itemgetter(0))]
    sizes, n = sorted((box_size(layer)[1:] for layer in layers), reverse=True), len(layers)
    if n > 2 and sorted(map(len, layers)) == [k * (k + 1) // 2 for k in range(1, n + 1)]:
        return [(z, y, x) for z in range(n) for y in range(n - 1 - z, n) for x in range(n - z)]
    is_pyramid = all(b == [a[0] - 1, a[1] - 1] for a, b in pairwise(sizes))
    is_full = sum(map(math.prod, sizes)) == len(board.marks)
    # Two layers on one canvas are placed on purpose.
    is_sketched = n > 2 or len({*map(len, board.picture.layers)}) > 1
    # A smaller layer starts at the same corner as the one below, and a larger one a step before it.
    is_centred = all(
        {upper[0][n] - lower[0][n] for n in (1, 2)} == {0 if len(upper) < len(lower) else -1}
        for lower, upper in pairwise(layers)
    )
    if is_pyramid and is_full and is_sketched and not is_centred:
        return [(z, y, x) for z, size in enumerate(sizes) for y, x in product(*map(range, size))]
    return []
