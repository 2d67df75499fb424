"""Draws a scene in characters, with a border round each piece."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, groupby, product, repeat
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
_BAND = 256  # spots in one integer
_PATCHES = 10_000  # whose drawing is kept; most puzzles have fewer placements


class Block(NamedTuple):
    """Lines that all take `width` columns, whatever escapes and wide characters they hold."""

    lines: list[str]
    width: int


def beside(blocks: list[Block]) -> Block:
    """The blocks side by side, level at the top."""
    height = max((len(block.lines) for block in blocks), default=0)
    columns = [block.lines + [" " * block.width] * (height - len(block.lines)) for block in blocks]
    lines = [*map((" " * GAP).join, zip(*columns, strict=True))]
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


def _labels(outline: _Outline, patch: Patch, number: str) -> dict[Spot, str]:
    """A piece's first cell shows its number, and the others its name."""
    marks, name, room = {}, printable(patch.label), len(outline.slots[0])
    if patch.kind != "piece":
        name = name or ("?" if patch.kind == "spare" else "·")
    elif width(name) > room or (number and name.isdigit()):
        name = number or "#"
    for index, slot in enumerate(outline.slots):
        for spot, mark in zip(
            slot, _fit(number if number and not index else name, room), strict=False
        ):
            if mark != " ":
                marks[spot] = mark
    return marks


@lru_cache(_PATCHES)
def _corners(grid: Grid, patch: Patch) -> Sequence[Cell]:
    """Those of the box round all that is drawn of the patch, if anything is."""
    outline = _outline(grid, patch.cells, patch.kind == "piece")
    return outline.corners or list(_labels(outline, patch, ""))


class _Canvas:
    """A box of spots as integers, in which each spot has a code of 32 bits for its mark.

    A patch is drawn with an OR: neighbours have the same strokes between them, and the code of a
    junction is the set of its directions. Each integer holds one band of the spots, so that drawing
    a patch takes no longer on a large board.
    """

    def __init__(self, grid: Grid, low: Cell, high: Cell) -> None:
        self._grid, self.low = grid, low
        self.layers, self.lines, self.columns = (b - a + 1 for a, b in zip(low, high, strict=True))
        self._spots = self.layers * self.lines * (self.columns + 1)
        self.marks = [*_JUNCTIONS]  # by their codes
        self._code = cache(self._new_code)
        ends = range(self.columns, self._spots, self.columns + 1)
        self._empty = [0] * (self._spots // _BAND + 1)
        for band, codes in _bands((end, self._code("\n")) for end in ends):
            self._empty[band] = codes
        self._border = lru_cache(_PATCHES)(self._find_border)
        self._drawn = lru_cache(2 * _PATCHES)(self._draw)

    def _new_code(self, mark: str) -> int:
        self.marks.append(mark)
        return len(self.marks) - 1

    def index(self, spot: Spot) -> int:
        """The spot's place in the text, where each line has its end."""
        (layer, y, x), (first, top, left) = spot, self.low
        return ((layer - first) * self.lines + y - top) * (self.columns + 1) + x - left

    def _coded(self, marks: Mapping[Spot, str]) -> Iterator[tuple[int, int]]:
        return zip(map(self.index, marks), map(self._code, marks.values()), strict=True)

    def _find_border(self, cells: frozenset[Cell]) -> list[tuple[int, int]]:
        outline = _outline(self._grid, cells, True)
        junctions = zip(map(self.index, outline.junctions), outline.junctions.values(), strict=True)
        return _bands([*self._coded(outline.strokes), *junctions])

    def _draw(self, patch: Patch, number: int | None) -> list[tuple[int, int]]:
        outline = _outline(self._grid, patch.cells, patch.kind == "piece")
        labels = _bands(self._coded(_labels(outline, patch, str(number or ""))))
        return labels + self._border(patch.cells) if patch.kind == "piece" else labels

    def codes(self, patches: Sequence[Patch], numbers: Mapping[Patch, int]) -> str:
        """The patches as text in which each character is a code."""
        bands = self._empty.copy()
        for band, codes in chain.from_iterable(
            map(self._drawn, patches, map(numbers.get, patches))
        ):
            bands[band] |= codes
        data = b"".join([band.to_bytes(4 * _BAND, "little") for band in bands])
        return data[: 4 * self._spots].decode("utf-32-le", "surrogatepass")


_canvas = lru_cache(4)(_Canvas)


def _bands(codes: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Each band that has some of these indices, with their codes as one integer."""
    bands: dict[int, int] = defaultdict(int)
    for index, code in codes:
        bands[index // _BAND] |= code << 32 * (index % _BAND)
    return list(bands.items())


def layers(scene: Scene, numbers: Mapping[Patch, int], colour: bool) -> list[Block]:
    """One block for each layer."""
    grid, patches = scene
    if not (corners := [*chain.from_iterable(map(_corners, repeat(grid), patches))]):
        return []
    canvas = _canvas(grid, *bounds(corners))
    codes = canvas.codes(patches, numbers)
    lines = _tinted(scene, canvas, codes) if colour else codes.translate(canvas.marks).split("\n")
    starts = range(0, canvas.layers * canvas.lines, canvas.lines)
    return [Block(lines[start : start + canvas.lines], canvas.columns) for start in starts]


def _tinted(scene: Scene, canvas: _Canvas, codes: str) -> list[str]:
    """The lines, with each patch on its colour."""
    colours: dict[Spot, str | None] = {}
    for patch in scene.patches:
        inside = _outline(scene.grid, patch.cells, patch.kind == "piece").inside
        colours |= dict.fromkeys(inside, colour_of(patch))
    (first, top, left), lines = canvas.low, []
    for layer, y in product(range(first, first + canvas.layers), range(top, top + canvas.lines)):
        spots = zip(repeat(layer), repeat(y), range(left, left + canvas.columns))
        line, start = "", canvas.index((layer, y, left))
        for colour, run in groupby(map(colours.get, spots)):
            end = start + len([*run])
            line, start = line + tint(codes[start:end].translate(canvas.marks), colour), end
        lines.append(line)
    return lines


@lru_cache(1000)
def _fit(label: str, room: int) -> list[str]:
    """A label as one string for each column. A wide character leaves the next one empty."""
    while width(label) > room:
        label = label[:-1]
    size = width(label)
    return [*" " * ((room - size) // 2), label, *[""] * (size - 1)] if size else []
