"""Turns the table of a puzzle file into a drawing.

A user may type a picture in many styles. The editor reads none of them itself: it has the puzzle
exported, which writes it in one plain style, the *normal form*. An export also merges pieces that
are copies and expands named sets, so each entry under [pieces] is exported alone.
"""

import tomllib
from collections.abc import Mapping
from typing import Any

import everyway
from everyway.editor.drawing import (
    EDITED_KEYS,
    GRID_USES,
    PICTURES,
    SETTINGS,
    Coordinates,
    Drawing,
    DrawnPiece,
    Sketch,
    checked,
)
from everyway.editor.writing import extent
from everyway.support.spelling import plain
from everyway.support.text import characters

FileTable = Mapping[str, Any]


def normal_form(table: FileTable) -> dict[str, Any]:
    """Returns the table that an export of the puzzle has, or raises InputError."""
    return tomllib.loads(everyway.export(everyway.from_table(table), "toml"))


def drawing_of(typed: FileTable) -> tuple[Drawing, dict[str, list[str]]]:
    """Returns the drawing, and the names of the pieces in each entry that is not just one piece."""
    normal = normal_form(typed)
    table = {plain(key): value for key, value in typed.items()}
    family, grid = normal["family"], normal.get("grid", "square")
    if family not in PICTURES or grid not in GRID_USES:
        raise everyway.InputError(f"the editor cannot draw the family {family} on the {grid} grid")
    settings = {key: normal[key] for key in SETTINGS[family] if normal.get(key, False) is not False}
    others = tuple(key for key in table if key not in EDITED_KEYS and key != "version")
    if family == "packing":
        drawing, sets = _packing(table, normal, settings)
        return checked(drawing._replace(others=others)), sets
    rows = {key: _rows(normal[key], has_words=family == "neighbours") for key in PICTURES[family]}
    pictures = {key: _marks([lines], is_solid=False) for key, lines in rows.items()}
    size = max((len(lines), len(lines[0])) for lines in rows.values())
    marbles = dict(normal.get("marbles", {}))
    for colour in pictures.get("board", {}).values():
        marbles.setdefault(colour, None)
    if "goal" in pictures:
        pictures["goal"] = {cell: mark for cell, mark in pictures["goal"].items() if mark != "#"}
    return checked(Drawing(family, size, pictures, settings, (), (*marbles.items(),), others)), {}


def _packing(
    table: FileTable, normal: FileTable, settings: dict[str, Any]
) -> tuple[Drawing, dict[str, list[str]]]:
    is_solid = len(GRID_USES[settings.get("grid", "square")].canvas) == 3
    # The keys `maximise` and `open` change which cells an export draws as optional.
    kept = ("family", "grid", "wrap", "board", "colours", "orient")
    frame = {key: table[key] for key in kept if key in table}
    is_normal = table == normal
    bare = normal if is_normal else normal_form(frame | {"pieces": {"A": "#"}})
    board = _picture(bare["board"], is_solid)
    size = _size(bare["board"], is_solid)
    if "orient" in table:
        settings["orient"] = plain(table["orient"])
    if "open" in settings:
        settings["open"] = " ".join(settings["open"])
    usual = "rotate" if is_solid else "free"
    pieces: dict[str, DrawnPiece] = {}
    sets = {}
    for entry, value in entries_of(table["pieces"]).items():
        alone = {entry: value}
        before = len(pieces)
        for name, fields in (
            alone if is_normal else normal_form(frame | {"pieces": alone})["pieces"]
        ).items():
            piece = _piece(name, fields, size, usual, settings.get("orient", usual))
            name += str(len(piece.cells)) if name in pieces else ""  # as the file's reader does
            pieces[name] = piece._replace(name=name)
        is_set = isinstance(value, Mapping) and "set" in map(plain, value)
        if is_set or [*pieces][before:] != [entry]:
            sets[entry] = [*pieces][before:]
    pictures = {
        "board": board,
        "colours": _picture(normal.get("colours", ""), is_solid),
        "labels": _labels(normal.get("labels", ""), board),
        "placed": _placed(frame, table.get("placed", ""), [*pieces], is_solid),
    }
    return Drawing("packing", size, pictures, settings, (*pieces.values(),)), sets


def entries_of(value: Any) -> Mapping[str, Any]:
    """Returns the entries of a table, or those that `pieces = "pentominoes"` is short for."""
    if isinstance(value, Mapping):
        return value
    names = [value] if isinstance(value, str) else value
    return {name.strip(): {"set": str(name)} for name in names}


def set_of_pieces(name: str, drawing: Drawing) -> list[DrawnPiece]:
    """Returns the pieces of a named set, on the drawing's grid."""
    keys = {key: drawing.settings[key] for key in ("grid", "orient") if key in drawing.settings}
    table = {"family": "packing", "board": "#", "pieces": name, **keys}
    return [*drawing_of(table)[0].pieces]


def _piece(name: str, fields: FileTable, board: Coordinates, usual: str, orient: str) -> DrawnPiece:
    """Reads a piece in normal form. That omits the `usual` orient; the file's is `orient`."""
    is_fixed, is_solid = "at" in fields, len(board) == 3
    cells = _picture(fields["at" if is_fixed else "shape"], is_solid)
    count = fields.get("count", 1)
    low, high = count if isinstance(count, list) else (0 if count == "any" else count, count)
    own = fields.get("orient", usual)
    return DrawnPiece(
        name,
        board if is_fixed else _with_room(extent(cells)),
        cells,
        _picture(fields.get("colours", ""), is_solid),
        low,
        None if high == "any" else high,
        "" if is_fixed or own == orient else own,
        fields.get("colour", ""),
        is_fixed,
    )


def _with_room(size: Coordinates) -> Coordinates:
    """Returns the size of a canvas on which a piece of this size can still grow."""
    *layers, rows, columns = size
    return *(max(n, 2) for n in layers), max(rows, 4), max(columns, 5)


def _placed(frame: FileTable, picture: Any, names: list[str], is_solid: bool) -> Sketch:
    """Returns the marks of the picture `placed`, each in the letter case in which it was typed.

    An export would merge and number the copies. So the picture is read in a puzzle where each mark
    is a piece of one cell, with a colour of its own by which the export gives it away.
    """
    if picture == "":
        return {}
    twins = (
        twin for name in names for twin in (name.lower(), name.upper()) if twin in str(picture)
    )
    mark_of = {f"#{n:06x}": mark for n, mark in enumerate(dict.fromkeys([*names, *twins]))}
    probes = {
        mark: {"shape": "#", "count": "any", "orient": "free", "colour": colour}
        for colour, mark in mark_of.items()
    }
    uncoloured = {key: value for key, value in frame.items() if key != "colours"}
    exported = normal_form(uncoloured | {"pieces": probes, "placed": picture})["pieces"].values()
    placed = (fields for fields in exported if "at" in fields)
    return {min(_picture(fields["at"], is_solid)): mark_of[fields["colour"]] for fields in placed}


def _rows(text: str, *, has_words: bool = False) -> list[list[str]]:
    """Returns the marks in each row of a flat picture."""
    lines = text.replace("/", "\n").splitlines()
    if has_words or " " in text or any(line.endswith(",") for line in lines):
        return [line.removesuffix(",").split() for line in lines]
    return [*map(characters, lines)]


def _layers(value: str | list[str]) -> list[list[list[str]]]:
    return [*map(_rows, [value] if isinstance(value, str) else value)]


def _marks(layers: list[list[list[str]]], is_solid: bool) -> Sketch:
    return {
        (z, y, x) if is_solid else (y, x): mark
        for z, rows in enumerate(layers)
        for y, row in enumerate(rows)
        for x, mark in enumerate(row)
        if mark != "."
    }


def _picture(value: str | list[str], is_solid: bool) -> Sketch:
    return _marks(_layers(value), is_solid)


def _size(value: str | list[str], is_solid: bool) -> Coordinates:
    layers = _layers(value)
    return (len(layers), len(layers[0]), len(layers[0][0]))[0 if is_solid else 1 :]


def _labels(text: str, board: Sketch) -> Sketch:
    """Reads the words of `labels`, which has one for each cell of the board in reading order."""
    words = zip(sorted(board), text.split(), strict=False)
    return {cell: word for cell, word in words if word != "."}
