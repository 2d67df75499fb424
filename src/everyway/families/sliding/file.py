"""Reads a sliding puzzle from the table of its file."""

from collections.abc import Mapping
from typing import Any

from everyway.families import toml
from everyway.families.sliding import picture_reader
from everyway.families.sliding.picture_reader import HOW, where
from everyway.families.sliding.puzzle import Sliding
from everyway.families.sliding.spec import EMPTY, METRICS, WALL, Spec, form
from everyway.modelling.games.game import bound_on_moves
from everyway.modelling.grids import SQUARE, Cell, Shape
from everyway.support.errors import InputError, brief, place, unknown

_KEYS = [*toml.COMMON_KEYS, "start", "goal", "metric", "lengthwise", "most_moves"]
# What other programs and people draw for an empty cell or a wall, and what would here be a piece.
_LIKE_EMPTY, _LIKE_WALL = {*"0_-o*?□◻⬜○", "--", "__"}, {*"xX×■█◼⬛▓▒🧱"}


def read(data: Mapping[str, Any]) -> Sliding:
    """The puzzle that the table of a file describes."""
    entries = toml.table(data, _KEYS)
    metric = toml.choice(entries, "metric", METRICS, "piece")
    pictures = {key: toml.required(entries, key) for key in ("start", "goal")}
    with place("start"):
        size, start, start_doubts = picture_reader.read(pictures["start"])
        walls = frozenset(start.pop(WALL, ()))
        _check_start(start, size, len(walls))
    with place("goal"):
        own_size, goal, goal_doubts = picture_reader.read(pictures["goal"])
        if own_size != size:
            shapes = ["x".join(map(str, own)) for own in (own_size, size)]
            raise InputError(
                f"it is {shapes[0]} and the start is {shapes[1]}; draw the whole board"
            )
        _check_goal(goal, start, walls)
    spec = Spec(size, walls, start, goal, metric, _flag(entries, "lengthwise"))
    puzzle = Sliding(spec)
    with place("most_moves"):
        most = entries.get("most_moves")
        puzzle.most_moves = bound_on_moves(None if most is None else toml.count(most, None))
    doubts = {"start": [*start_doubts, *_doubts(spec)], "goal": goal_doubts}
    puzzle.notes = [f"{key}: {doubt}" for key, own in doubts.items() for doubt in own]
    toml.read_common(entries, puzzle)
    return puzzle


def _flag(entries: Mapping[str, Any], key: str) -> bool:
    value = entries.get(key, False)
    if (word := toml.plain(str(value))) not in ("true", "false", "yes", "no"):
        raise InputError(f"{key}: must be true or false, not {brief(value)}")
    return word in ("true", "yes")


def _check_start(pieces: Mapping[str, Shape], size: tuple[int, int], walls: int) -> None:
    if not pieces:
        raise InputError("there is no piece")
    # The last number of a numbered board is a customary name for its blank.
    blanks = pieces.keys() & (_LIKE_EMPTY | {"x", "X", "00", str(area := size[0] * size[1])})
    if blanks and area == walls + sum(map(len, pieces.values())):
        raise InputError(f"no cell is empty, and {min(blanks)!r} would be a piece; {HOW}")
    for name, cells in pieces.items():
        joined = SQUARE.region(cells[0], set(cells))
        if apart := [cell for cell in cells if cell not in joined]:
            advice = HOW if name in _LIKE_EMPTY | _LIKE_WALL else "give each piece its own mark"
            advice = "separate rows with '/'" if size[0] == 1 else advice
            fault = f"the {brief(name)} here is not joined to the one at {where(cells[0])}"
            raise InputError(f"{where(apart[0])}: {fault}; {advice}")


def _check_goal(goal: dict[str, Shape], start: Mapping[str, Shape], walls: frozenset[Cell]) -> None:
    """It may draw the walls or leave them out. They are taken out of it here."""
    if stray := [cell for cell in goal.pop(WALL, ()) if cell not in walls]:
        raise InputError(f"{where(stray[0])}: the start has no wall here")
    if not goal:
        raise InputError("it names no piece; draw each that must stand in a certain place")
    for name, cells in goal.items():
        with place(where(cells[0])):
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
    """Notes on pieces that may be meant as empty cells or as walls."""
    others = spec.start.keys() - _LIKE_EMPTY - _LIKE_WALL
    # Where other pieces have small letters or digits too, an o or a 0 is just one of them.
    among_peers = {"o": any(map(str.islower, others)), "0": any(map(str.isdecimal, others))}
    odd = [mark for mark in spec.start if mark in _LIKE_EMPTY and not among_peers.get(mark)]
    stays = [mark for mark, cells in spec.start.items() if spec.goal.get(mark, cells) == cells]
    odd += [mark for mark in stays if mark in _LIKE_WALL]
    doubts = [f"{mark!r} was read as a piece; {HOW}" for mark in odd]
    return doubts if spec.empty else [*doubts, f"no cell is empty; {HOW}"]
