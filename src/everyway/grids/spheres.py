"""The grid of closely packed balls, in square layers that each lie in the hollows of the last.

The ball (layer, row, column) has its centre at (row + layer/2, column + layer/2, layer/√2). The
grid has 48 motions, but a shape that is flat or in several parts may have others that take its
balls to balls. So the motions are found for each shape: up to three independent steps between its
balls are chosen, and each set of steps with the same lengths and angles gives a candidate.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import chain, groupby, pairwise, permutations, product
from math import isqrt, prod, sqrt
from operator import itemgetter, mul

from everyway.grids.grid import (
    Cell,
    Corner,
    Correction,
    Grid,
    Motion,
    box_size,
    into_picture,
    minus,
    translate,
)
from everyway.grids.square import SQUARE
from everyway.support.cancelling import cancellable, check_cancelled

#: A position on three perpendicular axes, scaled so that the centres of the balls are the whole
#: points with an even sum. Two balls touch if the square of their distance is 2.
LatticePoint = tuple[int, ...]


class SphereGrid(Grid):
    """The face-centred cubic packing of balls, in which each ball touches twelve others."""

    name = "sphere"
    dimensions = 3
    has_balls = True
    layer_grid = SQUARE

    @cached_property
    def motions(self) -> list[Motion]:
        # These four balls span the lattice, so their motions are those of the whole grid.
        return self.motions_of([(0, 0, 0), (0, 0, 1), (0, 1, 0), (1, 0, 0)])

    def motions_of(self, cells: Sequence[Cell]) -> list[Motion]:
        points = list(map(to_point, cells))
        basis = _basis(points)
        duals, scale = _dual_basis(basis)
        # If the basis joins touching balls, every ball in its span is a whole combination of it.
        # Otherwise a candidate may take a ball to a point between balls, so each is checked.
        is_whole = all(_dot(step, step) == 2 for step in basis)
        steps = [] if is_whole else [minus(point, points[0]) for point in points]
        motions = []
        # The sort puts the identity first. `matrix / scale` takes the basis to its images.
        for images in sorted(_congruent(basis), key=lambda images: images != basis):
            check_cancelled()
            pairs = list(zip(images, duals, strict=True))
            matrix = [[sum(a[i] * b[j] for a, b in pairs) for j in range(3)] for i in range(3)]
            if all(_is_ball([_dot(row, step) for row in matrix], scale) for step in steps):
                # A flat shape can be rotated into its mirror image, so it has no reflections.
                mirror = len(basis) == 3 and _volume(images) != _volume(basis)
                motions.append(Motion(partial(_apply, matrix, scale), mirror))
        return motions

    def sides(self, cell: Cell) -> list[Cell]:
        return translate(map(to_cell, _of_length(2)), cell)

    def boxes(self, sizes: Sequence[int]) -> list[list[Cell]]:
        """Returns a box whose layers all shift one way, and one whose layers zigzag."""
        (leaning,) = super().boxes(sizes)
        upright = into_picture(self, [(z, y - z // 2, x - z // 2) for z, y, x in leaning])
        return [leaning, upright]

    def correct_board(self, cells: Collection[Cell], heights: Sequence[int]) -> Correction | None:
        """Offers a pyramid or a tetrahedron if the board has its layers, but stacked otherwise."""
        layers = [[*layer] for _, layer in groupby(sorted(cells), itemgetter(0))]
        meant = _tetrahedron(layers) or _pyramid(layers, heights)
        why = "these layers of balls, each in the hollows of the one below, make no pyramid"
        return (why, meant) if meant else None

    def outline(self, cell: Cell) -> list[Corner]:
        """Returns the square that the ball takes up in its layer."""
        return SQUARE.outline(cell)

    def in_space(self, cell: Cell) -> tuple[float, ...]:
        layer, row, column = cell
        return layer / sqrt(2), row + layer / 2, column + layer / 2


SPHERE = SphereGrid()


def _tetrahedron(layers: Sequence[Sequence[Cell]]) -> list[Cell]:
    """Returns a tetrahedron if the layers have 1, 3, 6 and so on balls, and otherwise no cells."""
    n = len(layers)
    if n > 2 and sorted(map(len, layers)) == [k * (k + 1) // 2 for k in range(1, n + 1)]:
        return [(z, y, x) for z in range(n) for y in range(n - 1 - z, n) for x in range(n - z)]
    return []


def _pyramid(layers: Sequence[Sequence[Cell]], heights: Sequence[int]) -> list[Cell]:
    """Returns the pyramid that has these layers if they lie off centre, and otherwise no cells."""
    sizes = sorted((box_size(layer)[1:] for layer in layers), reverse=True)
    shrinks_by_one = all(b == [a[0] - 1, a[1] - 1] for a, b in pairwise(sizes))
    is_full = sum(map(prod, sizes)) == sum(map(len, layers))
    # Two layers that are drawn in pictures of the same height are placed on purpose.
    is_sketched = len(layers) > 2 or len(set(heights)) > 1
    # A smaller layer starts at the same corner as the one below, and a larger one a step before it.
    is_centred = all(
        {upper[0][n] - lower[0][n] for n in (1, 2)} == {0 if len(upper) < len(lower) else -1}
        for lower, upper in pairwise(layers)
    )
    if shrinks_by_one and is_full and is_sketched and not is_centred:
        return [(z, y, x) for z, size in enumerate(sizes) for y, x in product(*map(range, size))]
    return []


def to_point(cell: Cell) -> LatticePoint:
    """Returns the centre of the ball in this cell."""
    layer, row, column = cell
    return row + column + layer, column - row, layer


def to_cell(point: Sequence[int]) -> Cell:
    """Returns the cell of the ball with this centre."""
    x, y, z = point
    return z, (x - y - z) // 2, (x + y - z) // 2


def _apply(matrix: Sequence[Sequence[int]], scale: int, cells: Sequence[Cell]) -> list[Cell]:
    """Returns the cells after the map `matrix / scale`, with the first cell as the origin."""
    first = to_point(cells[0])
    steps = (minus(to_point(cell), first) for cell in cancellable(cells))
    return [to_cell([_dot(row, step) // scale for row in matrix]) for step in steps]


def _is_ball(point: Sequence[int], scale: int) -> bool:
    """Returns whether the point, divided by the scale, is the centre of a ball."""
    return not any(x % scale for x in point) and sum(point) // scale % 2 == 0


def _basis(points: Sequence[LatticePoint]) -> list[LatticePoint]:
    """Returns up to three independent steps between the points.

    It prefers short steps, because those have the fewest possible images.
    """
    occupied = set(points)
    touching = (s for s in _of_length(2) if any(minus(p, s) in occupied for p in points))
    others = sorted((minus(point, points[0]) for point in points), key=lambda s: _dot(s, s))
    basis: list[LatticePoint] = []
    for step in chain(touching, others):
        if len(basis) < 3 and _dual_basis([*basis, step])[1]:
            basis.append(step)
    return basis


def _dual_basis(basis: Sequence[LatticePoint]) -> tuple[list[LatticePoint], int]:
    """Returns the dual basis, as whole vectors and the scale by which to divide them.

    The dot product of a point with the nth dual vector is the point's coordinate along the nth
    step. The scale is 0 if the steps are not independent.
    """
    if len(basis) < 2:
        return list(basis), _dot(basis[0], basis[0]) if basis else 1
    a, b, c = [*basis, _cross(basis[0], basis[1])][:3]
    return [_cross(b, c), _cross(c, a), _cross(a, b)][: len(basis)], _volume([a, b, c])


def _congruent(basis: Sequence[LatticePoint]) -> Iterator[list[LatticePoint]]:
    """Yields each list of steps between balls that has the lengths and angles of the basis."""
    if not basis:
        yield []
        return
    *before, last = basis
    for images in _congruent(before):
        check_cancelled()
        for image in _of_length(_dot(last, last)):
            if all(_dot(image, a) == _dot(last, b) for a, b in zip(images, before, strict=True)):
                yield [*images, image]


@cache
def _of_length(square: int) -> list[LatticePoint]:
    """Returns the steps whose length has this even square. Each leads from a ball to a ball."""
    steps = set[LatticePoint]()
    for x in range(isqrt(square // 3) + 1):
        check_cancelled()
        for y in range(x, isqrt((square - x * x) // 2) + 1):
            z = isqrt(square - x * x - y * y)
            if x * x + y * y + z * z == square:
                for step in product((x, -x), (y, -y), (z, -z)):
                    steps.update(permutations(step))
    return sorted(steps)


def _dot(a: Sequence[int], b: Sequence[int]) -> int:
    return sum(map(mul, a, b))


def _cross(a: LatticePoint, b: LatticePoint) -> LatticePoint:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _volume(steps: Sequence[LatticePoint]) -> int:
    """Returns the volume that three steps span. A reflection changes its sign."""
    return _dot(steps[0], _cross(steps[1], steps[2]))
