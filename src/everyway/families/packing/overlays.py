"""Reads the pictures in a packing's file that are laid over the picture of a board or a piece.

The key `at` shows where one piece lies, and `placed` shows several pieces by their names. The keys
`colours` and `labels` give a letter or a word to each cell. A move that a user types is read here
too, because it can be a picture like `at`.

A *mark* is the character or the word at one position of a picture. White space can be layout or can
stand for gaps, so a picture may have several *readings* (see grammar.py). A *slip* is input that is
well formed but looks like a mistake. A variable `slip` holds its error message, or "" for none.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain, pairwise, product
from typing import Any

from everyway.families.grammar import (
    Picture,
    RowFields,
    only_reading,
    readings,
    without_style,
    words_in,
)
from everyway.families.marks import Marks, position
from everyway.families.packing.shapes import (
    GAPS,
    DrawnShape,
    cell_pictures,
    cells_in,
    is_list_of_cells,
    listed_cells,
    pictures_on,
    shape_of_cells,
)
from everyway.families.packing.spec import Placement, Spec
from everyway.families.toml import match_name, texts
from everyway.grids.grid import Cell, Grid, bounds
from everyway.pictures.colours import is_colour_name
from everyway.support.cancelling import cancellable
from everyway.support.errors import InputError, brief, errors_at
from everyway.support.text import characters, json_text

_COLOUR_GAPS = "._-·・"
NO_COLOUR = _COLOUR_GAPS + "#?"  # A cell may also keep the mark that it has on the board.


def read_at(value: object, grid: Grid, name: str, board: DrawnShape) -> Collection[Cell]:
    """Returns the cells of a piece in the board's coordinates. They may lie off the board."""
    if is_list_of_cells(value):
        return listed_cells(value, grid, on=board)
    pictures = cell_pictures(value, grid, name, board.picture)
    return _laid_over(pictures, lambda picture: cells_in(picture, grid, name), board, board.marks)


def read_colours(
    value: object, grid: Grid, shape: DrawnShape, cells: Collection[Cell]
) -> tuple[Marks, str]:
    """Returns the colours of the cells, and a complaint if the picture looks like a mistake."""
    pictures = pictures_on(value, grid, _COLOUR_GAPS, shape.picture)
    words = (word for text in texts(value) for word in words_in(text))
    slip = ""
    if word := next((word for word in words if len(word) > 2 and is_colour_name(word)), None):
        slip = (
            f"{word!r} could name a colour, or give a letter to each of {len(word)} cells; write "
            f'{word[0]!r} for one cell of that colour, colour = "{word}" to draw a piece in it, or '
            f'separate all the letters, as in "{",".join(word)}"'
        )
    marks = _laid_over(pictures, lambda picture: _drawn(picture, grid, NO_COLOUR), shape, cells)
    drawn = pictures[0].fields(grid.dimensions)
    hashes = {cell for cell, mark in drawn.items() if mark == "#"}
    # If no two '#' touch, they could be the dark squares of a chessboard as well as plain cells.
    if hashes and marks and all(hashes.isdisjoint(grid.sides(cell)) for cell in hashes):
        raise InputError(
            "'#' could be a colour or none; write a letter for a colour, or '.' for none"
        )
    if stray := [cell for cell in marks if cell not in cells]:
        raise InputError(slip or f"there is a colour at {list(min(stray))}, but no cell")
    return {cell: characters(mark.lower())[0] for cell, mark in marks.items()}, slip


def read_placed(
    value: object, grid: Grid, board: DrawnShape, names: Collection[str]
) -> dict[Cell, tuple[str, str]]:
    """Returns, for each cell that a piece covers, the mark there and the name of the piece."""
    if value == "":
        return {}
    # Names are compared without their style, which is a full-width or emoji form of a character.
    plain = {without_style(name): name for name in names}
    gaps = "".join(mark for mark in GAPS + "#?" if mark not in plain)
    words = words_in(without_style(" ".join(texts(value))).casefold())
    # If a name of several characters occurs, each cell has a word. Otherwise it has one character.
    if any(len(characters(name)) > 1 and name.casefold() in words for name in plain):
        found, slip = _words_on(texts(value), board, needs_all_rows=True)
        if slip:
            raise InputError(slip)
        unstyled = {cell: without_style(word) for cell, word in found.items()}
        marks: Marks = {cell: word for cell, word in unstyled.items() if word.strip(gaps)}
    else:
        pictures = pictures_on(value, grid, gaps, board.picture)
        # A challenge card, which shows a puzzle's starting position, is often copied without its
        # empty rows. Claiming many blank lines above it makes `_shifts` try it at every height.
        pictures = [picture._replace(above=board.height + 1) for picture in pictures]
        marks = _laid_over(
            pictures,
            lambda picture: _drawn(picture, grid, gaps),
            board,
            board.marks,
            why="it does not draw the whole board, and fits in several places",
            corner=(*bounds(board.marks)[1][:-2], board.height - 1, board.width - 1),
        )
    if stray := marks.keys() - board.marks.keys():
        raise InputError(f"{position(min(stray))}: the board has no cell there")
    pieces = {}
    for cell, mark in marks.items():
        if mark not in pieces:
            with errors_at(position(cell)):
                pieces[mark] = plain[match_name(mark, plain, "piece")]
    return {cell: (mark, pieces[mark]) for cell, mark in marks.items()}


def _drawn(picture: Picture, grid: Grid, gaps: str) -> Marks:
    """Returns the picture's marks, apart from those that stand for gaps."""
    return {cell: m for cell, m in picture.fields(grid.dimensions).items() if m not in gaps}


def _laid_over(
    pictures: Sequence[Picture],
    marks_of: Callable[[Picture], Marks],
    shape: DrawnShape,
    cells: Collection[Cell],
    **advice: Any,
) -> Marks:
    """Returns the marks of the one reading that puts every mark on one of the cells.

    If several readings do, the picture is refused, and `advice` goes to `only_reading` for the
    message. If none does, the first is returned, so that the caller can name a stray mark.
    """

    def moved(marks: Marks, down: int, right: int) -> Iterator[Cell]:
        return ((*cell[:-2], cell[-2] + down, cell[-1] + right) for cell in marks)

    fitting = (
        dict(zip(moved(marks, *shift), marks.values(), strict=True))
        for picture in pictures
        if (marks := marks_of(picture))
        for shift in cancellable(_shifts(picture, shape))
        if all(map(cells.__contains__, moved(marks, *shift)))
    )
    first = next(fitting, None)
    if first is None:
        return marks_of(pictures[0])
    return only_reading(chain([first], fitting), **advice)


def _shifts(picture: Picture, shape: DrawnShape) -> Iterator[tuple[int, int]]:
    """Yields each offset `(down, right)` at which the picture may be meant to lie on the shape.

    Reading a picture removes its margins: `above` blank lines, and an indentation of which `loose`
    characters may be gaps. Where these differ from the shape's margins, they may have been meant as
    empty rows or columns, so the picture may move by up to that much.
    """
    spare_rows = shape.height - picture.height
    spare_columns = shape.width - picture.width
    beneath = shape.picture
    downs = [0]
    rights = [0]
    if picture.above != beneath.above:
        downs += range(1, min(picture.above, spare_rows) + 1)
    if picture.loose and picture.indent != beneath.indent:
        rights += range(1, min(picture.loose, spare_columns) + 1)
        # If blanks pad all rows to the same length, the rows end at the shape's right edge.
        length, *others = {len(row) for row in picture.rows}
        if not others and picture.width < length and shape.width - length in rights:
            rights = [shape.width - length]
    # A picture that is larger than the shape may include the margins that were removed from the
    # shape's picture, so it may also move up or left.
    downs += range(max(spare_rows, -beneath.above), 0)
    rights += range(max(spare_columns, -beneath.loose), 0)
    return product(downs, rights)


def read_labels(layers: Sequence[str], board: DrawnShape) -> tuple[Marks, str]:
    """Returns the labels of the cells, and a complaint if they may be meant for other cells."""
    labels, slip = _words_on(layers, board)
    if len(set(labels.values())) < len(labels):
        twice = next(a for a, b in pairwise(sorted(labels.values())) if a == b)
        raise InputError(f"two cells have the label {twice!r}")
    return labels, slip


def _words_on(
    layers: Sequence[str], board: DrawnShape, *, needs_all_rows: bool = False
) -> tuple[Marks, str]:
    """Returns the word on each cell that has one, and a complaint if a row has two readings.

    The rows of words are matched in order with those rows of the board that have cells.
    """
    # A cell's last coordinate is its column, so the other coordinates identify its row.
    rows: dict[Cell, list[Cell]] = defaultdict(list)
    for cell in sorted(board.marks) if layers else ():
        rows[cell[:-1]].append(cell)
    # The last reading is the one that keeps blank lines and blank fields.
    picture = readings(layers[0] if len(layers) == 1 else "\n".join(layers), ".", words=True)[-1]
    lines = [words for words in picture.rows if any(words)]
    is_table = min(map(len, picture.rows), default=0) > 1  # Then an empty row is a row too.
    if is_table and len(lines) < len(rows):
        lines = picture.rows
    # Rows may be left out at the end, unless a blank line may stand for one of them.
    needs_all_rows |= picture.above > 0 or len(lines) < len(picture.rows)
    if len(lines) > len(rows) or (0 < len(lines) < len(rows) and needs_all_rows):
        fault = f"there are {len(lines)} rows of words for {len(rows)} rows of cells"
        raise InputError(f"{fault}; write '.' for each cell that has no word")
    labels: dict[Cell, str] = {}
    slip = ""
    for number, (words, cells) in enumerate(zip(lines, rows.values(), strict=False), 1):
        first, *others = _pairings(words, cells, number) if any(words) else [{}]
        labels |= first
        other = next((pairing for pairing in others if pairing != first), None)
        if other and not slip:
            columns = [(*cells[0][:-1], column) for column in range(cells[-1][-1] + 1)]
            both = (" ".join(way.get(c, ".") for c in columns) for way in (first, other))
            fault = f"the words of row {number} could skip the gaps of the board, or not"
            slip = f"{fault}; write that row as {' or '.join(map(json_text, both))}"
    return labels, slip


def _pairings(words: RowFields, cells: Sequence[Cell], number: int) -> list[dict[Cell, str]]:
    """Returns the ways to match a row of words with a row of cells. `number` is for the message.

    Three ways are tried: one word for each cell, ignoring blank fields; one field for each cell,
    blank or not; and one field for each column of the board, including the columns with no cell.
    """
    positions = [(*cells[0][:-1], column) for column in range(len(words))]
    pairings = [(cells, [word for word in words if word]), (cells, words), (positions, words)]
    found = [
        {spot: word for spot, word in zip(spots, given, strict=True) if word not in (".", "")}
        for spots, given in pairings
        if len(spots) == len(given) >= len(cells)
    ]
    if found := [named for named in found if named.keys() <= set(cells)]:
        return found
    raise InputError(f"row {number} has {sum(map(bool, words))} words for {len(cells)} cells")


def parse_move(spec: Spec, move: object) -> Placement:
    """Reads a placement from cells, as "T 0,3 1,2 1,3 2,3", or a picture, as "T=.#./###"."""
    if isinstance(move, Placement):
        return move
    text = str(move).strip()
    names = [piece.name for piece in spec.pieces]
    if listed := re.fullmatch(r"(.+?)((?:[\s:=]+\d{1,9}(?:,\d{1,9}){1,2})+)", text):
        cells = [tuple(map(int, cell.split(","))) for cell in re.findall(r"[\d,]+", listed[2])]
        return Placement(match_name(listed[1], names, "piece"), frozenset(cells))
    name, equals, picture = text.rpartition("=")
    if not equals:
        raise InputError(
            f"cannot read {brief(text)}; write 'T 0,3 1,2 1,3 2,3' or 'T=...#/..##/...#'"
        )
    name = match_name(name.strip(), names, "piece")
    drawn = read_at(picture.split("|"), spec.grid, name, shape_of_cells(spec.cells))
    return Placement(name, frozenset(drawn))
