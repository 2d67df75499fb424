"""Reads a packing puzzle from the table of its file."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations, permutations, product
from typing import Any

from everyway.families import toml
from everyway.families.alignment import Drawing
from everyway.families.packing.labels import read as read_labels
from everyway.families.packing.picture_reader import Reader
from everyway.families.packing.puzzle import Packing
from everyway.families.packing.sets import named_set
from everyway.families.packing.spec import Piece, Spec
from everyway.families.packing.variants import open_cells
from everyway.modelling.grids import GRIDS, ORIENTS, Grid
from everyway.solids.slides import Group
from everyway.support import limits
from everyway.support.errors import InputError, brief, place

KEYS = ("grid", "board", "orient", "colours", "labels", "open", "pieces", "conditions")


def read(data: Mapping[str, Any]) -> Packing:
    """The puzzle that the table of a file describes."""
    entries = toml.table(data, [*toml.COMMON_KEYS, *KEYS])
    grid = GRIDS[toml.choice(entries, "grid", GRIDS, "square")]
    orient = toml.choice(entries, "orient", ORIENTS, grid.usual_orient)
    reader = Reader(grid)
    picture, listed = toml.required(entries, "board"), toml.required(entries, "pieces")
    with place("board"):
        board = reader.board(picture)
    with place("colours"):
        colours = reader.colours(entries.get("colours", ""), "colours", board, board.marks)
    with place("labels"):
        labels, doubts = read_labels(_texts(entries.get("labels", [])), board)
    pieces = _pieces(listed, reader, orient, board)
    notes = [*reader.notes(), *(f"labels: {doubt}" for doubt in doubts[: limits.NOTES])]
    merged, names = merge_copies(pieces, grid)
    with place("conditions"):
        conditions = toml.table(entries.get("conditions", {}), ("apart", "rim", "together"))
        apart, rim = _conditions(conditions, names)
        with place("together"):
            groups = merge_groups(_groups(conditions.get("together", []), pieces), merged, names)
    optional = frozenset(cell for cell, mark in board.marks.items() if mark == "?")
    spec = Spec(grid, frozenset(board.marks), merged, optional, colours, labels)
    spec = spec._replace(apart=apart, rim=rim, groups=groups)
    with place("open"):
        puzzle = Packing(open_cells(spec, _names(entries.get("open", []))))
    puzzle.notes = [*notes, *copy_notes(names)]
    toml.read_common(entries, puzzle)
    return puzzle


def _pieces(listed: object, reader: Reader, orient: str, board: Drawing) -> list[Piece]:
    """The pieces under the key `pieces`, each with a name of its own."""
    with place("pieces"):
        if isinstance(listed, str | list | tuple):
            listed = {name: {"set": name} for name in _names(listed)}
        entries = toml.table(listed)
        if not entries:
            raise InputError("there are none")
    pieces: dict[str, Piece] = {}
    cells = 0
    for name, value in entries.items():
        with place(f"pieces.{name}"):
            if name.casefold() == "orient" and isinstance(value, str) and value.isalpha():
                raise InputError("the puzzle's own keys must stand above [pieces]")
            for piece in _entry(name, value, reader, orient, board):
                if piece.name in pieces:  # two sets may share a letter
                    piece = piece._replace(name=f"{piece.name}{len(piece.cells)}")
                if piece.name in pieces or not piece.name.strip():
                    raise InputError(f"the name {piece.name!r} is empty or already taken")
                pieces[piece.name] = piece
                cells += len(piece.cells)
                limits.require(cells, limits.PIECE_CELLS, "cells in all the pieces' pictures")
    return list(pieces.values())


def _entry(name: str, value: object, reader: Reader, orient: str, board: Drawing) -> list[Piece]:
    """The piece that one entry describes, or all those of a named set."""
    where = f"pieces.{name}"
    keys = ("shape", "at", "set", "count", "orient", "colours")
    entries = toml.table(value if isinstance(value, Mapping) else {"shape": value}, keys)
    kinds = [key for key in keys[:3] if key in entries]
    if len(kinds) != 1:
        raise InputError("give exactly one of 'shape', 'at' and 'set'")
    low, high = _count(entries.get("count", 1))
    if "set" in entries:
        if "colours" in entries or not isinstance(entries["set"], str):
            raise InputError("a set is given by its name, and has no colours")
        shapes, implied = named_set(entries["set"], reader.grid)
        orient = toml.choice(entries, "orient", ORIENTS, implied or orient)
        return [Piece(letter, shape, low, high, orient) for letter, shape in shapes.items()]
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


def merge_copies(pieces: Iterable[Piece], grid: Grid) -> tuple[tuple[Piece, ...], dict[str, str]]:
    """Pieces that nobody could tell apart, as one; and the name that each piece now goes by."""
    merged: dict[object, Piece] = {}
    names = {}
    for piece in pieces:
        key = piece.name if piece.only else (piece.orient, frozenset(piece.poses(grid)))
        if first := merged.get(key):
            high = None if first.high is None or piece.high is None else first.high + piece.high
            merged[key] = first._replace(low=first.low + piece.low, high=high)
        names[piece.name] = merged.setdefault(key, piece).name
    return tuple(merged.values()), names


def _groups(value: object, pieces: Iterable[Piece]) -> list[list[tuple[str, int | None]]]:
    """Each group's pieces, with how many copies it has. A list of names has all of each."""
    most = {piece.name: piece.high for piece in pieces}
    if not isinstance(value, list | tuple) or any(isinstance(name, str) for name in value):
        value = [value]
    groups = []
    for group in value:
        counts = toml.table(group) if isinstance(group, Mapping) else dict.fromkeys(_names(group))
        members = []
        for name, count in counts.items():
            high = most[name := toml.match_name(name, most, "piece")]
            number = high if count is None else toml.count(count)
            members.append((name, number if high is None else min(number or 0, high)))
        groups.append(members)
    return groups


def merge_groups(
    groups: Iterable[Iterable[tuple[str, int | None]]],
    merged: Iterable[Piece],
    names: Mapping[str, str],
) -> tuple[Group, ...]:
    """The groups of pieces, by the names that those go by once copies are merged."""
    most = {piece.name: math.inf if piece.high is None else piece.high for piece in merged}
    found = []
    for group in groups:
        copies: dict[str, Any] = defaultdict(int)
        for name, count in group:
            copies[names[name]] += math.inf if count is None else count
        found.append({name: n if n < most[name] else None for name, n in copies.items() if n})
    return tuple(filter(None, found))


def _copies(names: Mapping[str, str]) -> dict[str, list[str]]:
    """For each merged piece, the names of those that it was merged from."""
    copies = defaultdict(list)
    for name, first in names.items():
        copies[first].append(name)
    return copies


def copy_notes(names: Mapping[str, str]) -> list[str]:
    """A note for each set of pieces that were merged."""
    return [
        f"pieces {' and '.join(same)} are alike, so they count as copies of {first}"
        for first, same in _copies(names).items()
        if len(same) > 1
    ]


def _texts(value: object) -> list[str]:
    """A string or an array of them, as a list. A whole number counts as its digits."""
    values = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(text, str) or type(text) is int for text in values):
        raise InputError(f"expected names, not {brief(value)}")
    return list(map(str, values))


def _names(value: object) -> list[str]:
    """The same without the spaces round each."""
    return [text.strip() for text in _texts(value)]


def _conditions(
    entries: Mapping[str, Any], names: Mapping[str, str]
) -> tuple[frozenset[tuple[str, str]], frozenset[str]]:
    """The pairs of pieces that must stay apart, and the pieces that must touch the rim."""
    copies = _copies(names)

    def known(listed: object) -> list[str]:
        if isinstance(listed, str) and listed not in names and toml.plain(listed) == "all":
            return list(names)
        return [n if n in names else toml.match_name(n, names, "piece") for n in _names(listed)]

    rim = set(known(entries.get("rim", [])))
    groups = entries.get("apart", [])
    if isinstance(groups, str):
        if toml.choice(entries, "apart", ("twins", "all"), "") == "twins":
            groups = [same * 2 for same in copies.values()]
        else:
            groups = [list(names) * 2]
    elif not isinstance(groups, list | tuple) or any(isinstance(g, str) for g in groups):
        groups = [groups]
    apart: set[tuple[str, str]] = set()
    for group in map(known, groups):
        if len(group) < 2:
            raise InputError('apart: list two or more pieces, such as ["L", "T"] or ["L", "L"]')
        limits.require(len(apart) + len(group) ** 2, limits.COUNT, "pairs of pieces to keep apart")
        apart.update(permutations(group, 2))
    merged = {(names[a], names[b]) for a, b in apart}
    uneven = [same for same in copies.values() if 0 < len(rim.intersection(same)) < len(same)]
    for a, b in merged:
        pairs = combinations(copies[a], 2) if a == b else product(copies[a], copies[b])
        if not apart.issuperset(pairs):
            uneven.append(max(copies[a], copies[b], key=len))
    if uneven:
        raise InputError(
            f"{' and '.join(min(uneven))} are copies of one piece, so a condition must treat "
            "them alike"
        )
    return frozenset(merged), frozenset(names[name] for name in rim)
