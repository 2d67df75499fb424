"""An order in which each piece slides straight in, along an axis, past those that are there."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from everyway.modelling.grids import Cell, bounds
from everyway.support.cancelling import check_cancelled

Way = tuple[int, int]  # an axis, and a step along it

_KEPT_CELLS, _CELLS_A_PATH = 400_000, 6  # in the paths that are kept; and the cost of keeping one


class Order(tuple[Any, ...]):
    """Pieces in an order of building. The type saves finding out again whether it works."""

    __slots__ = ()


class Blocked(Order):
    """Pieces that have no such order."""

    __slots__ = ()


class _Paths(dict[tuple[frozenset[Cell], Way], Iterable[Cell]]):
    """The cells that a piece passes on its way out. Once enough are kept, the rest are walked."""

    def __init__(self, board: Collection[Cell]) -> None:
        self._own, self._room = {cell: cell for cell in board}, _KEPT_CELLS
        self.low, self.high = bounds(board)

    def __missing__(self, key: tuple[frozenset[Cell], Way]) -> Iterable[Cell]:
        walk = self._walk(key[0], *key[1])
        if self._room <= 0:
            return walk
        self[key] = path = frozenset(filter(None, map(self._own.get, walk)))
        self._room -= len(path) + _CELLS_A_PATH
        return path

    def _walk(self, cells: frozenset[Cell], axis: int, step: int) -> Iterator[Cell]:
        end = (self.high if step > 0 else self.low)[axis] + step
        for cell in cells:
            before, after = cell[:axis], cell[axis + 1 :]
            for position in range(cell[axis] + step, end, step):
                if (ahead := (*before, position, *after)) in cells:
                    break  # the path of that cube covers the rest
                yield ahead


class Builder:
    """Orders the solutions of one board. A piece is anything with a frozenset of `cells`."""

    def __init__(self, board: Collection[Cell]) -> None:
        self._paths = paths = _Paths(board)
        # The short way out is the quickest to try, and on a long board the only one that is quick.
        axes = sorted(range(3), key=lambda axis: paths.high[axis] - paths.low[axis])
        self._ways = [(axis, step) for axis in axes for step in (1, -1)]

    def order(self, pieces: Sequence[Any], given: int = 0) -> Order:
        """The pieces in this order if that works, or else in another; or as they are, if none does.

        It takes them out from the last. Any that comes out will do, since that blocks no other.
        The first `given` pieces stay for as long as another can go.
        """
        taken = set[Cell]().union(*[piece.cells for piece in pieces])
        fixed, loose, out = [*reversed(pieces[:given])], [*reversed(pieces[given:])], list[Any]()
        while loose or fixed:
            before = len(out)
            # Passes go back and forth, so that a row of pieces comes out of a tube at either end.
            loose = self._take_out(loose, taken, out, len(loose))[::-1]
            if len(out) == before:
                fixed = self._take_out(fixed, taken, out, 1 if loose else len(fixed))
            if len(out) == before:
                return Blocked(pieces)
            if loose:
                check_cancelled()
        return Order(reversed(out))

    def _take_out(
        self, pieces: list[Any], taken: set[Cell], out: list[Any], most: int
    ) -> list[Any]:
        """Tries each piece in turn, until that many have gone. It gives those that are left."""
        left, paths = [], self._paths
        for piece in pieces:
            for way in self._ways if most else ():
                if taken.isdisjoint(paths[piece.cells, way]):
                    taken -= piece.cells
                    out.append(piece)
                    most -= 1
                    break
            else:
                left.append(piece)
        return left
