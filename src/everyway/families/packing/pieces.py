"""Reads the pieces of a packing: each with its shape or its set, its count and its colours."""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from everyway.families import toml
from everyway.families.grammar import without_style, words_in
from everyway.families.packing.overlays import NO_COLOUR, read_at, read_colours
from everyway.families.packing.sets import named_set
from everyway.families.packing.shapes import Frame, read_shape
from everyway.families.packing.slips import shape_slips
from everyway.families.packing.spec import Piece
from everyway.grids.grid import ORIENTS, TRIANGLE, Grid, Shape
from everyway.pictures.colours import colour_in_name, named
from everyway.support import limits
from everyway.support.errors import InputError, brief, place
from everyway.support.text import characters

_KEYS = ("shape", "at", "set", "only", "count", "orient", "colours")


class PieceReader(NamedTuple):
    """Holds what the rest of the file says, on which the meaning of a piece's entry depends."""

    grid: Grid
    orient: str
    board: Frame
    board_colours: Collection[str]
    slips: list[str]  # to which it adds

    def read(self, listed: object, homes: Mapping[str, str]) -> list[Piece]:
        """The pieces, each with a name of its own. `homes` says where the other keys belong."""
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
                if not isinstance(value, Mapping):
                    _refuse_misplaced_key(name, value, homes)
                    value = {"shape": value}
                for piece in self._coloured(name, toml.table(value)):
                    if piece.name in pieces:  # two sets may share a letter
                        piece = piece._replace(name=f"{piece.name}{len(piece.cells)}")
                    if piece.name in pieces or not piece.name.strip():
                        raise InputError(f"the name {piece.name!r} is empty or already taken")
                    pieces[piece.name] = piece
                    cells += len(piece.cells)
                    limits.require(cells, limits.PIECE_CELLS, "cells in all the pieces' pictures")
        return list(pieces.values())

    def _coloured(self, name: str, keys: dict[str, Any]) -> list[Piece]:
        """The pieces of an entry, in the colour that its key `colour` names."""
        key = next((key for key in keys if key.strip().casefold() in ("colour", "color")), None)
        if key is None:
            return self._entry(name, keys)
        word = " ".join(toml.names(keys[key]))
        letters = {*characters(without_style("".join(words_in(word))).lower())} - {*NO_COLOUR}
        is_picture = bool(self.board_colours) and letters <= {*self.board_colours}
        if (len(word) == 1 and self.board_colours) or (is_picture and not named(word)):
            return self._entry(name, keys)  # It can only be the picture `colours`.
        if is_picture:
            raise InputError(
                f"{key}: {word!r} could name a colour, or give each cell one of the board's; write "
                f'colour = "{named(word)}" or colours = "{",".join(word)}"'
            )
        if not (tint := named(word)):
            raise InputError(
                f"unknown colour {brief(word)}; write a name such as red, or #rrggbb; a letter "
                "for each cell goes under `colours`"
            )
        others = {own: value for own, value in keys.items() if own != key}
        return [piece._replace(tint=tint) for piece in self._entry(name, others)]

    def _entry(self, name: str, keys: Mapping[str, Any]) -> list[Piece]:
        """The piece that one entry describes, or all those of a named set."""
        entries, grid = toml.table(keys, _KEYS), self.grid
        if sum(key in entries for key in ("shape", "at", "set")) != 1:
            raise InputError("give exactly one of 'shape', 'at' and 'set'")
        low, high = _count(entries.get("count", 1))
        if "set" in entries:
            if "colours" in entries or not isinstance(entries["set"], str):
                raise InputError("a set is given by its name, and has no colours")
            shapes, implied = named_set(entries["set"], grid)
            if "only" in entries:
                with place("only"):
                    shapes = _only(entries["only"], shapes)
            orient = toml.choice(entries, "orient", ORIENTS, implied or self.orient)
            tint = colour_in_name(name)  # The set's pieces do not keep the name of its entry.
            return [Piece(n, cells, low, high, orient, tint=tint) for n, cells in shapes.items()]
        if "only" in entries:
            raise InputError("'only' picks pieces from a set, so it stands beside 'set'")
        if "at" in entries:
            frame, cells = self.board, read_at(entries["at"], grid, name, self.board)
        else:
            frame = read_shape(entries["shape"], grid, name, self.board.picture)
            cells = frame.marks
            if grid is TRIANGLE:
                self.slips.extend(f"pieces.{name}: {slip}" for slip in shape_slips(frame, grid))
        with place("colours"):
            colours, slip = read_colours(entries.get("colours", ""), grid, frame, cells)
        self.slips.extend([f"pieces.{name}: colours: {slip}"] if slip else [])
        orient = toml.choice(entries, "orient", ORIENTS, self.orient)
        if "at" not in entries:
            return [Piece(name, tuple(sorted(cells)), low, high, orient, colours)]
        if (low, high) != (1, 1):
            raise InputError("a piece placed in advance has a count of 1")
        if outside := set(cells).difference(self.board.marks):
            raise InputError(f"cell {list(min(outside))} is not on the board")
        return [Piece(name, tuple(sorted(cells)), 1, 1, "fixed", colours, (frozenset(cells),))]


def _refuse_misplaced_key(name: str, value: object, homes: Mapping[str, str]) -> None:
    """TOML takes any key below the heading for a piece, and `open = "o"` would be a picture."""
    key = toml.plain(name)
    if (key in homes or key in _KEYS) and any(map(str.isalnum, str(value))):
        where = homes.get(key, "inside a piece's braces")
        raise InputError(
            f"this is a key that must stand {where}; a piece of this name is written as "
            f'{name} = {{ shape = "##" }}'
        )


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
