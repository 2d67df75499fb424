"""The square grid rolled into a tube or a torus."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from operator import sub
from typing import Any

from everyway.grids.grid import SQUARE, Cell, Grid, Motion, bounds, translate
from everyway.support.cancelling import check_cancelled

#: The values of `wrap`, each with whether the rows and whether the columns come round again.
WRAPS = {"columns": (False, True), "rows": (True, False), "both": (True, True)}


class WrappedGrid(Grid):
    """Get one from `wrapped`. Shapes are turned as on the square grid, and wrapped as they lie."""

    def __init__(self, periods: tuple[int, int]) -> None:
        super().__init__(SQUARE.name, 2)
        self.periods = periods

    def __reduce__(self) -> Any:
        return wrapped, self.periods

    def __str__(self) -> str:
        return "a board with 'wrap'"

    @property
    def unwrapped(self) -> Grid:
        return SQUARE

    def wrap(self, cell: Cell) -> Cell:
        (row, column), (rows, columns) = cell, self.periods
        return row % rows if rows else row, column % columns if columns else column

    def sides(self, cell: Cell) -> list[Cell]:
        return [*dict.fromkeys(map(self.wrap, SQUARE.sides(cell)))]

    def symmetries(self, cells: Sequence[Cell]) -> Iterator[tuple[Motion, dict[Cell, Cell]]]:
        """Each motion comes with every shift. A quarter turn needs a torus with equal sides."""
        among, low = set(cells), bounds(cells)[0]
        for motion in self.motions:
            swaps_axes = motion.apply([(1, 0)])[0][0] == 0
            if swaps_axes and self.periods[0] != self.periods[1]:
                continue
            image = motion.apply(cells)
            image = translate(image, tuple(map(sub, low, bounds(image)[0])))
            for target in cells:
                shift = tuple(map(sub, target, image[0]))
                if not any(n for n, period in zip(shift, self.periods, strict=True) if not period):
                    check_cancelled()
                    moved = [*map(self.wrap, translate(image, shift))]
                    if among.issuperset(moved):
                        yield motion, dict(zip(cells, moved, strict=True))


@cache
def wrapped(rows: int, columns: int) -> Grid:
    """The one grid with these periods, since grids are compared by identity."""
    return WrappedGrid((rows, columns))


def laps(grid: Grid, cell: Cell) -> list[Cell]:
    """The cell, and where it comes again after one lap in each direction that wraps."""
    if grid is grid.unwrapped:
        return [cell]
    return translate(product(*({0, period} for period in grid.periods)), cell)
