"""Draws packed balls: layer by layer as seen from above, and as a heap beside the layers."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element

from everyway.grids.grid import Cell, bounds
from everyway.grids.spheres import SPHERE
from everyway.pictures.canvas import STARS, Block, Number, tint
from everyway.pictures.colours import colour_of
from everyway.pictures.isometric import NEAREST_FLAT
from everyway.pictures.scene import Patch, Scene
from everyway.pictures.stamps import BRIGHT, FAINT, INK, UNIT, Shapes, Stamp, element, path
from everyway.support.text import pad, printable, width

_RADIUS = UNIT * 0.45  # in a layer, which leaves room to see the necks between a piece's balls
_IN_HEAP = UNIT * 0.8  # the diameter of a ball there
# The heap is seen from this far round and this far up, so that no ball is right behind another.
_TURN, _TILT = math.radians(28), math.radians(30)
_LONGEST_NAME = 2  # in text; a longer one gives way to the piece's number
_EMPTY: dict[str, Any] = {"fill_opacity": 0.16, **FAINT}
_SPARE: dict[str, Any] = {"fill_opacity": 0.04, "stroke_dasharray": "2 2", **FAINT}
_GHOSTLY: dict[str, Any] = {"fill_opacity": 0.05, "stroke_opacity": 0.3}


def draw_layer(group: Element, patch: Patch, centres: Mapping[Cell, Any]) -> None:
    """Adds the patch's balls in one layer. A stroke points to each that they touch in another."""
    if patch.kind != "piece":
        element(group, "circle", r=_RADIUS, **(_SPARE if patch.kind == "spare" else _EMPTY))
        return
    necks, pointers = [], []
    for cell, (x, y) in centres.items():
        for side in filter(patch.cells.__contains__, SPHERE.sides(cell)):
            up, down, right = (b - a for a, b in zip(cell, side, strict=True))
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
    """The shape that marks a ball."""
    return shapes.of("circle", r=radius, **BRIGHT)


def _seen(cell: Cell) -> tuple[float, float, float]:
    """Where the ball's centre is in the heap: to the right, down, and towards the viewer."""
    layer, row, column = cell
    x, y, z = column + layer / 2, row + layer / 2, layer / math.sqrt(2)
    right, near = (
        x * math.cos(_TURN) - y * math.sin(_TURN),
        x * math.sin(_TURN) + y * math.cos(_TURN),
    )
    down = near * math.sin(_TILT) - z * math.cos(_TILT)
    return right * _IN_HEAP, down * _IN_HEAP, near * math.cos(_TILT) + z * math.sin(_TILT)


class Heap:
    """The balls in space, from back to front. Set `corner`, its top left, before it is drawn."""

    def __init__(self, shapes: Shapes, cells: Collection[Cell], is_solid: bool) -> None:
        """Empty places are drawn as balls if it `is_solid`, and are otherwise hardly there."""
        self._shapes, self.corner = shapes, (0.0, 0.0)
        self._empty: dict[str, Any] = FAINT | ({"fill": "#ececf0"} if is_solid else _GHOSTLY)
        xs, ys, _ = zip(*map(_seen, cells), strict=True)
        self._low = min(xs) - _IN_HEAP / 2, min(ys) - _IN_HEAP / 2
        self.extent = max(xs) - min(xs) + _IN_HEAP, max(ys) - min(ys) + _IN_HEAP
        self._rank = {cell: n for n, cell in enumerate(sorted(cells, key=lambda c: _seen(c)[2]))}
        self._ball = cache(self._find_ball)

    def _find_ball(self, is_piece: bool) -> int:
        group, radius = Element("g"), _IN_HEAP / 2
        element(group, "circle", r=radius, **({"stroke": INK} if is_piece else self._empty))
        if is_piece:
            element(group, "ellipse", cx=-3, cy=-4.5, rx=3, ry=2, fill="#fff", opacity=0.5)
        return self._shapes.number(group)

    def _stamps(self, patch: Patch, shape: int, fill: str, rank: int) -> Iterator[Stamp]:
        for cell in sorted(patch.cells):
            places = zip(_seen(cell), self.corner, self._low, strict=False)
            x, y = (round(own + corner - low, 1) for own, corner, low in places)
            yield Stamp(NEAREST_FLAT + 2 * self._rank[cell] + rank, shape, x, y, fill)

    def stamps(self, patch: Patch) -> Iterator[Stamp]:
        shape = self._ball(patch.kind == "piece")
        return self._stamps(patch, shape, colour_of(patch) or "#888888", 0)

    def marks(self, patch: Patch) -> Iterator[Stamp]:
        return self._stamps(patch, ring(self._shapes, _IN_HEAP / 2 - 1), "none", 1)


def text_layers(scene: Scene, numbers: Mapping[Patch, Number], colour: bool) -> list[Block]:
    """One block for each layer, from the lowest that has a ball. A piece's are in brackets."""
    names = Counter(patch.label for patch in scene.patches if patch.kind == "piece")
    are_clear = all(n == 1 and width(name) <= _LONGEST_NAME for name, n in names.items())
    marks = {}
    for patch in scene.patches:
        paint, label = dict(patch.paint), printable(patch.label)
        if patch.kind == "piece":
            label = "*" if label == STARS else label
            label = label if are_clear else str(numbers.get(patch, label))
        for cell in patch.cells:
            text = label + (f":{printable(paint[cell])}" if cell in paint else "")
            text = f"({text})" if patch.kind == "piece" else f" {text or _blank(patch)} "
            marks[cell] = text, colour_of(patch) if colour else None
    size = max(width(text) for text, _ in marks.values())
    (first, top, left), (last, _, _) = bounds(marks)
    rows: dict[int, dict[int, dict[int, str]]] = defaultdict(lambda: defaultdict(dict))
    for (layer, row, column), (text, own) in marks.items():
        rows[layer][row - top][column - left] = tint(pad(text, size), own)
    return [_block(rows[layer], size) for layer in range(first, last + 1)]


def _blank(patch: Patch) -> str:
    return "?" if patch.kind == "spare" else "○"


def _block(rows: Mapping[int, Mapping[int, str]], size: int) -> Block:
    columns = range(max((max(row) + 1 for row in rows.values()), default=0))
    lines = [rows.get(y, {}) for y in range(max(rows, default=0) + 1)]
    return Block(
        ["".join(own.get(x, " " * size) for x in columns) for own in lines], size * len(columns)
    )
