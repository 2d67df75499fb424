"""Turns a drawing into the keys and values of a puzzle file."""

import re
from collections.abc import Collection
from itertools import product
from operator import sub
from typing import Any

import everyway
from everyway.editor.drawing import GRID_USES, Coordinates, Drawing, DrawnPiece, Sketch
from everyway.support.errors import brief
from everyway.support.text import characters, pad, width


def origin_of(drawing: Drawing) -> Coordinates:
    """Returns the position of the canvas at which the file's picture of the board begins."""
    keeps_margins = drawing.family != "packing" or "wrap" in drawing.settings
    return _corner(() if keeps_margins else drawing.pictures["board"], drawing)


def _corner(cells: Collection[Coordinates], drawing: Drawing) -> Coordinates:
    """Returns the greatest shift that moves the cells towards the origin and keeps their shape."""
    *others, column = map(min, zip(*cells or [(0,) * len(drawing.size)], strict=True))
    # Where cells alternate, a shift must have an even sum.
    return *others, column - (sum(others) + column) % GRID_USES[drawing.grid].step


def unfinished(drawing: Drawing) -> str:
    """Returns what the user must still draw before there is a puzzle, or ""."""
    if drawing.family == "sliding":
        if not {*drawing.pictures["start"].values()} - {"#"}:
            return "Draw a piece on the board."
        return "" if drawing.pictures["goal"] else "Under Goal, put a piece where it must end."
    if not drawing.pictures["board"]:
        return "Draw the board."
    if drawing.family == "packing" and not any(piece.cells for piece in drawing.pieces):
        return "Draw a piece, or add a set of pieces."
    for name in drawing.pictures.get("placed", {}).values():
        if re.search(r"[\s,;/|]", name):
            return f"To be placed, {brief(name)} needs a name that is one word."
    return ""


def values_of(drawing: Drawing, origin: Coordinates) -> dict[str, Any]:
    """Returns the keys that the editor writes, in the order in which a new file has them."""
    values: dict[str, Any] = {"family": drawing.family, **drawing.settings}
    if "open" in values:
        values["open"] = str(values["open"]).replace(",", " ").split()
    if drawing.family == "packing":
        return values | _packing(drawing, origin)
    if drawing.family == "neighbours":
        marbles = {name: number for name, number in drawing.marbles if number is not None}
        board = _words(drawing.pictures["board"], drawing.size)
        return values | {"board": board, "marbles": marbles}
    has_words = any(len(mark) > 1 for mark in drawing.pictures["start"].values())
    spell = _words if has_words else _picture
    return values | {key: spell(marks, drawing.size) for key, marks in drawing.pictures.items()}


def _packing(drawing: Drawing, origin: Coordinates) -> dict[str, Any]:
    board = _shifted(drawing.pictures["board"], origin)
    size = drawing.size if "wrap" in drawing.settings else extent(board)
    values = {"board": _shape(board, size, drawing, is_board=True)} if board else {}
    for key in ("colours", "labels", "placed"):
        marks = _shifted(drawing.pictures[key], origin, within=board)
        has_words = key == "labels" or any(len(characters(mark)) > 1 for mark in marks.values())
        if marks:
            values[key] = _words_on_rows(marks, board) if has_words else _picture(marks, size)
    drawn = (piece for piece in drawing.pieces if piece.cells)
    return values | {"pieces": {piece.name: _piece(piece, drawing, origin) for piece in drawn}}


def _piece(piece: DrawnPiece, drawing: Drawing, origin: Coordinates) -> dict[str, Any]:
    corner = origin if piece.is_fixed else _corner(piece.cells, drawing)
    cells = _shifted(piece.cells, corner)
    size = extent(cells)
    fields: dict[str, Any] = {}
    if piece.is_fixed:
        # A cell that lies before the board's picture can only be listed, and is then refused.
        is_inside = min(map(min, cells)) >= 0
        fields["at"] = _picture(cells, size, "/") if is_inside else [*map(list, cells)]
    else:
        fields["shape"] = _shape(cells, size, drawing, is_board=False)
        if piece.high is None:
            fields["count"] = [piece.low, "any"] if piece.low else "any"
        elif (piece.low, piece.high) != (1, 1):
            fields["count"] = piece.low if piece.low == piece.high else [piece.low, piece.high]
        if piece.orient:
            fields["orient"] = piece.orient
    if piece.colour:
        fields["colour"] = piece.colour
    if colours := _shifted(piece.colours, corner, within=cells):
        fields["colours"] = _picture(colours, size, "/")
    return fields


def extent(cells: Collection[Coordinates]) -> Coordinates:
    """Returns the size of the picture that reaches from the origin to the last of the cells."""
    return tuple(max(axis) + 1 for axis in zip(*cells, strict=True))


def _shifted(marks: Sketch, origin: Coordinates, within: Sketch | None = None) -> Sketch:
    """Returns the marks as counted from the origin, and only those on the cells of `within`."""
    moved = {tuple(map(sub, cell, origin)): mark for cell, mark in marks.items()}
    return {cell: mark for cell, mark in moved.items() if within is None or cell in within}


def _shape(cells: Sketch, size: Coordinates, drawing: Drawing, *, is_board: bool) -> Any:
    """Returns a board or a piece as a size, a picture or a list of cells.

    The reader refuses a picture that looks like a typing mistake, such as a board with few cells.
    A drawing means just what it shows, so its cells are then listed, which is never in doubt.
    """
    is_plain = {*cells.values()} == {"#"}
    is_full = is_plain and all(cell in cells for cell in product(*map(range, size)))
    if is_board and is_full and GRID_USES[drawing.grid].has_sizes:
        return "x".join(map(str, size))
    picture = _picture(cells, size, "\n" if is_board else "/")
    if is_plain and (is_board or not GRID_USES[drawing.grid].has_sizes):
        keys = {key: drawing.settings[key] for key in ("grid", "wrap") if key in drawing.settings}
        try:
            everyway.packing(
                picture if is_board else "#", {"A": "#" if is_board else picture}, **keys
            )
        except everyway.InputError:
            return [*map(list, cells)]
    return picture


def _picture(marks: Sketch, size: Coordinates, row_end: str = "\n") -> str | list[str]:
    """Returns a picture with a character for each position. A solid has a string for each layer."""
    *layers, rows, columns = map(range, size)

    def lines(*layer: int) -> list[str]:
        return ["".join(marks.get((*layer, y, x), ".") for x in columns) for y in rows]

    if layers:
        return ["/".join(lines(layer)) for layer in layers[0]]
    return _block(lines()) if row_end == "\n" else row_end.join(lines())


def _words(marks: Sketch, size: Coordinates) -> str:
    """Returns a flat picture with a word for each position."""
    rows, columns = map(range, size)
    # In a single column a comma ends each row, or a word would be read as a row of letters.
    end = "," if len(columns) == 1 else ""
    return _aligned([[marks.get((y, x), ".") + end for x in columns] for y in rows])


def _words_on_rows(marks: Sketch, board: Sketch) -> str:
    """Returns a line for each row of the board that has cells, with a word for each position."""
    lasts = {cell[:-1]: cell[-1] for cell in sorted(board)}
    return _aligned([[marks.get((*row, x), ".") for x in range(n + 1)] for row, n in lasts.items()])


def _aligned(rows: list[list[str]]) -> str:
    widest = max(width(word) for row in rows for word in row)
    return _block([" ".join(pad(word, widest) for word in row).rstrip() for row in rows])


def _block(lines: list[str]) -> str:
    return lines[0] if len(lines) == 1 else "".join(f"{line}\n" for line in lines)
