"""Finds everywhere that each piece can lie.

The scan is the order in which a search fills the cells, and a cell's rank is its index in the scan.
A footprint is the sorted tuple of the ranks that a piece covers. Footprints take a fraction of the
time and memory that sets of cells do, so all code that goes through every placement works with
them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, repeat
from operator import itemgetter, mul

from everyway.families.packing.spec import Paint, Piece, Placement, Spec
from everyway.grids.grid import Cell, Grid, Shape, bounds, minus, scan_order
from everyway.grids.wrapping import laps
from everyway.support import limits
from everyway.support.bits import mask_of, members
from everyway.support.cancelling import cancellable, check_cancelled

Footprint = tuple[int, ...]
ByPiece = Mapping[str, Sequence[Footprint]]


class Footprints:
    """All the footprints of all the pieces of one puzzle.

    It counts them before it makes any, so a puzzle with too many is refused at once.
    """

    def __init__(self, spec: Spec) -> None:
        grid = spec.grid
        # A board that wraps is laid out twice along each such axis, so that no piece runs off its
        # end. `unrolled` maps each position of that larger board to the cell that it stands for.
        unrolled = {again: cell for cell in spec.cells for again in laps(grid, cell)}
        board = _Bitboard(unrolled)
        limits.require(len(spec.piece_paints), limits.COLOURS, "colours")
        allowed = {
            colour: board.mask(at for at, cell in unrolled.items() if spec.may_lie(colour, cell))
            for colour in (None, *spec.piece_paints)
        }
        # A translation keeps a cell's `Grid.home`, as a triangle keeps pointing up. So a shape's
        # first cell can lie only on cells with the same home, and `starts` has a mask for each.
        by_home = defaultdict(list)
        for cell in spec.cells:
            by_home[grid.home(cell)].append(cell)
        starts = {home: board.mask(cells) for home, cells in by_home.items()}

        fits = []
        count = literals = 0
        for piece in spec.pieces:
            for shape, paint in _poses(piece, grid) if piece.only is None else ():
                masks = [*map(allowed.__getitem__, paint)]
                if anchors := board.anchors(shape, masks, starts.get(shape[0], 0)):
                    count += anchors.bit_count()
                    literals += anchors.bit_count() * (len(shape) + 1)
                    limits.require(count, limits.VARIABLES, "placements")
                    limits.require(literals, limits.LITERALS, "literals in the model")
                    fits.append((piece.name, shape, anchors))

        #: The cells in the order in which a search fills them, and the rank of each.
        self.scan = scan_order(grid, spec.cells)
        self.rank = {cell: rank for rank, cell in enumerate(self.scan)}
        found: dict[str, set[Footprint]] = {piece.name: set() for piece in spec.pieces}
        for piece in spec.pieces:
            for region in piece.only or ():
                if spec.suits(map(piece.colours.get, region), region):
                    found[piece.name].add(tuple(self.ranks(region)))
        by_bit = {board.bit(at): self.rank[cell] for at, cell in unrolled.items()}
        for name, shape, anchors in fits:
            check_cancelled()
            found[name].update(as_footprints(board.placements(shape, anchors, by_bit)))
        self.by_piece: ByPiece = {name: list(footprints) for name, footprints in found.items()}

    def ranks(self, cells: Iterable[Cell]) -> list[int]:
        """Returns the sorted ranks of the cells."""
        return sorted(map(self.rank.__getitem__, cells))

    @cached_property
    def in_order(self) -> list[tuple[Footprint, str]]:
        """Every footprint with its piece, in an order of branching that follows the scan."""
        # The footprints are sorted in small batches, because one long sort could not be cancelled.
        starting: list[list[tuple[Footprint, str]]] = [[] for _ in self.scan]
        for name, footprints in self.by_piece.items():
            for footprint in cancellable(footprints):
                starting[footprint[0]].append((footprint, name))
        batches = (sorted(batch, key=itemgetter(0)) for batch in starting)
        return [*cancellable(chain.from_iterable(batches))]

    @cached_property
    def numbers(self) -> dict[str, dict[Footprint, int]]:
        """The variable of each piece and footprint, which is its position in `in_order` from 1."""
        numbers: dict[str, dict[Footprint, int]] = {name: {} for name in self.by_piece}
        for number, (footprint, name) in enumerate(self.in_order, 1):
            numbers[name][footprint] = number
        return numbers

    @cached_property
    def placements(self) -> list[Placement]:
        """The placements in the order of `in_order`. They label the model's variables."""
        # A union of sets reuses the hashes of their cells, and allocates no spare room.
        single = [frozenset([cell]) for cell in self.scan].__getitem__
        empty = frozenset[Cell]()
        pairs = ((name, empty.union(*map(single, footprint))) for footprint, name in self.in_order)
        return [*cancellable(map(tuple.__new__, repeat(Placement), pairs))]


def _poses(piece: Piece, grid: Grid) -> Iterator[tuple[Shape, Paint]]:
    """Yields the piece's poses, wrapped if the grid wraps. One that overlaps itself is left out."""
    for shape, paint in piece.poses(grid):
        if not grid.wraps:
            yield shape, paint
            continue
        painted = dict(zip(map(grid.wrap, shape), paint, strict=True))
        if len(painted) == len(shape):
            cells = sorted(painted)
            yield tuple(grid.at_home(cells)), tuple(map(painted.__getitem__, cells))


class _Bitboard:
    """A numbering of a board's cells as bits, with which shifts find everywhere that a shape fits.

    An anchor is a bit at which the first cell of a shape can lie.
    """

    def __init__(self, cells: Collection[Cell]) -> None:
        low, high = bounds(cells)
        self._extent = minus(high, low)
        strides = [1]
        for extent in self._extent[:0:-1]:
            # Each row has a margin, so that a shape cannot run over into the next row.
            strides.append(strides[-1] * (2 * extent + 1))
        self._strides = strides[::-1]
        self._origin = self._offset(low)

    def _offset(self, cell: Cell) -> int:
        """Returns how many bits the cell lies beyond the cell whose coordinates are all 0."""
        return sum(map(mul, cell, self._strides))

    def bit(self, cell: Cell) -> int:
        return self._offset(cell) - self._origin

    def mask(self, cells: Iterable[Cell]) -> int:
        return mask_of(map(self.bit, cells))

    def anchors(self, shape: Shape, allowed: Sequence[int], candidates: int) -> int:
        """Returns the candidates at which each cell of the shape lies in its mask in `allowed`."""
        for axis, extent in zip(zip(*shape, strict=True), self._extent, strict=True):
            if max(axis) - min(axis) > extent:
                return 0
        first = self._offset(shape[0])
        for cell, mask in zip(shape, allowed, strict=True):
            candidates &= mask >> (self._offset(cell) - first)
        return candidates

    def placements(
        self, shape: Shape, anchors: int, ranks: Mapping[int, int]
    ) -> Iterator[Footprint]:
        """Yields the unsorted ranks that the shape covers at each anchor.

        `ranks` maps the index of a cell's bit to the cell's rank.
        """
        first = self._offset(shape[0])
        starts = members(anchors)
        offsets = [self._offset(cell) - first for cell in shape]
        covered = [[ranks[start + offset] for start in starts] for offset in offsets]
        return zip(*covered, strict=True)


def as_footprints(unsorted: Iterable[Iterable[int]]) -> Iterable[Footprint]:
    """Turns each list of ranks into a footprint."""
    return map(tuple, map(sorted, unsorted))
