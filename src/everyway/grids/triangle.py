"""The grid of triangles.

In a picture, a triangle points up where row + column is even, and down where it is odd. The picture
"###/###" has six triangles that form a hexagon.
"""

from collections.abc import Collection, Sequence

from everyway.grids.grid import Cell, Corner, Correction, Polyforms, TextLayout, bounds, translate
from everyway.grids.hex import SixfoldGrid


class TriangleGrid(SixfoldGrid):
    """The grid of equilateral triangles, in rows in which they point up and down in turn."""

    name = "triangle"
    polyforms = Polyforms(
        suffix="iamonds",
        prefixes="mon d tr tetr pent hex hept oct non",
        largest=11,
        letters="C=..####/.##... E=#####/..#.. F=####/#.#. G=####/.##. H=.####/.##.. I=###### "
        "J=#####/#.... O=###/### P=..#.../.##### S=..###/###.. V=..###/.##.# X=.###/.###",
    )
    turn_and_flip = (5, 6)
    spacing = (0.7, 0.7 * 3**0.5)
    label_width = 0.62
    text_layout = TextLayout(lines=3, columns=3, shift=0.5, level="_", upright="|")

    def _to_lattice(self, cells: Sequence[Cell]) -> list[Cell]:
        return [(3 * row + 2 - (row + column) % 2, column) for row, column in cells]

    def _from_lattice(self, points: Sequence[Cell]) -> list[Cell]:
        return [(x // 3, y) for x, y in points]

    def sides(self, cell: Cell) -> list[Cell]:
        return translate([(0, -1), (0, 1), (-1 if sum(cell) % 2 else 1, 0)], cell)

    def home(self, cell: Cell) -> Cell:
        return (0, sum(cell) % 2)

    def correct_piece(self, cells: Collection[Cell]) -> Correction | None:
        """Offers to shift a symmetric picture by one column, if only that makes it connected.

        An example is ".#./###", which looks like a large triangle but whose top cell points down.
        """
        first, (_, last) = bounds(cells)
        if first != (0, 0) or any((row, last - column) not in cells for row, column in cells):
            return None
        shifted = set(translate(cells, (0, 1)))
        if self.is_connected(cells) or not self.is_connected(shifted):
            return None
        return "a triangle points up where row + column is even, so these fall apart", shifted

    def outline(self, cell: Cell) -> list[Corner]:
        return [(-1, 0), (1, 0), (0, 3)] if sum(cell) % 2 else [(0, 0), (1, 3), (-1, 3)]


TRIANGLE = TriangleGrid()
