"""Draws a scene in characters, with a border round each piece."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import groupby, repeat
from math import ceil, floor
from operator import add, sub
from typing import NamedTuple

from everyway.modelling.grids import Cell, Grid, bounds
from everyway.pictures.colours import channels, colour_of, is_dark
from everyway.pictures.scene import Patch, Scene
from everyway.support.text import printable, width

Spot = tuple[int, int, int]  # layer, line, column
Offset = tuple[int, int]  # line, column

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JUNCTIONS = " ╵╷│╴┘┐┤╶└┌├─┴┬┼"
# From the first stroke of a square's side to each of its ends, and the way that it leaves there.
_ENDS = {"─": [(0, -1, _RIGHT), (0, 3, _LEFT)], "│": [(-1, 0, _DOWN), (1, 0, _UP)]}
# For each grid: lines a row, columns a column, how far corners lie between characters, and the
# strokes for level and for upright sides.
_SCALES = dict.fromkeys(["square", "cube"], (2, 4, 0.0, "─", "│"))
_SCALES |= {"hex": (2, 2, 0, "_", "|"), "triangle": (3, 3, 0.5, "_", "|")}

GAP = 3  # columns between two blocks
_PATCHES = 10_000  # whose drawing is kept; most puzzles have fewer placements


class Block(NamedTuple):
    """Lines that all take `width` columns, whatever escapes and wide characters they hold."""

    lines: list[str]
    width: int


def beside(blocks: list[Block]) -> Block:
    """The blocks side by side, level at the top."""
    height = max((len(block.lines) for block in blocks), default=0)
    columns = [block.lines + [" " * block.width] * (height - len(block.lines)) for block in blocks]
    lines = [(" " * GAP).join(row) for row in zip(*columns, strict=True)]
    return Block(lines, sum(block.width + GAP for block in blocks) - GAP)


def tint(text: str, colour: str | None) -> str:
    """The text on the nearest of a terminal's 256 colours, in black or white."""
    if colour is None:
        return text
    red, green, blue = (max(round((level - 55) / 40), 0) for level in channels(colour))
    ink = 231 if is_dark(colour) else 16
    return f"\x1b[38;5;{ink};48;5;{16 + 36 * red + 6 * green + blue}m{text}\x1b[0m"


class _Outline(NamedTuple):
    """Where one patch lies on the canvas."""

    strokes: dict[Spot, str]
    junctions: dict[Spot, int]
    inside: list[Spot]
    slots: list[list[Spot]]  # for each cell's label, in reading order
    corners: list[Cell]  # of the box round its border, if it has one


class _Glyph(NamedTuple):
    """One cell in characters."""

    inside: list[Offset]
    label: list[Offset]  # the part of that on the middle line
    borders: list[tuple[Cell, dict[Offset, str]]]  # the step to each neighbour, and the strokes


@cache
def _glyph(grid: Grid, home: Cell) -> _Glyph:
    """The grid's own outline of a cell at the origin, turned into strokes."""
    lines, columns, shift, level, upright = _SCALES[grid.name]
    corners, borders = grid.corners(home), []
    for side in grid.sides(home):
        shared = set(corners).intersection(grid.corners(side))
        ends = sorted((y * lines / 3 + shift, x * columns + shift) for x, y in shared)
        if len(ends) > 2:  # a cube's neighbour in another layer
            continue
        (top, left), (bottom, right) = ends
        if top == bottom:
            strokes = {(floor(top), x): level for x in range(ceil(left + 1), floor(right))}
        else:
            mark = upright if left == right else "\\" if left < right else "/"
            slope, crossed = (right - left) / (bottom - top), range(floor(top + 1), ceil(bottom))
            strokes = {(y, round(left + (y - top) * slope)): mark for y in crossed}
        borders.append((tuple(map(sub, side, home)), strokes))
    walls = sorted(spot for _, own in borders for spot, mark in own.items() if mark != level)
    pairs = zip(walls[::2], walls[1::2], strict=True)  # each line crosses the outline twice
    rows = [[(y, x) for x in range(left + 1, right)] for (y, left), (_, right) in pairs]
    return _Glyph([spot for row in rows for spot in row], rows[len(rows) // 2], borders)


@lru_cache(_PATCHES)
def _outline(grid: Grid, cells: frozenset[Cell], bordered: bool) -> _Outline:
    """Where the cells lie on the canvas, with strokes where they have no neighbour."""
    outline, (lines, columns, *_) = _Outline({}, defaultdict(int), [], [], []), _SCALES[grid.name]
    for cell in sorted(cells):
        glyph = _glyph(grid, home := grid.home(cell))
        layer, row, column = (0, *map(sub, cell, home))[-3:]
        top, left = row * lines, column * columns
        outline.slots.append([(layer, top + y, left + x) for y, x in glyph.label])
        outline.inside.extend((layer, top + y, left + x) for y, x in glyph.inside)
        for step, strokes in glyph.borders:
            placed = {(layer, top + y, left + x): mark for (y, x), mark in strokes.items()}
            if tuple(map(add, cell, step)) in cells:
                outline.inside.extend(placed)
            elif bordered:
                outline.strokes.update(placed)
                (_, y, x), mark = min(placed.items())
                for down, right, direction in _ENDS.get(mark, ()):
                    outline.junctions[layer, y + down, x + right] |= direction
        # Where four squares meet there is a spot that belongs to none of their borders.
        four = {(*cell[:-2], row + down, column + right) for down in (0, 1) for right in (0, 1)}
        if len(glyph.borders) == 4 and four <= cells:
            outline.inside.append((layer, top + lines, left + columns))
    outline.corners.extend(bounds(outline.strokes) if bordered else ())
    return outline


@lru_cache(2 * _PATCHES)
def _marks(grid: Grid, patch: Patch, number: str) -> dict[Spot, str]:
    """Its border and labels. A piece's first cell shows its number, and the others its name."""
    outline = _outline(grid, patch.cells, patch.kind == "piece")
    marks, name, room = dict(outline.strokes), printable(patch.label), len(outline.slots[0])
    if patch.kind != "piece":
        name = name or ("?" if patch.kind == "spare" else "·")
    elif width(name) > room or (number and name.isdigit()):
        name = number or "#"
    for index, slot in enumerate(outline.slots):
        label = _fit(number if number and not index else name, room)
        marks |= {spot: mark for spot, mark in zip(slot, label, strict=False) if mark != " "}
    return marks


@lru_cache(16)
def _spots(low: Cell, high: Cell) -> list[list[list[Spot]]]:
    """The spots of a box, by layer and by line."""
    layers, lines, columns = (range(a, b + 1) for a, b in zip(low, high, strict=True))
    return [[[(layer, y, x) for x in columns] for y in lines] for layer in layers]


def layers(scene: Scene, numbers: Mapping[Patch, int], colour: bool) -> list[Block]:
    """One block for each layer."""
    marks: dict[Spot, str] = {}
    junctions: dict[Spot, int] = defaultdict(int)
    colours: dict[Spot, str | None] = {}
    corners: list[Cell] = []
    for patch in scene.patches:
        outline = _outline(scene.grid, patch.cells, patch.kind == "piece")
        marks |= (own := _marks(scene.grid, patch, str(numbers.get(patch, ""))))
        corners += outline.corners or own
        for spot, directions in outline.junctions.items():
            junctions[spot] |= directions
        if colour:
            colours |= dict.fromkeys(outline.inside, colour_of(patch))
    marks.update(zip(junctions, map(_JUNCTIONS.__getitem__, junctions.values()), strict=True))

    def line(spots: list[Spot]) -> str:
        runs = groupby(spots, colours.get) if colour else [(None, iter(spots))]
        return "".join([tint("".join(map(marks.get, run, repeat(" "))), k) for k, run in runs])

    sheets = _spots(*bounds(corners)) if marks else []
    return [Block(list(map(line, lines)), len(lines[0])) for lines in sheets]


@lru_cache(1000)
def _fit(label: str, room: int) -> list[str]:
    """A label as one string for each column. A wide character leaves the next one empty."""
    while width(label) > room:
        label = label[:-1]
    size = width(label)
    return [*" " * ((room - size) // 2), label, *[""] * (size - 1)] if size else []
