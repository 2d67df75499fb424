"""What the pictures of a sliding puzzle mean: a mark for every cell of a rectangle."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from everyway.families.picture_parser import Picture, Row, without_end, without_style
from everyway.families.sliding.spec import EMPTY, WALL
from everyway.modelling.grids import Cell, Shape
from everyway.support import limits
from everyway.support.errors import InputError, brief
from everyway.support.text import characters, plural

HOW = f"draw an empty cell as {EMPTY!r}, and a wall as {WALL!r}"

_DOTS = re.compile("[.·・]+")  # one cell, where the others are wide
_PRIVATE = 0xE000  # characters from here on mean nothing, and so can stand in for others


class Marks(NamedTuple):
    size: tuple[int, int]
    cells: dict[str, Shape]  # of each mark but the empty one
    doubts: list[str]


def read(value: Any) -> Marks:
    if isinstance(value, list | tuple) and value and all(isinstance(row, str) for row in value):
        value = "\n".join(value)  # a board has no layers, so these are its rows
    rows, doubts = _rows(value)
    if not rows:
        raise InputError("the picture is empty")
    limits.require(sum(map(len, rows)), limits.HOLES, "cells")
    cells = defaultdict[str, list[Cell]](list)
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            lengths = f"row {y + 1} has {plural(len(row), 'cell')}, and row 1 has {len(rows[0])}"
            raise InputError(f"{lengths}; {HOW}")
        for x, mark in enumerate(row):
            if not mark:
                raise InputError(f"{where((y, x))} is blank; {HOW}")
            mark = EMPTY if _DOTS.fullmatch(mark) else WALL if set(mark) == {WALL} else mark
            if len(mark) > 1 and re.search(r"[.#\s]", mark):
                fault = f"{brief(mark)} stands where one cell should; separate rows with '/'"
                raise InputError(f"{where((y, x))}: {fault}")
            cells[mark].append((y, x))
    cells.pop(EMPTY, None)
    return Marks((len(rows), len(rows[0])), {m: tuple(own) for m, own in cells.items()}, doubts)


def _rows(value: Any) -> tuple[list[Row], list[str]]:
    """A cell is a character; or a word, such as the tile 15, if each row has as many of those."""
    # The plain form of a tile such as ⑪ is two characters, which must stay one cell.
    own = sorted(set(value)) if isinstance(value, str) else []
    long = [c for c in own if len(plain := without_style(c)) > 1 and EMPTY not in plain]
    hidden = {ord(c): _PRIVATE + n for n, c in enumerate(long)}
    picture = Picture(type(value)(value.translate(hidden)) if hidden else value, EMPTY)
    if picture.fields:
        rows = picture.fields[0]
    else:
        words = [line.split() for line in picture.lines if line.strip()]
        is_spaced = len({len(row) for row in words}) == 1 and len(words[0]) > 1
        rows = words if is_spaced and _are_cells(words) else picture.marks()[0]
    shown = {stand_in: without_style(chr(c)) for c, stand_in in hidden.items()}
    # Every cell is drawn, so a blank line or a last blank field is no part of the board.
    rows = [[mark.translate(shown) for mark in without_end(row)] for row in rows if any(row)]
    return rows, [doubt for doubt in picture.doubts if "blank lines" not in doubt]


def _are_cells(rows: list[Row]) -> bool:
    """Whether the spaces part cells. Otherwise they are blanks between runs of cells."""
    words = [word for row in rows for word in row]
    is_plain = all(word.isdecimal() or len(characters(word)) == 1 for word in words)
    return is_plain or any(map(_DOTS.fullmatch, words))


def where(cell: Cell) -> str:
    return f"row {cell[0] + 1}, column {cell[1] + 1}"
