"""Square, cube, hex and triangle grids behind one interface: motions, sides, outlines, placements.

A cell is its position in a picture: (row, column), or (layer, row, column).
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import combinations, permutations, product
from operator import mul, neg, sub
from typing import NamedTuple

from everyway.support.bits import mask_of, members
from everyway.support.cancelling import cancellable, check_cancelled
from everyway.support.graphs import reachable

Cell = tuple[int, ...]
Shape = tuple[Cell, ...]
Corner = tuple[int, int]  # across in columns, and down in thirds of a row, so that all are whole

#: How a piece may be turned, from the most freedom to the least.
ORIENTS = ("free", "rotate", "fixed")
_KEPT_SHAPES = 100  # whose images are kept, since reading, the model and the rules all need them
_LARGE_BOARD = 1000  # cells, from which trying every motion for the scan would be felt


class Motion(NamedTuple):
    """A rigid motion, up to a translation. It maps a list of cells and keeps their order."""

    apply: Callable[[Sequence[Cell]], list[Cell]]
    mirror: bool


class Grid:
    """A grid of squares or cubes, and the base of the other two."""

    #: From one column and one row to the next in a drawing, where a square's side is 1.
    spacing = (1.0, 1.0)
    #: After how many rows, and how many columns, it meets itself. 0 is never.
    periods = (0, 0)

    def __init__(self, name: str, dimensions: int) -> None:
        self.name, self.dimensions = name, dimensions

    def __reduce__(self) -> str:
        """Grids are compared by identity, so a pickle or a copy names the module's own."""
        return self.name.upper()

    def __str__(self) -> str:
        return f"the {self.name} grid"

    @property
    def unwrapped(self) -> "Grid":
        """The grid on which a piece lies before it is on the board."""
        return self

    def wrap(self, cell: Cell) -> Cell:
        """The position in the picture that this one stands for."""
        return cell

    @cached_property
    def motions(self) -> list[Motion]:
        """Every motion, the identity first."""
        motions, axes = [], range(self.dimensions)
        for order, signs in product(permutations(axes), product((1, -1), repeat=len(axes))):
            flips = signs.count(-1) + sum(a > b for a, b in combinations(order, 2))
            apply = partial(_permute_axes, list(zip(order, signs, strict=True)))
            motions.append(Motion(apply, mirror=flips % 2 == 1))
        return motions

    def motions_of(self, cells: Sequence[Cell]) -> list[Motion]:
        """Every motion that takes these cells to cells, the identity first."""
        return self.motions

    def sides(self, cell: Cell) -> list[Cell]:
        """The positions that share an edge with the cell; for a cube, a face."""
        return [
            (*cell[:axis], cell[axis] + step, *cell[axis + 1 :])
            for axis in range(self.dimensions)
            for step in (-1, 1)
        ]

    def region(self, start: Cell, cells: Collection[Cell]) -> set[Cell]:
        """Those of the cells that are joined to this one, side to side."""
        return {*reachable(start, lambda cell: filter(cells.__contains__, self.sides(cell)))}

    def corners(self, cell: Cell) -> list[Corner]:
        """The cell's outline, clockwise; for a cube, as seen from above."""
        return [(cell[-1] + x, 3 * cell[-2] + y) for x, y in self._outline(cell)]

    def _outline(self, cell: Cell) -> list[Corner]:
        """The corners, counted from the cell's own position."""
        return [(0, 0), (1, 0), (1, 3), (0, 3)]

    def home(self, cell: Cell) -> Cell:
        """The cell nearest the origin that a translation can carry this one to."""
        return (0,) * self.dimensions

    def at_home(self, cells: Sequence[Cell]) -> list[Cell]:
        """The cells, translated to the one position that all their translations share."""
        first = min(cells)
        return translate(cells, tuple(map(sub, self.home(first), first)))

    @property
    def usual_orient(self) -> str:
        """A flat piece can be turned over, but a solid one cannot be mirrored."""
        return "rotate" if self.dimensions == 3 else "free"

    def turned(self, cells: Sequence[Cell], orient: str) -> list[Shape]:
        """The cells after each motion, at home and in their own order.

        The motions are those of a piece that is `fixed`, may `rotate`, or is `free` to flip too.
        """
        return _turned(self, tuple(cells), orient)

    def orientations(self, cells: Sequence[Cell], orient: str) -> set[Shape]:
        """The different shapes into which those motions turn the cells."""
        return {tuple(sorted(shape)) for shape in self.turned(cells, orient)}

    def onto_itself(self, motion: Motion, cells: Sequence[Cell]) -> dict[Cell, Cell] | None:
        """Where the motion takes each cell, if a translation then lays the image on the cells."""
        image = motion.apply(cells)
        first, target = min(image), min(cells)
        image = translate(image, tuple(map(sub, target, first)))
        if self.home(first) != self.home(target) or set(image) != set(cells):
            return None
        return dict(zip(cells, image, strict=True))

    def symmetries(self, cells: Sequence[Cell]) -> Iterator[tuple[Motion, dict[Cell, Cell]]]:
        """Each way to lay the cells on themselves, with where it takes them."""
        for motion in self.motions_of(cells):
            check_cancelled()
            if moved := self.onto_itself(motion, cells):
                yield motion, moved


class HexGrid(Grid):
    """Hexagons stand on every second column, and each row is offset by one from the next."""

    spacing = (0.55, 0.55 * 3**0.5)

    @cached_property
    def motions(self) -> list[Motion]:
        both = product((False, True), range(6))
        return [Motion(partial(self._turn, turns, mirror), mirror) for mirror, turns in both]

    def _turn(self, turns: int, mirror: bool, cells: Sequence[Cell]) -> list[Cell]:
        """The cells after a flip, if any, and that many sixths of a turn."""
        points = [(x, -y if mirror else y) for x, y in self._to_lattice(cells)]
        for _ in range(turns):
            points = [((x - 3 * y) // 2, (x + y) // 2) for x, y in points]  # 60 degrees
        return self._from_lattice(points)

    # Lattice points have an even x + y, and a step in y is the square root of 3 steps in x.
    def _to_lattice(self, cells: Sequence[Cell]) -> list[Cell]:
        return [(column - (row + column) % 2, row) for row, column in cells]

    def _from_lattice(self, points: Sequence[Cell]) -> list[Cell]:
        return [(y, x) for x, y in points]

    def sides(self, cell: Cell) -> list[Cell]:
        return translate([(-1, -1), (-1, 1), (0, -2), (0, 2), (1, -1), (1, 1)], cell)

    def _outline(self, cell: Cell) -> list[Corner]:
        return [(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)]


class TriangleGrid(HexGrid):
    """A triangle points up where row + column is even. Its centre is a lattice point."""

    spacing = (0.7, 0.7 * 3**0.5)

    def _to_lattice(self, cells: Sequence[Cell]) -> list[Cell]:
        return [(3 * row + 2 - (row + column) % 2, column) for row, column in cells]

    def _from_lattice(self, points: Sequence[Cell]) -> list[Cell]:
        return [(x // 3, y) for x, y in points]

    def sides(self, cell: Cell) -> list[Cell]:
        return translate([(0, -1), (0, 1), (-1 if sum(cell) % 2 else 1, 0)], cell)

    def home(self, cell: Cell) -> Cell:
        return (0, sum(cell) % 2)

    def _outline(self, cell: Cell) -> list[Corner]:
        return [(-1, 0), (1, 0), (0, 3)] if sum(cell) % 2 else [(0, 0), (1, 3), (-1, 3)]


SQUARE, CUBE = Grid("square", 2), Grid("cube", 3)
HEX, TRIANGLE = HexGrid("hex", 2), TriangleGrid("triangle", 2)
GRIDS = {grid.name: grid for grid in (SQUARE, CUBE, HEX, TRIANGLE)}


@lru_cache(_KEPT_SHAPES)
def _turned(grid: Grid, cells: Shape, orient: str) -> list[Shape]:
    motions = grid.motions[:1] if orient == "fixed" else grid.motions_of(cells)
    allowed = (motion for motion in motions if orient == "free" or not motion.mirror)
    return [tuple(grid.at_home(motion.apply(cells))) for motion in allowed]


def _permute_axes(axes: Sequence[tuple[int, int]], cells: Sequence[Cell]) -> list[Cell]:
    """The cells with these axes in this order, each reversed where its sign is -1."""
    old = [*zip(*cells)]  # noqa: B905
    return [*zip(*[old[axis] if sign > 0 else map(neg, old[axis]) for axis, sign in axes])]  # noqa: B905


def translate(cells: Iterable[Cell], offset: Cell) -> list[Cell]:
    if len(offset) == 2:
        down, right = offset
        return [(row + down, column + right) for row, column in cells]
    up, down, right = offset
    return [(layer + up, row + down, column + right) for layer, row, column in cells]


def bounds(cells: Iterable[Cell]) -> tuple[Cell, Cell]:
    """The lowest and the highest coordinate on each axis."""
    axes = list(zip(*cells, strict=True))
    return tuple(map(min, axes)), tuple(map(max, axes))


def box_size(cells: Iterable[Cell]) -> list[int]:
    """How many positions the cells span on each axis."""
    return [b - a + 1 for a, b in zip(*bounds(cells), strict=True)]


def into_picture(grid: Grid, cells: Sequence[Cell]) -> list[Cell]:
    """The cells, translated as close to the origin as they go without a negative coordinate."""
    low = bounds(cells)[0]
    return translate(cells, tuple(map(sub, grid.home(low), low)))


def scan_order(grid: Grid, cells: Collection[Cell]) -> list[Cell]:
    """The cells line by line, in the direction with the shortest lines: a search fails early."""
    listed = sorted(cells)
    number = {cell: i for i, cell in enumerate(listed)}
    sides = ((a, b) for a in cancellable(listed) for b in grid.sides(a))
    pairs = [(number[a], number[b]) for a, b in sides if a < b and b in number]
    best, narrowest = listed, None
    # Reversing a line changes its length little, so a large board tries each axis order once.
    few = len(listed) > _LARGE_BOARD and type(grid) is Grid
    tried = set()
    for motion in grid.motions[:: 2**grid.dimensions if few else 1]:
        check_cancelled()
        # A motion that keeps the board gives the same lines as the one that it follows.
        if (shape := frozenset(image := grid.at_home(motion.apply(listed)))) in tried:
            continue
        tried.add(shape)
        order = sorted(range(len(listed)), key=image.__getitem__)
        rank = sorted(range(len(listed)), key=order.__getitem__)
        width = sum([abs(rank[a] - rank[b]) for a, b in pairs])
        if narrowest is None or width < narrowest:
            best, narrowest = [listed[i] for i in order], width
    return best


class Bitboard:
    """Sets of a board's cells as integers, to find everywhere that a shape fits in one go.

    It counts placements before it makes them, so a puzzle with too many is refused at once.
    """

    def __init__(self, cells: Collection[Cell]) -> None:
        self._low, high = bounds(cells)
        self._extent = tuple(map(sub, high, self._low))
        strides = [1]
        for extent in self._extent[:0:-1]:
            strides.append(strides[-1] * (2 * extent + 1))  # the margin stops shapes wrapping
        self._strides = strides[::-1]
        self._origin = self._offset(self._low)

    def _offset(self, cell: Cell) -> int:
        """How many bits the cell lies beyond the cell at the origin."""
        return sum(map(mul, cell, self._strides))

    def bit(self, cell: Cell) -> int:
        return self._offset(cell) - self._origin

    def mask(self, cells: Iterable[Cell]) -> int:
        return mask_of(map(self.bit, cells))

    def anchors(self, shape: Shape, allowed: Sequence[int], among: int) -> int:
        """Where the first cell may go so that each cell lies in its own allowed set."""
        for axis, extent in zip(zip(*shape, strict=True), self._extent, strict=True):
            if max(axis) - min(axis) > extent:
                return 0
        first = self._offset(shape[0])
        for cell, places in zip(shape, allowed, strict=True):
            among &= places >> (self._offset(cell) - first)
        return among

    def placements(
        self, shape: Shape, anchors: int, names: Mapping[int, int]
    ) -> Iterator[tuple[int, ...]]:
        """The cells that the shape covers at each anchor, as the names of their bits."""
        first, starts = self._offset(shape[0]), members(anchors)
        offsets = [self._offset(cell) - first for cell in shape]
        return zip(
            *[[names[start + offset] for start in starts] for offset in offsets], strict=True
        )
