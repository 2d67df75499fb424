"""A drawing: a puzzle as the editor's page shows it, which may be unfinished or wrong."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from everyway import InputError
from everyway.support import limits
from everyway.support.errors import brief

Coordinates = tuple[int, ...]
#: The character or the word on each position of a picture that has one.
Sketch = Mapping[Coordinates, str]


class GridUse(NamedTuple):
    """How the editor uses a grid."""

    canvas: Coordinates  # the size of a new board
    step: int = 1  # A shape stays the same if it moves by a multiple of this along any axis.
    has_sizes: bool = False  # whether a full box may be written as a size, such as "5x8"


GRID_USES = {
    "square": GridUse((4, 5), has_sizes=True),
    "hex": GridUse((4, 10), step=2),
    "triangle": GridUse((4, 9), step=2),
    "cube": GridUse((3, 3, 3), has_sizes=True),
    "sphere": GridUse((3, 3, 3)),
}
#: For each family, the keys of its file that are drawn on the board.
PICTURES = {
    "packing": ("board", "colours", "labels", "placed"),
    "sliding": ("start", "goal"),
    "neighbours": ("board",),
}
#: For each family, the keys that are set by a field of the page.
SETTINGS = {
    "packing": ("title", "source", "grid", "wrap", "orient", "maximise", "open"),
    "sliding": ("title", "source", "metric", "lengthwise", "tiles", "most_moves"),
    "neighbours": ("title", "source", "adjacency"),
}
#: Every key that the editor writes or replaces. All others stay as they are in the file.
EDITED_KEYS = {"family", "pieces", "marbles", "rush_hour"}.union(
    *PICTURES.values(), *SETTINGS.values()
)


class DrawnPiece(NamedTuple):
    """A piece of a packing."""

    name: str
    size: Coordinates  # of its canvas
    cells: Sketch
    colours: Sketch
    low: int = 1
    high: int | None = 1  # None means any number of copies.
    orient: str = ""  # It is empty if the piece follows the puzzle's setting.
    colour: str = ""
    is_fixed: bool = False  # whether it lies where it is drawn, as the key `at` says


class Drawing(NamedTuple):
    """All that the user can change on the page."""

    family: str
    size: Coordinates  # of the board's canvas
    pictures: Mapping[str, Sketch]
    settings: Mapping[str, str | int] = {}
    pieces: tuple[DrawnPiece, ...] = ()
    # Colours with their numbers of marbles. None is for a colour that only holes have.
    marbles: tuple[tuple[str, int | None], ...] = ()
    others: tuple[str, ...] = ()  # the further keys of the file, which the user may only remove

    @property
    def grid(self) -> str:
        return str(self.settings.get("grid", "square"))


def to_page(value: Any) -> Any:
    """Returns a drawing, or a part of one, as JSON data. A position is a text such as "0,2"."""
    if isinstance(value, Drawing | DrawnPiece):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {
            key if isinstance(key, str) else ",".join(map(str, key)): to_page(entry)
            for key, entry in value.items()
        }
    return [*map(to_page, value)] if isinstance(value, tuple | list) else value


def from_page(data: Any) -> Drawing:
    """Returns the drawing that the page has sent, or raises InputError."""
    try:
        drawing = _parsed(data)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError("the request does not hold a drawing") from None
    return checked(drawing)


def _parsed(data: Any) -> Drawing:
    """Converts JSON data, and raises one of Python's own errors if a part has the wrong type."""
    family = data["family"]
    size = _position(data["size"])
    settings = {
        key: _typed(data["settings"][key], str, int, bool)
        for key in SETTINGS[family]
        if data["settings"].get(key) not in (None, "") and data["settings"][key] is not False
    }
    dimensions = len(GRID_USES[settings.get("grid", "square")].canvas)
    pieces = tuple(_piece(piece, size) for piece in data["pieces"])
    if any(len(canvas) != dimensions for canvas in (size, *(piece.size for piece in pieces))):
        raise ValueError
    return Drawing(
        family,
        size,
        {key: _sketch(data["pictures"][key], size) for key in PICTURES[family]},
        settings,
        pieces,
        tuple((_typed(name, str), _typed(n, int, type(None))) for name, n in data["marbles"]),
        tuple(_typed(key, str) for key in data["others"]),
    )


def _piece(data: Any, board: Coordinates) -> DrawnPiece:
    is_fixed = _typed(data["is_fixed"], bool)
    size = board if is_fixed else _position(data["size"])
    name, orient, colour = (_typed(data[key], str) for key in ("name", "orient", "colour"))
    cells, colours = (_sketch(data[key], size) for key in ("cells", "colours"))
    low, high = _typed(data["low"], int), _typed(data["high"], int, type(None))
    return DrawnPiece(name, size, cells, colours, low, high, orient, colour, is_fixed)


def _typed(value: Any, *types: type) -> Any:
    if type(value) not in types or (type(value) is str and re.search("[\ud800-\udfff]", value)):
        raise TypeError
    return value


def _position(numbers: Any) -> Coordinates:
    if min(_typed(number, int) for number in numbers) < 1:
        raise ValueError
    return tuple(numbers)


def _sketch(marks: Any, size: Coordinates) -> Sketch:
    """Reads a picture. What lies outside the canvas is left out, as when the user has shrunk it."""
    sketch = {tuple(map(int, key.split(","))): _typed(mark, str) for key, mark in marks.items()}
    return {
        cell: mark
        for cell, mark in sorted(sketch.items())
        if mark and all(0 <= n < side for n, side in zip(cell, size, strict=True))
    }


def checked(drawing: Drawing) -> Drawing:
    """Returns the drawing, unless it is too large for the page or has a name twice."""
    limits.require(len(drawing.pieces), limits.EDITED_PIECES, "pieces for the editor")
    for size in (drawing.size, *(piece.size for piece in drawing.pieces)):
        limits.require(math.prod(size), limits.EDITED_POSITIONS, "positions for the editor")
        limits.require(max(size), limits.EDITED_SIDE, "positions along a side for the editor")
    names = [piece.name for piece in drawing.pieces] + [name for name, _ in drawing.marbles]
    for name in names:
        if not name.strip() or names.count(name) > 1:
            raise InputError(f"the name {brief(name)} is empty or already taken")
    return drawing
