"""The rules of a packing as a game, in which pieces are laid one by one until the board is full.

They check solutions independently of the model, so they find their own placements. The scan is the
order in which a search fills the cells, and a cell's rank is its index in the scan.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from operator import mul
from typing import NamedTuple

from everyway.families.packing.poses import Poses
from everyway.families.packing.spec import Piece, Placement, Spec
from everyway.grids.grid import Cell, minus, translate
from everyway.modelling.rules import Fact, Rules
from everyway.support.bits import mask_of

# `replay` checks a solution by adding up one integer for each move. That integer has a counter of
# this width for each piece, which no permitted number of copies overflows.
_COUNTER_BITS = 32
# If the integers would be longer than this, adding them is slower than looking at each cell.
_MOST_BITS_IN_SUM = 10_000
# The area is cached for this many combinations of counts. Most puzzles have far fewer.
_CACHED_AREAS = 10_000


class Position(NamedTuple):
    """A state of play: the pieces that have been laid so far."""

    laid: tuple[Placement, ...]
    covered: int  # bit i is cell i of the scan
    used: tuple[int, ...]  # copies of each piece
    cursor: int  # the search has dealt with the cells before this one


class PackingRules(Rules):
    """The rules for laying the pieces of one puzzle.

    Pieces may be laid in any order, but `moves` offers them only in the order of the scan, so that
    a search reaches each packing once.
    """

    states_recur = solutions_recur = False

    def __init__(self, spec: Spec, scan: Sequence[Cell], target: int = 0) -> None:
        """If something is maximised, the pieces of a solution must be worth at least `target`."""
        self._spec = spec
        self._scan = scan
        self._target = target
        self._poses = Poses(spec)
        self._worths = [*map(spec.worth, spec.pieces)]
        # The fewest cells that it takes to add 1 to the worth.
        self._cheapest = min(len(piece.cells) // spec.worth(piece) for piece in spec.pieces)
        self._rank = {cell: rank for rank, cell in enumerate(scan)}
        self._number = {piece.name: number for number, piece in enumerate(spec.pieces)}
        self._required = mask_of(self._rank[cell] for cell in spec.required)
        self._given = spec.given()
        self.start = Position((), 0, (0,) * len(spec.pieces), 0)
        self._misfit = cache(self._find_misfit)
        self._mask = cache(lambda move: sum(1 << self._rank[cell] for cell in move.cells))
        self._starting_at = cache(self._find_starting_at)
        self._code = cache(self._find_code)
        self._area = lru_cache(_CACHED_AREAS)(self._find_area)

    def objection(self, state: Position, move: Placement) -> str | None:
        if misfit := self._misfit(move):
            return misfit
        number = self._number[move.piece]
        if state.used[number] == self._spec.pieces[number].high:
            return f"no {move.piece} is left"
        if state.covered & self._mask(move):
            return f"it overlaps {next(o for o in state.laid if o.cells & move.cells)}"
        for other in state.laid if self._spec.apart else ():
            if (move.piece, other.piece) in self._spec.apart and any(
                side in other.cells for cell in move.cells for side in self._spec.grid.sides(cell)
            ):
                return f"it must not share an edge with {other}"
        return None

    def after(self, state: Position, move: Placement) -> Position:
        number = self._number[move.piece]
        mask = self._mask(move)
        used = (*state.used[:number], state.used[number] + 1, *state.used[number + 1 :])
        # The cursor goes just past the move's first cell. But the given pieces, which are laid
        # first, lie anywhere in the scan and leave it at 0.
        cursor = 0 if len(state.laid) < len(self._given) else (mask & -mask).bit_length()
        return Position((*state.laid, move), state.covered | mask, used, cursor)

    def solved(self, state: Position) -> bool:
        return not self._required & ~state.covered and self._counts_hold(state.used)

    def facts(self, state: Position) -> Collection[Placement]:
        return state.laid

    def moves(self, state: Position) -> Iterator[Placement]:
        if len(state.laid) < len(self._given):
            move = self._given[len(state.laid)]
            if not self.objection(state, move):
                yield move
            return
        pieces, covered, used = self._spec.pieces, state.covered, state.used
        free = ~covered & ((1 << len(self._scan)) - (1 << state.cursor))
        apart = self._spec.apart
        owed = 0  # cells that the pieces still have to cover
        if self._spec.optional:
            owed = sum(max(p.low - n, 0) * len(p.cells) for p, n in zip(pieces, used, strict=True))
            owed = max(owed, self._shortfall(used) * self._cheapest)
        while free and free.bit_count() >= owed:
            first = free & -free
            for number, candidates in self._starting_at(first.bit_length() - 1):
                if used[number] != pieces[number].high:
                    for mask, move in candidates:
                        if not (mask & covered or (apart and self.objection(state, move))):
                            yield move
            if first & self._required:
                return
            free ^= first  # this cell may stay empty

    def replay(self, moves: Sequence[Placement]) -> Collection[Fact]:
        # The quick check adds up the moves' bit masks. An overlap makes a carry, and then fewer
        # bits are set than the pieces have cells. If a check fails, the general replay says why.
        cells = len(self._scan)
        if not self._spec.apart and cells + _COUNTER_BITS * len(self._number) <= _MOST_BITS_IN_SUM:
            total = sum(map(self._code, moves))
            covered = total & ((1 << cells) - 1)
            if covered.bit_count() == self._area(total >> cells) and not self._required & ~covered:
                return moves
        elif self._fill_the_board(moves):
            return moves
        return super().replay(moves)

    def _fill_the_board(self, moves: Sequence[Placement]) -> bool:
        """Returns whether the moves are a solution, in time that is linear in the cells."""
        spec = self._spec
        used = Counter(move.piece for move in moves)
        owner = {cell: move for move in moves for cell in move.cells}
        edges = ((owner[c], owner.get(side)) for c in owner for side in spec.grid.sides(c))
        touching = ((a.piece, b.piece) for a, b in edges if b and b is not a)
        return (
            not any(map(self._misfit, moves))
            and len(owner) == sum(len(move.cells) for move in moves)
            and spec.cells.difference(owner) <= spec.optional
            and self._counts_hold(tuple(used[piece.name] for piece in spec.pieces))
            and (not spec.apart or spec.apart.isdisjoint(touching))
        )

    def _find_code(self, move: Placement) -> int:
        """Returns the integer that `replay` adds up for this move.

        From its low end, it has a bit for each cell, a counter for each piece, and a counter for
        moves that do not fit even the empty board.
        """
        if self._misfit(move):
            return 1 << len(self._scan) + _COUNTER_BITS * len(self._number)
        return self._mask(move) + (1 << len(self._scan) + _COUNTER_BITS * self._number[move.piece])

    def _find_area(self, counters: int) -> int | None:
        """Returns how many cells the pieces cover, or None if their counts are not allowed.

        `counters` is a sum of results of `_find_code`, without the bits for the cells.
        """
        pieces = self._spec.pieces
        used = tuple(
            (counters >> _COUNTER_BITS * n) % (1 << _COUNTER_BITS) for n in range(len(pieces))
        )
        if counters >> _COUNTER_BITS * len(pieces) or not self._counts_hold(used):
            return None
        return sum(count * len(piece.cells) for count, piece in zip(used, pieces, strict=True))

    def _counts_hold(self, used: tuple[int, ...]) -> bool:
        """Returns whether the pieces are used as their counts allow, and reach the target."""
        return self._shortfall(used) <= 0 and all(
            piece.low <= count and (piece.high is None or count <= piece.high)
            for piece, count in zip(self._spec.pieces, used, strict=True)
        )

    def _shortfall(self, used: tuple[int, ...]) -> int:
        """Returns the worth that these counts of pieces still lack, or 0 if there is no target."""
        return self._target - sum(map(mul, used, self._worths)) if self._target else 0

    def _find_misfit(self, move: Placement) -> str | None:
        """Returns why the move is illegal even on an empty board, or None if it is not."""
        spec = self._spec
        cells = sorted(move.cells)
        if move.piece not in self._number:
            return f"there is no piece {move.piece}"
        if not cells or not move.cells <= spec.cells:
            return "it does not lie on the board"
        piece = spec.pieces[self._number[move.piece]]
        paints = self._poses.paints(piece.name, cells)
        if not paints:
            if piece.only is not None:
                return f"{piece.name} has a fixed place"
            return f"these cells are not the shape of {piece.name}, as it may be turned"
        if spec.colours and not any(spec.suits(paint, cells) for paint in paints):
            return "its colours do not match the board's"
        sides = (side for cell in cells for side in spec.grid.sides(cell))
        if piece.name in spec.rim and spec.cells.issuperset(sides):
            return f"{piece.name} must touch the rim"
        return None

    def _find_starting_at(self, rank: int) -> list[tuple[int, list[tuple[int, Placement]]]]:
        """Returns the placements whose first cell in the scan has this rank.

        They come with their masks, grouped under the number of their piece.
        """
        found = []
        for number, piece in enumerate(self._spec.pieces):
            moves = {move for move in self._candidates_at(piece, rank) if not self._misfit(move)}
            masks = sorted((self._mask(move), move) for move in moves)
            if starting := [(mask, move) for mask, move in masks if mask & -mask == 1 << rank]:
                found.append((number, starting))
        return found

    def _candidates_at(self, piece: Piece, rank: int) -> Iterator[Placement]:
        """Yields the piece's placements that might start at the cell of this rank."""
        if piece.only is not None:
            yield from (Placement(piece.name, region) for region in piece.only)
            return
        wrap = self._spec.grid.wrap
        for shape in self._poses.of(piece.name):
            for first in shape:
                offset = minus(self._scan[rank], first)
                # No cell may come earlier in the scan, or be off the board, which gives -1.
                if all(self._rank.get(wrap(translate([c], offset)[0]), -1) >= rank for c in shape):
                    yield Placement(piece.name, frozenset(map(wrap, translate(shape, offset))))
