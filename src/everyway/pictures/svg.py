"""Turns patches into stamps: SVG shapes that are defined once and used wherever they recur.

Sheets, trees and the web page all draw with these, so they look alike and stay small.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from operator import add, itemgetter, neg, sub
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from everyway.modelling.grids import CUBE, TRIANGLE, Cell, Grid, bounds
from everyway.pictures.colours import colour_of, is_dark
from everyway.pictures.scene import Patch
from everyway.support.text import printable, width

Point = tuple[float, float]

UNIT = 24.0  # the side of a square
INK = "#1c1c22"
_ROOT3 = math.sqrt(3)
_RIM = 2  # round a board, so that its outer strokes are not cut off

# How the border of each kind of patch is drawn.
_FAINT: dict[str, Any] = {"stroke": "#9a9aa2", "stroke_width": 0.6}
_BORDERS: dict[str, dict[str, Any]] = {
    "piece": {"stroke": INK, "stroke_width": 1.6, "fill_rule": "evenodd"},
    "marble": {"fill": "#cfcfd4", "stroke": "#fff"},
    "hole": _FAINT | {"stroke_width": 0.8},
    "tile": _FAINT | {"stroke_width": 0.8},
    "cell": {"fill_opacity": 0.16, **_FAINT, "stroke_dasharray": "none"},
    "spare": {"fill_opacity": 0.04, **_FAINT, "stroke_dasharray": "2 2"},
}
_EDGE: dict[str, Any] = {"stroke": "#0072b2", "stroke_width": 1.6, "stroke_opacity": 0.85}
_EDGE_GAP = UNIT * 0.28  # between a cell's centre and a line's end

_ISO = UNIT * 0.8  # the edge of a cube in the isometric view
_LAYER, _ROW, _COLUMN = (1, 0, 0), (0, 1, 0), (0, 0, 1)
# The faces towards the viewer: the way that each points, two of its edges, and its shade.
_FACES = (_LAYER, _ROW, _COLUMN, 0.0), (_ROW, _LAYER, _COLUMN, 0.16), (_COLUMN, _LAYER, _ROW, 0.32)


class Stamp(NamedTuple):
    """One use of a defined shape."""

    depth: int  # lower ones are drawn first
    shape: int
    x: float
    y: float
    fill: str


def element(parent: Element | None, tag: str, text: str | None = None, **style: object) -> Element:
    """A new SVG element. An underscore in an attribute's name stands for a hyphen."""
    values = {
        name.replace("_", "-"): f"{round(value, 2):g}" if isinstance(value, float) else str(value)
        for name, value in style.items()
    }
    child = Element(tag, values) if parent is None else SubElement(parent, tag, values)
    child.text = None if text is None else printable(text)
    return child


def _path(lines: Iterable[Sequence[Point]], end: str = "Z") -> str:
    """The lines as SVG path data, each closed unless `end` is empty."""
    return "".join(
        "M" + " ".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in line) + end for line in lines
    )


class Shapes:
    """The definitions of one document."""

    def __init__(self) -> None:
        self.defs = Element("defs")
        self._numbers: dict[bytes, int] = {}

    def number(self, group: Element) -> int:
        """The number of the definition that draws this group, which is added if it is new."""
        key = tostring(group)
        if key not in self._numbers:
            self._numbers[key] = len(self._numbers)
            group.set("id", f"s{self._numbers[key]}")
            self.defs.append(group)
        return self._numbers[key]


class Painter:
    """Paints on one board. Cubes are drawn layer by layer, with an isometric view beside them."""

    def __init__(
        self, shapes: Shapes, grid: Grid, cells: Collection[Cell], layers: bool = True
    ) -> None:
        self._shapes, self._grid, self._cells, self._layers = shapes, grid, cells, layers
        self._low, high = bounds(cells or [(0,) * grid.dimensions])
        self._size = [b - a + 1 for a, b in zip(self._low, high, strict=True)]
        self._stamps: dict[Patch, list[Stamp]] = {}
        self._shift: Point = (0, 0)
        points = [point for cell in cells for point in self._corners(cell)] or [(0, 0)]
        xs, ys = zip(*points, strict=True)
        self.width, self.height = max(xs) - min(xs) + 2 * _RIM, max(ys) - min(ys) + 2 * _RIM
        flat_height = self.height
        if grid is CUBE:
            left, (deep, rows, columns) = self.width + UNIT / 2 if layers else 0, self._size
            tall, slant = (deep + (rows + columns) / 2) * _ISO + 2 * _RIM, _ISO * _ROOT3 / 2
            self.width = left + (rows + columns) * slant + 2 * _RIM
            self.height = max(tall, flat_height) if layers else tall
            self._iso = left + _RIM + rows * slant, (self.height - tall) / 2 + _RIM + deep * _ISO
        self._shift = _RIM - min(xs), _RIM - min(ys) + (self.height - flat_height) / 2

    def _corners(self, cell: Cell) -> list[Point]:
        """The cell's outline on the page, rounded so that neighbours share corners exactly."""
        (left, top), (wide, tall) = self._shift, (UNIT * step for step in self._grid.spacing)
        if self._grid is CUBE:  # the layers stand in rows, half a cell apart
            deep, rows, columns = self._size
            down, across = divmod(cell[0] - self._low[0], max(4, math.isqrt(deep - 1) + 1))
            left, top = left + across * (columns + 0.5) * UNIT, top + down * (rows + 0.5) * UNIT
        corners = self._grid.corners(cell)
        return [(round(left + x * wide, 3), round(top + y / 3 * tall, 3)) for x, y in corners]

    def centre(self, cell: Cell) -> Point:
        xs, ys = zip(*self._corners(cell), strict=True)
        return sum(xs) / len(xs), sum(ys) / len(ys)

    def _border(self, cells: Iterable[Cell], origin: Point) -> str:
        """The edges that only one cell has, joined into loops."""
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
        return _path(filter(None, loops))

    def stamps(self, patch: Patch) -> list[Stamp]:
        """The stamps that draw the patch: one for each layer, and its cubes if it has any."""
        if patch not in self._stamps and patch.kind == "edge":
            self._stamps[patch] = [self._edge(patch)]
        elif patch not in self._stamps:
            by_layer: dict[Cell, list[Cell]] = {}
            for cell in sorted(patch.cells) if self._layers else ():
                by_layer.setdefault(cell[:-2], []).append(cell)
            self._stamps[patch] = [self._flat(patch, cells) for cells in by_layer.values()]
            if self._grid is CUBE:
                self._stamps[patch] += self._cubes(patch)
        return self._stamps[patch]

    def _edge(self, patch: Patch) -> Stamp:
        """The stamp for a line between two cells. It stops short of their labels."""
        (x, y), end = map(self.centre, sorted(patch.cells))
        gap = _EDGE_GAP / math.dist((x, y), end)
        line = [((end[0] - x) * part, (end[1] - y) * part) for part in (gap, 1 - gap)]
        element(group := Element("g"), "path", d=_path([line], ""), **_EDGE)
        return Stamp(1, self._shapes.number(group), round(x, 1), round(y, 1), "none")

    def _flat(self, patch: Patch, cells: list[Cell]) -> Stamp:
        """The stamp for those of the patch's cells that lie in one layer."""
        centres = [self.centre(cell) for cell in cells]
        middle = [sum(axis) / len(cells) for axis in zip(*centres, strict=True)]
        origin = min(centres, key=lambda centre: round(math.dist(centre, middle), 3))
        colour, group, border = colour_of(patch), Element("g"), self._border(cells, origin)
        unfilled = INK if patch.kind == "tile" else "currentColor"
        ink = unfilled if colour is None else "#fff" if is_dark(colour) else INK
        room = UNIT * (0.62 if self._grid is TRIANGLE else 0.86)  # for the label
        room += UNIT * (len(cells) - 1) if patch.kind == "tile" else 0
        element(group, "path", d=border, **_BORDERS[patch.kind])
        if patch.kind == "marble":
            element(group, "circle", r=UNIT * 0.43, stroke=INK, stroke_width=0.9)
            element(group, "ellipse", cx=-3.5, cy=-6, rx=3, ry=1.7, fill="#fff", opacity=0.55)
            room *= 0.85
        elif patch.kind == "hole":
            # A dimple in the hole's own colour: nothing that could pass for a white marble.
            shade = "#fff" if ink == "#fff" else "#000"
            element(group, "circle", r=UNIT * 0.33, fill=shade, opacity=0.13)
            room *= 0.7
        if patch.label.strip(" ."):
            letters = width(printable(patch.label))
            if patch.kind in ("hole", "marble") and letters > 2:
                letters = max(letters, 5)  # so that colour names are much of a size
            size = min(11.0, room / (0.6 * max(letters, 1.5)))
            style = {"y": size * 0.36, "font_size": size, "fill": ink, "text_anchor": "middle"}
            element(group, "text", patch.label, **style)
        fill = colour or ("#f4f4f6" if patch.kind == "tile" else "#888888")
        depth = -(patch.kind == "cell")  # beneath the borders of the pieces round it
        return Stamp(
            depth, self._shapes.number(group), round(origin[0], 1), round(origin[1], 1), fill
        )

    def _cubes(self, patch: Patch) -> Iterator[Stamp]:
        """A stamp for each cube of the patch that shows a face in the isometric view."""
        for cell in sorted(patch.cells) if patch.kind != "spare" else ():
            if len(group := self._faces(patch, cell)):
                x, y = _project(tuple(map(sub, cell, self._low)))
                x, y = round(x + self._iso[0], 1), round(y + self._iso[1], 1)
                depth = sum(cell) - sum(self._low) + 1 if patch.kind == "piece" else 0
                yield Stamp(depth, self._shapes.number(group), x, y, colour_of(patch) or "#888888")

    def _faces(self, patch: Patch, cell: Cell) -> Element:
        """The cube's faces towards the viewer, with lines only where the piece's surface ends."""

        def has(*steps: Cell) -> bool:
            return tuple(map(sum, zip(cell, *steps, strict=True))) in patch.cells

        group = Element("g")
        for normal, u, v, shade in (face for face in _FACES if not has(face[0])):
            corners = [_project(normal, *steps) for steps in ((), (u,), (u, v), (v,))]
            if patch.kind == "piece":
                element(group, "path", d=_path([corners]))
                element(group, "path", d=_path([corners]), fill="#000", opacity=shade)
                sides = enumerate([tuple(map(neg, v)), u, v, tuple(map(neg, u))])
                ends = [i for i, side in sides if not has(side) or has(side, normal)]
                lines = _path([(corners[i], corners[i - 3]) for i in ends], "")
                element(group, "path", d=lines, stroke=INK, stroke_width=1.3, fill="none")
            elif tuple(map(add, cell, normal)) not in self._cells:  # the board's surface
                element(group, "path", d=_path([corners]), fill_opacity=0.1 + shade, **_FAINT)
        return group

    def paint(self, parent: Element, patches: Iterable[Patch], marked: Iterable[Patch]) -> None:
        """Draws the patches from back to front, and then a bright border round the marked ones."""
        stamps = (stamp for patch in patches for stamp in self.stamps(patch))
        for _, shape, x, y, fill in sorted(stamps, key=itemgetter(0)):
            SubElement(parent, "use", href=f"#s{shape}", x=f"{x:g}", y=f"{y:g}", fill=fill)
        for patch in marked:
            border = self._border(patch.cells, (0, 0))
            element(parent, "path", d=border, fill="none", stroke="#e6007e", stroke_width=2.4)

    def outline(self, cell: Cell) -> str:
        """The cell's border as SVG path data."""
        return self._border([cell], (0, 0))


def _project(*steps: Cell) -> Point:
    """Layer 0 lies at the bottom."""
    layer, row, column = map(sum, zip(*steps, strict=True))
    return (column - row) * _ISO * _ROOT3 / 2, ((column + row) / 2 - layer) * _ISO
