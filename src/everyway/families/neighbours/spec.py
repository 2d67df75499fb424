"""A Neighbours puzzle as data: all that its models and its rules have in common."""

from collections.abc import Mapping
from typing import NamedTuple

from everyway.grids.grid import Cell

ADJACENCIES = ("king", "rook")  # with the diagonal neighbours, and without them


class Drop(NamedTuple):
    """A move, which puts a marble into a hole. It is also the label of a shown variable."""

    row: int
    column: int
    colour: str

    @property
    def hole(self) -> Cell:
        return self.row, self.column

    def __str__(self) -> str:
        return f"{self.row},{self.column} {self.colour}"


class NeighboursSpec(NamedTuple):
    """The board and the marbles of a Neighbours puzzle, and which holes count as adjacent."""

    holes: Mapping[Cell, str]  # each hole's first colour, in reading order
    marbles: Mapping[str, int]  # how many there are of each colour
    adjacency: str  # one of ADJACENCIES
    size: Cell  # rows and columns of the picture

    @property
    def moves(self) -> int:
        """The length of a solution. Play is finished when the marbles or the holes run out."""
        return min(len(self.holes), sum(self.marbles.values()))

    def adjacent(self, hole: Cell) -> list[Cell]:
        steps = [(-1, 0), (0, -1), (0, 1), (1, 0)]
        if self.adjacency == "king":
            steps += [(-1, -1), (-1, 1), (1, -1), (1, 1)]
        around = [(hole[0] + down, hole[1] + right) for down, right in steps]
        return [other for other in around if other in self.holes]

    def blockers(self, drop: Drop) -> list[Cell]:
        """Returns the holes at or next to the move that began in its colour, and so block it."""
        near = [drop.hole, *self.adjacent(drop.hole)]
        return [hole for hole in near if self.holes[hole] == drop.colour]

    def drops(self) -> list[Drop]:
        """Returns every conceivable move, in the order of the shown variables."""
        colours = [colour for colour, count in self.marbles.items() if count]
        return [Drop(row, column, colour) for row, column in self.holes for colour in colours]
