"""A packing puzzle as data: all that its model and its rules have in common."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from everyway.grids.grid import Cell, Grid, Motion, Shape
from everyway.solids.slides import Group

Region = frozenset[Cell]
Paint = tuple[str | None, ...]  # a colour, or none, for each cell of a shape

MAXIMISED = ("pieces", "cells")


class Placement(NamedTuple):
    """A piece lying on cells. It is the label of a variable, and also a move."""

    piece: str
    cells: Region

    def __str__(self) -> str:
        cells = " ".join(",".join(map(str, cell)) for cell in sorted(self.cells))
        return f"{self.piece} {cells}"


class Piece(NamedTuple):
    """A shape with how often and how it may be laid."""

    name: str
    cells: Shape
    low: int = 1
    high: int | None = 1  # None: any number
    orient: str = "free"
    colours: Mapping[Cell, str] = {}
    only: tuple[Region, ...] | None = None  # where it may lie, if not wherever it fits
    tint: str | None = None  # its colour in pictures, as #rrggbb, if its name is not to say
    copy_of: str = ""  # the piece from whose copies it was taken, to be placed in advance

    @property
    def given(self) -> bool:
        """Whether it is placed in advance."""
        return self.only is not None and len(self.only) == 1 and self.low == 1

    @property
    def kind(self) -> str:
        """The name that it shares with its copies."""
        return self.copy_of or self.name

    def poses(self, grid: Grid) -> set[tuple[Shape, Paint]]:
        """Each way that it may be turned, with its colours turned along."""
        if not self.colours:
            return {
                (shape, (None,) * len(shape))
                for shape in grid.orientations(self.cells, self.orient)
            }
        paint, poses = [self.colours.get(cell) for cell in self.cells], set()
        for cells in grid.turned(self.cells, self.orient):
            turned = sorted(zip(cells, paint, strict=True))
            poses.add((tuple(cell for cell, _ in turned), tuple(colour for _, colour in turned)))
        return poses


class Spec(NamedTuple):
    grid: Grid
    cells: Region
    pieces: tuple[Piece, ...]
    optional: Region = frozenset()  # cells that may stay empty
    colours: Mapping[Cell, str] = {}
    labels: Mapping[Cell, str] = {}
    opened: Mapping[Cell, str] = {}  # labelled cells taken off the board
    matches: frozenset[tuple[str, str]] | None = None  # (piece, board) colours; None: equal ones
    apart: frozenset[tuple[str, str]] = frozenset()  # pieces that share no edge, in both orders
    rim: frozenset[str] = frozenset()  # pieces that must touch the rim
    groups: tuple[Group, ...] = ()  # pieces that need not come apart
    maximise: str = ""  # one of MAXIMISED, if only the fullest packings count
    dice: tuple[tuple[str, ...], ...] = ()  # groups of labels, of which one each stays uncovered

    def worth(self, piece: Piece) -> int:
        """What one copy of the piece adds to the number that is maximised."""
        return len(piece.cells) if self.maximise == "cells" else 1

    def most(self, piece: Piece) -> int:
        """The most copies of the piece that its count and the board's size allow."""
        room = max(len(self.cells) // len(piece.cells), piece.low)
        return room if piece.high is None else min(piece.high, room)

    def may_lie(self, colour: str | None, cell: Cell) -> bool:
        """Whether a piece's cell of this colour may lie on this cell of the board."""
        below = self.colours.get(cell)
        return colour is None or below is None or self.match(colour, below)

    def match(self, colour: str, below: str) -> bool:
        """Whether a piece's colour may lie on this colour of the board."""
        return colour == below if self.matches is None else (colour, below) in self.matches

    def board_motions(self) -> Iterator[tuple[Motion, dict[Cell, Cell]]]:
        """The symmetries of the board with its marks and colours, and where they take its cells."""
        cells = sorted(self.cells)
        marks = {cell: (cell in self.optional, self.colours.get(cell)) for cell in cells}
        for motion, moved in self.grid.symmetries(cells):
            if all(marks[cell] == marks[image] for cell, image in moved.items()):
                yield motion, moved

    def given(self) -> list[Placement]:
        """The pieces placed in advance."""
        return [Placement(p.name, p.only[0]) for p in self.pieces if p.given and p.only]

    def rim_cells(self) -> Region:
        """The cells with a side that borders no cell of the board."""
        return frozenset(c for c in self.cells if not self.cells.issuperset(self.grid.sides(c)))
