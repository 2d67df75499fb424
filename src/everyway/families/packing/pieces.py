"""Reads the pieces of a packing: each with its shape or its set, its count and its colours."""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from everyway.families import toml
from everyway.families.grammar import without_style, words_in
from everyway.families.packing.overlays import NO_COLOUR, read_at, read_colours
from everyway.families.packing.sets import named_set
from everyway.families.packing.shapes import DrawnShape, read_shape
from everyway.families.packing.slips import piece_slip
from everyway.families.packing.spec import Piece
from everyway.grids.grid import ORIENTS, Grid, Shape
from everyway.pictures.colours import colour_in_name, named
from everyway.support import limits
from everyway.support.errors import InputError, brief, errors_at
from everyway.support.text import characters

_KEYS = ("shape", "at", "set", "only", "count", "orient", "colours")


class PieceReader(NamedTuple):
    """A reader of the entries under [pieces], whose meaning depends on the rest of the file."""

    grid: Grid
    orient: str  # how a piece may be turned, unless its entry or its set says otherwise
    board: DrawnShape
    board_colours: Collection[str]
    # A slip is a picture that is well formed but looks like a mistake. Under the key of each
    # picture, the reader stores an error message here if it is a slip, and "" if it is not.
    slips: dict[str, str]

    def read(self, listed: object, sections: Mapping[str, str]) -> list[Piece]:
        """Returns the pieces that the value of `pieces` describes, each with a different name.

        `sections` maps the file's other keys to a phrase that says where each belongs. It is for
        the error message when such a key was written under [pieces] by mistake.
        """
        with errors_at("pieces"):
            if isinstance(listed, str | list | tuple):
                listed = {name: {"set": name} for name in toml.names(listed)}
            entries = toml.table(listed)
            if not entries:
                raise InputError("there are none")
        pieces: dict[str, Piece] = {}
        cells = 0
        for name, value in entries.items():
            with errors_at(f"pieces.{name}"):
                if not isinstance(value, Mapping):
                    _refuse_misplaced_key(name, value, sections)
                    value = {"shape": value}
                for piece in self._tinted_entry(name, toml.table(value)):
                    # Two sets may use the same letter. The later piece then gets its size, as "L5".
                    if piece.name in pieces:
                        piece = piece._replace(name=f"{piece.name}{len(piece.cells)}")
                    if piece.name in pieces or not piece.name.strip():
                        raise InputError(f"the name {piece.name!r} is empty or already taken")
                    pieces[piece.name] = piece
                    cells += len(piece.cells)
                    limits.require(cells, limits.PIECE_CELLS, "cells in all the pieces' pictures")
        return list(pieces.values())

    def _tinted_entry(self, name: str, keys: dict[str, Any]) -> list[Piece]:
        """Returns the pieces of an entry, with the tint that its key `colour` names, if any.

        A tint is only the colour in which a piece is drawn. The key `colours` is different: it is a
        picture with a letter for each cell, which must match the board's colour beneath that cell.
        A user may write `colour` for either, so the value decides which is meant.
        """
        key = next((key for key in keys if key.strip().casefold() in ("colour", "color")), None)
        if key is None:
            return self._entry(name, keys)
        word = " ".join(toml.names(keys[key]))
        letters = {*characters(without_style("".join(words_in(word))).lower())} - {*NO_COLOUR}
        is_picture = bool(self.board_colours) and letters <= {*self.board_colours}
        if (len(word) == 1 and self.board_colours) or (is_picture and not named(word)):
            return self._entry(name, keys)  # The key can only mean the picture `colours`.
        if is_picture:
            raise InputError(
                f"{key}: {word!r} could name a colour, or give each cell one of the board's; write "
                f'colour = "{named(word)}" or colours = "{",".join(word)}"'
            )
        tint = named(word)
        if not tint:
            raise InputError(
                f"unknown colour {brief(word)}; write a name such as red, or #rrggbb; a letter "
                "for each cell goes under `colours`"
            )
        others = {other: value for other, value in keys.items() if other != key}
        return [piece._replace(tint=tint) for piece in self._entry(name, others)]

    def _entry(self, name: str, keys: Mapping[str, Any]) -> list[Piece]:
        """Returns the piece that one entry describes, or all the pieces of a named set.

        The entry has one of three keys. `shape` draws a piece, `at` draws one where it is placed on
        the board in advance, and `set` names a standard set such as the pentominoes.
        """
        entries = toml.table(keys, _KEYS)
        grid = self.grid
        if sum(key in entries for key in ("shape", "at", "set")) != 1:
            raise InputError("give exactly one of 'shape', 'at' and 'set'")
        low, high = _count(entries.get("count", 1))
        if "set" in entries:
            if "colours" in entries or not isinstance(entries["set"], str):
                raise InputError("a set is given by its name, and has no colours")
            shapes, implied = named_set(entries["set"], grid)
            if "only" in entries:
                with errors_at("only"):
                    shapes = _only(entries["only"], shapes)
            orient = toml.choice(entries, "orient", ORIENTS, implied or self.orient)
            tint = colour_in_name(name)  # The set's pieces do not keep the name of its entry.
            return [Piece(n, cells, low, high, orient, tint=tint) for n, cells in shapes.items()]
        if "only" in entries:
            raise InputError("'only' picks pieces from a set, so it stands beside 'set'")
        if "at" in entries:
            drawn = self.board
            cells = read_at(entries["at"], grid, name, self.board)
        else:
            drawn = read_shape(entries["shape"], grid, name, self.board.picture)
            cells = drawn.marks
            self.slips[f"pieces.{name}"] = piece_slip(drawn, grid)
        with errors_at("colours"):
            colours, slip = read_colours(entries.get("colours", ""), grid, drawn, cells)
        self.slips[f"pieces.{name}: colours"] = slip
        orient = toml.choice(entries, "orient", ORIENTS, self.orient)
        piece = Piece(name, tuple(sorted(cells)), low, high, orient, colours)
        if "at" not in entries:
            return [piece]
        if (low, high) != (1, 1):
            raise InputError("a piece placed in advance has a count of 1")
        if outside := set(cells).difference(self.board.marks):
            raise InputError(f"cell {list(min(outside))} is not on the board")
        return [piece._replace(orient="fixed", only=(frozenset(cells),))]


def _refuse_misplaced_key(name: str, value: object, sections: Mapping[str, str]) -> None:
    """Refuses a piece that is named like a key of the file.

    TOML puts every key below a heading into that table, so `open = "o"` would be read as a picture.
    """
    key = toml.plain(name)
    if (key in sections or key in _KEYS) and any(map(str.isalnum, str(value))):
        where = sections.get(key, "inside a piece's braces")
        raise InputError(
            f"this is a key that must stand {where}; a piece of this name is written as "
            f'{name} = {{ shape = "##" }}'
        )


def _only(value: object, shapes: Mapping[str, Shape]) -> dict[str, Shape]:
    """Returns the pieces of a set that `only` names. Names of one letter may be run together."""
    words = re.findall(r"[^\s,]+", without_style(" ".join(toml.names(value))))
    are_letters = isinstance(value, str) and all(len(name) == 1 for name in shapes)
    chosen = set()
    for word in "".join(words) if are_letters else words:
        name = toml.match_name(word, shapes, "piece")
        if name in chosen:
            raise InputError(f"{name} is named twice; copies are given by 'count'")
        chosen.add(name)
    if not chosen:
        raise InputError("it names no piece")
    return {name: shape for name, shape in shapes.items() if name in chosen}


def _count(value: object) -> tuple[int, int | None]:
    """Returns the least and the greatest number of copies. None means any number."""
    with errors_at("count"):
        if not isinstance(value, list | tuple):
            value = [0 if _is_any(value) else value, value]
        if len(value) != 2:
            raise InputError(f"a range is [low, high], not {brief(value)}")
        low = toml.count(value[0])
        high = None if _is_any(value[1]) else toml.count(value[1])
        if high is not None and low > high:
            raise InputError(f"the range [{low}, {high}] starts above its end")
        return low, high


def _is_any(value: object) -> bool:
    return isinstance(value, str) and toml.plain(value) == "any"
