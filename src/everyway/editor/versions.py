"""One state of the editor: a drawing, together with the text of the file that means the same."""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError

import everyway
from everyway import InputError
from everyway.editor.drawing import (
    EDITED_KEYS,
    GRID_USES,
    PICTURES,
    Coordinates,
    Drawing,
    DrawnPiece,
)
from everyway.editor.patching import attempts, renamed
from everyway.editor.reading import drawing_of, normal_form
from everyway.editor.writing import origin_of, unfinished, values_of
from everyway.support.spelling import plain, repaired

_NEW_MARBLES = (("red", 2), ("blue", 2), ("yellow", 2), ("white", 2))
_NEW_SIZE = (4, 4)  # of a board for sliding blocks or for Neighbours


class Version(NamedTuple):
    """An entry of the editor's history."""

    text: str
    drawing: Drawing
    origin: Coordinates  # where on the canvas the file's picture of the board begins
    sets: Mapping[str, list[str]] = {}  # the pieces of each entry that stands for a named set
    fault: str = ""  # why the drawing is no puzzle yet, in which case the text is not to be used

    @property
    def values(self) -> dict[str, Any]:
        return values_of(self.drawing, self.origin)


def from_text(text: str) -> Version:
    """Returns the version for the text of a puzzle file, or raises InputError."""
    if not (table := everyway.read_table(text)):
        return started(Version(text, Drawing("", (), {}), ()), "packing", "square")
    drawing, sets = drawing_of(table)
    version = Version(_editable(text), drawing, (0,) * len(drawing.size), sets)
    if _meaning(version.text, drawing, version.values) not in (None, normal_form(table)):
        advice = "`everyway export FILE -o NEW.toml` writes it in a form that it can"
        raise InputError(f"the editor cannot draw this puzzle exactly; {advice}")
    return version


def _editable(text: str) -> str:
    """Returns the text as strict TOML. The reader of puzzle files also forgives curled quotes."""
    for candidate in (text, repaired(text)):
        with suppress(TOMLKitError, tomllib.TOMLDecodeError):
            tomllib.loads(candidate)
            tomlkit.parse(candidate)
            return candidate
    raise InputError("the editor cannot keep the layout of this file; export it as TOML first")


def started(before: Version, family: str, grid: str) -> Version:
    """Returns a new puzzle of this kind, in a file that keeps its comments, title and source."""
    texts = {k: v for k, v in before.drawing.settings.items() if k in ("title", "source")}
    pictures: dict[str, dict[Coordinates, str]] = {key: {} for key in PICTURES[family]}
    drawing = Drawing(family, _NEW_SIZE, pictures, texts)
    if family == "neighbours":
        drawing = drawing._replace(marbles=_NEW_MARBLES)
    elif family == "packing":
        size = GRID_USES[grid].canvas
        pictures["board"] = _full_board(grid, size)
        settings = texts | ({} if grid == "square" else {"grid": grid})
        drawing = Drawing(family, size, pictures, settings, (DrawnPiece("A", size, {}, {}),))
    origin = origin_of(drawing)
    keys = EDITED_KEYS.union(before.drawing.others)
    text = next(attempts(before.text, None, values_of(drawing, origin), {}, keys))
    return Version(text, drawing, origin, fault=unfinished(drawing))


def _full_board(grid: str, size: Coordinates) -> dict[Coordinates, str]:
    places = product(*map(range, size))
    return {cell: "#" for cell in places if not everyway.cell_geometry(grid, cell).lattice}


def kept_full(before: Drawing, after: Drawing) -> Drawing:
    """Returns the new drawing, in which a board that filled its canvas has grown with that."""
    board = before.pictures.get("board")
    is_resized = after.size != before.size and after.pictures.get("board") == board
    if not (
        is_resized and after.family == "packing" and board == _full_board(after.grid, before.size)
    ):
        return after
    return after._replace(pictures={**after.pictures, "board": _full_board(after.grid, after.size)})


def redrawn(before: Version, drawing: Drawing) -> Version:
    """Returns the version after the user has changed the drawing.

    Only the keys that changed are written. But one key may affect how another is read, as the style
    of the board does for the pieces. So the result is read back, and if it is not the puzzle that
    was drawn, all the editor's keys are written anew.
    """
    same_board = all(
        getattr(drawing, part).get(key) == getattr(before.drawing, part).get(key)
        for part, key in (("pictures", "board"), ("settings", "wrap"))
    )
    origin = before.origin if same_board else origin_of(drawing)
    is_unchanged = (
        before.values == values_of(drawing, origin) and before.drawing.others == drawing.others
    )
    before = _with_names_of(drawing, before)
    old, new = before.values, values_of(drawing, origin)
    removed = dict.fromkeys(set(before.drawing.others) - set(drawing.others), True)
    texts = attempts(before.text, old | removed, new, before.sets, EDITED_KEYS.union(removed))
    sets = {
        entry: names
        for entry, names in before.sets.items()
        if all(old["pieces"].get(name) == new["pieces"].get(name) for name in names)
    }
    version = Version(next(texts), drawing, origin, sets, unfinished(drawing))
    if version.fault:
        return version
    try:
        meant = normal_form(_others(before.text, drawing) | new)
    except InputError as error:
        # A file that everyway wrote may hold a picture that would be refused in any other.
        return version._replace(fault=before.fault if is_unchanged else str(error))
    if _reads_as(version.text, meant):
        return version
    for text in texts:
        if _reads_as(text, meant):
            return version._replace(text=text, sets={})
    raise InputError("this change cannot be written into the file as it is laid out")


def _with_names_of(drawing: Drawing, before: Version) -> Version:
    """Returns the earlier version with the name that one of its pieces has now, if one changed."""
    pairs = zip(before.drawing.pieces, drawing.pieces, strict=False)
    changed = [(old, new) for old, new in pairs if old != new]
    if len(changed) != 1 or len(before.drawing.pieces) != len(drawing.pieces):
        return before
    ((old, new),) = changed
    if old.name == new.name or old._replace(name=new.name) != new:
        return before
    text = renamed(before.text, old.name, new.name)
    if any(old.name in names for names in before.sets.values()):  # It has no entry of its own yet.
        return before._replace(text=text)
    return before._replace(text=text, drawing=before.drawing._replace(pieces=drawing.pieces))


def _others(text: str, drawing: Drawing) -> dict[str, Any]:
    """Returns the keys of the file that the editor does not write, and the user has not removed."""
    table = everyway.read_table(text)
    return {key: value for key, value in table.items() if plain(key) in drawing.others}


def _meaning(text: str, drawing: Drawing, values: Mapping[str, Any]) -> dict[str, Any] | None:
    """Returns the normal form of what was drawn, or None if the reader refuses that."""
    with suppress(InputError):
        return normal_form(_others(text, drawing) | dict(values))
    return None


def _reads_as(text: str, meant: Mapping[str, Any]) -> bool:
    try:
        return normal_form(everyway.read_table(text)) == meant
    except InputError:
        return False
