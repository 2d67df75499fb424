"""The grid of hexagons.

In a picture, hexagons stand on every second column, and each row is offset by one from the next.
The picture "#.#/.#." has three hexagons that all touch each other.
"""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, partial
from itertools import product

from everyway.grids.grid import (
    Cell,
    Colouring,
    Corner,
    Grid,
    Motion,
    Polyforms,
    TextLayout,
    translate,
)


class SixfoldGrid(Grid):
    """The motions that hexagons and triangles share: six rotations, each with and without a flip.

    They act on the points (x, y) of a triangular lattice. Those have an even x + y, and a step in y
    is as long as √3 steps in x.
    """

    @abstractmethod
    def _to_lattice(self, cells: Sequence[Cell]) -> list[Cell]:
        """Returns the lattice point at the centre of each cell."""

    @abstractmethod
    def _from_lattice(self, points: Sequence[Cell]) -> list[Cell]:
        """Returns the cell whose centre is each lattice point."""

    @cached_property
    def motions(self) -> list[Motion]:
        choices = product((False, True), range(6))
        return [Motion(partial(self._turn, turns, mirror), mirror) for mirror, turns in choices]

    def _turn(self, turns: int, mirror: bool, cells: Sequence[Cell]) -> list[Cell]:
        """Returns the cells after a flip, if `mirror` is set, and that many turns by 60 degrees."""
        points = [(x, -y if mirror else y) for x, y in self._to_lattice(cells)]
        for _ in range(turns):
            points = [((x - 3 * y) // 2, (x + y) // 2) for x, y in points]
        return self._from_lattice(points)


class HexGrid(SixfoldGrid):
    """The grid of hexagons, each with a corner at the top."""

    name = "hex"
    polyforms = Polyforms(
        suffix="hexes",
        prefixes="mono di tri tetra penta hexa hepta",
        largest=7,
        letters="I=#.#.#.# J=#.#.#./.....# O=#.#./.#.# P=#.#.#/.#... S=#.#..../...#.#. "
        "U=#...#/.#.#. Y=...#/#.#./...#",
    )
    turn_and_flip = (1, 6)
    skips_positions = True
    rule_for_pictures = (
        "hexagons stand on every second column, and each row is offset by one from the next, as in "
        "'#.#/.#.'"
    )
    rule_for_lists = "for every hexagon, row + column must be even; or for every one, odd"
    spacing = (0.55, 0.55 * 3**0.5)
    text_layout = TextLayout(lines=2, columns=2, level="_", upright="|")

    def _to_lattice(self, cells: Sequence[Cell]) -> list[Cell]:
        return [(column - (row + column) % 2, row) for row, column in cells]

    def _from_lattice(self, points: Sequence[Cell]) -> list[Cell]:
        return [(y, x) for x, y in points]

    def sides(self, cell: Cell) -> list[Cell]:
        return translate([(-1, -1), (-1, 1), (0, -2), (0, 2), (1, -1), (1, 1)], cell)

    def sublattice(self, position: Cell) -> int:
        return sum(position) % 2

    def boxes(self, sizes: Sequence[int]) -> list[list[Cell]]:
        """Returns a box whose rows all shift to the right, and one whose rows zigzag."""
        (places,) = super().boxes(sizes)
        leaning: list[Cell] = [(y, 2 * x + y) for y, x in places]
        upright: list[Cell] = [(y, 2 * x + y % 2) for y, x in places]
        return [leaning, upright]

    def chessboards(self, cells: Collection[Cell]) -> Iterator[Colouring]:
        """Yields nothing, because three hexagons meet at each corner."""
        yield from ()

    def outline(self, cell: Cell) -> list[Corner]:
        return [(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)]


HEX = HexGrid()
