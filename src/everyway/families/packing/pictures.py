"""Pictures of boards and pieces in a file: reading them as people type them, and writing them."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import product

from everyway import limits
from everyway.errors import InputError, brief
from everyway.geometry import HEX, TRIANGLE, Cell, Grid

_CELL = "#Xx*1■█◼⬛●×"
_NONE = ". 0_-□·・◻⬜○"
_SIZE = re.compile(r"\s*(\d{1,30})\s*[x×*]\s*(\d{1,30})(?:\s*[x×*]\s*(\d{1,30}))?\s*", re.I)

Layers = list[list[str]]


class Reader:
    """Reads the pictures of one file, and keeps notes on any that had two readings."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.notes: list[str] = []
        self._board_indent: int | None = None
        self._spaced: dict[str, bool] = {}  # for each such picture, whether it was just "# #"

    def cells(self, value: object, where: str, *, aligned: bool = False) -> dict[Cell, bool]:
        """Each cell, and whether it may stay empty. `aligned`: in the board's coordinates."""
        if not aligned and (sized := self._size(value, where)) is not None:
            return dict.fromkeys(sized, False)
        cells = {}
        for cell, mark in self._marks(value, where, aligned).items():
            if mark not in _CELL and not (mark == "?" and where == "board"):
                raise InputError(
                    f"row {cell[-2] + 1}, column {cell[-1] + 1}: cannot read {mark!r}; "
                    "draw a cell as '#' and no cell as '.'"
                )
            cells[cell] = mark == "?"
        if not cells:
            raise InputError("the picture has no cells")
        limits.require(len(cells), limits.CELLS, "cells")
        if self.grid is HEX and len({sum(cell) % 2 for cell in cells}) > 1:
            raise InputError(
                "hexagons stand on every second column, and each row is offset by one from the "
                "next, as in '#.#/.#.'"
            )
        return cells

    def colours(self, value: object, where: str, cells: Mapping[Cell, bool]) -> dict[Cell, str]:
        marks = self._marks(value, where, aligned=False, none=". _-·")
        if stray := marks.keys() - cells.keys():
            raise InputError(f"there is a colour at {list(min(stray))}, but no cell")
        return {cell: mark.lower()[0] for cell, mark in marks.items() if mark not in "#?"}

    def finish(self) -> None:
        if self._spaced and all(self._spaced.values()):
            raise InputError(
                f"{next(iter(self._spaced))}: '# #' could be two cells side by side or two with "
                "a gap; write '##' or '#.#'"
            )
        if self._spaced:
            self.notes.append(
                f"{', '.join(list(self._spaced)[:5])}: the spaces were read as separators, not "
                "as gaps; draw a gap as '.'"
            )

    def _size(self, value: object, where: str) -> list[Cell] | None:
        match = isinstance(value, str) and _SIZE.fullmatch(unicodedata.normalize("NFKC", value))
        if not match:
            return None
        sizes = [int(size) for size in match.groups() if size]
        if len(sizes) > self.grid.dimensions:
            raise InputError(f'{brief(value)} has three sizes, which needs grid = "cube"')
        limits.require(math.prod(sizes), limits.CELLS, "cells")
        if 0 in sizes:
            raise InputError(f"{brief(value)} has no cells")
        if self.grid is HEX:
            self.notes.append(f"{where}: {value!r} was read as a parallelogram of hexagons")
            return [(row, 2 * column + row) for row, column in product(*map(range, sizes))]
        return list(product(*map(range, [1] * (self.grid.dimensions - len(sizes)) + sizes)))

    def _marks(
        self, value: object, where: str, aligned: bool, none: str = _NONE
    ) -> dict[Cell, str]:
        layers = self._separate(self._dedent(self._layers(value), where, aligned), where)
        return {
            (layer, row, column)[-self.grid.dimensions :]: mark
            for layer, rows in enumerate(layers)
            for row, line in enumerate(rows)
            for column, mark in enumerate(line)
            if mark not in none
        }

    def _layers(self, value: object) -> Layers:
        texts = [value] if isinstance(value, str) else value
        if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
            raise InputError(f"a picture is text in quotes, not {brief(value)}")
        layers = [_rows(text) for text in texts]
        if self.grid.dimensions == 2 and len(layers) > 1:
            raise InputError(
                'an array of pictures is a stack of layers, which needs grid = "cube"; '
                "separate the rows of one picture with '/'"
            )
        rows = [row for layer in layers for row in layer]
        area = len(rows) * max(map(len, rows), default=0)
        limits.require(area, limits.PICTURE_AREA, "positions in a picture")
        if self.grid.dimensions == 3 and any(re.search(r"\S\s*\n *\n\s*\S", t) for t in texts):
            raise InputError(
                "a blank line could be an empty row or the start of a layer; write an empty row "
                "as '.', and layers as an array of pictures"
            )
        return layers

    def _dedent(self, layers: Layers, where: str, aligned: bool) -> Layers:
        rows = [row for layer in layers for row in layer if row]
        tabs = min((len(row) - len(row.lstrip("\t")) for row in rows), default=0)
        rows = [row[tabs:] for row in rows]
        indent = min((len(row) - len(row.lstrip(" ")) for row in rows), default=0)
        if where == "board":
            self._board_indent = indent
        # Where the picture draws its gaps with marks, its leading spaces are only indentation.
        if indent and not any(set(row) & set(_NONE) - {" "} for row in rows):
            if aligned and indent != self._board_indent:
                raise InputError(
                    "the leading spaces could be indentation or empty cells; draw those as '.'"
                )
            if self.grid is TRIANGLE and indent % 2:
                raise InputError(
                    "the leading spaces could be indentation or gaps, which decides the way that "
                    "the triangles point; draw gaps as '.', or remove the spaces"
                )
        return [[row[tabs + indent :] for row in layer] for layer in layers]

    def _separate(self, layers: Layers, where: str) -> Layers:
        """The rows without whatever stands between their cells."""
        rows = [row for layer in layers for row in layer]
        for separator in ",;\t":
            if any(separator in row for row in rows):
                return [[self._fields(row, separator) for row in layer] for layer in layers]
        if self.grid is HEX or all(len(row) < 2 for row in rows):
            return layers
        if any(row[1::2].strip() for row in rows):
            return layers
        # A picture that has marks for its gaps leaves no doubt about its spaces.
        if not any(set(row) & set(_NONE) - {" "} for row in rows) and "colours" not in where:
            self._spaced[where] = len(rows) == 1 and len(rows[0]) == 3
        return [[row[::2] for row in layer] for layer in layers]

    def _fields(self, row: str, separator: str) -> str:
        fields = [field.strip() or "." for field in row.split(separator)]
        if self.grid is HEX and all(len(field) == 1 for field in fields) and "." not in fields:
            return row.replace(separator + " ", " ").replace(separator, " ")
        if long := [field for field in fields if len(field) > 1]:
            raise InputError(
                f"{brief(long[0])} stands between separators ({separator!r}), where one cell "
                "should; separate rows with '/'"
            )
        return "".join(fields)


def _rows(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).replace("\r\n", "\n").replace("\r", "\n")
    if "/" in text and text.count("/") == text.count(" / "):
        if "." not in text and len({len(r) - len(r.lstrip()) for r in text.split("/")}) > 1:
            raise InputError(
                "the spaces round '/' could be padding or gaps; remove them, or draw gaps as '.'"
            )
        text = text.replace(" / ", "/")
    lines = [line.rstrip() for line in text.split("\n")]
    filled = [number for number, line in enumerate(lines) if line]
    lines = lines[filled[0] : filled[-1] + 1] if filled else []
    if len(lines) > 1:
        lines = [line.removesuffix("/") for line in lines]
    return [row.rstrip() for line in lines for row in line.split("/")]


def draw(marks: Mapping[Cell, str], size: Cell | None = None) -> Layers:
    """The inverse of reading: rows of marks, with '.' between them."""
    cells = {(0, *cell)[-3:]: mark for cell, mark in marks.items()}
    last = (0, *size)[-3:] if size else tuple(map(max, zip(*cells, strict=True)))
    layers, rows, columns = (range(n + 1) for n in last)
    return [["".join(cells.get((z, y, x), ".") for x in columns) for y in rows] for z in layers]
