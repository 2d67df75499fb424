"""Reads a Neighbours puzzle from the table of its file."""

import re
from collections.abc import Mapping
from typing import Any

from everyway.families import toml
from everyway.families.neighbours import notation
from everyway.families.neighbours.puzzle import Neighbours
from everyway.families.neighbours.spec import ADJACENCIES, NeighboursSpec
from everyway.support import limits
from everyway.support.errors import InputError, errors_at

_KEYS = (*toml.COMMON_KEYS, "adjacency", "board", "marbles")


def read(data: Mapping[str, Any]) -> Neighbours:
    """Returns the puzzle that the table of a file describes."""
    entries = toml.table(data, _KEYS)
    adjacency = toml.choice(entries, "adjacency", ADJACENCIES, "king")
    picture, listed = toml.required(entries, "board"), toml.required(entries, "marbles")
    marbles = read_marbles(listed)
    with errors_at("board"):
        holes, size = notation.read_board(picture, marbles)
    puzzle = Neighbours(NeighboursSpec(holes, marbles, adjacency, size))
    toml.read_common(entries, puzzle)
    with errors_at("board"):
        toml.refuse_slips([*notation.strange_colours(puzzle.spec)], data, puzzle)
    return puzzle


def read_marbles(value: object) -> dict[str, int]:
    """Returns the number of marbles of each colour."""
    spelling: dict[str, str] = {}  # each colour as it was typed, by its folded name
    marbles = {}
    with errors_at("marbles"):
        listed = toml.table(value)
        if not listed:
            raise InputError("there are none")
        limits.require(len(listed), limits.COLOURS, "colours")
    for name, count in listed.items():
        with errors_at(f"marbles.{name}"):
            if toml.plain(name) in _KEYS:
                raise InputError("the puzzle's own keys must stand above [marbles]")
            folded = notation.fold(name)
            if folded in notation.NO_HOLE or re.search(r"[\s,;/]", name):
                raise InputError("a colour is one word")
            if folded in spelling:
                raise InputError(f"this is the colour {spelling[folded]!r} again")
            spelling[folded] = name
            marbles[name] = toml.count(count)
    return marbles
