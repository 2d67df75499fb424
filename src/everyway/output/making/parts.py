"""What there is to make, and its geometry, which the library Manifold works out.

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

try:
    from manifold3d import CrossSection, JoinType, Manifold, OpType
except ImportError:
    raise InputError('pieces to make need the make extra: pip install ".[make]"') from None

_SMALLEST_CELL, _LARGEST_CELL = 1, 1000  # millimetres
# As parts of a cell. With no clearance at all, two cubes of a piece that share only an edge would
# share it in the mesh too, which is then no closed solid.
_LEAST_CLEARANCE, _MOST_CLEARANCE = 2e-4, 0.25
_SLAB, _SPACING = 0.5, 0.5  # in cells: the height of a flat piece, and the room between two parts
_MITRE = 4  # times the offset, up to which a corner stays sharp; a triangle's takes 2


@dataclass(frozen=True)
class Sizes:
    cell: float  # the side of a cube, a square, a hexagon or a triangle
    clearance: float  # between two pieces

    def __post_init__(self) -> None:
        _require("cell", self.cell, _SMALLEST_CELL, _LARGEST_CELL)
        _require("clearance", self.clearance, 0, self.cell * _MOST_CLEARANCE)

    @property
    def inset(self) -> float:
        return max(self.clearance, _LEAST_CLEARANCE * self.cell) / 2

    @property
    def spacing(self) -> float:
        return _SPACING * self.cell

    def scale(self, grid: Grid) -> Point:
        """The millimetres for a step across and a step down in the grid's corners."""
        wide, tall = grid.spacing[0], grid.spacing[1] / 3
        first, second, *_ = ((x * wide, y * tall) for x, y in grid.corners((0, 0)))
        factor = self.cell / math.dist(first, second)
        return wide * factor, tall * factor


def _require(name: str, value: object, least: float, most: float) -> None:
    if not (isinstance(value, int | float) and least <= value <= most):
        wanted = f"from {least} to {most:g} millimetres"
        raise InputError(f"the {name} must be {wanted}, not {brief(value)}")


def pieces_to_make(spec: Spec) -> list[tuple[Piece, int]]:
    """Each piece, with as many copies as a solution may need."""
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
    """The flat cells as one region, with y down the rows. A hole grows as a piece shrinks."""
    # They are joined at whole coordinates, where neighbours share their corners exactly.
    joined = CrossSection([*map(grid.corners, sorted(cells))])
    offset = sizes.inset if is_hole else -sizes.inset
    region = joined.scale(sizes.scale(grid)).offset(offset, JoinType.Miter, _MITRE)
    return region.simplify(sizes.inset / 100)


def plate(round_region: Any, border: float) -> Any:
    """A rectangle that is larger than the region by the border on each side."""
    left, top, right, bottom = round_region.bounds()
    size = right - left + 2 * border, bottom - top + 2 * border
    return CrossSection.square(size).translate((left - border, top - border))


def solid(grid: Grid, piece: Piece, sizes: Sizes) -> Any:
    """The piece as the pictures show it from above, so its rows run against the y axis."""
    if not grid.has_cubes:
        return outline(grid, piece.cells, sizes).mirror((0, 1)).extrude(_SLAB * sizes.cell)
    cells = _lying_flat(grid, piece)
    around = {near for step in product((-1, 0, 1), repeat=3) for near in translate(cells, step)}
    # In cells, and as a binary fraction, so that faces which should coincide do so exactly.
    margin = round(sizes.inset / sizes.cell * 2**30) / 2**30
    shrunk = _cubes(cells, 1) - _cubes(around.difference(cells), 1 + 2 * margin)
    return shrunk.as_original().simplify(margin / 100).scale((sizes.cell,) * 3)


def _cubes(cells: Collection[Cell], side: float) -> Any:
    cube = Manifold.cube((side, side, side), center=True)
    each = [cube.translate((column, -row, layer)) for layer, row, column in sorted(cells)]
    return Manifold.batch_boolean(each, OpType.Add)


def _lying_flat(grid: Grid, piece: Piece) -> list[Cell]:
    """The piece, turned so that the fewest cubes hang over nothing, which a printer cannot do."""

    def overhang_and_height(cells: list[Cell]) -> tuple[int, int]:
        held = {*translate(cells, (1, 0, 0))}
        return sum(cell[0] > 0 and cell not in held for cell in cells), max(cells)[0]

    turned = (into_picture(grid, cells) for cells in grid.turned(piece.cells, "rotate"))
    return min(turned, key=overhang_and_height)


def in_rows(boxes: Sequence[Point], gap: float) -> list[Point]:
    """Where to put the corners of boxes of these sizes, so that they make about a square."""
    area = sum((wide + gap) * (tall + gap) for wide, tall in boxes)
    room = max(math.sqrt(area), *(wide for wide, _ in boxes))
    corners, x, y, below = [], 0.0, 0.0, 0.0
    for wide, tall in boxes:
        if x + wide > room:
            x, y = 0, below
        corners.append((x, y))
        x, below = x + wide + gap, max(below, y + tall + gap)
    return corners
