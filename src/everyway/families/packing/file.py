"""Reads a packing puzzle from the table of its file."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import combinations, permutations, product
from typing import Any

from everyway.families import toml
from everyway.families.packing.overlays import read_colours, read_labels, read_placed
from everyway.families.packing.pieces import PieceReader
from everyway.families.packing.placed import with_placed
from everyway.families.packing.puzzle import Packing
from everyway.families.packing.shapes import DrawnShape, read_shape
from everyway.families.packing.slips import board_slip
from everyway.families.packing.spec import MAXIMISED, Piece, PieceGroup, Spec
from everyway.families.packing.variants import open_cells
from everyway.grids import GRIDS, grid_named
from everyway.grids.grid import ORIENTS, Grid
from everyway.grids.wrapping import WRAPS, can_wrap, wrapped
from everyway.pictures.colours import colours_in_name
from everyway.support import limits
from everyway.support.errors import InputError, errors_at

_BOARD_KEYS = ("grid", "board", "wrap", "colours", "labels", "open", "dice")
_KEYS = (*toml.COMMON_KEYS, *_BOARD_KEYS, "pieces", "orient", "placed", "maximise", "conditions")
_CONDITIONS = ("apart", "rim", "together")
_WHERE_KEYS_BELONG = dict.fromkeys(_KEYS, "above [pieces]")
_WHERE_KEYS_BELONG |= dict.fromkeys(_CONDITIONS, "under [conditions]")


def read(data: Mapping[str, Any]) -> Packing:
    """Returns the puzzle that the table of a file describes."""
    if "only" in map(toml.plain, data):
        example = 'five = { set = "pentominoes", only = "LTY" }'
        raise InputError(f"only: it stands beside a set under [pieces], as in {example}")
    entries = toml.table(data, _KEYS)
    grid = grid_named(toml.choice(entries, "grid", GRIDS, "square"))
    if "wrap" in entries and not can_wrap(grid):
        raise InputError(f"wrap: only the square grid can wrap, and this is {grid}")
    orient = toml.choice(entries, "orient", ORIENTS, grid.usual_orient)
    picture = toml.required(entries, "board")
    listed = toml.required(entries, "pieces")
    with errors_at("board"):
        board = read_shape(picture, grid)
    # For each key, an error message if its picture looks like a mistake, or "". See slips.py.
    slips = {"board": board_slip(board, grid, may_be_inverted="wrap" not in entries)}
    with errors_at("colours"):
        painting = entries.get("colours", "")
        colours, slips["colours"] = read_colours(painting, grid, board, board.marks)
    with errors_at("labels"):
        labels, slips["labels"] = read_labels(toml.texts(entries.get("labels", [])), board)
    with errors_at("dice"):
        dice = _dice(entries.get("dice", []), labels.values())
    reader = PieceReader(grid, orient, board, set(colours.values()), slips)
    pieces = reader.read(listed, _WHERE_KEYS_BELONG)
    with errors_at("placed"):
        letters = read_placed(entries.get("placed", ""), grid, board, [p.name for p in pieces])
    if "wrap" in entries:
        grid = _wrapped(toml.choice(entries, "wrap", WRAPS, ""), board)
    merged, names = _merge_copies(pieces, grid)
    with errors_at("conditions"):
        conditions = toml.table(entries.get("conditions", {}), _CONDITIONS)
        apart, rim = _conditions(conditions, names)
        with errors_at("together"):
            groups = merge_groups(_groups(conditions.get("together", []), pieces), merged, names)
    maximise = toml.choice(entries, "maximise", MAXIMISED, "") if "maximise" in entries else ""
    optional = frozenset(cell for cell, mark in board.marks.items() if mark == "?" or maximise)
    spec = Spec(grid, frozenset(board.marks), merged, optional, colours, labels)
    spec = spec._replace(apart=apart, rim=rim, groups=groups, maximise=maximise, dice=dice)
    with errors_at("placed"):
        spec = with_placed(spec, letters, names)
    with errors_at("open"):
        puzzle = Packing(open_cells(spec, toml.names(entries.get("open", []))))
    toml.read_common(entries, puzzle)
    toml.refuse_slips([f"{key}: {slip}" for key, slip in slips.items() if slip], data, puzzle)
    return puzzle


def _wrapped(name: str, board: DrawnShape) -> Grid:
    """Returns the grid that wraps at the edges of the board's picture, gaps included."""
    sizes = zip((board.height, board.width), WRAPS[name], strict=True)
    periods = [size if wraps else 0 for size, wraps in sizes]
    # Each shift along the axes that wrap is a possible symmetry, to be checked on every cell.
    shifts = min(math.prod(filter(None, periods)), len(board.marks))
    with errors_at("wrap"):
        limits.require(shifts * len(board.marks), limits.SHIFTED, "shifts times cells")
    return wrapped(*periods)


def _dice(value: object, labels: Collection[str]) -> tuple[tuple[str, ...], ...]:
    """Returns the labels of each die. A die is a string, an array, or a line of one long string.

    A label that a die has on several faces counts once.
    """
    if isinstance(value, str):
        value = [line for line in re.split(r"[/\n]", value) if line.strip()]
    if not isinstance(value, list | tuple):
        raise InputError('expected groups of labels, such as ["A1 A2", "B1 B2"]')
    if value and not labels:
        raise InputError("the board has no labels")
    dice: list[tuple[str, ...]] = []
    die_of: dict[str, int] = {}
    exact = set(labels)
    for number, faces in enumerate(value, 1):
        with errors_at(f"die {number}"):
            words = re.findall(r"[^\s,;、，]+", " ".join(toml.texts(faces)))
            die = [w if w in exact else toml.match_name(w, labels, "label") for w in words]
            if not die:
                raise InputError("it has no label")
            for label in die:
                if die_of.setdefault(label, number) != number:
                    raise InputError(f"the label {label!r} is on die {die_of[label]} too")
        dice.append(tuple(dict.fromkeys(die)))
    return tuple(dice)


def _merge_copies(pieces: Iterable[Piece], grid: Grid) -> tuple[tuple[Piece, ...], dict[str, str]]:
    """Merges pieces that have the same shape and colour into one piece with more copies.

    It returns the merged pieces, and for each original name the name of the merged piece.
    """
    merged: dict[object, Piece] = {}
    names = {}
    for piece in pieces:
        colour = (piece.tint,) if piece.tint else colours_in_name(piece.name)
        # A piece that may lie only in certain places is never merged, so its key is its name.
        key = piece.name if piece.only else (piece.orient, colour, frozenset(piece.poses(grid)))
        if first := merged.get(key):
            high = None if first.high is None or piece.high is None else first.high + piece.high
            merged[key] = first._replace(low=first.low + piece.low, high=high)
        names[piece.name] = merged.setdefault(key, piece).name
    return tuple(merged.values()), names


def _groups(value: object, pieces: Iterable[Piece]) -> list[list[tuple[str, int | None]]]:
    """Reads `together` as lists of names and numbers of copies, where None means any number.

    A group that is given as a list of names has all the copies of each.
    """
    most = {piece.name: piece.high for piece in pieces}
    if not isinstance(value, list | tuple) or any(isinstance(name, str) for name in value):
        value = [value]
    groups = []
    for group in value:
        if isinstance(group, Mapping):
            counts = toml.table(group)
        else:
            counts = dict.fromkeys(toml.names(group))
        members = []
        for name, count in counts.items():
            name = toml.match_name(name, most, "piece")
            high = most[name]
            number = high if count is None else toml.count(count)
            members.append((name, number if high is None else min(number or 0, high)))
        groups.append(members)
    return groups


def merge_groups(
    groups: Iterable[Iterable[tuple[str, int | None]]],
    merged: Iterable[Piece],
    names: Mapping[str, str],
) -> tuple[PieceGroup, ...]:
    """Returns the groups in terms of the merged pieces. A count of None means all copies.

    `names` maps each name in the groups to the name of its merged piece.
    """
    most = {piece.name: math.inf if piece.high is None else piece.high for piece in merged}
    found = []
    for group in groups:
        copies: dict[str, Any] = defaultdict(int)
        for name, count in group:
            copies[names[name]] += math.inf if count is None else count
        found.append({name: n if n < most[name] else None for name, n in copies.items() if n})
    return tuple(filter(None, found))


def _conditions(
    entries: Mapping[str, Any], names: Mapping[str, str]
) -> tuple[frozenset[tuple[str, str]], frozenset[str]]:
    """Returns the pairs of pieces that must stay apart, and those that must touch the rim."""
    copies = defaultdict(list)  # the names of the pieces from which each merged piece was made
    for name, first in names.items():
        copies[first].append(name)

    def pieces_in(listed: object) -> list[str]:
        if isinstance(listed, str) and listed not in names and toml.plain(listed) == "all":
            return list(names)
        return [n if n in names else toml.match_name(n, names, "piece") for n in toml.names(listed)]

    rim = set(pieces_in(entries.get("rim", [])))
    groups = entries.get("apart", [])
    if isinstance(groups, str):
        # Each name is listed twice, so that copies of the same piece are kept apart too.
        if toml.choice(entries, "apart", ("twins", "all"), "") == "twins":
            groups = [same * 2 for same in copies.values()]
        else:
            groups = [list(names) * 2]
    elif not isinstance(groups, list | tuple) or any(isinstance(g, str) for g in groups):
        groups = [groups]
    apart: set[tuple[str, str]] = set()
    for group in map(pieces_in, groups):
        if len(group) < 2:
            raise InputError('apart: list two or more pieces, such as ["L", "T"] or ["L", "L"]')
        limits.require(len(apart) + len(group) ** 2, limits.COUNT, "pairs of pieces to keep apart")
        apart.update(permutations(group, 2))
    # Merged copies cannot be told apart, so a condition must hold for all of them or for none.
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
