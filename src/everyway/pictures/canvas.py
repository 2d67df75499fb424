"""Draws a scene in characters, with a border round each piece.

A *spot* is the position of one character, and a *mark* is the character there. A border is made of
*strokes*, such as ─ and │, and of *junctions*, such as ┌ and ┼, where strokes meet. The strokes are
worked out from the grid's outline of a cell, at the scale of the grid's `text_layout`.
"""

from codecs import charmap_decode
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby, repeat
from math import ceil, floor
from operator import add, itemgetter, neg
from typing import Any, NamedTuple

from everyway.grids.grid import Cell, Grid, bounds, in_layers, minus
from everyway.pictures.colours import channels, colour_of, is_dark
from everyway.pictures.scene import Patch, Scene
from everyway.support.text import printable, width

Spot = tuple[int, int, int]  # layer, line, column
Offset = tuple[int, int]  # line, column
Number = int | str  # the number that a piece shows, or text to show in its place

# The directions in which strokes can leave a junction. Those of one junction add up to its index in
# `_JUNCTIONS`: _DOWN + _RIGHT is 10, which is ┌.
_UP = 1
_DOWN = 2
_LEFT = 4
_RIGHT = 8
_JUNCTIONS = " ╵╷│╴┘┐┤╶└┌├─┴┬┼"
# The marks that have a code of one byte, which is their index here.
_MARKS = (_JUNCTIONS + "·" + "".join(map(chr, range(ord("!"), ord("~") + 1)))).ljust(256)
_CODES = {mark: _MARKS.index(mark) for mark in _MARKS}

STARS = "***"  # the label of a piece that is marked
GAP = 3  # the columns between two blocks, enough to tell two boards apart
# The number of spots in a band (see `_Canvas`). More means fewer integers to join, but slower ORs.
_BAND_SPOTS = 1024
_CACHED_PATCHES = 10_000  # Most puzzles have fewer placements, so each is drawn only once.


class Block(NamedTuple):
    """A rectangle of text. Each line takes `width` columns, whatever escapes it holds."""

    lines: list[str]
    width: int


def beside(blocks: list[Block]) -> Block:
    """Returns the blocks side by side, aligned at the top."""
    height = max((len(block.lines) for block in blocks), default=0)
    columns = [block.lines + [" " * block.width] * (height - len(block.lines)) for block in blocks]
    lines = [*map((" " * GAP).join, zip(*columns, strict=True))]
    return Block(lines, sum(block.width + GAP for block in blocks) - GAP)


def tint(text: str, colour: str | None) -> str:
    """Returns the text in black or white, on the nearest of a terminal's 256 colours."""
    if colour is None:
        return text
    # Codes 16 (black) to 231 (white) are a 6x6x6 cube, with levels of 0, 95, 135, 175, 215 and 255.
    red, green, blue = (max(round((level - 55) / 40), 0) for level in channels(colour))
    ink = 231 if is_dark(colour) else 16
    return f"\x1b[38;5;{ink};48;5;{16 + 36 * red + 6 * green + blue}m{text}\x1b[0m"


class _Outline(NamedTuple):
    """The spots of one patch's border and labels."""

    strokes: dict[Spot, str]
    junctions: list[tuple[Spot, int]]  # each with a direction in which a stroke leaves it
    slots: list[list[Spot]]  # the spots for each cell's label, with the cells in sorted order


class _Side(NamedTuple):
    """The border between a cell and a neighbour."""

    neighbour: Cell
    strokes: dict[Spot, str]
    ends: list[tuple[Spot, int]]  # the junctions at its ends, as in `_Outline`


class _Glyph(NamedTuple):
    """The drawing of one cell in characters, relative to the cell's position."""

    inside: list[Offset]
    label: list[Offset]  # the middle line of `inside`, where the label goes
    borders: list[tuple[Cell, dict[Offset, str]]]  # the step to each neighbour, and the strokes


@cache
def _glyph(grid: Grid, home: Cell) -> _Glyph:
    """Converts the outline of a cell into strokes. All translates of `home` share the result."""
    lines, columns, shift, level, upright, _ = grid.text_layout
    corners = grid.corners(home)
    borders = []
    for side in grid.sides(home):
        shared = set(corners).intersection(grid.corners(side))
        ends = sorted((y * lines / 3 + shift, x * columns + shift) for x, y in shared)
        if len(ends) != 2:  # Such a neighbour, as in another layer, has no side to draw.
            continue
        (top, left), (bottom, right) = ends
        if top == bottom:
            strokes = {(floor(top), x): level for x in range(ceil(left + 1), floor(right))}
        else:
            diagonal = "\\" if left < right else "/"
            mark = upright if left == right else diagonal
            slope = (right - left) / (bottom - top)
            crossed = range(floor(top + 1), ceil(bottom))
            strokes = {(y, round(left + (y - top) * slope)): mark for y in crossed}
        borders.append((minus(side, home), strokes))
    walls = sorted(
        spot for _, side_strokes in borders for spot, mark in side_strokes.items() if mark != level
    )
    pairs = zip(walls[::2], walls[1::2], strict=True)  # each line crosses the outline twice
    rows = [[(y, x) for x in range(left + 1, right)] for (y, left), (_, right) in pairs]
    return _Glyph([spot for row in rows for spot in row], rows[len(rows) // 2], borders)


def _placed(grid: Grid, cell: Cell) -> tuple[_Glyph, Spot]:
    """Returns the cell's glyph, and the spot from which the glyph's offsets count."""
    home = grid.home(cell)
    layout = grid.text_layout
    layer, row, column = in_layers(minus(cell, home))
    return _glyph(grid.unwrapped, home), (layer, row * layout.lines, column * layout.columns)


@lru_cache(_CACHED_PATCHES)
def _sides(grid: Grid, cell: Cell) -> tuple[list[Spot], list[_Side]]:
    """Returns the spots for the cell's label, and the cell's sides."""
    glyph, (layer, top, left) = _placed(grid, cell)
    sides = []
    for step, strokes in glyph.borders:
        placed = {(layer, top + y, left + x): mark for (y, x), mark in strokes.items()}
        sides.append(_Side(grid.wrap(tuple(map(add, cell, step))), placed, _junctions(placed)))
    return [(layer, top + y, left + x) for y, x in glyph.label], sides


def _junctions(strokes: Mapping[Spot, str]) -> list[tuple[Spot, int]]:
    """Returns the spots at the two ends of a side, each with the direction towards the side.

    Only box-drawing strokes have junctions. Slashes and underscores meet without one.
    """
    (layer, top, left), mark = min(strokes.items())
    if mark == "─":
        return [((layer, top, left - 1), _RIGHT), ((layer, top, left + len(strokes)), _LEFT)]
    if mark == "│":
        return [((layer, top - 1, left), _DOWN), ((layer, top + len(strokes), left), _UP)]
    return []


@lru_cache(_CACHED_PATCHES)
def _outline(grid: Grid, cells: frozenset[Cell], bordered: bool) -> _Outline:
    """Returns the outline of the cells. It has strokes only if `bordered` is set."""
    outline = _Outline({}, [], [])
    for cell in sorted(cells):
        slot, sides = _sides(grid, cell)
        outline.slots.append(slot)
        for neighbour, strokes, ends in sides if bordered else ():
            if neighbour not in cells:
                outline.strokes.update(strokes)
                outline.junctions.extend(ends)
    return outline


@lru_cache(_CACHED_PATCHES)
def _inside(grid: Grid, cells: frozenset[Cell]) -> list[Spot]:
    """Returns the spots within the border of the cells."""
    inside = []
    on_border = {spot for spot, _ in _outline(grid.unwrapped, cells, True).junctions}
    for cell in cells:
        glyph, (layer, top, left) = _placed(grid, cell)
        inside += [(layer, top + y, left + x) for y, x in glyph.inside]
        for side in _sides(grid, cell)[1]:
            if side.neighbour in cells:
                inside += side.strokes
                inside += [spot for spot, _ in side.ends if spot not in on_border]
    return inside


def _labels(outline: _Outline, patch: Patch, number: str) -> dict[Spot, str]:
    """Returns the marks of the patch's labels.

    A piece's first cell in each layer shows its number, and the others show its name. A coloured
    cell adds a colon and its colour, and leaves the name out if there is no room for both.
    """
    marks = {}
    name = printable(patch.label)
    room = len(outline.slots[0])
    paint = dict(patch.paint)
    cells = sorted(patch.cells)
    if patch.kind != "piece":
        paint = {} if name else paint
        name = name or ("?" if patch.kind == "spare" else "·")
    elif width(name) > room or (number and name.isdigit()):
        name = number or "#"
    layers = groupby(cells if number else (), lambda cell: cell[:-2])
    # The number goes on a cell without a colour, if the layer has one.
    numbered = {min(layer, key=paint.__contains__) for _, layer in layers}
    for cell, slot in zip(cells, outline.slots, strict=True):
        text = number if cell in numbered else name
        if cell in paint:
            colour = printable(paint[cell])
            if cell in numbered:
                shorter = [text] if colour.isdigit() else [text + colour, text]
            else:
                shorter = [f"{'*' if text == STARS else ''}:{colour}", f":{colour}"]
            forms = (f"{text}:{colour}", *shorter)
            text = next((form for form in forms if width(form) <= room), text)
        for spot, mark in zip(slot, _fit(text, room), strict=False):
            if mark != " ":
                marks[spot] = mark
    return marks


@lru_cache(_CACHED_PATCHES)
def _box(grid: Grid, patch: Patch) -> Cell:
    """Returns the box round the patch's drawing, or () if nothing is drawn.

    The box is the least coordinates and then the negated greatest, so that the minimum of several
    boxes, item by item, is the box round them all.
    """
    outline = _outline(grid, patch.cells, patch.kind == "piece")
    spots = outline.strokes or _labels(outline, patch, "")
    if not spots:
        return ()
    low, high = bounds(spots)
    return (*low, *map(neg, high))


class _Drawing(NamedTuple):
    """The marks of one patch, in the form in which a canvas combines them."""

    bands: list[tuple[int, int]]  # the number of each band that it touches, with its codes there
    others: list[tuple[int, str]]  # marks that have no code, each with the index of its spot


class _Canvas:
    """A box of spots, held as integers in which each spot has a byte for the code of its mark.

    A patch is drawn with an OR. That works because neighbours have the same strokes between them,
    and the code of a junction is the set of its directions. Each integer holds one *band*, a run of
    consecutive spots, so that drawing a patch takes no longer on a large board.
    """

    def __init__(self, grid: Grid, box: Cell) -> None:
        self._grid = grid
        self.low = box[:3]
        # `box` ends with the negated greatest coordinates (see `_box`).
        layers, self.lines, self.columns = (1 - box[n] - box[n + 3] for n in range(3))
        self.spots = layers * self.lines * self.columns
        self._border = lru_cache(_CACHED_PATCHES)(self._find_border)
        self._drawing = lru_cache(2 * _CACHED_PATCHES)(self._draw)

    def _index(self, spot: Spot) -> int:
        """Returns the spot's index when all lines stand end to end."""
        layer, y, x = spot
        first, top, left = self.low
        return ((layer - first) * self.lines + y - top) * self.columns + x - left

    def _add(self, bands: dict[int, int], codes: Iterable[tuple[Spot, int]]) -> None:
        lines, columns = self.lines, self.columns
        start = self._index((0, 0, 0))
        for (layer, y, x), code in codes:
            band, place = divmod(start + (layer * lines + y) * columns + x, _BAND_SPOTS)
            bands[band] = bands.get(band, 0) | code << 8 * place

    def _find_border(self, cells: frozenset[Cell]) -> dict[int, int]:
        outline = _outline(self._grid, cells, True)
        bands: dict[int, int] = {}
        self._add(bands, ((spot, _CODES[mark]) for spot, mark in outline.strokes.items()))
        self._add(bands, outline.junctions)
        return bands

    def _draw(self, patch: Patch, number: Number | None) -> _Drawing:
        is_piece = patch.kind == "piece"
        labels = _labels(_outline(self._grid, patch.cells, is_piece), patch, str(number or ""))
        bands = self._border(patch.cells).copy() if is_piece else {}
        self._add(bands, ((spot, _CODES.get(mark, 0)) for spot, mark in labels.items()))
        others = [(self._index(spot), mark) for spot, mark in labels.items() if mark not in _CODES]
        return _Drawing([*bands.items()], others)

    def marks(self, patches: Sequence[Patch], numbers: Mapping[Patch, Number]) -> Sequence[str]:
        """Returns the mark at each spot, as one string if each mark is one character."""
        bands = [0] * (self.spots // _BAND_SPOTS + 1)
        others = []
        for drawing in map(self._drawing, patches, map(numbers.get, patches)):
            others += drawing.others
            for band, codes in drawing.bands:
                bands[band] |= codes
        data = b"".join([band.to_bytes(_BAND_SPOTS, "little") for band in bands])
        text = charmap_decode(data, "strict", _MARKS)[0]
        if not others:
            return text
        marks = list(text)
        for index, mark in others:
            marks[index] = mark
        return marks


_canvas = lru_cache(4)(_Canvas)


def layers(
    scene: Scene,
    numbers: Mapping[Patch, Number],
    colour: bool,
    filled: frozenset[Cell] | None = None,
) -> list[Block]:
    """Returns one block for each layer, with `numbers` written on the pieces.

    If `filled` is given, the picture is as large as those cells, and the patches are not measured.
    """
    grid, patches = scene
    boxes = map(_box, repeat(grid.unwrapped), [Patch("piece", filled)] if filled else patches)
    box = tuple(map(min, zip(*filter(None, boxes), strict=True)))
    if not box:
        return []
    canvas = _canvas(grid, box)
    marks = canvas.marks(patches, numbers)
    columns, height = canvas.columns, canvas.lines
    lines: list[Any] = [marks[n : n + columns] for n in range(0, canvas.spots, columns)]
    if colour:
        lines = _tinted(scene, canvas, lines)
    elif not isinstance(marks, str):
        lines = [*map("".join, lines)]
    return [Block(lines[n : n + height], columns) for n in range(0, len(lines), height)]


def _tinted(scene: Scene, canvas: _Canvas, rows: Iterable[Sequence[str]]) -> list[str]:
    """Returns the lines with each patch on its colour."""
    colours: dict[Spot, str | None] = {}
    for patch in scene.patches:
        colours |= dict.fromkeys(_inside(scene.grid, patch.cells), colour_of(patch))
    first, top, left = canvas.low
    lines = []
    for number, row in enumerate(rows):
        layer, y = divmod(number, canvas.lines)
        tints = (colours.get((first + layer, top + y, left + x)) for x in range(len(row)))
        runs = groupby(zip(tints, row, strict=True), itemgetter(0))
        lines.append(
            "".join(tint("".join(mark for _, mark in run), colour) for colour, run in runs)
        )
    return lines


@lru_cache(_CACHED_PATCHES)
def _fit(label: str, room: int) -> list[str]:
    """Returns the label, cut and centred to fit the room, as one string for each column.

    If the label is not ASCII, its first column holds all of it and the others are empty.
    """
    while width(label) > room:
        label = label[:-1]
    size = width(label)
    marks = [*label] if label.isascii() else [label, *[""] * (size - 1)]
    return [*" " * ((room - size) // 2), *marks] if size else []
