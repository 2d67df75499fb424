"""Checks the slides that take an assembly apart, by playing them cube by cube.

It is independent of the search that finds the slides. They share only `fit_groups`, which says
which pieces may stay together.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import repeat
from operator import add

from everyway.families.packing.spec import PieceGroup
from everyway.grids.grid import Cell, bounds
from everyway.grids.slides import Slide
from everyway.solids.slides import fit_groups
from everyway.support.errors import CheckFailed, IllegalMove

# The base in which a cell's coordinates are packed into one number. It is further than any piece
# moves, and odd so that the numbers spread well in a hash table.
_BASE = 1_000_003


def check(
    pieces: Sequence[tuple[str, Collection[Cell]]],
    slides: Iterable[Slide],
    groups: Sequence[PieceGroup],
) -> None:
    """Raises CheckFailed unless the slides can be made, and leave only what may stay together."""
    try:
        parts = replay([cells for _, cells in pieces], slides)
        names = [[pieces[piece][0] for piece in part] for part in parts]
        if len(parts) == 1 < len(pieces) or not fit_groups(names, groups):
            raise IllegalMove("pieces are left together")
    except IllegalMove as error:
        raise CheckFailed(f"the slides that were found do not take it apart: {error}") from None


def replay(
    pieces: Sequence[Collection[Cell]], slides: Iterable[tuple[Sequence[int], Cell, bool]]
) -> list[set[int]]:
    """Plays the slides, and returns the sets of pieces that are still together at the end.

    Raises IllegalMove at the first slide that cannot be made.
    """
    cells_of = [[_number(*cell) for cell in piece] for piece in pieces]
    # Each part is a set of pieces, with the cells that they take up.
    parts = [(set(range(len(pieces))), set[int]().union(*cells_of))]
    low, high = bounds([cell for piece in pieces for cell in piece] or [(0, 0, 0)])
    spans = [b - a for a, b in zip(low, high, strict=True)]  # no two cubes lie further apart
    for number, (listed, by, leaves) in enumerate(slides, 1):
        moved = set(listed)
        part, taken = next((entry for entry in parts if entry[0] > moved), (set(), set()))
        if not (moved and part) or len(by) != 3 or by.count(0) != 2:
            raise IllegalMove(f"slide {number} does not move some of one part along one axis")
        axis = by.index(sum(by))  # Only one coordinate is not zero.
        moving_cells = [cell for piece in moved for cell in cells_of[piece]]
        step = _number(*by) // abs(by[axis])
        taken.difference_update(moving_cells)
        for distance in range(1, (spans[axis] if leaves else abs(by[axis])) + 1):
            if not taken.isdisjoint(map(add, moving_cells, repeat(distance * step))):
                raise IllegalMove(f"slide {number} hits a piece at a distance of {distance}")
        if leaves:
            part -= moved
            parts.append((moved, set(moving_cells)))
            continue
        spans[axis] += abs(by[axis])
        for piece in moved:
            cells_of[piece] = [*map(add, cells_of[piece], repeat(_number(*by)))]
            taken.update(cells_of[piece])
    return [part for part, _ in parts]


def _number(layer: int, row: int, column: int) -> int:
    """A cell as one number, so that a shift is an addition."""
    return (layer * _BASE + row) * _BASE + column
