"""The grid of squares."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import combinations, permutations, product
from operator import neg

from everyway.grids.grid import Cell, Corner, Grid, Motion, Polyforms, TextLayout

# On a board with more cells than this, trying every motion for the scan takes noticeable time.
_LARGE_BOARD_CELLS = 1000

# The customary letters of the polyominoes with up to five cells, written as `Polyforms.letters`.
LETTERS = (
    "M=# D=## I=### L=##/#. I=#### O=##/## T=###/.#. L=###/#.. S=.##/##. "
    "F=.##/##./.#. I=##### L=####/#... N=###./..## P=###/##. T=###/.#./.#. U=#.#/### "
    "V=###/#../#.. W=#../##./.## X=.#./###/.#. Y=####/.#.. Z=##./.#./.##"
)


class CartesianGrid(Grid):
    """The geometry that squares and cubes share: a cell at every whole point, in any dimension."""

    is_cartesian = True

    @cached_property
    def motions(self) -> list[Motion]:
        """Each order of the axes, with each choice of axes to reverse."""
        axes = range(self.dimensions)
        motions = []
        for order, signs in product(permutations(axes), product((1, -1), repeat=len(axes))):
            # Reversing an axis is a reflection, and so is swapping two axes.
            reflections = signs.count(-1) + sum(a > b for a, b in combinations(order, 2))
            apply = partial(_permute_axes, list(zip(order, signs, strict=True)))
            motions.append(Motion(apply, mirror=reflections % 2 == 1))
        return motions

    def scan_motions(self, board_size: int) -> list[Motion]:
        # Reversing an axis changes a scan little, so a large board tries each order of axes once.
        if board_size > _LARGE_BOARD_CELLS:
            return self.motions[:: 2**self.dimensions]
        return self.motions

    def sides(self, cell: Cell) -> list[Cell]:
        return [
            (*cell[:axis], cell[axis] + step, *cell[axis + 1 :])
            for axis in range(self.dimensions)
            for step in (-1, 1)
        ]

    def outline(self, cell: Cell) -> list[Corner]:
        return [(0, 0), (1, 0), (1, 3), (0, 3)]


class SquareGrid(CartesianGrid):
    """The grid of squares, on which a puzzle lies unless it names another."""

    name = "square"
    polyforms = Polyforms("ominoes", "mon d tr tetr pent hex hept oct non", 9, LETTERS)
    turn_and_flip = (5, 1)
    text_layout = TextLayout(word_gap=" ")

    def file_keys(self) -> dict[str, str]:
        return {}


SQUARE = SquareGrid()


def _permute_axes(axes: Sequence[tuple[int, int]], cells: Sequence[Cell]) -> list[Cell]:
    """Returns the cells with these axes in this order, each reversed where its sign is -1."""
    old = [*zip(*cells)]  # noqa: B905
    return [*zip(*[old[axis] if sign > 0 else map(neg, old[axis]) for axis, sign in axes])]  # noqa: B905
