"""Reads a sliding puzzle from the table of its file."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from everyway.families import toml
from everyway.families.picture_parser import Picture, Row, without_end
from everyway.families.sliding.puzzle import Sliding
from everyway.families.sliding.spec import EMPTY, METRICS, WALL, Spec, form
from everyway.modelling.games.game import bound_on_moves
from everyway.modelling.grids import SQUARE, Cell, Shape
from everyway.support import limits
from everyway.support.errors import InputError, brief, place, unknown
from everyway.support.graphs import reachable
from everyway.support.text import characters, plural

_KEYS = [*toml.COMMON_KEYS, "start", "goal", "metric", "lengthwise", "most_moves"]
_DOTS = dict.fromkeys("·・", EMPTY)
# What other programs and people draw for an empty cell or a wall, and what would here be a piece.
_LIKE_EMPTY, _LIKE_WALL = {*"0_-o*?□"}, {*"xX■█"}
_HOW = f"draw an empty cell as {EMPTY!r}, and a wall as {WALL!r}"


def read(data: Mapping[str, Any]) -> Sliding:
    """The puzzle that the table of a file describes."""
    entries, notes = toml.table(data, _KEYS), list[str]()
    metric = toml.choice(entries, "metric", METRICS, "piece")
    pictures = {key: toml.required(entries, key) for key in ("start", "goal")}
    with place("start"):
        size, start = _marks(pictures["start"], "start", notes)
        walls = frozenset(start.pop(WALL, ()))
        _check_start(start)
    with place("goal"):
        own_size, goal = _marks(pictures["goal"], "goal", notes)
        if own_size != size:
            shapes = ["x".join(map(str, own)) for own in (own_size, size)]
            raise InputError(
                f"it is {shapes[0]} and the start is {shapes[1]}; draw the whole board"
            )
        _check_goal(goal, start, walls)
    spec = Spec(size, walls, start, goal, metric, _flag(entries, "lengthwise"))
    with place("start"):
        notes += [f"start: {doubt}" for doubt in _doubts(spec)]
    puzzle = Sliding(spec)
    with place("most_moves"):
        most = entries.get("most_moves")
        puzzle.most_moves = bound_on_moves(None if most is None else toml.count(most, None))
    puzzle.notes = notes
    toml.read_common(entries, puzzle)
    return puzzle


def _flag(entries: Mapping[str, Any], key: str) -> bool:
    value = entries.get(key, False)
    if (word := toml.plain(str(value))) not in ("true", "false", "yes", "no"):
        raise InputError(f"{key}: must be true or false, not {brief(value)}")
    return word in ("true", "yes")


def _marks(value: object, key: str, notes: list[str]) -> tuple[tuple[int, int], dict[str, Shape]]:
    """The size of a picture, and the cells of each mark but the empty one."""
    rows, doubts = _rows(value)
    notes += [f"{key}: {doubt}" for doubt in doubts]
    if not any(map(any, rows)):
        raise InputError("the picture is empty")
    limits.require(sum(map(len, rows)), limits.HOLES, "cells")
    marks = defaultdict[str, list[Cell]](list)
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            lengths = f"row {y + 1} has {plural(len(row), 'cell')}, and row 1 has {len(rows[0])}"
            raise InputError(f"{lengths}; {_HOW}")
        for x, mark in enumerate(row):
            if not mark:
                raise InputError(f"row {y + 1}, column {x + 1} is blank; {_HOW}")
            marks[_DOTS.get(mark, mark)].append((y, x))
    marks.pop(EMPTY, None)
    return (len(rows), len(rows[0])), {mark: tuple(cells) for mark, cells in marks.items()}


def _rows(value: object) -> tuple[list[Row], list[str]]:
    """A cell is a character; or a word, such as the tile 15, if each row has as many of those."""
    if isinstance(value, list | tuple) and value and all(isinstance(row, str) for row in value):
        value = "\n".join(value)  # a board has no layers, so these are its rows
    picture = Picture(value, EMPTY)
    if picture.fields:
        rows = picture.fields[0]
    else:
        words = [line.split() for line in picture.lines if line.strip()]
        is_spaced = len({len(row) for row in words}) == 1 and len(words[0]) > 1
        rows = words if is_spaced and _are_cells(words) else picture.marks()[0]
    # Every cell is drawn, so a blank line or a last blank field is no part of the board.
    doubts = [doubt for doubt in picture.doubts if "blank lines" not in doubt]
    return [without_end(row) for row in rows if any(row)], doubts


def _are_cells(words: list[Row]) -> bool:
    """Whether each word is one mark or a number, and not several cells beside a blank."""
    return all(word.isdecimal() or len(characters(word)) == 1 for row in words for word in row)


def _check_start(pieces: Mapping[str, Shape]) -> None:
    if not pieces:
        raise InputError("there is no piece")
    for name, cells in pieces.items():
        if len(name) > 1 and (EMPTY in name or WALL in name or len(name.split()) > 1):
            raise InputError(f"{brief(name)} stands where one cell should; separate rows with '/'")
        joined = {*reachable(cells[0], lambda c: set(SQUARE.sides(c)).intersection(cells))}  # noqa: B023
        if apart := [cell for cell in cells if cell not in joined]:
            advice = _HOW if name in _LIKE_EMPTY | _LIKE_WALL else "give each piece its own mark"
            fault = f"the {brief(name)} here is not joined to the one at {_where(cells[0])}"
            raise InputError(f"{_where(apart[0])}: {fault}; {advice}")


def _check_goal(goal: dict[str, Shape], start: Mapping[str, Shape], walls: frozenset[Cell]) -> None:
    """It may draw the walls or leave them out. They are taken out of it here."""
    if stray := [cell for cell in goal.pop(WALL, ()) if cell not in walls]:
        raise InputError(f"{_where(stray[0])}: the start has no wall here")
    if not goal:
        raise InputError("it names no piece; draw each that must stand in a certain place")
    for name, cells in goal.items():
        with place(_where(cells[0])):
            if name not in start and name in _LIKE_EMPTY:
                raise InputError(f"unknown piece {brief(name)}; draw any other cell as {EMPTY!r}")
            if name not in start:
                raise unknown("piece", name, start)
            if form(cells) != form(start[name]):
                fault = "has another shape than in the start, and a piece neither bends nor turns"
                raise InputError(f"{brief(name)} {fault}")
            if not walls.isdisjoint(cells):
                raise InputError(f"{brief(name)} lies on a wall")


def _doubts(spec: Spec) -> list[str]:
    """Notes on pieces that may be meant as empty cells or walls. Without an empty cell, one is."""
    blanks = sorted(_LIKE_EMPTY.intersection(spec.start))
    if blanks and not spec.empty:
        raise InputError(f"no cell is empty, and {blanks[0]!r} would be a piece; {_HOW}")
    lone = [name for name, cells in spec.start.items() if len(cells) == 1 and name not in spec.goal]
    walls = _LIKE_WALL.intersection(lone if spec.lengthwise else ())
    # Where other pieces have small letters or digits too, an o or a 0 is just one of them.
    others = spec.start.keys() - _LIKE_EMPTY
    odd = [
        mark
        for mark in blanks
        if not any(o.islower() if mark == "o" else mark == "0" and o.isdecimal() for o in others)
    ]
    return [f"{mark!r} was read as a piece; {_HOW}" for mark in [*odd, *sorted(walls)]]


def _where(cell: Cell) -> str:
    return f"row {cell[0] + 1}, column {cell[1] + 1}"
