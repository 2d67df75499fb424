"""Reads a Neighbours puzzle from the table of its file."""

import re
from collections.abc import Mapping
from typing import Any

from everyway.families import toml
from everyway.families.neighbours import board
from everyway.families.neighbours.puzzle import Neighbours
from everyway.families.neighbours.spec import Spec
from everyway.support import limits
from everyway.support.errors import InputError, place


def read(data: Mapping[str, Any]) -> Neighbours:
    """The puzzle that the table of a file describes."""
    entries = toml.table(data, [*toml.COMMON_KEYS, "adjacency", "board", "marbles"])
    adjacency = toml.choice(entries, "adjacency", ("king", "rook"), "king")
    picture, listed = toml.required(entries, "board"), toml.required(entries, "marbles")
    spelling: dict[str, str] = {}
    marbles = {}
    with place("marbles"):
        listed = toml.table(listed)
        if not listed:
            raise InputError("there are none")
        limits.require(len(listed), limits.COLOURS, "colours")
    for name, count in listed.items():
        with place(f"marbles.{name}"):
            if toml.plain(name) in ("adjacency", "board"):
                raise InputError("the puzzle's own keys must stand above [marbles]")
            if board.fold(name) in board.NO_HOLE or re.search(r"[\s,;/]", name):
                raise InputError("a colour is one word")
            if board.fold(name) in spelling:
                raise InputError(f"this is the colour {spelling[board.fold(name)]!r} again")
            spelling[board.fold(name)] = name
            marbles[name] = toml.count(count)
    with place("board"):
        holes, size, doubts = board.read(picture, marbles)
    puzzle = Neighbours(Spec(holes, marbles, adjacency, size))
    puzzle.notes = [f"board: {doubt}" for doubt in doubts]
    toml.read_common(entries, puzzle)
    return puzzle
