"""Reads the cells of a board or a piece, from a picture, a size or a list of coordinates."""

import math
import re
from collections.abc import Collection, Sequence
from itertools import groupby, pairwise, zip_longest
from typing import Any, NamedTuple

from everyway.families.grammar import Picture, RowFields, only_reading, readings, without_style
from everyway.families.marks import Marks, position, spelt_out, spelt_shape
from everyway.families.packing.sets import customary_shapes
from everyway.grids.grid import Cell, Grid, bounds, box_size, into_picture
from everyway.support import limits
from everyway.support.errors import InputError, ambiguous, brief
from everyway.support.text import characters

NO_PICTURE = Picture([])
GAPS = ".0_-□·・◻⬜○"  # the marks for a position that has no cell
_CELL_MARKS = "#Xx*1■█◼⬛●×"
_CIRCLES = "○◯〇⭕"
_CROSSES = "×Xx✕✖❌"
_HOW_TO_DRAW = "draw a cell as '#' and no cell as '.'"
_SIZE = re.compile(r"\s*(\d{1,30})\s*[x×*]\s*(\d{1,30})(?:\s*[x×*]\s*(\d{1,30}))?\s*", re.I)


class DrawnShape(NamedTuple):
    """The cells of a board or a piece, with the size and margins of the picture that drew them.

    The size and the margins are needed to lay another picture, such as `colours`, over this one.
    """

    marks: Marks  # '#' for each cell, or '?' if it may stay empty
    height: int
    width: int
    picture: Picture = NO_PICTURE


def shape_of_cells(cells: Collection[Cell]) -> DrawnShape:
    """Returns the shape for cells that were given without a picture."""
    *_, rows, columns = bounds(cells)[1]
    return DrawnShape(dict.fromkeys(cells, "#"), rows + 1, columns + 1)


def read_shape(
    value: object, grid: Grid, name: str | None = None, style: Picture = NO_PICTURE
) -> DrawnShape:
    """Reads the piece that has this name, or the board if the name is None.

    `style` is the board's picture, since pieces are likely to be drawn in the same way.
    """
    if isinstance(value, str) and (size := _SIZE.fullmatch(without_style(value))):
        return shape_of_cells(_box([int(side) for side in size.groups() if side], grid))
    if is_list_of_cells(value):
        return shape_of_cells(listed_cells(value, grid, movable=name is not None))
    pictures = cell_pictures(value, grid, name, style)
    # If all marks have spaces between them, only the reading with those as separators is kept,
    # since gaps would leave no two cells touching. But a piece follows the board's style, and with
    # no style two marks such as "# #" are too few to tell.
    spaced = [picture for picture in pictures if picture.is_spaced and not grid.skips_positions]
    if spaced and (style.is_spaced or (not style.layers and len(spaced[0].fields(3)) > 2)):
        pictures = spaced
    meanings = [cells_in(picture, grid, name) for picture in pictures]
    if grid.alternates and _margins_may_shift(pictures[0], meanings[0], grid, name):
        meanings.append(_shifted(meanings[0]))
    marks = only_reading(meanings, same=lambda cells: tuple(grid.at_home(sorted(cells))))
    if name and len(marks) == 1:
        _refuse_letter_alone("".join(pictures[0].fields(3).values()), grid, name)
    return DrawnShape(marks, pictures[0].height, pictures[0].width, pictures[0])


# Pictures


def pictures_on(value: object, grid: Grid, gaps: str, style: Picture) -> list[Picture]:
    """Returns the readings of a picture in which each field is one character.

    `style` is a picture that is likely to be drawn in the same way. A picture is refused if its
    layers do not suit the grid or are unclear.
    """
    # Between hexagons a user may type spaces or dots, so there a dot does not show that spaces are
    # only layout. No marks for gaps are passed on such a grid.
    pictures = readings(value, "" if grid.skips_positions else gaps, is_spaced=style.is_spaced)
    if not grid.is_solid and len(pictures[0].layers) > 1:
        raise InputError(
            'an array of pictures is a stack of layers, which needs grid = "cube"; '
            "separate the rows of one picture with '/'"
        )
    for field in dict.fromkeys(f for row in pictures[0].rows for f in row if len(f) > 1):
        if len(characters(field)) > 1:
            fault = f"{brief(field)} stands between separators, where one cell should"
            raise InputError(f"{fault}; separate rows with '/'")
    if grid.is_solid and len({picture.height for picture in pictures}) > 1:
        _refuse_blank_rows(pictures[-1])
    if grid.is_solid and isinstance(value, str) and _may_hold_layers(value, pictures[0].rows):
        raise InputError(
            "this could be one layer or several; write layers as an array, as in "
            """["##/##", "#./.."], or one layer with '/' between all rows and '.' for each gap"""
        )
    return pictures


def _may_hold_layers(text: str, rows: Sequence[RowFields]) -> bool:
    """Returns whether dashes, a blank column or a second kind of row end divide the text."""
    runs = [is_drawn for is_drawn, _ in groupby(map(any, zip_longest(*rows)))]
    has_rule = any({*row} - {""} == {"-"} for row in rows) and any("-" not in row for row in rows)
    has_both_ends = "/" in text and any(
        not line.rstrip().endswith("/") for line in text.strip().split("\n")[:-1]
    )
    return has_both_ends or has_rule or sum(runs) > 1


def _refuse_blank_rows(picture: Picture) -> None:
    """Refuses a solid with a blank row among the others, which may be meant to start a layer."""
    parts = [[*rows] for layer in picture.layers for drawn, rows in groupby(layer, any) if drawn]
    if len(parts) > len(picture.layers):
        texts = (spelt_out(reading.fields(3)) for reading in (Picture(parts), picture))
        raise ambiguous("a blank line or '//' could start a layer, or be an empty row", texts)


def cell_pictures(value: object, grid: Grid, name: str | None, style: Picture) -> list[Picture]:
    """Returns those readings of a picture of cells that are possible on the grid."""
    _, gaps = _alphabet(without_style(str(value)), name)
    pictures = pictures_on(value, grid, gaps, style)
    if grid.skips_positions:
        pictures = [p for p in pictures if _fit_together(cells_in(p, grid, name), grid)]
        if not pictures:
            raise InputError(grid.rule_for_pictures)
    return pictures


def _fit_together(positions: Collection[Cell], grid: Grid) -> bool:
    """Returns whether all these positions can be cells of one shape."""
    return len(set(map(grid.sublattice, positions))) == 1


def _alphabet(used: Collection[str], name: str | None) -> tuple[str, str]:
    """Returns the marks for cells and the marks for gaps, given the marks that a picture uses.

    As in `read_shape`, `name` is the name of the piece, or None for the board.
    """
    solid = {mark for mark in _CELL_MARKS if mark in used}
    letter = without_style(name.strip())[:1] if name else ""
    # In Japan and Korea a circle means yes and a cross means no.
    has_circles = any(mark in used for mark in _CIRCLES)
    if has_circles and solid <= {*_CROSSES} and (solid or "?" not in used):
        cells, gaps = _CIRCLES, GAPS + _CROSSES
    elif not solid and letter.isalnum():  # A piece may be drawn in the first letter of its name.
        cells, gaps = letter + letter.swapcase(), GAPS
    else:
        cells, gaps = _CELL_MARKS, GAPS
    return cells + ("?" if name is None else ""), "".join(gap for gap in gaps if gap not in cells)


def cells_in(picture: Picture, grid: Grid, name: str | None) -> Marks:
    """Returns the cells that the picture draws.

    A mark such as 'X' could mean "a cell" or "blocked", so a picture that suggests both is refused.
    """
    fields = picture.fields(grid.dimensions)
    used = dict.fromkeys(fields.values())
    solid, gaps = _alphabet(used, name)
    if stray := [cell for cell, mark in fields.items() if mark not in solid + gaps]:
        raise InputError(f"{position(stray[0])}: cannot read {fields[stray[0]]!r}; {_HOW_TO_DRAW}")

    def having(marks: Collection[str]) -> Marks:
        chosen = {*marks, "?"}
        return {cell: "?" if m == "?" else "#" for cell, m in fields.items() if m in chosen}

    cell_marks = [mark for mark in used if mark in solid and mark != "?"]
    gap_marks = [mark for mark in used if mark in gaps]
    cells = having(cell_marks)
    if not cells:
        raise InputError(f"the picture has no cells; {_HOW_TO_DRAW}")
    limits.require(len(cells), limits.CELLS, "cells")
    # `odd` is a mark whose meaning is in doubt, and `rival` has the marks for cells if it means
    # the opposite.
    if len({mark.lower() for mark in cell_marks}) > 1:
        odd = min(cell_marks, key=lambda mark: (mark == "#", mark not in _CROSSES))
        rival = [mark for mark in cell_marks if mark != odd]
    elif len(gap_marks) > 1 or (name is None and gap_marks == ["○"] and cell_marks != ["●"]):
        odd = min(gap_marks, key=lambda mark: mark == ".")
        rival = [*cell_marks, odd]
    elif (
        name is None
        and cell_marks
        and cell_marks[0] not in "#1" + _CIRCLES
        and _may_be_obstacles(fields, cell_marks, grid)
    ):
        odd, rival = cell_marks[0], gap_marks
    else:
        return cells
    options = [cells, having(rival)]
    if name and odd in cell_marks:
        # In a piece's `at`, the odd marks may be the piece and the others the board around it.
        options.append(having([odd]))
    raise ambiguous(f"{odd!r} could mark cells to cover, or blocked ones", map(spelt_out, options))


def possible_cells(fields: Marks, cell: Cell, grid: Grid) -> list[Cell]:
    """Returns the drawn positions that could be cells of the same shape as this cell."""
    sublattice = grid.sublattice(cell)
    return [other for other in fields if grid.sublattice(other) == sublattice]


def _may_be_obstacles(fields: Marks, marks: Collection[str], grid: Grid) -> bool:
    """Returns whether these marks could be obstacles, with the rest as the real board.

    They could if there is a gap for every three of them, or more than two '?' for each, or if they
    are crosses and all the rest is '?'.
    """
    marked = [cell for cell, mark in fields.items() if mark in marks]
    optional = [*fields.values()].count("?")
    gaps = len(possible_cells(fields, marked[0], grid)) - len(marked) - optional
    if optional and not gaps and {*marks} <= {*_CROSSES}:
        return True
    return 3 * gaps >= len(marked) or optional > 2 * len(marked)


def _margins_may_shift(picture: Picture, cells: Marks, grid: Grid, name: str | None) -> bool:
    """Returns whether the margins could be gaps that shift the cells by one step.

    On a grid whose cells alternate, that changes the shape: each triangle would point the other
    way.
    """
    has_blanks = picture.is_spaced or "\t" in picture.indent or not all(map(all, picture.rows))
    if not (picture.above or picture.loose % 2 or (picture.loose and has_blanks)):
        return False
    # A board is taken as drawn if it is connected and the shift would disconnect it.
    return name is not None or grid.is_connected(_shifted(cells)) or not grid.is_connected(cells)


def _shifted(cells: Marks) -> Marks:
    return {(row, column + 1): mark for (row, column), mark in cells.items()}


def _refuse_letter_alone(drawn: str, grid: Grid, name: str) -> None:
    """Refuses `P = "P"`, which could be one cell drawn in its own letter, or a pentomino."""
    if drawn != "1" and drawn.upper() == without_style(name.strip())[:1].upper():
        shapes = [shape for letter, shape in customary_shapes(grid) if letter == drawn.upper()]
        texts = ['"#"', *(spelt_shape(shape) for shape in shapes if len(shape) > 1)]
        why = f"{drawn!r} could be one cell, or the name of a shape"
        raise ambiguous(why, texts if len(texts) > 1 else [*texts, "a picture of that shape"])


# Sizes and lists


def _box(sides: Sequence[int], grid: Grid) -> list[Cell]:
    """Returns the cells of a size such as 5x8."""
    size = "x".join(map(str, sides))
    if len(sides) > grid.dimensions:
        raise InputError(f'{size} has three sizes, which needs grid = "cube"')
    limits.require(math.prod(sides), limits.CELLS, "cells")
    if 0 in sides:
        raise InputError(f"{size} has no cells")
    boxes = grid.boxes([1] * (grid.dimensions - len(sides)) + [*sides])
    if any(box != boxes[0] for box in boxes):
        why = f"on {grid}, {size} could be a shape that leans or one that stands upright"
        area = math.prod(box_size(cell for box in boxes for cell in box))
        limits.require(area, limits.PICTURE_AREA, "positions")
        raise ambiguous(why, map(spelt_shape, boxes))
    return boxes[0]


def is_list_of_cells(value: object) -> bool:
    return isinstance(value, list | tuple) and any(isinstance(v, list | tuple) for v in value)


def listed_cells(
    value: Any, grid: Grid, *, movable: bool = False, on: DrawnShape | None = None
) -> list[Cell]:
    """Reads cells that are given by their coordinates, as in JSON.

    `on` is the board on which they lie, if any. `movable` cells may have negative coordinates.
    """
    form = "[layer, row, column]" if grid.is_solid else "[row, column]"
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
    # Lists of 0 and 1 could be the rows of a picture, if that picture has the size of the board or,
    # without a board, has no empty row or column.
    is_tight = all(map(any, [*value, *zip(*value, strict=True)]))
    is_picture = (len(value), len(value[0])) == (on.height, on.width) if on else is_tight
    if is_picture and all(any(row) and set(row) <= {0, 1} for row in value):
        rows = [(y, x) for y, row in enumerate(value) for x, bit in enumerate(row) if bit]
        texts = [spelt_shape(cells), spelt_shape(rows)]
        raise ambiguous("the lists could be cells, or rows of 1 and 0", texts)
    if min(bounds(cells)[0]) < 0:
        if not movable:
            raise InputError("a cell has a negative coordinate, and they count from 0")
        cells = into_picture(grid, cells)
    area = math.prod(last + 1 for last in bounds(cells)[1])
    limits.require(area, limits.PICTURE_AREA, "positions in a picture")
    if not _fit_together(cells, grid):
        raise InputError(grid.rule_for_lists)
    return cells
