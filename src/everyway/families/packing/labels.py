"""Reads the labels of a board's cells, such as a calendar's dates, and the dice that pick some."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

from everyway.families import toml
from everyway.families.alignment import Drawing
from everyway.families.picture_parser import Picture, Row
from everyway.modelling.grids import Cell
from everyway.support.errors import InputError, place


def read_labels(texts: Sequence[str], board: Drawing) -> tuple[dict[Cell, str], list[str]]:
    """The labels, and any doubts about them."""
    labels, doubts = words_on(texts, board)
    if len(set(labels.values())) < len(labels):
        twice = next(a for a, b in pairwise(sorted(labels.values())) if a == b)
        raise InputError(f"two cells have the label {twice!r}")
    return labels, doubts


def words_on(texts: Sequence[str], board: Drawing) -> tuple[dict[Cell, str], list[str]]:
    """The word on each cell that has one, and any doubts.

    A row has one word for each of its cells, or for each position. The word '.' is none.
    """
    if not texts:
        return {}, []
    rows: dict[Cell, list[Cell]] = defaultdict(list)
    for cell in sorted(board.marks):
        rows[cell[:-1]].append(cell)
    picture, doubts = Picture("\n".join(texts), ".", words=True), []
    separated = picture.fields
    lines = separated[0] if separated else [line.split() for line in picture.lines]
    filled = [words for words in lines if any(words)]
    if len(filled) > len(rows):
        raise InputError(f"there are {len(filled)} rows of words for {len(rows)} rows of cells")
    if 0 < len(filled) < len(rows) and (picture.margins.above or not all(map(any, lines))):
        above = picture.margins.rows_above - board.margins.rows_above
        if separated and min(map(len, lines)) > 1 and 0 <= above <= len(rows) - len(lines):
            filled = [[]] * above + lines  # a table, whose empty rows are rows too
        else:
            doubts.append("its blank lines were left out; write '.' for each cell with none")
    labels: dict[Cell, str] = {}
    for number, (words, cells) in enumerate(zip(filled, rows.values(), strict=False), 1):
        if any(words):
            first, *others = _readings(words, cells, number)
            labels |= first
            if any(other != first for other in others):
                doubts.append(f"the words of row {number} were given to its cells, none to gaps")
    return labels, doubts


def _readings(words: Row, cells: Sequence[Cell], number: int) -> list[dict[Cell, str]]:
    """The ways to give the words of one row to its cells, the likeliest first."""
    positions = [(*cells[0][:-1], column) for column in range(len(words))]
    pairings = [(cells, [word for word in words if word]), (cells, words), (positions, words)]
    found = [
        {spot: word for spot, word in zip(spots, given, strict=True) if word not in (".", "")}
        for spots, given in pairings
        if len(spots) == len(given) >= len(cells)
    ]
    if found := [named for named in found if named.keys() <= set(cells)]:
        return found
    raise InputError(f"row {number} has {len(words)} words for {len(cells)} cells")


def read_dice(value: object, labels: Collection[str]) -> tuple[tuple[str, ...], ...]:
    """The labels of each die: a string or an array for each, or a line of one string.

    A label that a die has on several faces counts once.
    """
    if isinstance(value, str):
        value = [line for line in re.split(r"[/\n]", value) if line.strip()]
    if not isinstance(value, list | tuple):
        raise InputError('expected groups of labels, such as ["A1 A2", "B1 B2"]')
    if value and not labels:
        raise InputError("the board has no labels")
    dice: list[tuple[str, ...]] = []
    die_of, known = dict[str, int](), set(labels)
    for number, faces in enumerate(value, 1):
        with place(f"die {number}"):
            words = re.findall(r"[^\s,;、，]+", " ".join(toml.texts(faces)))
            own = [w if w in known else toml.match_name(w, labels, "label") for w in words]
            if not own:
                raise InputError("it has no label")
            for label in own:
                if die_of.setdefault(label, number) != number:
                    raise InputError(f"the label {label!r} is on die {die_of[label]} too")
        dice.append(tuple(dict.fromkeys(own)))
    return tuple(dice)
