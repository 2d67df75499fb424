"""A brick wall, as an example of a new grid.

Each brick is two columns wide, and each row is offset by one column from the next, as in "#.#/.#.".
A brick has the six neighbours of a hexagon, but it can only be turned by half a turn.
"""

from functools import cached_property, partial

from everyway.grids.grid import Grid, Motion, translate


class BrickGrid(Grid):
    """The grid of bricks that are twice as wide as they are tall."""

    name = "brick"
    turn_and_flip = (1, 2)
    skips_positions = True
    rule_for_pictures = "bricks stand on every second column, as in '#.#/.#.'"
    rule_for_lists = "for every brick, row + column must be even; or for every one, odd"

    @cached_property
    def motions(self):
        signs = [(1, 1), (-1, -1), (1, -1), (-1, 1)]
        return [Motion(partial(_scaled, down, right), down != right) for down, right in signs]

    def sides(self, cell):
        return translate([(-1, -1), (-1, 1), (0, -2), (0, 2), (1, -1), (1, 1)], cell)

    def sublattice(self, position):
        return sum(position) % 2

    def boxes(self, sizes):
        rows, columns = sizes
        return [[(y, 2 * x + y % 2) for y in range(rows) for x in range(columns)]]

    def outline(self, cell):
        return [(-1, 0), (0, 0), (1, 0), (1, 3), (0, 3), (-1, 3)]


BRICK = BrickGrid()


def _scaled(down, right, cells):
    return [(down * row, right * column) for row, column in cells]
