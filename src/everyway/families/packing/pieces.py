"""Reads the pieces of a packing: each with its shape or its set, its count and its colours."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from everyway.families import toml
from everyway.families.alignment import Drawing
from everyway.families.packing.picture_reader import Reader
from everyway.families.packing.sets import named_set
from everyway.families.packing.spec import Piece
from everyway.families.picture_parser import without_style
from everyway.modelling.grids import ORIENTS, Shape
from everyway.pictures.colours import named
from everyway.support import limits
from everyway.support.errors import InputError, brief, place


def read_pieces(
    listed: object, reader: Reader, orient: str, board: Drawing, colours: Collection[str]
) -> list[Piece]:
    """The pieces under the key `pieces`, each with a name of its own. `colours` are the board's."""
    with place("pieces"):
        if isinstance(listed, str | list | tuple):
            listed = {name: {"set": name} for name in toml.names(listed)}
        entries = toml.table(listed)
        if not entries:
            raise InputError("there are none")
    pieces: dict[str, Piece] = {}
    cells = 0
    for name, value in entries.items():
        with place(f"pieces.{name}"):
            if _is_misplaced(name, value):
                raise InputError("the puzzle's own keys must stand above [pieces]")
            for piece in _tinted(name, value, reader, orient, board, colours):
                if piece.name in pieces:  # two sets may share a letter
                    piece = piece._replace(name=f"{piece.name}{len(piece.cells)}")
                if piece.name in pieces or not piece.name.strip():
                    raise InputError(f"the name {piece.name!r} is empty or already taken")
                pieces[piece.name] = piece
                cells += len(piece.cells)
                limits.require(cells, limits.PIECE_CELLS, "cells in all the pieces' pictures")
    return list(pieces.values())


def _is_misplaced(name: str, value: object) -> bool:
    """Whether it is a key of the whole puzzle, which TOML takes for a piece below the heading."""
    key, text = toml.plain(name), "".join(map(str, value)) if isinstance(value, list) else value
    letters = set(filter(str.isalpha, text.lower())) if isinstance(text, str) else set()
    # A piece may be drawn in its initial or in crosses, but so may a card with a P or an X.
    letters -= set() if key == "placed" else {key[:1], "x"}
    return key in ("orient", "grid", "wrap", "maximise", "placed", "dice") and bool(letters)


def _colour_name(keys: Mapping[str, Any], below: Collection[str]) -> tuple[str, str] | None:
    """The key `colour` and its value, if that is meant as the name of the colour in pictures.

    `colour` is also a spelling of `colours`. It is a picture if it is no single word, and if its
    letters are colours of the board.
    """
    for key, value in keys.items():
        if key.strip().casefold() in ("colour", "color") and isinstance(value, str):
            word = value.strip()
            is_mark = len(word) == 1 and (word.isascii() or bool(below))
            is_word = named(word) or (not below and re.fullmatch(r"#\w+|[^\W\d_]{3,}", word))
            if is_word and not is_mark and not set(word.lower()) <= set(below):
                return key, word
    return None


def _tinted(
    name: str, value: object, reader: Reader, orient: str, board: Drawing, below: Collection[str]
) -> list[Piece]:
    """The pieces of an entry, in the colour that it names."""
    keys = toml.table(value if isinstance(value, Mapping) else {"shape": value})
    if not (colour := _colour_name(keys, below)):
        return _entry(name, keys, reader, orient, board)
    key, word = colour
    pieces = _entry(name, {own: keys[own] for own in keys if own != key}, reader, orient, board)
    if tint := named(word):
        return [piece._replace(tint=tint) for piece in pieces]
    fault = f"unknown colour {brief(word)}; write a name such as red, or #rrggbb"
    try:
        pieces = _entry(name, keys, reader, orient, board)
    except InputError:
        raise InputError(fault) from None
    reader.doubt(f"pieces.{name}", f"{fault}; it was read as `colours`, a letter for each cell")
    return pieces


def _entry(name: str, value: object, reader: Reader, orient: str, board: Drawing) -> list[Piece]:
    """The piece that one entry describes, or all those of a named set."""
    where = f"pieces.{name}"
    keys = ("shape", "at", "set", "only", "count", "orient", "colours")
    entries = toml.table(value, keys)
    kinds = [key for key in keys[:3] if key in entries]
    if len(kinds) != 1:
        raise InputError("give exactly one of 'shape', 'at' and 'set'")
    low, high = _count(entries.get("count", 1))
    if "set" in entries:
        if "colours" in entries or not isinstance(entries["set"], str):
            raise InputError("a set is given by its name, and has no colours")
        shapes, implied = named_set(entries["set"], reader.grid)
        if "only" in entries:
            with place("only"):
                shapes = _only(entries["only"], shapes)
        orient = toml.choice(entries, "orient", ORIENTS, implied or orient)
        return [Piece(letter, shape, low, high, orient) for letter, shape in shapes.items()]
    if "only" in entries:
        raise InputError("'only' picks pieces from a set, so it stands beside 'set'")
    if "at" in entries:
        frame, cells = board, reader.placed(entries["at"], where, name, board)
    else:
        frame = reader.shape(entries["shape"], where, name)
        cells = frame.marks
    with place("colours"):
        colours = reader.colours(entries.get("colours", ""), f"{where}.colours", frame, cells)
    orient = toml.choice(entries, "orient", ORIENTS, orient)
    if "at" not in entries:
        return [Piece(name, tuple(sorted(cells)), low, high, orient, colours)]
    if (low, high) != (1, 1):
        raise InputError("a piece placed in advance has a count of 1")
    if outside := set(cells).difference(board.marks):
        raise InputError(f"cell {list(min(outside))} is not on the board")
    return [Piece(name, tuple(sorted(cells)), 1, 1, "fixed", colours, (frozenset(cells),))]


def _only(value: object, shapes: Mapping[str, Shape]) -> dict[str, Shape]:
    """Those of a set's pieces that are named. Names of one letter may be run together."""
    words = [
        word for text in toml.names(value) for word in re.findall(r"[^\s,]+", without_style(text))
    ]
    are_letters = isinstance(value, str) and all(len(name) == 1 for name in shapes)
    chosen = set()
    for word in "".join(words) if are_letters else words:
        if (name := toml.match_name(word, shapes, "piece")) in chosen:
            raise InputError(f"{name} is named twice; copies are given by 'count'")
        chosen.add(name)
    if not chosen:
        raise InputError("it names no piece")
    return {name: shape for name, shape in shapes.items() if name in chosen}


def _count(value: object) -> tuple[int, int | None]:
    """The fewest and the most copies. None is any number."""
    with place("count"):
        if not isinstance(value, list | tuple):
            value = [0 if _is_any(value) else value, value]
        if len(value) != 2:
            raise InputError(f"a range is [low, high], not {brief(value)}")
        low, high = toml.count(value[0]), None if _is_any(value[1]) else toml.count(value[1])
        if high is not None and low > high:
            raise InputError(f"the range [{low}, {high}] starts above its end")
        return low, high


def _is_any(value: object) -> bool:
    return isinstance(value, str) and toml.plain(value) == "any"
