"""Describes a packing puzzle as plain data, from which both its model and its rules are made."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from everyway.grids.grid import Cell, Grid, Motion, Shape

Region = frozenset[Cell]
Paint = tuple[str | None, ...]  # a colour, or none, for each cell of a shape

#: Pieces that need not come apart: the number of copies of each, by name. None means all copies.
PieceGroup = Mapping[str, int | None]

MAXIMISED = ("pieces", "cells")  # the values of the key `maximise`


class Placement(NamedTuple):
    """A piece lying on certain cells. It is the label of a variable, and also a move."""

    piece: str
    cells: Region

    def __str__(self) -> str:
        cells = " ".join(",".join(map(str, cell)) for cell in sorted(self.cells))
        return f"{self.piece} {cells}"


class Piece(NamedTuple):
    """A kind of piece: its shape, how many copies are used, and how they may be turned."""

    name: str
    cells: Shape
    low: int = 1  # the fewest copies
    high: int | None = 1  # the most copies, or None for any number
    orient: str = "free"  # "free" to rotate and mirror it, "rotate", or "fixed"
    colours: Mapping[Cell, str] = {}  # the colours of its cells, which must match the board's
    only: tuple[Region, ...] | None = None  # the only places where it may lie, if it is restricted
    tint: str | None = None  # its colour in pictures as #rrggbb, which overrides any in its name
    copy_of: str = ""  # for one copy that is placed in advance, the piece that it is from

    @property
    def given(self) -> bool:
        """Whether it is placed in advance."""
        return self.only is not None and len(self.only) == 1 and self.low == 1

    @property
    def kind(self) -> str:
        """The name that it shares with its copies."""
        return self.copy_of or self.name

    def poses(self, grid: Grid) -> set[tuple[Shape, Paint]]:
        """Returns each way that the piece may be turned, as a shape and its cells' colours."""
        paint = [*map(self.colours.get, self.cells)]
        poses = set()
        for cells in grid.turned(self.cells, self.orient):
            shape, colours = zip(*sorted(zip(cells, paint, strict=True)), strict=True)
            poses.add((shape, colours))
        return poses

    def moved_to(self, cells: Iterable[Cell]) -> "Piece":
        """Returns the piece with these cells in place of its own, each keeping its colour."""
        image = dict(zip(self.cells, cells, strict=True))
        colours = {image[cell]: colour for cell, colour in self.colours.items()}
        return self._replace(cells=tuple(image.values()), colours=colours)


class Spec(NamedTuple):
    """The whole description of a packing puzzle: its board, its pieces and its conditions."""

    grid: Grid
    cells: Region
    pieces: tuple[Piece, ...]
    optional: Region = frozenset()  # cells that may stay empty
    colours: Mapping[Cell, str] = {}
    labels: Mapping[Cell, str] = {}
    opened: Mapping[Cell, str] = {}  # labelled cells that stay uncovered, and are not in `cells`
    # The pairs of a piece's colour and a board's colour that match, or None if equal colours do.
    matches: frozenset[tuple[str, str]] | None = None
    apart: frozenset[tuple[str, str]] = frozenset()  # pieces that share no edge, in both orders
    rim: frozenset[str] = frozenset()  # pieces that must touch the rim
    groups: tuple[PieceGroup, ...] = ()  # pieces that need not come apart
    maximise: str = ""  # one of MAXIMISED, if only the fullest packings count
    dice: tuple[tuple[str, ...], ...] = ()  # groups of labels, of which one each stays uncovered

    @property
    def required(self) -> Region:
        """The cells that must be covered."""
        return self.cells - self.optional

    @property
    def has_ranges(self) -> bool:
        """Whether some piece has a range of counts, and not one fixed count."""
        return any(piece.low != piece.high for piece in self.pieces)

    @property
    def least_area(self) -> int:
        """The area of the copies that must be laid."""
        return sum(piece.low * len(piece.cells) for piece in self.pieces)

    @property
    def piece_paints(self) -> set[str]:
        """The colours that the pieces' cells have."""
        return {colour for piece in self.pieces for colour in piece.colours.values()}

    def worth(self, piece: Piece) -> int:
        """Returns what one copy of the piece adds to the number that is maximised."""
        return len(piece.cells) if self.maximise == "cells" else 1

    def most(self, piece: Piece) -> int:
        """Returns the most copies of the piece that its count and the board's size allow."""
        room = max(len(self.cells) // len(piece.cells), piece.low)
        return room if piece.high is None else min(piece.high, room)

    def may_lie(self, colour: str | None, cell: Cell) -> bool:
        """Returns whether a piece's cell of this colour may lie on this cell of the board."""
        below = self.colours.get(cell)
        return colour is None or below is None or self.match(colour, below)

    def suits(self, paint: Iterable[str | None], cells: Iterable[Cell]) -> bool:
        """Returns whether each of a piece's colours may lie on the corresponding cell."""
        return all(map(self.may_lie, paint, cells))

    def match(self, colour: str, below: str) -> bool:
        """Returns whether a piece's colour may lie on this colour of the board."""
        return colour == below if self.matches is None else (colour, below) in self.matches

    def board_motions(self) -> Iterator[tuple[Motion, dict[Cell, Cell]]]:
        """Yields each symmetry of the board that keeps its colours and its optional cells.

        Each comes as a motion and the image of every cell.
        """
        cells = sorted(self.cells)
        marks = {cell: (cell in self.optional, self.colours.get(cell)) for cell in cells}
        for motion, moved in self.grid.symmetries(cells):
            if all(marks[cell] == marks[image] for cell, image in moved.items()):
                yield motion, moved

    def given(self) -> list[Placement]:
        """Returns the pieces that are placed in advance."""
        return [Placement(p.name, p.only[0]) for p in self.pieces if p.given and p.only]

    def rim_cells(self) -> Region:
        """Returns the cells that have a side with no cell of the board beyond it."""
        return frozenset(c for c in self.cells if not self.cells.issuperset(self.grid.sides(c)))
