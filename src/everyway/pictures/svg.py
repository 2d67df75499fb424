"""Draws the patches of a board in SVG, as stamps."""

import math
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from itertools import groupby
from operator import itemgetter, sub
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from everyway.grids.grid import Cell, Grid, bounds, box_size
from everyway.pictures import balls
from everyway.pictures.colours import GREY, colour_of, paint_colour
from everyway.pictures.isometric import Isometric, extent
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
    ink_on,
    path,
    stamp_at,
)
from everyway.support.text import printable, width

_RIM = 2  # the margin round a board, so that its outer strokes are not cut off
_HEADING_HEIGHT = 14  # the room above a layer, for its label
_SMALL_DOT_RADIUS = 3.8  # for a dot of colour, which must leave room for a label in its cell
_LARGE_DOT_RADIUS = 7.0  # for one in a patch that has no label
# A small mark stands this fraction of the way from a cell's centre to a corner, clear of the label.
_TOWARDS_CORNER = 0.6
_MARK_DOT_RADIUS = 2.4
_MARK_SIZE = UNIT  # The cells round a mark are empty, so its text can be larger than a tile's.
_DEPTH_OVER_PIECES = 1
_DEPTH_OVER_ALL = 2

# How the border of each kind of patch is drawn.
_BORDERS: dict[str, dict[str, Any]] = {
    "piece": {"stroke": INK, "stroke_width": 1.6, "fill_rule": "evenodd"},
    "marble": {"fill": "#cfcfd4", "stroke": "#fff"},
    "hole": FAINT | {"stroke_width": 0.8},
    "tile": FAINT | {"stroke_width": 0.8},
    "cell": {"fill_opacity": 0.16, **FAINT, "stroke_dasharray": "none"},
    "spare": {"fill_opacity": 0.04, **FAINT, "stroke_dasharray": "2 2"},
}
_EDGE_STYLE: dict[str, Any] = {"stroke": "#0072b2", "stroke_width": 1.6, "stroke_opacity": 0.85}
# A tab is a small rectangle that covers one side of a square. Each of its corners is given as a
# distance from the square's centre towards that side, and a distance along the side.
_TAB = [(10, -11.2), (14, -11.2), (14, 11.2), (10, 11.2)]
_EDGE_GAP = UNIT * 0.28  # An edge stops this far from a cell's centre, clear of the label.


class Painter:
    """The layout of one board in SVG, which turns the patches on it into stamps.

    A solid board is drawn layer by layer, unless `layers` is false, with a 3D view beside the
    layers. That view shows the empty cells faintly, or as a block if `solid` lists them.
    `stamps(patch)` gives the stamps that draw a patch, and `marks(patch)` those that highlight it.
    """

    def __init__(
        self,
        shapes: Shapes,
        grid: Grid,
        cells: Collection[Cell],
        layers: bool = True,
        solid: Collection[Cell] = (),
    ) -> None:
        self._shapes = shapes
        self._grid = grid
        self._layers = layers
        self.is_solid = grid.is_solid
        self._low, high = bounds([*map(self._in_plan, cells)] or [(0,) * grid.dimensions])
        self._size = box_size([self._low, high])
        self.stamps = cache(self._find_stamps)
        self.marks = cache(self._find_marks)
        self._shift: Point = (0, 0)
        self.isometric: Isometric | None = None
        self._view: Isometric | balls.Heap | None = None
        # Measure the flat drawing, which for a solid is the frames of all its layers.
        extremes = cells
        if self.is_solid:
            extremes = [(n, *end[1:]) for n in self._each_layer for end in (self._low, high)]
        points = [point for place in extremes for point in self._corners_in_plan(place)]
        xs, ys = zip(*points or [(0, 0)], strict=True)
        top = min(ys) - (_HEADING_HEIGHT if self.is_solid else 0)
        self.width = max(xs) - min(xs) + 2 * _RIM
        self.height = flat_height = max(ys) - top + 2 * _RIM
        if self.is_solid:  # The 3D view stands to the right of the layers.
            heap = balls.Heap(shapes, grid, cells, bool(solid)) if grid.has_balls else None
            left = self.width + UNIT / 2 if layers else 0
            wide, tall = heap.extent if heap else extent(self._size)
            self.width = left + wide + 2 * _RIM
            self.height = max(tall + 2 * _RIM, flat_height if layers else 0)
            corner = left + _RIM, (self.height - tall) / 2
            if heap:
                heap.corner = corner
            else:
                self.isometric = Isometric(shapes, corner, self._low, self._size, cells, solid)
            self._view = heap or self.isometric
        self._shift = _RIM - min(xs), _RIM - top + (self.height - flat_height) / 2

    @property
    def _each_layer(self) -> range:
        return range(self._low[0], self._low[0] + self._size[0])

    def _in_plan(self, cell: Cell) -> Any:
        """Returns the cell's layer and its place in the plan, which is the view from above."""
        return (cell[0], *self._grid.in_space(cell)[1:])

    def _corners(self, cell: Cell) -> list[Point]:
        """Returns the cell's corners on the page, rounded so that neighbours share them exactly."""
        return self._corners_in_plan(self._in_plan(cell))

    def _corners_in_plan(self, cell: Cell) -> list[Point]:
        """Returns the corners on the page for a place in the plan."""
        left, top = self._shift
        wide, tall = (UNIT * step for step in self._grid.spacing)
        if self.is_solid:  # The layers stand in rows, of up to four unless there are very many.
            deep, rows, columns = self._size
            bands = math.ceil(deep / max(4, math.isqrt(deep - 1) + 1))
            down, across = divmod(cell[0] - self._low[0], math.ceil(deep / bands))
            left += across * (columns + 0.5) * UNIT
            top += down * ((rows + 0.25) * UNIT + _HEADING_HEIGHT)
        corners = self._grid.corners(cell)  # Their y is in thirds of a row.
        return [(round(left + x * wide, 3), round(top + y / 3 * tall, 3)) for x, y in corners]

    @cached_property
    def backdrop(self) -> list[Stamp]:
        """The stamps that every picture of the board has: a label and a frame for each layer."""
        stamps = []
        for layer in self._each_layer if self.is_solid and self._layers else ():
            tall, wide = (UNIT * cells for cells in self._size[1:])
            group = Element("g")
            element(group, "rect", width=wide, height=tall, opacity=0.5, **FAINT)
            # A wide board is scaled down on the page, so its label starts out larger.
            size = min(max(9.0, wide / 14), wide / 2.6, _HEADING_HEIGHT)
            element(group, "text", f"layer {layer}", y=-4, font_size=size, fill="currentColor")
            corner = self._corners_in_plan((layer, *self._low[1:]))[0]
            stamps.append(stamp_at(corner, -2, self._shapes.number(group)))
        return stamps

    def centre(self, cell: Cell) -> Point:
        """Returns the cell's centre on the page."""
        xs, ys = zip(*self._corners(cell), strict=True)
        return sum(xs) / len(xs), sum(ys) / len(ys)

    def _border(self, cells: Iterable[Cell], origin: Point) -> str:
        """Returns path data for the cells' border: the edges that only one has, joined in loops."""
        edges = set()
        for cell in cells:
            corners = self._corners(cell)
            edges |= set(zip(corners, corners[1:] + corners[:1], strict=True))
        onward: dict[Point, list[Point]] = {}
        for start, end in sorted(edge for edge in edges if edge[::-1] not in edges):
            onward.setdefault(start, []).append(end)
        loops = []
        for point in onward:
            loop = []
            while onward[point]:
                loop.append((point[0] - origin[0], point[1] - origin[1]))
                point = onward[point].pop()
            loops.append(loop)
        return path(filter(None, loops))

    def _by_layer(self, patch: Patch) -> Iterable[list[Cell]]:
        """Returns the patch's cells in each layer, or nothing if the layers are not drawn."""
        cells = sorted(patch.cells) if self._layers else []
        return [[*layer] for _, layer in groupby(cells, lambda cell: cell[:-2])]

    def _find_stamps(self, patch: Patch) -> list[Stamp]:
        """Returns the stamps for the patch in each layer, for its dots, and in the 3D view."""
        if patch.kind == "edge":
            return [self._edge(patch)]
        if patch.kind == "mark":
            return [self._mark(patch)]
        stamps = [self._layer_stamp(patch, cells) for cells in self._by_layer(patch)]
        stamps += self._dots(patch)
        return [*stamps, *self._view.stamps(patch)] if self._view else stamps

    def _find_marks(self, patch: Patch) -> list[Stamp]:
        """Returns the stamps that highlight the patch with a bright border."""
        marks: list[Stamp] = []
        for cells in self._by_layer(patch):
            if self._grid.has_balls:
                ring = balls.ring(self._shapes)
                marks += [stamp_at(self.centre(cell), _DEPTH_OVER_ALL, ring) for cell in cells]
            else:
                origin = self.centre(cells[0])
                border = self._shapes.of("path", d=self._border(cells, origin), **BRIGHT)
                marks.append(stamp_at(origin, _DEPTH_OVER_ALL, border))
        return [*marks, *self._view.marks(patch)] if self._view else marks

    def _dots(self, patch: Patch) -> Iterator[Stamp]:
        """Yields a dot for each coloured cell, in a corner if the cell has the label."""
        if not (patch.paint and self._layers):
            return
        labelled = {*map(self._middle, self._by_layer(patch))} if patch.label else ()
        radius = _SMALL_DOT_RADIUS if patch.label else _LARGE_DOT_RADIUS
        for cell, colour in patch.paint:
            shape = self._shapes.dot(colour, radius)
            part = _TOWARDS_CORNER if self.centre(cell) in labelled else 0
            yield self._towards(cell, max(self._corners(cell), key=sum), part, shape, "none")

    def _middle(self, cells: list[Cell]) -> Point:
        """Returns the centre of the cell that lies nearest to the middle of them all."""
        centres = [self.centre(cell) for cell in cells]
        middle = [sum(axis) / len(cells) for axis in zip(*centres, strict=True)]
        return min(centres, key=lambda centre: round(math.dist(centre, middle), 3))

    def number(self, patch: Patch, number: int) -> Stamp:
        """Returns the stamp of a small number in a corner of the piece's first cell."""
        shape = self._shapes.of("text", str(number), y=2.4, font_size=6.5, text_anchor="middle")
        cell = min(patch.cells)
        ink = ink_on(colour_of(patch) or GREY)
        return self._towards(cell, self._corners(cell)[0], _TOWARDS_CORNER, shape, ink)

    def _towards(self, cell: Cell, corner: Point, part: float, shape: int, fill: str) -> Stamp:
        """Returns a stamp at the fraction `part` of the way from the cell's centre to a corner."""
        point = (a + part * (b - a) for a, b in zip(self.centre(cell), corner, strict=True))
        return stamp_at(point, _DEPTH_OVER_PIECES, shape, fill)

    def _edge(self, patch: Patch) -> Stamp:
        """Returns the stamp for a line between two cells."""
        (x, y), end = map(self.centre, sorted(patch.cells))
        gap = _EDGE_GAP / math.dist((x, y), end)
        line = [((end[0] - x) * part, (end[1] - y) * part) for part in (gap, 1 - gap)]
        shape = self._shapes.of("path", d=path([line], ""), **_EDGE_STYLE)
        return stamp_at((x, y), _DEPTH_OVER_PIECES, shape)

    def _mark(self, patch: Patch) -> Stamp:
        """Returns the stamp for a label with no background, or for a dot."""
        if patch.label == ".":
            shape = self._shapes.of("circle", r=_MARK_DOT_RADIUS)
        else:
            style = {"y": _MARK_SIZE * 0.36, "font_size": _MARK_SIZE, "text_anchor": "middle"}
            shape = self._shapes.of("text", patch.label, **style)
        return stamp_at(self.centre(min(patch.cells)), 0, shape, "currentColor")

    def _layer_stamp(self, patch: Patch, cells: list[Cell]) -> Stamp:
        """Returns the stamp for those of the patch's cells that lie in one layer."""
        origin = self._middle(cells)
        colour = colour_of(patch)
        group = Element("g")
        unfilled = INK if patch.kind == "tile" else "currentColor"
        ink = unfilled if colour is None else ink_on(colour)
        room = UNIT * self._grid.label_width  # for the label
        room += UNIT * (len(cells) - 1) if patch.kind == "tile" else 0
        if self._grid.has_balls:
            centres = {c: tuple(map(sub, self.centre(c), origin)) for c in cells}
            balls.draw_layer(group, self._grid, patch, centres)
        else:
            element(group, "path", d=self._border(cells, origin), **_BORDERS[patch.kind])
        if patch.kind == "piece" and self._grid.wraps and (seams := [*self._seams(patch, origin)]):
            element(group, "path", d=path(seams))
        if patch.kind == "marble":
            element(group, "circle", r=UNIT * 0.43, stroke=INK, stroke_width=0.9)
            element(group, "ellipse", cx=-3.5, cy=-6, rx=3, ry=1.7, fill="#fff", opacity=0.55)
            room *= 0.85
        elif patch.kind == "hole":
            # The dimple is a shade of the hole's colour, so that it cannot pass for a white marble.
            shade = "#fff" if ink == "#fff" else "#000"
            element(group, "circle", r=UNIT * 0.33, fill=shade, opacity=0.13)
            room *= 0.7
        if patch.label.strip(" ."):
            letters = width(printable(patch.label))
            if patch.kind in ("hole", "marble") and letters > 2:
                letters = max(letters, 5)  # This gives most names of colours one size.
            size = min(11.0, room / (0.6 * max(letters, 1.5)))
            style = {"y": size * 0.36, "font_size": size, "fill": ink, "text_anchor": "middle"}
            element(group, "text", patch.label, **style)
        fill = colour or ("#f4f4f6" if patch.kind == "tile" else GREY)
        if patch.paint and patch.kind != "piece":
            fill = paint_colour(patch.paint[0][1])
        depth = -1 if patch.kind == "cell" else 0  # An empty cell lies beneath the pieces' borders.
        return stamp_at(origin, depth, self._shapes.number(group), fill)

    def _seams(self, patch: Patch, origin: Point) -> Iterator[list[Point]]:
        """Yields a tab to hide the piece's border wherever it crosses an edge that wraps."""
        grid = self._grid
        for cell in sorted(patch.cells):
            for side in grid.unwrapped.sides(cell):
                if side not in patch.cells and grid.wrap(side) in patch.cells:
                    x, y = map(sub, self.centre(cell), origin)
                    down, right = map(sub, side, cell)
                    yield [(x + a * right + b * down, y + a * down + b * right) for a, b in _TAB]

    def paint(self, parent: Element, patches: Iterable[Patch], extra: Iterable[Stamp]) -> None:
        """Adds the patches and the extra stamps to the parent, from back to front."""
        stamps = [*self.backdrop, *(s for patch in patches for s in self.stamps(patch)), *extra]
        for _, shape, x, y, fill in sorted(stamps, key=itemgetter(0)):
            SubElement(parent, "use", href=f"#s{shape}", x=f"{x:g}", y=f"{y:g}", fill=fill)

    def outline(self, cell: Cell) -> str:
        """Returns the cell's border as SVG path data."""
        return self._border([cell], (0, 0))
