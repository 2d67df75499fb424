"""Draws packed balls in SVG: layer by layer as seen from above, and as a heap beside the layers."""

import math
from collections.abc import Collection, Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element

from everyway.grids.grid import Cell, Grid, minus
from everyway.pictures.colours import GREY, colour_of
from everyway.pictures.isometric import LEAST_DEPTH
from everyway.pictures.scene import Patch
from everyway.pictures.stamps import (
    BRIGHT,
    FAINT,
    INK,
    UNIT,
    Shapes,
    Stamp,
    element,
    path,
    stamp_at,
)

# In a layer the balls do not quite touch, so that the necks between those of a piece show.
_RADIUS = UNIT * 0.45
# In the heap a ball is as wide as a cube is in the isometric view.
_DIAMETER_IN_HEAP = UNIT * 0.8
# The heap is seen from these angles to the side and from above, so no ball is right behind another.
_TURN = math.radians(28)
_TILT = math.radians(30)
_EMPTY: dict[str, Any] = {"fill_opacity": 0.16, **FAINT}
_SPARE: dict[str, Any] = {"fill_opacity": 0.04, "stroke_dasharray": "2 2", **FAINT}
_GHOSTLY: dict[str, Any] = {"fill_opacity": 0.05, "stroke_opacity": 0.3}


def draw_layer(group: Element, grid: Grid, patch: Patch, centres: Mapping[Cell, Any]) -> None:
    """Adds the patch's balls in one layer to the group.

    A thick line, the *neck*, joins two balls of the piece that touch in the layer. A short stroke
    points towards each ball of the piece that they touch in the layer above or below.
    """
    if patch.kind != "piece":
        element(group, "circle", r=_RADIUS, **(_SPARE if patch.kind == "spare" else _EMPTY))
        return
    necks, pointers = [], []
    for cell, (x, y) in centres.items():
        for side in filter(patch.cells.__contains__, grid.sides(cell)):
            up, down, right = minus(side, cell)
            step = (right + up / 2) * UNIT, (down + up / 2) * UNIT
            if up:
                pointers.append([(x + n * step[0], y + n * step[1]) for n in (0.42, 0.8)])
            elif cell < side:
                necks.append([(x, y), (x + step[0], y + step[1])])
    if necks:
        element(group, "path", d=path(necks, ""), stroke=INK, stroke_width=UNIT * 0.4)
    for x, y in centres.values():
        element(group, "circle", cx=x, cy=y, r=_RADIUS, stroke=INK, stroke_width=0.9)
        element(group, "ellipse", cx=x - 3.5, cy=y - 6, rx=3, ry=1.7, fill="#fff", opacity=0.5)
    if pointers:
        element(group, "path", d=path(pointers, ""), stroke=INK, stroke_width=2)


def ring(shapes: Shapes, radius: float = _RADIUS) -> int:
    """Returns the number of the shape that highlights a ball."""
    return shapes.of("circle", r=radius, **BRIGHT)


def _project(point: tuple[float, ...]) -> tuple[float, float, float]:
    """Returns where a point in space is seen: to the right, down, and towards the viewer."""
    z, y, x = point
    right = x * math.cos(_TURN) - y * math.sin(_TURN)
    near = x * math.sin(_TURN) + y * math.cos(_TURN)
    down = near * math.sin(_TILT) - z * math.cos(_TILT)
    nearness = near * math.cos(_TILT) + z * math.sin(_TILT)
    return right * _DIAMETER_IN_HEAP, down * _DIAMETER_IN_HEAP, nearness


class Heap:
    """A view of the balls in space. Set `corner`, its top left on the page, before drawing."""

    def __init__(self, shapes: Shapes, grid: Grid, cells: Collection[Cell], is_solid: bool) -> None:
        """Empty cells are drawn as grey balls if `is_solid`, and otherwise very faintly."""
        self._shapes = shapes
        self.corner = (0.0, 0.0)
        self._seen = {cell: _project(grid.in_space(cell)) for cell in cells}
        self._empty: dict[str, Any] = FAINT | ({"fill": "#ececf0"} if is_solid else _GHOSTLY)
        xs, ys, _ = zip(*self._seen.values(), strict=True)
        self._low = min(xs) - _DIAMETER_IN_HEAP / 2, min(ys) - _DIAMETER_IN_HEAP / 2
        self.extent = max(xs) - min(xs) + _DIAMETER_IN_HEAP, max(ys) - min(ys) + _DIAMETER_IN_HEAP
        back_to_front = sorted(cells, key=lambda cell: self._seen[cell][2])
        self._depth_order = {cell: n for n, cell in enumerate(back_to_front)}

    def _ball(self, is_piece: bool) -> int:
        """Returns the number of the shape of a piece's ball, or of an empty cell."""
        group = Element("g")
        radius = _DIAMETER_IN_HEAP / 2
        element(group, "circle", r=radius, **({"stroke": INK} if is_piece else self._empty))
        if is_piece:
            element(group, "ellipse", cx=-3, cy=-4.5, rx=3, ry=2, fill="#fff", opacity=0.5)
        return self._shapes.number(group)

    def _stamps(self, patch: Patch, shape: int, fill: str, rank: int) -> Iterator[Stamp]:
        """Yields a stamp for each ball. Of two stamps on one ball, the higher rank lies on top."""
        for cell in sorted(patch.cells):
            places = zip(self._seen[cell], self.corner, self._low, strict=False)
            point = (seen + corner - low for seen, corner, low in places)
            yield stamp_at(point, LEAST_DEPTH + 2 * self._depth_order[cell] + rank, shape, fill)

    def stamps(self, patch: Patch) -> Iterator[Stamp]:
        shape = self._ball(patch.kind == "piece")
        return self._stamps(patch, shape, colour_of(patch) or GREY, 0)

    def marks(self, patch: Patch) -> Iterator[Stamp]:
        return self._stamps(patch, ring(self._shapes, _DIAMETER_IN_HEAP / 2 - 1), "none", 1)
