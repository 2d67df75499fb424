"""Writes the marks on cells as text, for exported files and for messages."""

from collections.abc import Mapping

from everyway.grids.grid import Cell, bounds
from everyway.support.text import characters, json_text

Marks = Mapping[Cell, str]


def drawn_rows(marks: Marks, corner: Cell | None = None) -> list[list[str]]:
    """For each layer, the rows from the origin to the corner, with '.' where there is no mark."""
    cells = {(0, *cell)[-3:]: mark for cell, mark in marks.items()}
    depth, height, columns = (range(n + 1) for n in (0, *(corner or bounds(marks)[1]))[-3:])
    space = " " if any(len(characters(mark)) > 1 for mark in set(marks.values())) else ""
    return [[space.join(cells.get((z, y, x), ".") for x in columns) for y in height] for z in depth]


def spelt_out(marks: Marks, corner: Cell | None = None) -> str:
    """The marks as a TOML value that has only one reading."""
    texts = [json_text("/".join(rows)) for rows in drawn_rows(marks or {(0, 0): "."}, corner)]
    return texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]"


def position(cell: Cell) -> str:
    """The cell's place in a picture, as a reader counts. Layers go by their labels, from 0."""
    return "".join(f"layer {n}, " for n in cell[:-2]) + f"row {cell[-2] + 1}, column {cell[-1] + 1}"
