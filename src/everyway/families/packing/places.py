"""Everywhere that each piece can lie.

A place is the positions of its cells in the scan, in order. Those take a fraction of the time and
memory that sets of cells do, so all that goes through every placement works with them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, repeat
from operator import itemgetter

from everyway.families.packing.spec import Paint, Piece, Placement, Spec
from everyway.grids.grid import Bitboard, Cell, Grid, Shape, scan_order
from everyway.grids.wrapping import laps
from everyway.support import limits
from everyway.support.cancelling import cancellable, check_cancelled

Place = tuple[int, ...]
ByPiece = Mapping[str, Sequence[Place]]


class Places:
    """It refuses a puzzle with too many before it makes any."""

    def __init__(self, spec: Spec) -> None:
        grid = spec.grid
        # A board that wraps is laid out for a second lap, so that no piece runs off its end.
        unrolled = {again: cell for cell in spec.cells for again in laps(grid, cell)}
        board = Bitboard(unrolled)
        colours = {None, *(colour for piece in spec.pieces for colour in piece.colours.values())}
        limits.require(len(colours) - 1, limits.COLOURS, "colours")
        allowed = {
            colour: board.mask(at for at, cell in unrolled.items() if spec.may_lie(colour, cell))
            for colour in colours
        }
        alike = defaultdict(list)
        for cell in spec.cells:
            alike[grid.home(cell)].append(cell)
        starts = {home: board.mask(cells) for home, cells in alike.items()}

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

        #: The cells in the order in which a search fills them, and the position of each.
        self.scan = scan_order(grid, spec.cells)
        self.rank = {cell: rank for rank, cell in enumerate(self.scan)}
        found: dict[str, set[Place]] = {piece.name: set() for piece in spec.pieces}
        for piece in spec.pieces:
            for region in piece.only or ():
                if all(spec.may_lie(piece.colours.get(cell), cell) for cell in region):
                    found[piece.name].add(tuple(self.ranks(region)))
        by_bit = {board.bit(at): self.rank[cell] for at, cell in unrolled.items()}
        for name, shape, anchors in fits:
            check_cancelled()
            found[name].update(as_places(board.placements(shape, anchors, by_bit)))
        self.by_piece: ByPiece = {name: list(own) for name, own in found.items()}

    def ranks(self, cells: Iterable[Cell]) -> list[int]:
        """The positions of the cells in the scan, in order."""
        return sorted(map(self.rank.__getitem__, cells))

    @cached_property
    def in_order(self) -> list[tuple[Place, str]]:
        """Each with its piece. By first cell, so that branching in this order follows the scan."""
        # One sort of them all could not be stopped.
        starting: list[list[tuple[Place, str]]] = [[] for _ in self.scan]
        for name, own in self.by_piece.items():
            for place in cancellable(own):
                starting[place[0]].append((place, name))
        return [
            *cancellable(chain.from_iterable(sorted(own, key=itemgetter(0)) for own in starting))
        ]

    @cached_property
    def numbers(self) -> dict[str, dict[Place, int]]:
        """By piece and place, the position in that order, from 1."""
        numbers: dict[str, dict[Place, int]] = {name: {} for name in self.by_piece}
        for number, (place, name) in enumerate(self.in_order, 1):
            numbers[name][place] = number
        return numbers

    @cached_property
    def placements(self) -> list[Placement]:
        """The same order, as the labels of the model's variables."""
        # A set that is made of other sets has its cells hashed already, and no room to spare.
        single, empty = [frozenset([cell]) for cell in self.scan].__getitem__, frozenset[Cell]()
        pairs = ((name, empty.union(*map(single, place))) for place, name in self.in_order)
        return [*cancellable(map(tuple.__new__, repeat(Placement), pairs))]


def _poses(piece: Piece, grid: Grid) -> Iterator[tuple[Shape, Paint]]:
    """Where the grid wraps, each is brought within one lap, unless it then overlaps itself."""
    for shape, paint in piece.poses(grid):
        if grid is grid.unwrapped:
            yield shape, paint
        elif len(painted := dict(zip(map(grid.wrap, shape), paint, strict=True))) == len(shape):
            cells = sorted(painted)
            yield tuple(grid.at_home(cells)), tuple(map(painted.__getitem__, cells))


def as_places(unsorted: Iterable[Iterable[int]]) -> Iterable[Place]:
    """Each list of positions as a place."""
    return map(tuple, map(sorted, unsorted))
