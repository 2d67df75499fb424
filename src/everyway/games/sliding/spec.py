"""A sliding puzzle as plain data, which its system and its rules share."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from everyway.grids.grid import Cell, Shape

#: What counts as one move: a step of one cell, a straight slide, or any route of one piece.
METRICS = ("step", "straight", "piece")
DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
EMPTY = "."
WALL = "#"
TILES_ADVICE = "if each cell is a tile of its own, add `tiles = true`"


class BlockMove(NamedTuple):
    """A move: the piece ends up this many rows further down, and columns further right."""

    piece: str
    rows: int
    columns: int

    def __str__(self) -> str:
        words = [self.piece]
        for name, (down, right) in DIRECTIONS.items():
            if (cells := down * self.rows + right * self.columns) > 0:
                words.append(name if cells == 1 else f"{name} {cells}")
        return " ".join(words)


class SlidingSpec(NamedTuple):
    """The board, start and goal of a sliding puzzle. A piece is given as its sorted cells."""

    size: tuple[int, int]
    walls: frozenset[Cell]
    start: Mapping[str, Shape]
    goal: Mapping[str, Shape]
    metric: str
    lengthwise: bool  # a bar moves only along its length, as in Rush Hour
    tiles: bool = False  # each cell of the pictures is a piece
    doors: Mapping[str, Shape] = {}  # for some marks, the cells that only their pieces may enter

    @property
    def cells(self) -> list[Cell]:
        """The cells that are not walls, in reading order."""
        rows, columns = map(range, self.size)
        return [(r, c) for r in rows for c in columns if (r, c) not in self.walls]

    @property
    def empty(self) -> int:
        """How many cells no piece covers."""
        return len(self.cells) - sum(map(len, self.start.values()))

    @property
    def has_words(self) -> bool:
        """Whether some mark has several characters."""
        return any(len(mark_of(name)) > 1 for name in self.start)

    def kinds(self) -> dict[str, str]:
        """Maps each piece to the first of its copies."""
        named = set(map(mark_of, self.goal))
        first: dict[object, str] = {}
        kinds = {}
        for name, cells in self.start.items():
            mark = mark_of(name)
            likeness = mark if mark in named else (form(cells), self.doors.get(mark))
            kinds[name] = first.setdefault(likeness, name)
        return kinds

    def room(self, piece: str) -> frozenset[Cell]:
        """Returns the cells that the piece may enter."""
        shut = {cell for cells in self.doors.values() for cell in cells}
        return frozenset(self.cells) - shut.difference(self.doors.get(mark_of(piece), ()))

    def directions(self, piece: str) -> list[Cell]:
        """Returns the steps of one cell that the piece may take, as `(rows, columns)`."""
        rows, columns = ({*axis} for axis in zip(*self.start[piece], strict=True))
        up, down, left, right = DIRECTIONS.values()
        if self.lengthwise and (len(rows) == 1) != (len(columns) == 1):
            return [left, right] if len(rows) == 1 else [up, down]
        return [up, down, left, right]

    def picture(self, pieces: Mapping[str, Iterable[Cell]]) -> list[str]:
        """The rows of a picture as a file has it."""
        marks = {cell: mark_of(name) for name, cells in pieces.items() for cell in cells}
        marks |= dict.fromkeys(self.walls, WALL)
        gap = " " if self.has_words else ""
        rows, columns = map(range, self.size)
        return [gap.join(marks.get((r, c), EMPTY) for c in columns) for r in rows]


def mark_of(piece: str) -> str:
    """Returns the mark with which the piece is drawn. No mark has the wall's character in it."""
    return piece.partition(WALL)[0]


def tile_names(mark: str, tiles: Collection[Cell]) -> list[str]:
    """Returns the names of the tiles that have this mark at the start."""
    return [f"{mark}{WALL}{n}" for n in range(1, len(tiles) + 1)] if len(tiles) > 1 else [mark]


def shifted(cells: Iterable[Cell], rows: int, columns: int) -> Shape:
    return tuple([(row + rows, column + columns) for row, column in cells])


def form(cells: Shape) -> Shape:
    """Returns the cells moved so that the first is at (0, 0), which is equal for equal shapes."""
    return shifted(cells, -cells[0][0], -cells[0][1])
