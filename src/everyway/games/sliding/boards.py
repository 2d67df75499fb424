"""Reads the pictures of a sliding puzzle, which have a mark for every cell of a rectangle."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from everyway.families.grammar import Picture, only_reading, readings, without_style
from everyway.families.marks import Marks, position
from everyway.games.sliding.spec import EMPTY, WALL
from everyway.grids.grid import Cell, Shape
from everyway.support import limits
from everyway.support.errors import InputError, brief
from everyway.support.text import plural

HOW = f"draw an empty cell as {EMPTY!r}, and a wall as {WALL!r}"

_DOTS = re.compile("[.·・]+")  # a run of dots is one empty cell, drawn as wide as the others
_BLANKS = re.compile("0+|_+|")  # what people draw for an empty cell in place of a dot


def read_board(
    value: Any, pieces: Collection[str] | None = None
) -> tuple[tuple[int, int], dict[str, Shape]]:
    """Returns the board's size, and the cells of each piece and of the walls.

    To read a goal, pass the names of the start's pieces, so that none is taken for an empty cell.
    """
    if isinstance(value, list | tuple) and all(isinstance(row, list | tuple) for row in value):
        pictures = [Picture([[[str(field).strip() for field in row] for row in value]])]
    else:
        if isinstance(value, list | tuple) and all(isinstance(row, str) for row in value):
            value = "/".join(value)  # A board has no layers, so these are its rows.
        rows = re.split(r"[/\r\n]", without_style(str(value)))
        has_words = all(" " in row.strip() for row in rows if row.strip())
        pictures = readings(value, ".·・0_", words=has_words and not re.search("[,;|]", str(value)))
    # The text may be cut into cells in several ways. All those that are valid must agree.
    meanings, errors = [], []
    for picture in pictures:
        try:
            meanings.append(_marks(picture, pieces))
        except InputError as error:
            errors.append(error)
    if not meanings:
        raise errors[0]
    marks = only_reading(meanings)
    cells = defaultdict[str, list[Cell]](list)
    for cell, mark in marks.items():
        cells[mark].append(cell)
    cells.pop(EMPTY, None)
    last_row, last_column = max(marks)
    return (last_row + 1, last_column + 1), {mark: tuple(shape) for mark, shape in cells.items()}


def _marks(picture: Picture, pieces: Collection[str] | None) -> Marks:
    """The mark of every cell, with a dot for each that is empty."""
    if not (rows := [row for row in picture.rows if any(row)]):
        raise InputError("the picture is empty")
    limits.require(len(rows) * picture.width, limits.HOLES, "cells")
    rows = [row[: picture.width] for row in rows]
    marks: dict[Cell, str] = {}
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            lengths = f"row {y + 1} has {plural(len(row), 'cell')}, and row 1 has {len(rows[0])}"
            raise InputError(f"{lengths}; {HOW}")
        for x, mark in enumerate(map(without_style, row)):
            if _DOTS.fullmatch(mark):
                mark = EMPTY
            elif set(mark) == {WALL}:
                mark = WALL
            if len(mark) > 1 and re.search(r"[.#\s]", mark):
                fault = f"{brief(mark)} stands where one cell should; separate rows with '/'"
                raise InputError(f"{position((y, x))}: {fault}")
            marks[y, x] = mark
    return _with_dots(marks, picture, pieces)


def _with_dots(marks: Marks, picture: Picture, pieces: Collection[str] | None) -> Marks:
    """If no cell is drawn as a dot, replaces `0`, `_` or a blank field with the dot."""
    used = set(marks.values())
    blanks = sorted(mark for mark in used.difference(pieces or ()) if _BLANKS.fullmatch(mark))
    if "" in used:
        # A blank field is refused if another mark could be the empty cell, or if a whole column is
        # blank, since that column might be mere spacing.
        columns = zip(*(row for row in picture.rows if any(row)), strict=False)
        if EMPTY in used or len(blanks) > 1 or not all(map(any, columns)):
            cell = next(cell for cell, mark in marks.items() if not mark)
            raise InputError(f"{position(cell)} is blank; {HOW}")
    if EMPTY in used or not blanks:
        return marks
    if len(blanks) > 1:
        raise InputError(f"{blanks[0]!r} or {blanks[1]!r} could be the empty cell; {HOW}")
    return {cell: EMPTY if mark == blanks[0] else mark for cell, mark in marks.items()}
