"""Draws cubes in an isometric view, face by face from back to front. Layer 0 is the lowest."""

import math
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from operator import add, neg
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from everyway.grids.grid import Cell, minus
from everyway.pictures.colours import GREY, colour_of, mixed
from everyway.pictures.scene import Patch
from everyway.pictures.stamps import (
    BRIGHT,
    FAINT,
    INK,
    UNIT,
    Point,
    Shapes,
    Stamp,
    element,
    path,
    stamp_at,
)

#: The stamps of this view have depths from this one up, and those of flat drawings have less.
LEAST_DEPTH = 10
# One step along an axis adds this to a stamp's depth, because each cell uses three depths: for the
# walls behind its cube, for the cube's faces, and for their highlights.
_DEPTH_PER_STEP = 3

_EDGE = UNIT * 0.8  # the length of a cube's edge, reduced since the view takes more room
_SLANT = _EDGE * math.sqrt(3) / 2  # how far to the side a horizontal edge reaches
# Adjacent faces of one flat surface overlap by this fraction of an edge. If they only met, what
# lies behind would show through as a seam.
_OVERLAP = 0.05
_DOT_RADIUS = 4.2  # A dot of colour must fit on a slanted face.
_ARROW_HALF_LENGTH = 13.0  # The arrow must fit in a corner beside the box.
_LAYER, _ROW, _COLUMN = (1, 0, 0), (0, 1, 0), (0, 0, 1)


class _Face(NamedTuple):
    """One of the three faces that a cube turns towards the viewer."""

    normal: Cell
    u: Cell  # the two axes along the face
    v: Cell
    shade: float  # the fraction of black in its colour

    def corners(self, height: int = 1, extra_u: float = 0, extra_v: float = 0) -> list[Point]:
        """Returns the projected corners in order. A height of 0 gives the opposite face.

        `extra_u` and `extra_v` extend the face along its two axes, by these fractions of an edge.
        """
        spans = [(0, 0), (1 + extra_u, 0), (1 + extra_u, 1 + extra_v), (0, 1 + extra_v)]
        axes = list(zip(self.normal, self.u, self.v, strict=True))
        return [project([height * n + a * u + b * v for n, u, v in axes]) for a, b in spans]

    @property
    def sides(self) -> list[Cell]:
        """The step to the cell beyond each side of the face. Side n starts at corner n."""
        return [tuple(map(neg, self.v)), self.u, self.v, tuple(map(neg, self.u))]


_FACES = (
    _Face(_LAYER, _ROW, _COLUMN, 0.0),
    _Face(_ROW, _LAYER, _COLUMN, 0.16),
    _Face(_COLUMN, _LAYER, _ROW, 0.32),
)


def project(point: Sequence[float]) -> Point:
    """Returns where a point in space is drawn, relative to the origin."""
    layer, row, column = point
    return (column - row) * _SLANT, ((column + row) / 2 - layer) * _EDGE


def extent(size: Sequence[int]) -> Point:
    """Returns the width and the height of the view of a box of this size."""
    layers, rows, columns = size
    return (rows + columns) * _SLANT, (layers + (rows + columns) / 2) * _EDGE


def _arrow(shapes: Shapes, way: Cell) -> int:
    """Returns the number of the shape of an arrow that points along an axis."""
    x, y = project([(n > 0) - (n < 0) for n in way])
    x, y = x * _ARROW_HALF_LENGTH / _EDGE, y * _ARROW_HALF_LENGTH / _EDGE
    head = [(x / 2 + y / 3, y / 2 - x / 3), (x, y), (x / 2 - y / 3, y / 2 + x / 3)]
    return shapes.of("path", d=path([[(-x, -y), (x, y)], head], ""), **BRIGHT)


class Isometric:
    """The isometric view of one board of cubes.

    Empty cells are drawn as the walls of an open box. If `solid` has cells, they are drawn as a
    block instead.
    """

    def __init__(
        self,
        shapes: Shapes,
        corner: Point,
        low: Cell,
        size: Sequence[int],
        board: Collection[Cell],
        solid: Collection[Cell] = (),
    ) -> None:
        """`corner` is the top left of the view, and `low` the least cell of its box."""
        self._shapes = shapes
        self._corner = corner
        self._low = low
        self._board = board
        self._solid = solid
        x, y = project(low)
        #: Where the corner of cell (0, 0, 0) is drawn.
        self.origin = corner[0] + size[1] * _SLANT - x, corner[1] + size[0] * _EDGE - y
        self._surface = cache(self._find_surface)
        self._edges = cache(self._find_edges)
        self._dot = cache(lambda name: shapes.dot(name, _DOT_RADIUS))

    def _stamp(self, cell: Cell, shape: int, fill: str, rank: int, shift: Point = (0, 0)) -> Stamp:
        """Returns a stamp on the cell. Of two stamps on one cell, the higher rank lies on top."""
        x, y = project(cell)
        left, top = self.origin
        depth = LEAST_DEPTH + _DEPTH_PER_STEP * (sum(cell) - sum(self._low)) + rank
        return stamp_at((left + x + shift[0], top + y + shift[1]), depth, shape, fill)

    def stamps(self, patch: Patch) -> Iterator[Stamp]:
        """Yields the stamps that draw the patch's faces and its dots of colour."""
        paint = dict(patch.paint)
        for cell, face, height, shape, fill in self._faces(patch):
            yield self._stamp(cell, shape, fill, height)
            if cell in paint:
                first, _, opposite, _ = face.corners(height)
                middle = (first[0] + opposite[0]) / 2, (first[1] + opposite[1]) / 2
                yield self._stamp(cell, self._dot(paint[cell]), "none", height, middle)

    def _faces(self, patch: Patch) -> Iterator[tuple[Cell, _Face, int, int, str]]:
        """Yields each face that may be visible, as its cell, `_Face`, height, shape and fill.

        The height is 1 for a face at the front of the cell, and 0 for a wall behind it.
        """
        if patch.kind == "piece":
            for cell, face, ends in _surface_of(patch.cells):
                fill = mixed(colour_of(patch) or GREY, face.shade)
                yield cell, face, 1, self._surface(face, ends), fill
        for cell in sorted(patch.cells) if patch.kind == "cell" else ():
            for face in _FACES:
                if self._solid and tuple(map(add, cell, face.normal)) not in self._solid:
                    shape = self._shapes.of("path", d=path([face.corners()]), **FAINT)
                    yield cell, face, 1, shape, mixed("#ececf0", face.shade * 0.6)
                elif not self._solid and minus(cell, face.normal) not in self._board:
                    style = {"fill_opacity": 0.1 + face.shade / 2, **FAINT}
                    shape = self._shapes.of("path", d=path([face.corners(0)]), **style)
                    yield cell, face, 0, shape, GREY

    def marks(self, patch: Patch) -> Iterator[Stamp]:
        """Yields bright lines along the piece's edges. Pieces in front of it hide them."""
        for cell, face, ends in _surface_of(patch.cells):
            if ends:
                yield self._stamp(cell, self._edges(face, ends), "none", 2)

    def arrow(self, way: Cell) -> Stamp:
        """Returns the stamp of an arrow, in the top left corner, which the box leaves free."""
        middle = (coordinate + _ARROW_HALF_LENGTH for coordinate in self._corner)
        return stamp_at(middle, LEAST_DEPTH + 10**6, _arrow(self._shapes, way))

    def _find_surface(self, face: _Face, ends: tuple[int, ...]) -> int:
        """Returns the shape of a face, with a line along each side that is listed in `ends`."""
        group = Element("g")
        overlaps = [0 if side in ends else _OVERLAP for side in (1, 2)]
        element(group, "path", d=path([face.corners(1, *overlaps)]))
        element(group, "path", d=_lines(face, ends), stroke=INK, stroke_width=1.3, fill="none")
        return self._shapes.number(group)

    def _find_edges(self, face: _Face, ends: tuple[int, ...]) -> int:
        """Returns the shape of bright lines along the sides that are listed in `ends`."""
        # A wider line would show round the edges of a piece that should hide it.
        style: dict[str, Any] = BRIGHT | {"stroke_width": 1.4}
        return self._shapes.of("path", d=_lines(face, ends), **style)


def _surface_of(cells: Collection[Cell]) -> Iterator[tuple[Cell, _Face, tuple[int, ...]]]:
    """Yields each face towards the viewer, with those of its sides where the flat surface ends."""

    def has(*steps: Cell) -> bool:
        return tuple(map(sum, zip(*steps, strict=True))) in cells

    for cell in sorted(cells):
        for face in (face for face in _FACES if not has(cell, face.normal)):
            sides = enumerate(face.sides)
            ends = [n for n, side in sides if not has(cell, side) or has(cell, side, face.normal)]
            yield cell, face, tuple(ends)


def _lines(face: _Face, sides: Sequence[int]) -> str:
    """Returns the path data for these sides of the face."""
    corners = face.corners()
    return path([(corners[n], corners[n - 3]) for n in sides], "")  # n - 3 is the next of the four
