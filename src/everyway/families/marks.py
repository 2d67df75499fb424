"""Writes the marks on cells as text, for exported files and for messages."""

from collections.abc import Iterable, Mapping

from everyway.grids.grid import Cell, bounds, in_layers
from everyway.support.text import characters, json_text

#: The character or the word that a picture has on each of its cells.
Marks = Mapping[Cell, str]


def rows_of_marks(marks: Marks, corner: Cell | None = None) -> list[list[str]]:
    """Returns the rows of each layer as text, with '.' where there is no mark.

    The picture reaches from the origin to `corner`, or by default to the last mark.
    """
    cells = {in_layers(cell): mark for cell, mark in marks.items()}
    layers, rows, columns = (range(n + 1) for n in in_layers(corner or bounds(marks)[1]))
    space = " " if any(len(characters(mark)) > 1 for mark in set(marks.values())) else ""
    return [[space.join(cells.get((z, y, x), ".") for x in columns) for y in rows] for z in layers]


def spelt_out(marks: Marks, corner: Cell | None = None) -> str:
    """Returns the marks as a TOML value that has only one reading."""
    texts = ["/".join(rows) for rows in rows_of_marks(marks or {(0, 0): "."}, corner)]
    return json_text(texts[0] if len(texts) == 1 else texts)


def spelt_shape(cells: Iterable[Cell], corner: Cell | None = None) -> str:
    """Returns a TOML value that draws a '#' on each of the cells."""
    return spelt_out(dict.fromkeys(cells, "#"), corner)


def position(cell: Cell) -> str:
    """Describes a cell for a message. Rows and columns count from 1, and layers from 0."""
    return "".join(f"layer {n}, " for n in cell[:-2]) + f"row {cell[-2] + 1}, column {cell[-1] + 1}"
