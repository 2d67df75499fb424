"""Writes a packing as a BurrTools file. It stores no solutions, so BurrTools finds its own."""

from collections.abc import Iterable, Mapping
from itertools import product
from operator import le
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from everyway.families.packing.spec import Paint, Piece, Spec
from everyway.grids.cube import CUBE
from everyway.grids.grid import Cell, Shape, bounds, box_size, in_layers, minus
from everyway.pictures.colours import channels, paint_colour
from everyway.support import limits
from everyway.support.errors import InputError
from everyway.support.text import printable

_MOST_COLOURS = 63  # BurrTools reads no more.
_MOST_COPIES = 65_535  # BurrTools reads no more of one piece.
# The colours that this module invents start with a space, so that none equals a puzzle's colour.
_PLAIN = " plain"  # for uncoloured cells of the board, to keep pieces placed in advance off them


def write(spec: Spec, title: str, comment: str) -> str:
    """Returns the text of the file. A flat puzzle becomes one layer of cubes.

    BurrTools cannot place a piece in advance, so each such piece gets a colour that only its cells
    of the board have.
    """
    _refuse_unsupported(spec)
    pieces = [piece for piece in spec.pieces if piece.high != 0]
    if not pieces:
        raise InputError("BurrTools needs a piece, and each has a count of 0")
    paints = {piece.name: piece.colours for piece in pieces}
    below = dict(spec.colours)  # the colours of the board
    matches = product({k for p in pieces for k in p.colours.values()}, {_PLAIN, *below.values()})
    pairs = {(a, b) for a, b in matches if b == _PLAIN or spec.match(a, b)}
    if given := [piece for piece in pieces if piece.given]:
        below = dict.fromkeys(spec.cells, _PLAIN) | below
    for piece in given:
        reserved = f" piece {piece.name}"
        paints[piece.name] = dict.fromkeys(piece.cells, reserved)
        below |= paints[piece.name]
        if spec.suits(map(piece.colours.get, piece.cells), piece.cells):
            pairs.add((reserved, reserved))
    used = sorted({colour for paint in (below, *paints.values()) for colour in paint.values()})
    limits.require(len(used), _MOST_COLOURS, "colours and pieces placed in advance for BurrTools")
    numbers = {colour: number for number, colour in enumerate(used)}

    root = Element("puzzle", version="2")
    _add(root, "gridType", type=0)
    palette = _add(root, "colors")
    shapes = _add(root, "shapes")
    for red, green, blue in map(channels, map(paint_colour, used)):
        _add(palette, "color", red=red, green=green, blue=blue)
    marks = {cell: "+" if cell in spec.optional else "#" for cell in spec.cells}
    for piece in pieces:
        _add_shape(shapes, piece.name, dict.fromkeys(piece.cells, "#"), paints[piece.name], numbers)
    _add_shape(shapes, "board", marks, below, numbers)
    problem = _add(_add(root, "problems"), "problem", name=title, state=0)
    _add_counts(_add(problem, "shapes"), spec, pieces)
    _add(problem, "result", id=len(pieces))
    bitmap = _add(problem, "bitmap")
    for a, b in sorted(pair for pair in pairs if numbers.keys() >= set(pair)):
        _add(bitmap, "pair", piece=numbers[a], result=numbers[b])
    _add(root, "comment").text = "\n".join(map(printable, comment.split("\n")))
    indent(root)
    return f'<?xml version="1.0"?>\n{tostring(root, encoding="unicode")}\n'


def _refuse_unsupported(spec: Spec) -> None:
    """Refuses a puzzle that BurrTools cannot express, or would solve by other rules."""
    if not spec.grid.is_cartesian:
        raise InputError(f"xmpuzzle is for squares and cubes, not for {spec.grid}")
    if spec.maximise:
        raise InputError("BurrTools has nothing like 'maximise'")
    if spec.apart or spec.rim:
        raise InputError(f"BurrTools has no condition like {'apart' if spec.apart else 'rim'!r}")
    room = box_size(map(in_layers, spec.cells))

    def fitting(poses: Iterable[tuple[Shape, Paint]]) -> set[tuple[Shape, Paint]]:
        solids = ((tuple(map(in_layers, shape)), paint) for shape, paint in poses)
        return {(shape, paint) for shape, paint in solids if all(map(le, box_size(shape), room))}

    for piece in (piece for piece in spec.pieces if piece.high != 0 and not piece.given):
        solid = piece.moved_to(map(in_layers, piece.cells))._replace(orient="rotate")
        in_burrtools = fitting(solid.poses(CUBE))
        if fitting(piece.poses(spec.grid)) != in_burrtools:
            raise InputError(
                f"BurrTools turns each piece every way in space and mirrors none, so it has no "
                f'orient = "{piece.orient}" for the piece {piece.name}'
            )


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {key: printable(str(v)) for key, v in attributes.items()})


def _add_shape(
    shapes: Element,
    name: str,
    marks: Mapping[Cell, str],
    paint: Mapping[Cell, str],
    numbers: Mapping[str, int],
) -> None:
    """Adds a shape as a mark for each position of its box. Its colours are numbered from 1."""
    low = bounds(marks)[0]
    z, y, x = box_size(map(in_layers, marks))
    texts = ["_"] * (z * y * x)
    for cell, mark in marks.items():
        layer, row, column = in_layers(minus(cell, low))
        colour = str(numbers[paint[cell]] + 1) if cell in paint else ""
        texts[(layer * y + row) * x + column] = mark + colour
    _add(shapes, "voxel", x=x, y=y, z=z, name=name, type=0).text = "".join(texts)


def _add_counts(shapes: Element, spec: Spec, pieces: Iterable[Piece]) -> None:
    """Adds how often each piece is used, and how many of its copies each group has."""
    for number, piece in enumerate(pieces):
        most = spec.most(piece)
        limits.require(most, _MOST_COPIES, "copies for BurrTools")
        counts = {"count": most} if piece.low == most else {"min": piece.low, "max": most}
        shape = _add(shapes, "shape", id=number, **counts)
        for group, members in enumerate(spec.groups, 1):
            if piece.name in members:
                _add(shape, "group", group=group, count=min(members[piece.name] or most, most))
