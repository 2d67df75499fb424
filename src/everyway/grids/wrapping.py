"""The square grid rolled into a tube or a torus."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any

from everyway.grids.grid import Cell, Grid, Motion, bounds, minus, translate
from everyway.grids.square import SQUARE, SquareGrid
from everyway.support.cancelling import check_cancelled

#: The values of `wrap`, each with whether the rows repeat and whether the columns repeat.
WRAPS = {"columns": (False, True), "rows": (True, False), "both": (True, True)}


class WrappedGrid(SquareGrid):
    """A grid of squares whose last row or column touches the first. `wrapped` returns one.

    A piece is turned as on the plain square grid, and is wrapped only when it is laid.
    """

    is_cartesian = False
    wraps = True

    def __init__(self, periods: tuple[int, int]) -> None:
        self.periods = periods

    def __reduce__(self) -> Any:
        return wrapped, self.periods

    def __str__(self) -> str:
        return "a board with 'wrap'"

    @property
    def unwrapped(self) -> Grid:
        return SQUARE

    def wrap(self, cell: Cell) -> Cell:
        row, column = cell
        rows, columns = self.periods
        return row % rows if rows else row, column % columns if columns else column

    def sides(self, cell: Cell) -> list[Cell]:
        return [*dict.fromkeys(map(self.wrap, SQUARE.sides(cell)))]

    def scan_motions(self, board_size: int) -> list[Motion]:
        return self.motions

    def file_keys(self) -> dict[str, str]:
        names = {axes: name for name, axes in WRAPS.items()}
        return {"wrap": names[self.periods[0] > 0, self.periods[1] > 0]}

    def symmetries(self, cells: Sequence[Cell]) -> Iterator[tuple[Motion, dict[Cell, Cell]]]:
        """Yields the symmetries, trying each motion with each shift along the axes that wrap.

        A motion that swaps the axes needs a torus with equal sides.
        """
        board = set(cells)
        low = bounds(cells)[0]
        for motion in self.motions:
            swaps_axes = motion.apply([(1, 0)])[0][0] == 0
            if swaps_axes and self.periods[0] != self.periods[1]:
                continue
            image = motion.apply(cells)
            image = translate(image, minus(low, bounds(image)[0]))
            for target in cells:
                shift = minus(target, image[0])
                if not any(n for n, period in zip(shift, self.periods, strict=True) if not period):
                    check_cancelled()
                    moved = [*map(self.wrap, translate(image, shift))]
                    if board.issuperset(moved):
                        yield motion, dict(zip(cells, moved, strict=True))


def can_wrap(grid: Grid) -> bool:
    """Returns whether a board on this grid may have the key `wrap`."""
    return grid is SQUARE


@cache
def wrapped(rows: int, columns: int) -> Grid:
    """Returns the grid with these periods. It is cached, because grids are compared by identity."""
    return WrappedGrid((rows, columns))


def laps(grid: Grid, cell: Cell) -> list[Cell]:
    """Returns the cell, and the positions where it repeats one period further along each axis."""
    if not grid.wraps:
        return [cell]
    return translate(product(*({0, period} for period in grid.periods)), cell)
