"""Reads a sliding puzzle from the table of its file."""

import string
from collections.abc import Iterator, Mapping
from typing import Any

from everyway.families import toml
from everyway.families.marks import position
from everyway.games.game import bound_on_moves
from everyway.games.sliding.boards import HOW, read_board
from everyway.games.sliding.doors import with_doors
from everyway.games.sliding.puzzle import Sliding
from everyway.games.sliding.rush_hour import read_rush_hour
from everyway.games.sliding.spec import (
    EMPTY,
    METRICS,
    TILES_ADVICE,
    WALL,
    SlidingSpec,
    form,
    mark_of,
    tile_names,
)
from everyway.grids.grid import Cell, Shape
from everyway.grids.square import SQUARE
from everyway.support.errors import InputError, brief, errors_at, unknown

_DRAWING_KEYS = ["start", "goal", "metric", "lengthwise", "tiles"]
_KEYS = [*toml.COMMON_KEYS, *_DRAWING_KEYS, "rush_hour", "doors", "most_moves"]
# Other programs and people draw these marks for an empty cell or a wall. Here they would be pieces.
_LIKE_EMPTY = {*"0_-o?□◻⬜○", "00", "--", "__"}
_LIKE_WALL = {*"xX×■█◼⬛▓▒🧱"}


def read(data: Mapping[str, Any]) -> Sliding:
    entries = toml.table(data, _KEYS)
    if "rush_hour" not in entries:
        spec = _drawn(entries)
    elif replaced := [key for key in _DRAWING_KEYS if key in entries]:
        raise InputError(f"{replaced[0]}: `rush_hour` replaces this key, so leave one of them out")
    else:
        with errors_at("rush_hour"):
            spec = read_rush_hour(entries["rush_hour"])
    with errors_at("doors"):
        puzzle = Sliding(with_doors(spec, entries.get("doors", {})))
    with errors_at("most_moves"):
        most = entries.get("most_moves")
        puzzle.most_moves = bound_on_moves(None if most is None else toml.count(most, None))
    toml.read_common(entries, puzzle)
    if "start" in entries:
        with errors_at("start"):
            toml.refuse_slips([*_slips(spec)], data, puzzle)
    return puzzle


def _drawn(entries: Mapping[str, Any]) -> SlidingSpec:
    """Reads a puzzle whose start and goal are pictures."""
    metric = toml.choice(entries, "metric", METRICS, "piece")
    tiles = _flag(entries, "tiles")
    pictures = {key: toml.required(entries, key) for key in ("start", "goal")}
    with errors_at("start"):
        size, start = read_board(pictures["start"])
        walls = frozenset(start.pop(WALL, ()))
        if not start:
            raise InputError("there is no piece")
        if not tiles:
            _require_joined(start, size)
    with errors_at("goal"):
        goal_size, goal = read_board(pictures["goal"], start)
        if goal_size != size:
            shapes = ["x".join(map(str, sides)) for sides in (goal_size, size)]
            raise InputError(
                f"it is {shapes[0]} and the start is {shapes[1]}; draw the whole board"
            )
        _check_goal(goal, start, walls, tiles)
    if tiles:
        start, goal = _as_tiles(start, start), _as_tiles(goal, start)
    return SlidingSpec(size, walls, start, goal, metric, _flag(entries, "lengthwise"), tiles)


def _as_tiles(marked: Mapping[str, Shape], start: Mapping[str, Shape]) -> dict[str, Shape]:
    """Makes a piece of each cell, in reading order."""
    names = {
        cell: name
        for mark, cells in marked.items()
        for cell, name in zip(cells, tile_names(mark, start[mark]), strict=False)
    }
    return {names[cell]: (cell,) for cell in sorted(names)}


def _flag(entries: Mapping[str, Any], key: str) -> bool:
    value = entries.get(key, False)
    if (word := toml.plain(str(value))) not in ("true", "false", "yes", "no"):
        raise InputError(f"{key}: must be true or false, not {brief(value)}")
    return word in ("true", "yes")


def _require_joined(pieces: Mapping[str, Shape], size: tuple[int, int]) -> None:
    for name, cells in pieces.items():
        joined = SQUARE.region(cells[0], set(cells))
        if apart := [cell for cell in cells if cell not in joined]:
            advice = f"give each piece its own mark or, {TILES_ADVICE}"
            advice = HOW if name in _LIKE_EMPTY | _LIKE_WALL else advice
            advice = "separate rows with '/'" if size[0] == 1 else advice
            fault = f"the {brief(name)} here is not joined to the one at {position(cells[0])}"
            raise InputError(f"{position(apart[0])}: {fault}; {advice}")


def _check_goal(
    goal: dict[str, Shape], start: Mapping[str, Shape], walls: frozenset[Cell], tiles: bool
) -> None:
    """Checks the goal against the start, and removes any walls that it draws."""
    if stray := [cell for cell in goal.pop(WALL, ()) if cell not in walls]:
        raise InputError(f"{position(stray[0])}: the start has no wall here")
    if not goal:
        raise InputError("it names no piece; draw each that must stand in a certain place")
    for name, cells in goal.items():
        with errors_at(position(cells[0])):
            if name not in start and name in _LIKE_EMPTY:
                raise InputError(f"unknown piece {brief(name)}; draw any other cell as {EMPTY!r}")
            if name not in start:
                raise unknown("piece", name, start)
            if tiles and len(cells) > len(start[name]):
                fault = (
                    f"it has {len(cells)} tiles {brief(name)}, and the start has {len(start[name])}"
                )
                raise InputError(fault)
            if not tiles and form(cells) != form(start[name]):
                fault = "has another shape than in the start, and a piece neither bends nor turns"
                raise InputError(f"{brief(name)} {fault}; {TILES_ADVICE}")
            if not walls.isdisjoint(cells):
                raise InputError(f"{brief(name)} lies on a wall")


def _slips(spec: SlidingSpec) -> Iterator[str]:
    """Yields a message for each likely mistake, such as a piece that was meant as an empty cell."""
    start, goal = _by_mark(spec.start), _by_mark(spec.goal)
    if not spec.empty:
        # The last number of a numbered board is a customary name for its blank.
        suspects = start.keys() & (_LIKE_EMPTY | _LIKE_WALL | {str(len(spec.cells))})
        suspect = f", and {min(suspects)!r} would be a piece" if suspects else ""
        yield f"no cell is empty{suspect}; {HOW}"
    if spec.size in ((1, 9), (1, 16), (1, 25), (1, 36)):
        yield "this could be a square board; put '/' between its rows, or end the one row with '#'"
    others = start.keys() - _LIKE_EMPTY - _LIKE_WALL
    # These marks are ordinary pieces if there are other digits, or the letters just before them.
    has_peers = {
        "o": "n" in others,
        "0": any(map(str.isdecimal, others)),
        "00": any(map(str.isdecimal, others)),
        "x": {"v", "w"} <= others,
        "X": {"V", "W"} <= others,
    }
    for mark, cells in start.items():
        is_like_wall = mark in _LIKE_WALL or mark in {*string.punctuation}
        stays = goal.get(mark, cells) == cells
        if (mark in _LIKE_EMPTY or (is_like_wall and stays)) and not has_peers.get(mark):
            fault = f"{mark!r} could be a piece, an empty cell or a wall"
            yield f"{position(cells[0])}: {fault}; {HOW}, or give the piece another letter"


def _by_mark(pieces: Mapping[str, Shape]) -> dict[str, list[Cell]]:
    marked: dict[str, list[Cell]] = {}
    for name, cells in pieces.items():
        marked.setdefault(mark_of(name), []).extend(cells)
    return marked
