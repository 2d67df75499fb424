"""Reads a Neighbours puzzle from the table of its file, and writes one."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from textwrap import dedent
from typing import Any

from everyway import limits
from everyway.errors import InputError, brief, unknown
from everyway.families import table
from everyway.families.neighbours.puzzle import Neighbours
from everyway.families.neighbours.spec import Spec
from everyway.files import place
from everyway.geometry import Cell
from everyway.text import pad, width

_NO_HOLE = (".", "-", "_", "・", "·", "", " ")


def read(data: Mapping[str, Any]) -> Neighbours:
    entries = table.table(data, [*table.COMMON_KEYS, "adjacency", "board", "marbles"])
    adjacency = table.choice(entries, "adjacency", ("king", "rook"), "king")
    picture, listed = table.required(entries, "board"), table.required(entries, "marbles")
    spelling: dict[str, str] = {}  # a colour keeps the first spelling that it was given
    marbles = {}
    with place("marbles"):
        listed = table.table(listed)
        if not listed:
            raise InputError("there are none")
        limits.require(len(listed), limits.COLOURS, "colours")
    for name, count in listed.items():
        with place(f"marbles.{name}"):
            if table.plain(name) in ("adjacency", "board"):
                raise InputError("the puzzle's own keys must stand above [marbles]")
            if name in _NO_HOLE or re.search(r"[\s,;/]", name):
                raise InputError("a colour is one word")
            if fold(name) in spelling:
                raise InputError(f"this is the colour {spelling[fold(name)]!r} again")
            spelling[fold(name)] = name
            marbles[name] = table.count(count)
    with place("board"):
        rows = _rows(picture, spelling)
        holes: dict[Cell, str] = {
            (row, column): spelling.setdefault(fold(word), word)
            for row, words in enumerate(rows)
            for column, word in enumerate(words)
            if word not in _NO_HOLE
        }
        if not holes:
            raise InputError("there are no holes")
        size = len(rows), max(map(len, rows))
        limits.require(len(holes), limits.HOLES, "holes")
        limits.require(size[0] * size[1], limits.CELLS, "positions in the picture")
        limits.require(len(spelling), limits.COLOURS, "colours")
    puzzle = Neighbours(Spec(holes, marbles, adjacency, size))
    hints = {name: str(unknown("colour", name, marbles)) for name in spelling.values()}
    puzzle.notes = [
        f"board: no marble has the colour {name!r}; {hint[hint.index('did you mean') :]}"
        for name, hint in hints.items()
        if name not in marbles and "did you mean" in hint
    ]
    table.read_common(entries, puzzle)
    return puzzle


def fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _rows(picture: object, colours: Collection[str]) -> list[list[str]]:
    if not isinstance(picture, str):
        raise InputError(f"a board is text in quotes, not {brief(picture)}")
    text = unicodedata.normalize("NFC", picture).replace("\r\n", "\n").replace("\u3000", " ")
    text = re.sub(r" */ *\n?", "\n", dedent(text).strip("\n"))
    lines = [line.rstrip() for line in text.rstrip().split("\n")]
    if any(re.search("[,;、，]", line) for line in lines):
        rows = [
            re.split(r"\s*[,;、，]\s*|\s+", line.strip(" \t").rstrip(",;、，")) for line in lines
        ]
        return _aligned(lines, rows)
    words = [word for line in lines for word in line.split()]
    # One character a hole, unless the words themselves are colours.
    if any(len(word) > 1 and fold(word) in colours for word in words) or all(
        len(word) == 1 for word in words
    ):
        return _aligned(lines, [line.split() for line in lines])
    if all(len(colour) == 1 for colour in colours):
        if len(words) > sum(map(bool, lines)):
            raise InputError(
                "this could be words, or one character a hole with spaces for gaps; write gaps "
                "as '.', and name colours as the marbles do"
            )
        return [list(line) for line in lines]
    if len(words) == sum(map(bool, lines)):
        raise InputError(
            "each row could be one colour or one character a hole, as none of it is a marble's "
            "colour; separate holes with spaces, and name colours as the marbles do"
        )
    return _aligned(lines, [line.split() for line in lines])


def _aligned(lines: list[str], rows: list[list[str]]) -> list[list[str]]:
    """Words are placed by counting them, so a short row must not look as if it stood elsewhere."""
    longest = max(map(len, rows))
    margin = min(
        len(line) - len(line.lstrip())
        for line, r in zip(lines, rows, strict=True)
        if len(r) == longest
    )
    single = all(len(word) == 1 for row in rows for word in row)
    for number, (line, row) in enumerate(zip(lines, rows, strict=True), 1):
        indented = len(line) - len(line.lstrip()) > margin
        if line and len(row) < longest and (indented or (single and "   " in line.strip())):
            raise InputError(
                f"row {number} is short, and its spaces could be padding or missing holes; "
                "write '.' where there is no hole"
            )
    return rows


def to_toml(puzzle: Neighbours) -> str:
    spec = puzzle.spec
    columns = max(map(width, spec.holes.values()))
    rows = [
        " ".join(pad(spec.holes.get((row, x), "."), columns) for x in range(spec.size[1])).rstrip()
        for row in range(spec.size[0])
    ]
    if spec.size[1] == 1:
        rows = [f"{row}," for row in rows]  # or a word could pass for a row of letters
    lines = [f"adjacency = {table.quoted(spec.adjacency)}", f"board = {table.block(rows)}"]
    lines += ["\n[marbles]", *(f"{table.key(name)} = {n}" for name, n in spec.marbles.items())]
    return table.document(puzzle, lines)
