"""Finds an order in which the pieces of a solid packing can be put in place by hand.

Each piece must rest on the table or on an earlier piece, and must have a straight way in past the
earlier ones. Cubes come from above or from one of the four sides, and balls only from above. The
table is the board's lowest layer.

The search takes pieces off, from the last one backwards. It has to backtrack only where every
piece that can come off carries another.

A cell is `(z, y, x)`, where z is its layer and counts upwards. A *way* is a direction of sliding.
"""

from bisect import bisect_left, insort
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import count, islice, product, takewhile
from typing import Any

from everyway.families.packing.spec import Region
from everyway.grids.grid import Cell, Grid, bounds
from everyway.support.cancelling import check_cancelled
from everyway.support.graphs import reachable

Way = tuple[int, int]  # an axis, and a step along it

_UP = (0, 1)
_ALL_WAYS = [*product(range(3), (1, -1))]
# Cancellation is checked after this many pieces come off, since most solutions take only a moment.
_PIECES_PER_CHECK = 64
# The paths along which pieces leave are cached up to this many cells, which bounds the memory.
_KEPT_CELLS = 400_000
# Each cached path is charged this many further cells, for the memory of the entry itself.
_PATH_OVERHEAD_CELLS = 6


class Order(tuple[Any, ...]):
    """A tuple of pieces in building order. A subclass marks pieces that have no such order."""

    __slots__ = ()


class Blocked(Order):
    """Pieces that cannot be built in any order, listed from the bottom up."""

    __slots__ = ()


class Locked(Blocked):
    """Pieces of cubes that block each other in all six directions, however the solid is turned."""

    __slots__ = ()


class Builder:
    """The finder of building orders for one board. A piece is anything with a set of `cells`."""

    def __init__(self, grid: Grid, board: Collection[Cell]) -> None:
        self._are_cubes = grid.has_cubes
        # Looking a cell up here gives the board's own tuple for it, which cached paths can share.
        self._board = {cell: cell for cell in board}
        self._low, self._high = bounds(board)
        # Testing a direction takes time in proportion to the board's length along it, so the
        # directions in which the board is shortest are tried first.
        ways = [_UP, *product((1, 2), (1, -1))] if self._are_cubes else [_UP]
        self._ways = sorted(ways, key=lambda way: self._high[way[0]] - self._low[way[0]])
        self._paths: dict[tuple[Region, Way], Region] = {}
        self._cache_cells_left = _KEPT_CELLS
        self.beneath = cache(self._beneath)

    def order(self, pieces: Sequence[Any], given: int = 0) -> Order:
        """Returns a building order close to the order of `pieces`, or else the pieces as `Blocked`.

        The first `given` pieces, which are placed in advance, stay at the front if they can.
        """
        search = _Dismantling(self, [piece.cells for piece in pieces], given)
        if (found := search.order()) is not None:
            return Order(map(pieces.__getitem__, found))
        kind = Locked if self._are_cubes and search.is_locked() else Blocked
        return kind(sorted(pieces, key=lambda piece: min(piece.cells)))

    def _beneath(self, cells: Region) -> Region | None:
        """Returns the other cells on which the piece can rest, or None if it lies on the table."""
        if min(cells)[0] == self._low[0]:
            return None
        # A cube rests on the cube below it. A ball rests in the hollow between four balls.
        offsets = [(0, 0)] if self._are_cubes else [*product((0, 1), repeat=2)]
        return frozenset((z - 1, y + a, x + b) for z, y, x in cells for a, b in offsets) - cells

    def is_free(self, cells: Region, taken: set[Cell], ways: Sequence[Way] = ()) -> bool:
        """Returns whether the piece has a way out that meets no occupied cell in `taken`."""
        return any(taken.isdisjoint(self._path(cells, way)) for way in ways or self._ways)

    def _path(self, cells: Region, way: Way) -> Iterable[Cell]:
        """Returns the cells that the piece passes on its way out, from a cache if possible."""
        if (path := self._paths.get((cells, way))) is not None:
            return path
        walk = (ahead for cell in cells for ahead in self._ahead(cell, way, cells))
        if self._cache_cells_left <= 0:
            return walk
        self._paths[cells, way] = path = frozenset(filter(None, map(self._board.get, walk)))
        self._cache_cells_left -= len(path) + _PATH_OVERHEAD_CELLS
        return path

    def _ahead(self, cell: Cell, way: Way, piece: Region) -> Iterator[Cell]:
        """Yields the cells outside its own piece that one cube or ball passes."""
        axis, step = way
        length = self._high[axis] - cell[axis] if step > 0 else cell[axis] - self._low[axis]
        if self._are_cubes:
            line = ((*cell[:axis], n, *cell[axis + 1 :]) for n in count(cell[axis] + step, step))
            # From the next cube of the same piece on, the path of that cube covers the rest.
            yield from takewhile(lambda ahead: ahead not in piece, islice(line, length))
            return
        # Each layer of balls is offset by half a row and half a column from the one below. So a
        # rising ball meets four balls in a layer that is an odd number up, and one in any other.
        z, y, x = cell
        for up in range(1, length + 1):
            for a, b in product({up // 2, (up + 1) // 2}, repeat=2):
                if (ahead := (z + up, y - a, x - b)) not in piece:
                    yield ahead


class _Dismantling:
    """The search for one solution's building order, which takes the pieces off one by one.

    Pieces are numbered by their positions in the preferred order.
    """

    def __init__(self, builder: Builder, pieces: Sequence[Region], given: int) -> None:
        self._builder = builder
        self._pieces = pieces
        self._given = given  # the number of pieces, at the front, that are placed in advance
        self._left = list(range(len(pieces)))  # the pieces that are still in place, sorted
        self._occupied = set[Cell]().union(*pieces)  # the cells of those pieces
        self._beneath = list(map(builder.beneath, pieces))
        self._carries: list[list[int]] = [[] for _ in pieces]  # the pieces that rest on each piece
        owner = {cell: number for number, cells in enumerate(pieces) for cell in cells}
        for number, cells in enumerate(self._beneath):
            for lower in {owner[cell] for cell in cells or () if cell in owner}:
                self._carries[lower].append(number)

    def order(self) -> list[int] | None:
        """Returns the pieces from the first that is laid to the last, or None if no order works."""
        on_table = [piece for piece in self._left if self._beneath[piece] is None]
        # In this search, -1 stands for the table.
        carried = reachable(-1, lambda piece: self._carries[piece] if piece >= 0 else on_table)
        if len([*carried]) <= len(self._left):  # Some piece has no chain of supports to the table.
            return None
        off: list[tuple[int, list[int]]] = []  # each piece that is off, with the untried choices
        failed: set[frozenset[int]] = set()  # sets of remaining pieces that are known dead ends
        choices = self._choices()
        while self._left and choices is not None:
            if choices:
                piece = choices.pop()
                off.append((piece, choices))
                del self._left[bisect_left(self._left, piece)]
                self._occupied -= self._pieces[piece]
                choices = [] if failed and frozenset(self._left) in failed else self._choices()
            elif off:
                failed.add(frozenset(self._left))
                piece, choices = off.pop()
                insort(self._left, piece)
                self._occupied |= self._pieces[piece]
            else:
                return None
            if failed or not len(off) % _PIECES_PER_CHECK:
                check_cancelled()
        return None if self._left else [piece for piece, _ in reversed(off)]

    def is_locked(self) -> bool:
        """Returns whether some pieces cannot be slid out singly, even in all six directions.

        It ignores gravity, and keeps removing any piece that is free until no more are.
        """
        left = self._left
        occupied = set(self._occupied)
        before = 0
        while len(left) != before:
            check_cancelled()
            before = len(left)
            staying = []
            # Each pass reverses the list. A row of pieces in a tube therefore comes out within two
            # passes, whichever end of the tube is open.
            for piece in reversed(left):
                if self._builder.is_free(self._pieces[piece], occupied, _ALL_WAYS):
                    occupied -= self._pieces[piece]
                else:
                    staying.append(piece)
            left = staying
        return bool(left)

    def _choices(self) -> list[int] | None:
        """Returns the pieces to try taking off next, the preferred one last.

        An empty list means that the search must backtrack. None means that no piece can slide out.
        The remaining pieces then block each other whatever came off before, so the search can stop.
        """
        choices: list[int] = []
        is_locked = True
        for piece in reversed(self._left):
            cells = self._pieces[piece]
            if self._builder.is_free(cells, self._occupied):
                is_locked = False
                carried = [n for n in self._carries[piece] if self._is_left(n)]
                # Taking off a piece that carries nothing is always safe, so no other choice is
                # needed. But a piece that is placed in advance should come off as late as possible,
                # so the choices found so far are tried before it.
                if not carried:
                    return [piece, *choices] if piece < self._given else [piece]
                if all(self._rests_without(n, cells) for n in carried):
                    choices.insert(0, piece)
        return None if is_locked else choices

    def _rests_without(self, piece: int, cells: Region) -> bool:
        """Returns whether the piece still rests on something once these cells are empty."""
        return not self._occupied.isdisjoint((self._beneath[piece] or cells) - cells)

    def _is_left(self, piece: int) -> bool:
        return not self._occupied.isdisjoint(self._pieces[piece])
