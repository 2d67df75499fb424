"""Works out the geometry of the parts to make, in millimetres, with the library Manifold.

Each piece is shrunk by half the clearance all round, so two neighbours have all of it between them.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from everyway.families.packing.spec import Piece, Spec
from everyway.grids.grid import Cell, Grid, into_picture, translate
from everyway.pictures.stamps import Point
from everyway.support import limits
from everyway.support.errors import InputError, brief
from everyway.support.extras import require_extra

require_extra("make", "making pieces", "manifold3d")
from manifold3d import CrossSection, JoinType, Manifold, OpType  # noqa: E402

# A cell's side in millimetres. A value outside this range is probably in another unit.
_SMALLEST_CELL = 1
_LARGEST_CELL = 1000
# The next four are fractions of a cell's side. With no clearance at all, two cubes of a piece that
# share only an edge would share it in the mesh too, which would then not be a closed solid.
_LEAST_CLEARANCE = 2e-4
_MOST_CLEARANCE = 0.25  # More would leave little of a narrow cell such as a triangle.
_FLAT_PIECE_HEIGHT = 0.5  # It trades the stiffness of a printed piece against its material.
_SPACING = 0.5  # The room between two parts keeps them separate, at the cost of a larger sheet.
# A corner stays sharp if it moves by at most this many times the offset. A triangle's moves by 2.
_MITRE_LIMIT = 4


@dataclass(frozen=True)
class Sizes:
    """The measurements that the user chooses, in millimetres."""

    cell: float  # the side of a cube, a square, a hexagon or a triangle
    clearance: float  # between two pieces

    def __post_init__(self) -> None:
        _require_size("cell", self.cell, _SMALLEST_CELL, _LARGEST_CELL)
        _require_size("clearance", self.clearance, 0, self.cell * _MOST_CLEARANCE)

    @property
    def inset(self) -> float:
        """How far each side of a piece is moved inwards."""
        return max(self.clearance, _LEAST_CLEARANCE * self.cell) / 2

    @property
    def spacing(self) -> float:
        """The room to leave between two parts."""
        return _SPACING * self.cell

    def scale(self, grid: Grid) -> Point:
        """Returns the millimetres in one unit of the grid's corners, across and down."""
        wide = grid.spacing[0]
        tall = grid.spacing[1] / 3
        first, second, *_ = ((x * wide, y * tall) for x, y in grid.corners((0, 0)))
        factor = self.cell / math.dist(first, second)
        return wide * factor, tall * factor


def _require_size(name: str, value: object, least: float, most: float) -> None:
    if not (isinstance(value, int | float) and least <= value <= most):
        wanted = f"from {least} to {most:g} millimetres"
        raise InputError(f"the {name} must be {wanted}, not {brief(value)}")


def pieces_to_make(spec: Spec) -> list[tuple[Piece, int]]:
    """Returns each piece with the number of copies that a solution may need."""
    pieces = [(piece, spec.most(piece)) for piece in spec.pieces if spec.most(piece)]
    cells = sum(len(piece.cells) * copies for piece, copies in pieces)
    limits.require(cells, limits.PIECE_CELLS, "cells in all the pieces to make")
    for piece, _ in pieces:
        if not spec.grid.is_connected(set(piece.cells)):
            raise InputError(f"the piece {piece.name} is in several parts, so it cannot be made")
    if not pieces:
        raise InputError("there is no piece to make")
    return pieces


def outline(grid: Grid, cells: Collection[Cell], sizes: Sizes, *, is_hole: bool = False) -> Any:
    """Returns flat cells as one region, shrunk by `sizes.inset` or, for a hole, grown by it.

    Its y axis points down the rows.
    """
    # They are joined at whole coordinates, where neighbours share their corners exactly.
    joined = CrossSection([*map(grid.corners, sorted(cells))])
    offset = sizes.inset if is_hole else -sizes.inset
    region = joined.scale(sizes.scale(grid)).offset(offset, JoinType.Miter, _MITRE_LIMIT)
    return region.simplify(sizes.inset / 100)


def plate(region: Any, border: float) -> Any:
    """Returns a rectangle that is larger than the region by the border on each side."""
    left, top, right, bottom = region.bounds()
    size = right - left + 2 * border, bottom - top + 2 * border
    return CrossSection.square(size).translate((left - border, top - border))


def solid(grid: Grid, piece: Piece, sizes: Sizes) -> Any:
    """Returns the piece as a solid. Its rows run against the y axis, to look as in the pictures."""
    if not grid.has_cubes:
        return (
            outline(grid, piece.cells, sizes)
            .mirror((0, 1))
            .extrude(_FLAT_PIECE_HEIGHT * sizes.cell)
        )
    cells = _lying_flat(grid, piece)
    around = {near for step in product((-1, 0, 1), repeat=3) for near in translate(cells, step)}
    # The piece is shrunk by cutting away slightly enlarged cubes all round it. The margin is in
    # cells, and is a binary fraction, so that faces which should coincide do so exactly.
    margin = round(sizes.inset / sizes.cell * 2**30) / 2**30
    shrunk = _cubes(cells, 1) - _cubes(around.difference(cells), 1 + 2 * margin)
    return shrunk.as_original().simplify(margin / 100).scale((sizes.cell,) * 3)


def _cubes(cells: Collection[Cell], side: float) -> Any:
    """Returns the union of cubes with this side, one centred on each cell."""
    cube = Manifold.cube((side, side, side), center=True)
    each = [cube.translate((column, -row, layer)) for layer, row, column in sorted(cells)]
    return Manifold.batch_boolean(each, OpType.Add)


def _lying_flat(grid: Grid, piece: Piece) -> list[Cell]:
    """Turns the piece so that the fewest cubes overhang, since overhangs are hard to print."""

    def overhang_and_height(cells: list[Cell]) -> tuple[int, int]:
        supported = {*translate(cells, (1, 0, 0))}
        return sum(cell[0] > 0 and cell not in supported for cell in cells), max(cells)[0]

    turned = (into_picture(grid, cells) for cells in grid.turned(piece.cells, "rotate"))
    return min(turned, key=overhang_and_height)


def in_rows(boxes: Sequence[Point], gap: float) -> list[Point]:
    """Lays out boxes of these sizes in rows that roughly fill a square. Returns their corners."""
    area = sum((wide + gap) * (tall + gap) for wide, tall in boxes)
    room = max(math.sqrt(area), *(wide for wide, _ in boxes))
    corners = []
    x = y = below = 0.0
    for wide, tall in boxes:
        if x + wide > room:
            x, y = 0, below
        corners.append((x, y))
        x += wide + gap
        below = max(below, y + tall + gap)
    return corners
