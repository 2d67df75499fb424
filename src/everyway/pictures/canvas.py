"""Draws a scene in characters, with a border round each piece."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from everyway.geometry import HEX, TRIANGLE, Cell, Grid
from everyway.pictures.palette import channels, colour_of, is_dark
from everyway.scene import Patch, Scene
from everyway.text import printable, width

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
    outline = _Outline({}, defaultdict(int), [], [])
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
    return outline


def layers(scene: Scene, numbers: Mapping[Patch, int], colour: bool) -> list[Block]:
    """One block for each layer. A piece's first cell shows its number, and the others its name."""
    marks: dict[Spot, str] = {}
    junctions: dict[Spot, int] = defaultdict(int)
    colours: dict[Spot, str | None] = {}
    room = 2 if scene.grid is TRIANGLE else 3
    for patch in scene.patches:
        outline = _outline(scene.grid, patch.cells, patch.kind == "piece")
        marks |= outline.strokes
        for spot, directions in outline.junctions.items():
            junctions[spot] |= directions
        if colour:
            colours |= dict.fromkeys(outline.inside, colour_of(patch))
        name, number = printable(patch.label), str(numbers.get(patch, ""))
        if patch.kind == "piece":
            name = (
                name if width(name) <= room and not (number and name.isdigit()) else number or "#"
            )
        else:
            name = name or ("?" if patch.kind == "spare" else "·")
        for index, (layer, y, x) in enumerate(outline.slots):
            for offset, mark in enumerate(_fit(number if number and not index else name, room)):
                if mark != " ":
                    marks[layer, y, x + offset] = mark
    marks |= {spot: _JUNCTIONS[directions] for spot, directions in junctions.items()}
    if not marks:
        return []
    (first, last), (top, bottom), (left, right) = (
        (min(a), max(a)) for a in zip(*marks, strict=True)
    )
    blocks = []
    for layer in range(first, last + 1):
        lines = []
        for y in range(top, bottom + 1):
            spots = [(layer, y, x) for x in range(left, right + 1)]
            if colour:
                runs = groupby(spots, colours.get)
                lines.append(
                    "".join(tint("".join(marks.get(s, " ") for s in run), k) for k, run in runs)
                )
            else:
                lines.append("".join([marks.get(spot, " ") for spot in spots]))
        blocks.append(Block(lines, right - left + 1))
    return blocks


@lru_cache(1000)
def _fit(label: str, room: int) -> list[str]:
    """A label as one string for each column. A wide character leaves the next one empty."""
    while width(label) > room:
        label = label[:-1]
    size = width(label)
    return [*" " * ((room - size) // 2), label, *[""] * (size - 1)] if size else []
