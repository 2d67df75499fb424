"""What the pictures of a packing mean: boards, pieces and colours."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import groupby, pairwise, product
from operator import itemgetter
from typing import Any

from everyway.families.alignment import Drawing, readings
from everyway.families.packing import marks
from everyway.families.packing.labels import words_on
from everyway.families.packing.spec import Placement, Spec
from everyway.families.picture_parser import Layers, Picture, without_end, without_style
from everyway.families.toml import match_name, texts
from everyway.modelling.grids import HEX, TRIANGLE, Cell, Grid, bounds, box_size, into_picture
from everyway.modelling.spheres import SPHERE
from everyway.pictures.colours import is_colour_name
from everyway.support import limits
from everyway.support.errors import InputError, brief, place
from everyway.support.text import characters

Marks = dict[Cell, str]

_SIZE = re.compile(r"\s*(\d{1,30})\s*[x×*]\s*(\d{1,30})(?:\s*[x×*]\s*(\d{1,30}))?\s*", re.I)
_NO_COLOUR = "._-·・"
_AS_SEPARATORS = "the spaces were read as separators, not as gaps; draw a gap as '.'"


class Reader:
    """Reads the pictures of one file, and keeps notes on any that had two readings."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._doubts: dict[str, list[str]] = defaultdict(list)  # each with its places
        # Pictures whose spaces could be separators or gaps, and whether each is just "# #".
        self._spaced: dict[str, bool] = {}
        self._is_spaced = False  # some picture surely has spaces as separators

    def notes(self) -> list[str]:
        """Call it last: one picture with spaces between its cells tells how to read the others."""
        if self._spaced and all(self._spaced.values()) and not self._is_spaced:
            raise InputError(
                f"{next(iter(self._spaced))}: '# #' could be two cells side by side or two with "
                "a gap; write '##' or '#.#'"
            )
        places = {text: own[: limits.NOTES] for text, own in self._doubts.items()}
        return [f"{', '.join(own)}: {text}" for text, own in places.items()]

    def doubt(self, where: str, *texts: str) -> None:
        """Keeps each text for a note on this place in the file."""
        for text in texts:
            if where not in self._doubts[text][-1:]:
                self._doubts[text].append(where)

    def board(self, value: object) -> Drawing:
        """Each cell's mark is '#', or '?' if it may stay empty."""
        board = self._size(value, "board") or self._cells(value, "board", None)
        if self.grid is SPHERE and _is_askew(board.marks):
            self.doubt(
                "board",
                "its layers were read as lying askew; draw a pyramid from the bottom up, with "
                'each layer at the top left, as ["###/###/###", "##/##", "#"]',
            )
        return board

    def shape(self, value: object, where: str, name: str) -> Drawing:
        """The cells of a piece, from a picture or from a size such as 2x3."""
        return self._size(value, where) or self._cells(value, where, name)

    def placed(self, value: object, where: str, name: str, board: Drawing) -> Collection[Cell]:
        """Cells in the board's coordinates. They may lie off it."""
        drawing = self._cells(value, where, name, on_board=True)
        found = readings(drawing, board, board.marks)
        indent = drawing.margins.indent
        indented = " " in indent and indent != board.margins.indent
        if indented and not drawing.draws_gaps and len({x for _, x in found}) > 1:
            raise InputError(
                "the leading spaces could be indentation or empty cells; draw those as '.'"
            )
        return self._likeliest(found, where) or drawing.marks

    def colours(self, value: object, where: str, frame: Drawing, cells: Collection[Cell]) -> Marks:
        """The colour of each cell that has one, lined up with the frame's picture."""
        picture = self._picture(value, _NO_COLOUR)
        drawing = self._drawing(picture, where, _NO_COLOUR)
        coloured = self._likeliest(readings(drawing, frame, cells), where)
        if drawing.pitch == 2 and frame.pitch == 1 and not picture.draws_gaps:
            unspaced = self._drawing(picture, where, _NO_COLOUR, spaced=False)
            if others := readings(unspaced, frame, cells):
                if coloured:
                    self.doubt(where, _AS_SEPARATORS)
                else:
                    coloured = self._likeliest(others, where)
        words = [word for line in picture.lines for word in line.split()]
        word = next((word for word in words if len(word) > 2 and is_colour_name(word)), None)
        advice = f"{word!r} was read as a colour for each of its letters; colours are drawn"
        if not coloured and drawing.marks:
            stray = min(drawing.marks.keys() - set(cells), default=min(drawing.marks))
            raise InputError(
                f"there is a colour at {list(stray)}, but no cell"
                + (f"; {advice} as a picture" if word else "")
            )
        if word:
            self.doubt(where, f"{advice} as a picture, and say where a piece may lie")
        return {c: characters(mark.lower())[0] for c, mark in coloured.items() if mark not in "#?"}

    def letters(
        self, value: object, board: Drawing, names: Collection[str]
    ) -> dict[Cell, tuple[str, str]]:
        """The mark on each cell that a piece covers, and the piece that it names."""
        plain = {without_style(name): name for name in names}
        gaps = "".join(mark for mark in marks.UNCOVERED if mark not in plain)
        if _has_words(value, plain):
            words, doubts = words_on(texts(value), board)
            self.doubt("placed", *doubts)
            found = {cell: without_style(word) for cell, word in words.items()}
            found = {cell: word for cell, word in found.items() if word.strip(gaps)}
        else:
            drawing = self._drawing(self._picture(value, gaps), "placed", gaps)
            found = self._likeliest(readings(drawing, board, board.marks), "placed")
            if drawing.marks and not found:
                stray = min(drawing.marks.keys() - board.marks.keys(), default=min(drawing.marks))
                raise InputError(f"{marks.position(stray)}: the board has no cell there")
            if found and drawing.height < board.height:
                self.doubt("placed", "it has fewer rows than the board, and was read from the top")
        pieces = {}
        for cell, mark in found.items():
            if mark not in pieces:
                with place(marks.position(cell)):
                    pieces[mark] = plain[match_name(mark, plain, "piece")]
        return {cell: (mark, pieces[mark]) for cell, mark in found.items()}

    def _likeliest(self, found: Mapping[tuple[int, int], Marks], where: str) -> Marks:
        """The first of the readings, with a doubt if the others differ from it."""
        (rows, columns), first = next(iter(found.items()), ((0, 0), {}))
        if first and any(y != rows for y, _ in found):
            reading = "as rows" if rows > 0 else "as no rows"
            self.doubt(where, f"blank lines on top were read {reading}; draw an empty row as '.'")
        if first and any(x != columns for _, x in found):
            reading = "gaps" if columns > 0 else "indentation"
            self.doubt(where, f"leading spaces or tabs were read as {reading}; draw gaps as '.'")
        return first

    def _size(self, value: object, where: str) -> Drawing | None:
        """The cells of a size such as 5x8, or None if the value is no size."""
        match = isinstance(value, str) and _SIZE.fullmatch(without_style(value))
        if not match:
            return None
        sizes = [int(size) for size in match.groups() if size]
        if len(sizes) > self.grid.dimensions:
            raise InputError(f'{brief(value)} has three sizes, which needs grid = "cube"')
        limits.require(math.prod(sizes), limits.CELLS, "cells")
        if 0 in sizes:
            raise InputError(f"{brief(value)} has no cells")
        if self.grid is SPHERE and len(sizes) == 3 and sizes[0] > 1:
            self.doubt(where, f"{value!r} was read as a stack of equal layers, which leans")
        if self.grid is HEX:
            self.doubt(where, f"{value!r} was read as a parallelogram of hexagons")
            return frame_of([(y, 2 * x + y) for y, x in product(*map(range, sizes))])
        return frame_of([*product(*map(range, [1] * (self.grid.dimensions - len(sizes)) + sizes))])

    def _cells(
        self, value: object, where: str, name: str | None, on_board: bool = False
    ) -> Drawing:
        """A piece has a name, and the board has none."""
        if isinstance(value, list | tuple) and any(isinstance(v, list | tuple) for v in value):
            drawing = frame_of(self._listed(value, where, movable=bool(name) and not on_board))
        else:
            picture = self._picture(value, marks.gaps_in(value, name))
            drawn = self._drawing(picture, where, "")
            cells, doubts = marks.cells_among(drawn.marks, name, self.grid)
            self.doubt(where, *doubts)
            drawing = drawn._replace(marks=cells)
            self._is_spaced |= drawing.pitch == 2 and picture.draws_gaps
            if drawing.pitch == 2 and not picture.draws_gaps:
                self.doubt(where, _AS_SEPARATORS)
                self._spaced[where] = [len(line.strip()) for line in picture.lines] == [3]
            if self.grid is TRIANGLE and not on_board:
                drawing = self._pointing(drawing, where)
        limits.require(len(drawing.marks), limits.CELLS, "cells")
        if self.grid is HEX and len({sum(cell) % 2 for cell in drawing.marks}) > 1:
            raise InputError(
                "hexagons stand on every second column, and each row is offset by one from the "
                "next, as in '#.#/.#.'"
            )
        return drawing

    def _listed(self, value: Sequence[Any], where: str, movable: bool) -> list[Cell]:
        """Cells by their coordinates, as in JSON."""
        form = "[layer, row, column]" if self.grid.dimensions == 3 else "[row, column]"
        advice = f'a cell is {form}, and rows of 1 and 0 are written as text, "11/10"'
        for cell in value:
            whole = isinstance(cell, list | tuple) and all(type(x) is int for x in cell)
            if not whole or not 2 <= len(cell) == len(value[0]) <= self.grid.dimensions:
                raise InputError(f"cannot read the cell {brief(cell)}; {advice}")
        cells = [(0, *cell)[-self.grid.dimensions :] for cell in value]
        if len(set(cells)) < len(cells):
            twice = next(a for a, b in pairwise(sorted(cells)) if a == b)
            raise InputError(f"the cell {list(twice)} is listed twice; {advice}")
        if all(any(cell) and set(cell) <= {0, 1} for cell in cells):
            self.doubt(where, f"the lists were read as cells, not as rows; {advice}")
        if min(bounds(cells)[0]) < 0:
            if not movable:
                raise InputError("a cell has a negative coordinate, and they count from 0")
            cells = into_picture(self.grid, cells)
        area = math.prod(last + 1 for last in bounds(cells)[1])
        limits.require(area, limits.PICTURE_AREA, "positions in a picture")
        return cells

    def _picture(self, value: object, gaps: str) -> Picture:
        """The value as a picture with as many layers as the grid allows."""
        picture = Picture(value, gaps)
        if self.grid.dimensions == 2 and len(picture.layers) > 1:
            raise InputError(
                'an array of pictures is a stack of layers, which needs grid = "cube"; '
                "separate the rows of one picture with '/'"
            )
        if self.grid.dimensions == 3 and any(re.search(r"\n *\n", t.strip()) for t in texts(value)):
            raise InputError(
                "a blank line could be an empty row or the start of a layer; write an empty row "
                "as '.', and layers as an array of pictures"
            )
        return picture

    def _drawing(self, picture: Picture, where: str, gaps: str, spaced: bool = True) -> Drawing:
        """Each mark but the gaps."""
        pitch = 1
        if layers := picture.fields:
            layers = self._single(layers)
        else:
            pitch = 2 if spaced and self.grid is not HEX and picture.is_spaced else 1
            layers = picture.marks(pitch)
            if spaced and pitch == 1 and self.grid is not HEX:
                picture.doubt_spaces_as_gaps()
        self.doubt(where, *picture.doubts)
        rows = [row for layer in layers for row in layer]
        lengths = {len(row) for row in rows if any(row)}
        return Drawing(
            {
                (layer, y, x)[-self.grid.dimensions :]: mark
                for layer, lines in enumerate(layers)
                for y, row in enumerate(lines)
                for x, mark in enumerate(row)
                if mark and mark not in gaps
            },
            height=max(map(len, layers), default=0),
            width=max((len(without_end(row)) for row in rows), default=0),
            margins=picture.margins,
            pitch=pitch,
            draws_gaps=picture.draws_gaps,
            padded_width=min(lengths) if _is_padded(rows, lengths) else None,
        )

    def _single(self, layers: Layers) -> Layers:
        """Separated fields, of which each must be one mark."""
        for row in (row for layer in layers for row in layer):
            if long := [field for field in row if len(characters(field)) > 1]:
                raise InputError(
                    f"{brief(long[0])} stands between separators, where one cell should; "
                    "separate rows with '/'"
                )
        return layers

    def _pointing(self, drawing: Drawing, where: str) -> Drawing:
        """The triangles with their margins, where those decide the way that they point."""
        margins, blanks = drawing.margins, len(drawing.margins.indent)
        if drawing.is_only_indented:
            blanks = 0
        elif margins.indent.count(" ") % 2 and not drawing.draws_gaps:
            raise InputError(
                "the leading spaces could be indentation or gaps, which decides the way that "
                "the triangles point; draw gaps as '.', or remove the spaces"
            )
        # Empty rows that are full of tabs come from a spreadsheet, and then so do leading tabs.
        pasted = "\t" in margins.indent and margins.rows_above + margins.rows_below > 0
        rows, columns = margins.rows_above, max(blanks - margins.closing, 0) if pasted else 0
        if (rows + columns) % 2:
            y, x = rows % 2, columns % 2
            drawing = drawing._replace(
                marks={(a + y, b + x): mark for (a, b), mark in drawing.marks.items()},
                height=drawing.height + y,
                width=drawing.width + x,
                margins=margins._replace(
                    above=margins.above - y, rows_above=rows - y, indent=margins.indent[x:]
                ),
            )
        # Two triangles one above the other share an edge only if the upper one points up.
        stacked = [(y + x) % 2 for y, x in drawing.marks if (y + 1, x) in drawing.marks]
        if (margins.above > rows or blanks) and 2 * sum(stacked) >= len(stacked):
            self.doubt(
                where,
                "blank lines on top and leading spaces or tabs were left out, which decides the "
                "way that the triangles point; draw gaps as '.', or remove them",
            )
        return drawing


def _has_words(value: Any, names: Collection[str]) -> bool:
    """Whether a piece's name of several letters stands in the picture as a word."""
    words = re.findall(r'[^\s/,;|"]+', without_style(" ".join(texts(value))).casefold())
    return not {name.casefold() for name in names if len(characters(name)) > 1}.isdisjoint(words)


def _is_askew(cells: Collection[Cell]) -> bool:
    """Whether some layer of balls is a rectangle one smaller than the next, and is not centred."""
    layers = [[*own] for _, own in groupby(sorted(cells), itemgetter(0))]
    for lower, upper in pairwise(layers):
        (_, *below), (_, *above) = box_size(lower), box_size(upper)
        are_full = (math.prod(below), math.prod(above)) == (len(lower), len(upper))
        growth = {b - a for a, b in zip(below, above, strict=True)}
        shift = {b - a for a, b in zip(lower[0][1:], upper[0][1:], strict=True)}
        if are_full and growth in ({-1}, {1}) and shift != ({0} if growth == {-1} else {-1}):
            return True
    return False


def _is_padded(rows: Sequence[Sequence[str]], lengths: Collection[int]) -> bool:
    """Whether the rows were brought to one length with blanks at their ends."""
    return len(lengths) == 1 and any(any(row) and not row[-1] for row in rows)


def frame_of(cells: Collection[Cell]) -> Drawing:
    """Cells that were given in no picture, as one that others can be lined up with."""
    *_, rows, columns = bounds(cells)[1]
    return Drawing(dict.fromkeys(cells, "#"), rows + 1, columns + 1)


def parse_move(spec: Spec, note: Callable[[str], None], move: object) -> Placement:
    """A placement from its cells, as "T 0,3 1,2 1,3 2,3", or a picture, as "T=...#/..##/...#"."""
    if isinstance(move, Placement):
        return move
    text, names = str(move).strip(), [piece.name for piece in spec.pieces]
    if listed := re.fullmatch(r"(.+?)((?:[\s:=]+\d{1,9}(?:,\d{1,9}){1,2})+)", text):
        cells = [tuple(map(int, cell.split(","))) for cell in re.findall(r"[\d,]+", listed[2])]
        return Placement(match_name(listed[1], names, "piece"), frozenset(cells))
    name, equals, picture = text.rpartition("=")
    if not equals:
        raise InputError(
            f"cannot read {brief(text)}; write 'T 0,3 1,2 1,3 2,3' or 'T=...#/..##/...#'"
        )
    name, reader = match_name(name.strip(), names, "piece"), Reader(spec.grid)
    drawn = reader.placed(picture.split("|"), text, name, frame_of(spec.cells))
    for doubt in reader.notes():
        note(doubt)
    return Placement(name, frozenset(drawn))
