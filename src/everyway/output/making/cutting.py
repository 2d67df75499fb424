"""Writes flat pieces and their tray as SVG, true to scale. Red is to cut, and blue to engrave."""

from collections.abc import Collection, Mapping
from statistics import fmean
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, tostring

from everyway.families.packing.spec import Spec
from everyway.grids.grid import Cell
from everyway.grids.square import SQUARE
from everyway.output.making.parts import Sizes, in_rows, outline, pieces_to_make, plate
from everyway.pictures.stamps import Point, element
from everyway.support.errors import InputError
from everyway.support.text import width

_CUT = "#ff0000"
_ENGRAVE = "#0000ff"
_TEXT_HEIGHT = 0.3  # as a fraction of a cell's side, so that a short name fits any cell


class _Cutout(NamedTuple):
    """One part to cut out: a piece, or the frame or the base of the tray."""

    name: str
    region: Any  # a CrossSection of Manifold
    texts: Mapping[Cell, str] = {}  # what to engrave on each cell
    engraved: Any = None  # a region whose outline is engraved on it


def write(spec: Spec, sizes: Sizes, title: str) -> str:
    """Returns the text of the file.

    The tray is a frame and a base to glue it on. The board's outline is engraved on the base, to
    show where to glue any parts of the frame that are not joined to its rim.
    """
    spec = _flattened(spec) if spec.grid.has_cubes else spec
    opening = outline(spec.grid, spec.cells.union(spec.opened), sizes, is_hole=True)
    base = plate(opening, sizes.cell)
    parts = [_Cutout("frame", base - opening)]
    parts.append(_Cutout("base", base, {**spec.colours, **spec.labels}, opening))
    for piece, copies in pieces_to_make(spec):
        plain = next((cell for cell in piece.cells if cell not in piece.colours), piece.cells[0])
        texts = {**piece.colours, plain: f"{piece.name} {piece.colours.get(plain, '')}".strip()}
        region = outline(spec.grid, piece.cells, sizes)
        parts += [_Cutout(f"piece {piece.name}", region, texts)] * copies
    bounds = [part.region.bounds() for part in parts]
    gap = sizes.spacing
    boxes = [(right - left, bottom - top) for left, top, right, bottom in bounds]
    corners = in_rows(boxes, gap)
    ends = [(x + wide, y + tall) for (x, y), (wide, tall) in zip(corners, boxes, strict=True)]
    wide, tall = (f"{max(axis) + 2 * gap:.3f}" for axis in zip(*ends, strict=True))
    size = {"width": f"{wide}mm", "height": f"{tall}mm", "viewBox": f"0 0 {wide} {tall}"}
    root = element(None, "svg", xmlns="http://www.w3.org/2000/svg", **size)
    element(root, "title", title)
    for part, (left, top, *_), (x, y) in zip(parts, bounds, corners, strict=True):
        _draw(element(root, "g"), part, (x + gap - left, y + gap - top), spec, sizes)
    return tostring(root, encoding="unicode") + "\n"


def _flattened(spec: Spec) -> Spec:
    """Converts one layer of cubes, which is how BurrTools holds a flat puzzle, to squares."""

    def flat(cells: Collection[Cell]) -> dict[Cell, Cell]:
        thin = [axis for axis in range(3) if len({cell[axis] for cell in cells}) == 1]
        if not thin:
            raise InputError("svg is for cutting flat pieces; write these as stl")
        return {cell: cell[: thin[0]] + cell[thin[0] + 1 :] for cell in cells}

    def moved(marks: Mapping[Cell, str], squares: Mapping[Cell, Cell]) -> dict[Cell, str]:
        return {squares[cell]: mark for cell, mark in marks.items()}

    board = flat(spec.cells.union(spec.opened))
    pieces = []
    for piece in spec.pieces:
        squares = flat(piece.cells)
        colours = moved(piece.colours, squares)
        pieces.append(piece._replace(cells=tuple(squares.values()), colours=colours))
    labels = moved({**spec.colours, **spec.labels}, board)
    return Spec(SQUARE, frozenset(board.values()), tuple(pieces), labels=labels)


def _draw(group: Element, part: _Cutout, shift: Point, spec: Spec, sizes: Sizes) -> None:
    """Adds the part's lines and texts to the group, moved by `shift`."""
    element(group, "title", part.name)
    for region, ink in ((part.region, _CUT), (part.engraved, _ENGRAVE)):
        if region is not None:
            loops = region.translate(shift).to_polygons()
            data = "".join(f"M{' '.join(f'{x:.3f},{y:.3f}' for x, y in loop)}Z" for loop in loops)
            element(group, "path", d=data, fill="none", stroke=ink, stroke_width=0.1)
    wide, tall = sizes.scale(spec.grid)
    for cell, text in part.texts.items():
        across, down = map(fmean, zip(*spec.grid.corners(cell), strict=True))
        size = sizes.cell * min(_TEXT_HEIGHT, 1 / max(width(text), 1))
        x, y = shift[0] + across * wide, shift[1] + down * tall + size / 3
        style = {"font_family": "sans-serif", "fill": _ENGRAVE, "text_anchor": "middle"}
        element(group, "text", text, x=x, y=y, font_size=size, **style)
