"""The grid of closely packed balls, in square layers that each lie in the hollows of the last.

The ball (layer, row, column) has its centre at (row + layer/2, column + layer/2, layer/√2). The
grid has 48 motions, but a shape that is flat or in several parts may have others that take its own
balls to the grid's. So the motions are found for each shape, from where three steps in it can go.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import chain, product
from math import isqrt
from operator import mul, sub

from everyway.grids.grid import Cell, Grid, Motion, translate
from everyway.support.cancelling import cancellable, check_cancelled

Point = tuple[int, ...]  # on three square axes, where each ball has an even sum


class SphereGrid(Grid):
    @cached_property
    def motions(self) -> list[Motion]:
        return self.motions_of([(0, 0, 0), (0, 0, 1), (0, 1, 0), (1, 0, 0)])

    def motions_of(self, cells: Sequence[Cell]) -> list[Motion]:
        points = list(map(to_point, cells))
        basis = _basis(points)
        weights, scale = _weights(basis)
        # If the basis is of touching balls, every ball in its span is whole steps of it away.
        is_whole = all(_dot(step, step) == 2 for step in basis)
        steps = [] if is_whole else [_minus(point, points[0]) for point in points]
        motions = []
        for images in sorted(_congruent(basis), key=lambda images: images != basis):
            check_cancelled()
            pairs = list(zip(images, weights, strict=True))
            matrix = [[sum(a[i] * b[j] for a, b in pairs) for j in range(3)] for i in range(3)]
            if all(_is_ball([_dot(row, step) for row in matrix], scale) for step in steps):
                # What is flat can be turned into its mirror image.
                mirror = len(basis) == 3 and _volume(images) != _volume(basis)
                motions.append(Motion(partial(_apply, matrix, scale), mirror))
        return motions

    def sides(self, cell: Cell) -> list[Cell]:
        return translate(map(to_cell, _of_length(2)), cell)


SPHERE = SphereGrid("sphere", 3)


def to_point(cell: Cell) -> Point:
    layer, row, column = cell
    return row + column + layer, column - row, layer


def to_cell(point: Sequence[int]) -> Cell:
    x, y, z = point
    return z, (x - y - z) // 2, (x + y - z) // 2


def _apply(matrix: Sequence[Sequence[int]], scale: int, cells: Sequence[Cell]) -> list[Cell]:
    """The cells after the matrix, which is to be divided by the scale, about the first of them."""
    first = to_point(cells[0])
    steps = (_minus(to_point(cell), first) for cell in cancellable(cells))
    return [to_cell([_dot(row, step) // scale for row in matrix]) for step in steps]


def _is_ball(point: Sequence[int], scale: int) -> bool:
    """Whether the point, divided by the scale, is the centre of a ball."""
    return not any(x % scale for x in point) and sum(point) // scale % 2 == 0


def _basis(points: Sequence[Point]) -> list[Point]:
    """Up to three independent steps between the points. Short ones have the fewest images."""
    among = set(points)
    touching = (s for s in _of_length(2) if any(_minus(p, s) in among for p in points))
    others = sorted((_minus(point, points[0]) for point in points), key=lambda s: _dot(s, s))
    basis: list[Point] = []
    for step in chain(touching, others):
        if len(basis) < 3 and _weights([*basis, step])[1]:
            basis.append(step)
    return basis


def _weights(basis: Sequence[Point]) -> tuple[list[Point], int]:
    """A vector for each step, and a scale, which is 0 unless the steps are independent.

    A point in their span is the sum of each step times its vector's product with the point, divided
    by the scale.
    """
    if len(basis) < 2:
        return list(basis), _dot(basis[0], basis[0]) if basis else 1
    a, b, c = [*basis, _cross(basis[0], basis[1])][:3]
    return [_cross(b, c), _cross(c, a), _cross(a, b)][: len(basis)], _volume([a, b, c])


def _congruent(basis: Sequence[Point]) -> Iterator[list[Point]]:
    """Each list of steps between balls that have the same lengths and angles as these."""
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
def _of_length(square: int) -> list[Point]:
    """The steps whose length has this square. It is even, so each leads from a ball to a ball."""
    steps = set[Point]()
    for x in range(isqrt(square // 3) + 1):
        check_cancelled()
        for y in range(x, isqrt((square - x * x) // 2) + 1):
            if x * x + y * y + (z := isqrt(square - x * x - y * y)) ** 2 == square:
                for a, b, c in product((x, -x), (y, -y), (z, -z)):
                    steps |= {(a, b, c), (a, c, b), (b, a, c), (b, c, a), (c, a, b), (c, b, a)}
    return sorted(steps)


def _minus(a: Point, b: Point) -> Point:
    return tuple(map(sub, a, b))


def _dot(a: Sequence[int], b: Sequence[int]) -> int:
    return sum(map(mul, a, b))


def _cross(a: Point, b: Point) -> Point:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _volume(steps: Sequence[Point]) -> int:
    """Of the box that three steps span. It changes its sign in a mirror."""
    return _dot(steps[0], _cross(steps[1], steps[2]))
