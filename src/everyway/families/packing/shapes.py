"""Reads the cells of a board or a piece, from a picture, a size or a list of coordinates."""

import math
import re
from collections.abc import Collection, Sequence
from itertools import groupby, pairwise, product, zip_longest
from typing import Any, NamedTuple

from everyway.families.grammar import Picture, only_reading, readings, without_style
from everyway.families.marks import Marks, position, spelt_out
from everyway.families.packing.sets import customary_shapes
from everyway.grids.grid import HEX, TRIANGLE, Cell, Grid, bounds, box_size, into_picture
from everyway.grids.spheres import SPHERE
from everyway.support import limits
from everyway.support.errors import InputError, ambiguous, brief
from everyway.support.text import characters

NO_PICTURE = Picture([])
GAPS = ".0_-□·・◻⬜○"
_SOLID = "#Xx*1■█◼⬛●×"
_CIRCLES, _CROSSES = "○◯〇⭕", "×Xx✕✖❌"
_HOW = "draw a cell as '#' and no cell as '.'"
_SIZE = re.compile(r"\s*(\d{1,30})\s*[x×*]\s*(\d{1,30})(?:\s*[x×*]\s*(\d{1,30}))?\s*", re.I)


class Frame(NamedTuple):
    """A board or a piece, with what is needed to lay another picture over it."""

    marks: Marks  # '#' for each cell, or '?' if it may stay empty
    height: int
    width: int
    picture: Picture = NO_PICTURE


def frame_of(cells: Collection[Cell]) -> Frame:
    """Cells that were given in no picture."""
    *_, rows, columns = bounds(cells)[1]
    return Frame(as_marks(cells), rows + 1, columns + 1)


def read_shape(
    value: object, grid: Grid, name: str | None = None, style: Picture = NO_PICTURE
) -> Frame:
    """The piece of this name, or with no name the board. `style` is the board's picture."""
    if isinstance(value, str) and (size := _SIZE.fullmatch(without_style(value))):
        return frame_of(_box([int(side) for side in size.groups() if side], grid))
    if is_list_of_cells(value):
        return frame_of(listed_cells(value, grid, movable=name is not None))
    pictures = cell_pictures(value, grid, name, is_spaced=style.is_spaced)
    # Spaces between all marks are separators, since as gaps they would leave no two cells touching.
    # That is not sure of a piece like "# #", or of any piece if the board is drawn without them.
    spaced = [picture for picture in pictures if picture.is_spaced and grid is not HEX]
    if spaced and (style.is_spaced or (not style.layers and len(spaced[0].fields(3)) > 2)):
        pictures = spaced
    meanings = [cells_in(picture, grid, name) for picture in pictures]
    if grid is TRIANGLE and _may_point_either_way(pictures[0], meanings[0], name):
        meanings.append(shifted(meanings[0]))
    marks = only_reading(meanings, same=lambda own: tuple(grid.at_home(sorted(own))))
    if name and len(marks) == 1:
        _refuse_letter_alone("".join(pictures[0].fields(3).values()), grid, name)
    return Frame(marks, pictures[0].height, pictures[0].width, pictures[0])


def as_marks(cells: Collection[Cell]) -> dict[Cell, str]:
    return dict.fromkeys(cells, "#")


# Pictures


def pictures_on(value: object, grid: Grid, gaps: str, *, is_spaced: bool = False) -> list[Picture]:
    """The readings of a picture in which each field is one character."""
    # Between hexagons both spaces and dots are usual, so a drawn gap says nothing about spaces.
    pictures = readings(value, "" if grid is HEX else gaps, is_spaced=is_spaced)
    if grid.dimensions == 2 and len(pictures[0].layers) > 1:
        raise InputError(
            'an array of pictures is a stack of layers, which needs grid = "cube"; '
            "separate the rows of one picture with '/'"
        )
    for field in {field for row in pictures[0].rows for field in row if len(field) > 1}:
        if len(characters(field)) > 1:
            fault = f"{brief(field)} stands between separators, where one cell should"
            raise InputError(f"{fault}; separate rows with '/'")
    if grid.dimensions == 3 and len({picture.height for picture in pictures}) > 1:
        _refuse_blank_rows(pictures[-1])
    if grid.dimensions == 3 and isinstance(value, str) and _may_hold_layers(value, pictures):
        raise InputError(
            "this could be one layer or several; write layers as an array, as in "
            """["##/##", "#./.."], or one layer with '/' between all rows and '.' for each gap"""
        )
    return pictures


def _may_hold_layers(text: str, pictures: Sequence[Picture]) -> bool:
    """Whether a row of dashes, a column of spaces or a second kind of row end divides the text."""
    rows = pictures[0].rows
    runs = [is_drawn for is_drawn, _ in groupby(map(any, zip_longest(*rows)))]
    has_rule = any({*row} - {""} == {"-"} for row in rows) and any("-" not in row for row in rows)
    has_both_ends = "/" in text and any(
        not line.rstrip().endswith("/") for line in text.strip().split("\n")[:-1]
    )
    return has_both_ends or has_rule or sum(runs) > 1


def _refuse_blank_rows(picture: Picture) -> None:
    """In a solid, a blank row among the others may be meant to start a new layer."""
    parts = [[*rows] for own in picture.layers for drawn, rows in groupby(own, any) if drawn]
    if len(parts) > len(picture.layers):
        texts = (spelt_out(own.fields(3)) for own in (Picture(parts), picture))
        raise ambiguous("a blank line or '//' could start a layer, or be an empty row", texts)


def cell_pictures(
    value: object, grid: Grid, name: str | None, *, is_spaced: bool = False
) -> list[Picture]:
    """The readings of a picture of cells that are possible on the grid."""
    _, gaps = _alphabet(without_style(str(value)), name)
    pictures = pictures_on(value, grid, gaps, is_spaced=is_spaced)
    if grid is HEX:
        pictures = [p for p in pictures if len({sum(c) % 2 for c in cells_in(p, grid, name)}) == 1]
        if not pictures:
            raise InputError(
                "hexagons stand on every second column, and each row is offset by one from the "
                "next, as in '#.#/.#.'"
            )
    return pictures


def _alphabet(used: Collection[str], name: str | None) -> tuple[str, str]:
    """The marks for cells and those for gaps, in a picture that uses these."""
    solid = {mark for mark in _SOLID if mark in used}
    # In Japan and Korea a circle is yes and a cross is no.
    has_circles = any(mark in used for mark in _CIRCLES)
    if has_circles and solid <= {*_CROSSES} and (solid or "?" not in used):
        cells, gaps = _CIRCLES, GAPS + _CROSSES
    elif name and not solid and (letter := without_style(name.strip())[:1]).isalnum():
        cells, gaps = letter + letter.swapcase(), GAPS
    else:
        cells, gaps = _SOLID, GAPS
    return cells + ("?" if name is None else ""), "".join(gap for gap in gaps if gap not in cells)


def cells_in(picture: Picture, grid: Grid, name: str | None) -> Marks:
    """The cells that the marks stand for. Most marks could mean either "here" or "blocked"."""
    fields = picture.fields(grid.dimensions)
    used = dict.fromkeys(fields.values())
    solid, gaps = _alphabet(used, name)
    if stray := [cell for cell, mark in fields.items() if mark not in solid + gaps]:
        raise InputError(f"{position(stray[0])}: cannot read {fields[stray[0]]!r}; {_HOW}")

    def having(marks: Collection[str]) -> Marks:
        chosen = {*marks, "?"}
        return {cell: "?" if m == "?" else "#" for cell, m in fields.items() if m in chosen}

    yes, no = ([mark for mark in used if mark in own and mark != "?"] for own in (solid, gaps))
    if not (cells := having(yes)):
        raise InputError(f"the picture has no cells; {_HOW}")
    limits.require(len(cells), limits.CELLS, "cells")
    if len({mark.lower() for mark in yes}) > 1:
        odd = min(yes, key=lambda mark: (mark == "#", mark not in _CROSSES))
        rival = [mark for mark in yes if mark != odd]
    elif len(no) > 1 or (name is None and no == ["○"] and yes != ["●"]):
        odd = min(no, key=lambda mark: mark == ".")
        rival = [*yes, odd]
    elif name is None and yes and yes[0] not in "#1" + _CIRCLES and _is_roomy(fields, yes, grid):
        odd, rival = yes[0], no
    else:
        return cells
    # On a piece's `at`, the odd marks may be the piece and the others the board around it.
    options = [cells, having(rival), *([having([odd])] if name and odd in yes else [])]
    texts = (spelt_out(own) for own in options)
    raise ambiguous(f"{odd!r} could mark cells to cover, or blocked ones", texts)


def possible_cells(fields: Marks, cell: Cell, grid: Grid) -> list[Cell]:
    """The drawn positions that could be cells along with this one. Not all can be hexagons."""
    return [other for other in fields if grid is not HEX or (sum(other) - sum(cell)) % 2 == 0]


def _is_roomy(fields: Marks, marks: Collection[str], grid: Grid) -> bool:
    """Whether these marks leave so much of the picture free that this could be the real board."""
    marked = [cell for cell, mark in fields.items() if mark in marks]
    optional = [*fields.values()].count("?")
    gaps = len(possible_cells(fields, marked[0], grid)) - len(marked) - optional
    if optional and not gaps and {*marks} <= {*_CROSSES}:
        return True
    return 3 * gaps >= len(marked) or optional > 2 * len(marked)


def _may_point_either_way(picture: Picture, cells: Marks, name: str | None) -> bool:
    """Whether the margins could move the triangles by one step, which turns each upside down."""
    has_blanks = picture.is_spaced or "\t" in picture.indent or not all(map(all, picture.rows))
    if not (picture.above or picture.loose % 2 or (picture.loose and has_blanks)):
        return False
    is_whole, other_is_whole = (is_connected(own, TRIANGLE) for own in (cells, shifted(cells)))
    # A board is not meant to fall apart where it could hold together.
    return name is not None or other_is_whole or not is_whole


def shifted(cells: Marks) -> Marks:
    """The triangles one column further on, where each points the other way."""
    return {(row, column + 1): mark for (row, column), mark in cells.items()}


def is_connected(cells: Collection[Cell], grid: Grid) -> bool:
    return len(grid.region(min(cells), cells)) == len(cells)


def _refuse_letter_alone(drawn: str, grid: Grid, name: str) -> None:
    """A piece may be drawn in its own letter, but `P = "P"` may mean the pentomino."""
    if drawn != "1" and drawn.upper() == without_style(name.strip())[:1].upper():
        shapes = [own for letter, own in customary_shapes(grid) if letter == drawn.upper()]
        texts = ['"#"', *(spelt_out(as_marks(shape)) for shape in shapes if len(shape) > 1)]
        why = f"{drawn!r} could be one cell, or the name of a shape"
        raise ambiguous(why, texts if len(texts) > 1 else [*texts, "a picture of that shape"])


# Sizes and lists


def _box(sides: Sequence[int], grid: Grid) -> list[Cell]:
    """The cells of a size such as 5x8."""
    size = "x".join(map(str, sides))
    if len(sides) > grid.dimensions:
        raise InputError(f'{size} has three sizes, which needs grid = "cube"')
    limits.require(math.prod(sides), limits.CELLS, "cells")
    if 0 in sides:
        raise InputError(f"{size} has no cells")
    cells = upright = [*product(*map(range, [*[1] * (grid.dimensions - len(sides)), *sides]))]
    # On these grids each row or layer is offset from the last: always one way, or to and fro.
    if grid is HEX:
        upright = [(y, 2 * x + y % 2) for y, x in cells]
        cells = [(y, 2 * x + y) for y, x in cells]
    elif grid is SPHERE:
        upright = into_picture(grid, [(z, y - z // 2, x - z // 2) for z, y, x in cells])
    if cells != upright:
        why = f"on {grid}, {size} could be a shape that leans or one that stands upright"
        limits.require(math.prod(box_size(cells + upright)), limits.PICTURE_AREA, "positions")
        raise ambiguous(why, (spelt_out(as_marks(own)) for own in (cells, upright)))
    return cells


def is_list_of_cells(value: object) -> bool:
    return isinstance(value, list | tuple) and any(isinstance(v, list | tuple) for v in value)


def listed_cells(
    value: Any, grid: Grid, *, movable: bool = False, on: Frame | None = None
) -> list[Cell]:
    """Cells by their coordinates, as in JSON. They may lie `on` a board."""
    form = "[layer, row, column]" if grid.dimensions == 3 else "[row, column]"
    advice = f'a cell is {form}, and rows of 1 and 0 are written as text, "11/10"'
    for cell in value:
        whole = isinstance(cell, list | tuple) and all(type(x) is int for x in cell)
        if not whole or not 2 <= len(cell) == len(value[0]) <= grid.dimensions:
            raise InputError(f"cannot read the cell {brief(cell)}; {advice}")
    cells = [(0, *cell)[-grid.dimensions :] for cell in value]
    limits.require(len(cells), limits.CELLS, "cells")
    if len(set(cells)) < len(cells):
        twice = next(a for a, b in pairwise(sorted(cells)) if a == b)
        raise InputError(f"the cell {list(twice)} is listed twice; {advice}")
    # As rows, they would draw the whole board, or a shape with no empty row or column.
    is_tight = all(map(any, [*value, *zip(*value, strict=True)]))
    is_picture = (len(value), len(value[0])) == (on.height, on.width) if on else is_tight
    if is_picture and all(any(row) and set(row) <= {0, 1} for row in value):
        rows = [(y, x) for y, row in enumerate(value) for x, bit in enumerate(row) if bit]
        texts = (spelt_out(as_marks(own)) for own in (cells, rows))
        raise ambiguous("the lists could be cells, or rows of 1 and 0", texts)
    if min(bounds(cells)[0]) < 0:
        if not movable:
            raise InputError("a cell has a negative coordinate, and they count from 0")
        cells = into_picture(grid, cells)
    area = math.prod(last + 1 for last in bounds(cells)[1])
    limits.require(area, limits.PICTURE_AREA, "positions in a picture")
    if grid is HEX and len({sum(cell) % 2 for cell in cells}) > 1:
        raise InputError("for every hexagon, row + column must be even; or for every one, odd")
    return cells
