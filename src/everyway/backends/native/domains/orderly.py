"""The group of an orderly search, as propagators/canonical.hpp takes it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from everyway.backends.plan import Tallied
from everyway.symmetry.chain import with_mirror_points
from everyway.symmetry.group import Permutation, SymmetryGroup, images

# Fixing one point stores a permutation for each point of its orbit. Those may have this many
# entries, which take 40 MB in each thread.
_MOST_ENTRIES = 10**7


class PointGroup(NamedTuple):
    """A group on just the variables that it moves, which are its points."""

    variables: Sequence[int]  # by point
    generators: Sequence[Permutation]  # of the points, and of the two that mirrors exchange
    order: int
    rotations: int

    @classmethod
    def of(cls, group: SymmetryGroup) -> "PointGroup | None":
        """Returns None if the group is trivial, or would take too much memory."""
        signed = group.signed_generators() if len(group) > 1 else []
        moved = sorted({v for g, _ in signed for v, image in enumerate(g) if v != image})
        if not moved or len(moved) * min(len(moved), len(group)) > _MOST_ENTRIES:
            return None
        point = {variable: number for number, variable in enumerate(moved)}
        on_points = ((tuple(point[v] for v in images(g, moved)), mirror) for g, mirror in signed)
        return cls(moved, list(map(with_mirror_points, on_points)), len(group), group.rotations)


def orbits_of(
    tally: Iterable[tuple[int, int, bool, int]], group: PointGroup | None, has_one_count: bool
) -> Iterator[Tallied]:
    """Yields the counts for what `take_tally` gives.

    `has_one_count` says that the group only saves work, and makes no two solutions the same.
    """
    order, rotations = (group.order, group.rotations) if group else (1, 1)
    for value, stabiliser, has_mirror, found in tally:
        solutions = found * order // stabiliser
        # An orbit is two under the rotations, unless some mirror maps a member onto itself.
        halves = 2 if rotations < order and not has_mirror else 1
        if has_one_count:
            yield value, solutions, solutions, solutions
        else:
            yield value, solutions, halves * found, found
