"""Draws a scene in characters, with a border round each piece."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import groupby, repeat
from typing import NamedTuple

from everyway.modelling.grids import HEX, TRIANGLE, Cell, Grid, bounds
from everyway.pictures.colours import channels, colour_of, is_dark
from everyway.pictures.scene import Patch, Scene
from everyway.support.text import printable, width

Spot = tuple[int, int, int]  # layer, line, column

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JUNCTIONS = " ╵╷│╴┘┐┤╶└┌├─┴┬┼"


class Block(NamedTuple):
    """Lines that all take `width` columns, whatever escapes and wide characters they hold."""

    lines: list[str]
    width: int


def beside(blocks: list[Block], gap: int = 3) -> Block:
    height = max((len(block.lines) for block in blocks), default=0)
    columns = [block.lines + [" " * block.width] * (height - len(block.lines)) for block in blocks]
    lines = [(" " * gap).join(row) for row in zip(*columns, strict=True)]
    return Block(lines, sum(block.width + gap for block in blocks) - gap)


def tint(text: str, colour: str | None) -> str:
    if colour is None:
        return text
    red, green, blue = (max(round((level - 55) / 40), 0) for level in channels(colour))
    ink = 231 if is_dark(colour) else 16
    return f"\x1b[38;5;{ink};48;5;{16 + 36 * red + 6 * green + blue}m{text}\x1b[0m"


class _Outline(NamedTuple):
    strokes: dict[Spot, str]
    junctions: dict[Spot, int]
    inside: list[Spot]
    slots: list[Spot]  # where each cell's label starts, in reading order
    corners: list[Cell]  # of the box round its border, if it has one


def _sides(grid: Grid, cell: Cell) -> Iterator[tuple[Cell | None, list[tuple[int, int, str]]]]:
    """The cell's own spots, the first of them its label's; then each neighbour with its border."""
    *layer, row, column = cell
    if grid is TRIANGLE:
        y, x, up = 3 * row + 1, 3 * column, (row + column) % 2 == 0
        wide = y + 2 if up else y
        yield (
            None,
            [(y + 1, x + 2, ""), (y + 1, x + 3, ""), *((wide, x + i, "") for i in range(1, 5))],
        )
        rising, falling = (
            [(y + i, 2 - i, "/") for i in range(3)],
            [(y + i, i, "\\") for i in range(3)],
        )
        for step, shift, slope in (
            (-1, 0, rising if up else falling),
            (1, 3, falling if up else rising),
        ):
            yield (row, column + step), [(line, x + shift + i, mark) for line, i, mark in slope]
        yield (
            (row + (1 if up else -1), column),
            [(y + 2 if up else y - 1, x + i, "_") for i in range(1, 5)],
        )
    elif grid is HEX:
        y, x = 2 * row + 1, 2 * column + 2
        yield None, [(y, x + i, "") for i in (-1, 0, 1)] + [(y - 1, x, ""), (y + 1, x, "")]
        for down, right in ((0, -2), (0, 2), (-1, -1), (-1, 1), (1, -1), (1, 1)):
            mark = "|" if not down else "/" if down == right else "\\"
            yield (row + down, column + right), [(y + down, x + right, mark)]
    else:
        y, x = 2 * row + 1, 4 * column + 2
        yield None, [(y, x + i, "") for i in (-1, 0, 1)]
        for step in (-1, 1):
            yield (*layer, row + step, column), [(y + step, x + i, "─") for i in (-1, 0, 1)]
            yield (*layer, row, column + step), [(y, x + 2 * step, "│")]


@lru_cache(10_000)
def _outline(grid: Grid, cells: frozenset[Cell], bordered: bool) -> _Outline:
    outline = _Outline({}, defaultdict(int), [], [], [])
    for cell in sorted(cells):
        layer = cell[0] if len(cell) == 3 else 0
        for side, spots in _sides(grid, cell):
            if side is None:
                outline.slots.append((layer, *spots[0][:2]))
            if side is None or side in cells:
                outline.inside.extend((layer, y, x) for y, x, _ in spots)
            elif bordered:
                outline.strokes.update({(layer, y, x): mark for y, x, mark in spots})
                y, x, mark = spots[0]
                ends = {
                    "─": [(y, x - 1, _RIGHT), (y, x + 3, _LEFT)],
                    "│": [(y - 1, x, _DOWN), (y + 1, x, _UP)],
                }
                for line, column, direction in ends.get(mark, ()):
                    outline.junctions[layer, line, column] |= direction
        *_, row, column = cell
        square = {(*cell[:-2], row + down, column + right) for down in (0, 1) for right in (0, 1)}
        if grid not in (HEX, TRIANGLE) and square <= cells:
            outline.inside.append((layer, 2 * row + 2, 4 * column + 4))
    outline.corners.extend(bounds(outline.strokes) if bordered else ())
    return outline


@lru_cache(20_000)
def _marks(grid: Grid, patch: Patch, number: str) -> dict[Spot, str]:
    """Its border and labels. A piece's first cell shows its number, and the others its name."""
    outline = _outline(grid, patch.cells, patch.kind == "piece")
    marks, name, room = dict(outline.strokes), printable(patch.label), 2 if grid is TRIANGLE else 3
    if patch.kind != "piece":
        name = name or ("?" if patch.kind == "spare" else "·")
    elif width(name) > room or (number and name.isdigit()):
        name = number or "#"
    for index, (layer, y, x) in enumerate(outline.slots):
        for offset, mark in enumerate(_fit(number if number and not index else name, room)):
            if mark != " ":
                marks[layer, y, x + offset] = mark
    return marks


@lru_cache(16)
def _spots(low: Cell, high: Cell) -> list[list[list[Spot]]]:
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
