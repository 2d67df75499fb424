"""The geometry and the colours of everyway's pictures, for programs that draw their own."""

from collections.abc import Sequence
from typing import NamedTuple

from everyway.grids import GRIDS, grid_named
from everyway.pictures.colours import fill_colour, named
from everyway.pictures.stamps import Point
from everyway.support.errors import InputError, brief, unknown


class CellGeometry(NamedTuple):
    """Where a cell is drawn. The side of a square is 1."""

    corners: list[Point]  # its outline in a flat picture, or in that of its layer, as (right, down)
    centre: tuple[float, ...]  # for a solid cell, its place along the layers, rows and columns
    lattice: int  # Two positions can be cells of one shape only if they have the same lattice.


def cell_geometry(grid: str, cell: Sequence[int]) -> CellGeometry:
    """Returns the geometry of a position on the grid that has this name."""
    if grid not in GRIDS:
        raise unknown("grid", grid, GRIDS)
    chosen, position = grid_named(grid), tuple(cell)
    if len(position) != chosen.dimensions:
        raise InputError(f"a cell of {chosen} has {chosen.dimensions} numbers, not {brief(cell)}")
    wide, tall = chosen.spacing
    corners = [(round(x * wide, 4), round(y / 3 * tall, 4)) for x, y in chosen.corners(position)]
    return CellGeometry(corners, chosen.in_space(position), chosen.sublattice(position))


def colour_code(colour: str | int) -> str | None:
    """Returns #rrggbb for a colour's name, or else None. A number picks from the palette."""
    return fill_colour(colour) if isinstance(colour, int) else named(colour)
