"""Tests whether a piece fits on given cells, and finds how its colours then lie on them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from everyway.families.packing.spec import Paint, Spec
from everyway.grids.grid import Cell, Shape, minus, translate


class Poses:
    """The orientations of one puzzle's pieces, each computed when it is first needed."""

    def __init__(self, spec: Spec) -> None:
        self._grid = spec.grid
        self._pieces = {piece.name: piece for piece in spec.pieces}
        self.of = cache(self._find)

    def _find(self, name: str) -> dict[Shape, list[Paint]]:
        """Returns the shapes into which the piece may be turned, with their colours."""
        poses = defaultdict(list)
        for shape, paint in sorted(self._pieces[name].poses(self._grid), key=repr):
            poses[shape].append(paint)
        return poses

    def paints(self, name: str, cells: Sequence[Cell]) -> list[Paint]:
        """Returns the piece's colours on these sorted cells, for each way that it fits them.

        The list is empty if it does not fit. The board's colours are not considered.
        """
        piece, grid = self._pieces[name], self._grid
        if piece.only is not None:
            return [tuple(map(piece.colours.get, cells))] if frozenset(cells) in piece.only else []
        if not grid.wraps:
            return self.of(name).get(tuple(grid.at_home(cells)), [])
        return [*self._wrapped(name, cells)]

    def _wrapped(self, name: str, cells: Sequence[Cell]) -> Iterator[Paint]:
        """Does the work of `paints` on a board that wraps, where a shape may start at any cell."""
        for shape, paints in self.of(name).items():
            for first in cells:
                lying = [*map(self._grid.wrap, translate(shape, minus(first, shape[0])))]
                if sorted(lying) == cells:
                    order = sorted(range(len(lying)), key=lying.__getitem__)
                    yield from (tuple(map(paint.__getitem__, order)) for paint in paints)
