"""Writes a table as text, Markdown, CSV or JSON. A user's text is escaped in each format."""

import csv
import io
import re
from collections.abc import Sequence
from typing import NamedTuple

from everyway.support.text import digits, pad, printable, to_json, width

# This matches the start of a cell that a spreadsheet would run as a formula. A quote is put there.
_FORMULA = re.compile(r"^(?=\s*[=+@-])(?!-\d+$)")

TableValue = str | int | float | bool | None


class Table(NamedTuple):
    """A table of results: the names of its columns, and its rows of values."""

    columns: Sequence[str]
    rows: Sequence[Sequence[TableValue]]

    def with_column(self, name: str, values: Sequence[TableValue]) -> "Table":
        """The table with one more column, unless that would be empty."""
        if all(value is None for value in values):
            return self
        rows = [[*row, value] for row, value in zip(self.rows, values, strict=True)]
        return Table([*self.columns, name], rows)

    def without(self, *names: str) -> "Table":
        kept = [number for number, name in enumerate(self.columns) if name not in names]
        return Table([self.columns[n] for n in kept], [[row[n] for n in kept] for row in self.rows])

    def render(self, format: str) -> str:
        """The table as text, markdown, csv or json, with a last line end."""
        if format == "json":
            objects = [to_json(dict(zip(self.columns, row, strict=True))) for row in self.rows]
            return "[" + ",\n ".join(objects) + "]\n"
        cells = [[_text(value) for value in row] for row in (self.columns, *self.rows)]
        if format == "csv":
            text = io.StringIO()
            guarded = [[_FORMULA.sub("'", cell) for cell in row] for row in cells]
            csv.writer(text, lineterminator="\n").writerows(guarded)
            return text.getvalue()
        if format == "markdown":
            cells = [[re.sub(r"([\\|<>*_`\[\]&])", r"\\\1", cell) for cell in row] for row in cells]
            cells.insert(1, ["---"] * len(self.columns))
            return "".join(f"| {' | '.join(row)} |\n" for row in cells)
        aligned = [_align(column) for column in zip(*cells, strict=True)]
        return "".join("  ".join(row).rstrip() + "\n" for row in zip(*aligned, strict=True))

    def __str__(self) -> str:
        return self.render("text").rstrip("\n")

    def _repr_markdown_(self) -> str:
        return self.render("markdown")


def _text(value: TableValue) -> str:
    """A value as it stands in a cell."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return digits(value)
    return f"{value:.3f}" if isinstance(value, float) else printable(value or "")


def _align(column: Sequence[str]) -> list[str]:
    """The cells at one width: numbers to the right, and anything else to the left."""
    size = max(map(width, column))
    if all(re.fullmatch(r"[\d.+-]*", cell) for cell in column[1:]):
        return [" " * (size - width(cell)) + cell for cell in column]
    return [pad(cell, size) for cell in column]
