"""An order in which each piece slides straight in, along an axis, past those that are there."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Any, Protocol, TypeVar

from everyway.modelling.grids import Cell, bounds
from everyway.support.cancelling import check_cancelled

_KEPT_CELLS = 100_000  # in the pieces whose paths are kept, times the length of a path


class Laid(Protocol):
    @property
    def cells(self) -> frozenset[Cell]: ...


P = TypeVar("P", bound=Laid)


class Order(tuple[Any, ...]):
    """Pieces that are known to slide in one after the other, so nobody need find out again."""

    __slots__ = ()


class Builder:
    """Orders the solutions of one board."""

    def __init__(self, board: Collection[Cell]) -> None:
        self._board, (self._low, self._high) = board, bounds(board)
        sides = [b - a + 1 for a, b in zip(self._low, self._high, strict=True)]
        # The short way out is the quickest to try, and on a long board the only one that is quick.
        axes = sorted(range(3), key=sides.__getitem__)
        self._ways = [(axis, step) for axis in axes for step in (1, -1)]
        is_small = len(board) * max(sides) <= _KEPT_CELLS
        self._path = cache(self._find_path) if is_small else self._find_path

    def _find_path(self, cells: frozenset[Cell], way: tuple[int, int]) -> frozenset[Cell]:
        """The other cells of the board that a piece passes on its way out."""
        return frozenset(filter(self._board.__contains__, self._beyond(cells, *way))) - cells

    def _beyond(self, cells: frozenset[Cell], axis: int, step: int) -> Iterator[Cell]:
        end = (self._high if step > 0 else self._low)[axis] + step
        for cell in cells:
            before, after = cell[:axis], cell[axis + 1 :]
            for position in range(cell[axis] + step, end, step):
                if (ahead := (*before, position, *after)) in cells:
                    break  # the way of that cube covers the rest
                yield ahead

    def order(self, pieces: Sequence[P], given: int = 0) -> Order | None:
        """The pieces as nearly in this order as they can be laid; or None, if they cannot.

        It takes them out from the last. Any that comes out will do, since that blocks no other.
        The first `given` pieces stay for as long as another can go.
        """
        taken = set[Cell]().union(*[piece.cells for piece in pieces])
        fixed, loose, out = [*reversed(pieces[:given])], [*reversed(pieces[given:])], list[P]()
        while loose or fixed:
            before = len(out)
            loose = self._take_out(loose, taken, out, len(loose))
            if len(out) == before:
                fixed = self._take_out(fixed, taken, out, 1 if loose else len(fixed))
            if len(out) == before:
                return None
            if loose:
                check_cancelled()
        return Order(reversed(out))

    def _take_out(self, pieces: list[P], taken: set[Cell], out: list[P], most: int) -> list[P]:
        """Tries each piece in turn, until that many have gone. It gives those that are left."""
        left, path = [], self._path
        for piece in pieces:
            for way in self._ways if most else ():
                if taken.isdisjoint(path(piece.cells, way)):
                    taken -= piece.cells
                    out.append(piece)
                    most -= 1
                    break
            else:
                left.append(piece)
        return left
