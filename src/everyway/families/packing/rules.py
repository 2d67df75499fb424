"""Packing as a game: lay pieces one by one until the board is full."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from operator import mul, sub
from typing import NamedTuple

from everyway.families.packing.poses import Poses
from everyway.families.packing.spec import Piece, Placement, Spec
from everyway.grids.grid import Cell, translate
from everyway.modelling.rules import Fact, Rules
from everyway.support.bits import mask_of

_COUNTER = 32  # bits for one piece's copies in a sum of moves, which no count can overflow
_MOST_BITS = 10_000  # in such a sum; longer ones make adding up slower than looking at each cell
_KEPT_AREAS = 10_000  # most puzzles use their pieces in only a few combinations


class Position(NamedTuple):
    """A state of play."""

    laid: tuple[Placement, ...]
    covered: int  # bit i is cell i of the scan
    used: tuple[int, ...]  # copies of each piece
    cursor: int  # the search has dealt with the cells before this one


class PackingRules(Rules):
    """Any order is legal, but `moves` offers just one for each packing: the order of the scan."""

    states_recur = solutions_recur = False

    def __init__(self, spec: Spec, scan: Sequence[Cell], target: int = 0) -> None:
        """The pieces of a solution must be worth the target, if something is maximised."""
        self._spec, self._scan, self._target = spec, scan, target
        self._poses, self._worths = Poses(spec.grid, spec.pieces), [*map(spec.worth, spec.pieces)]
        # The fewest cells that it takes to add 1 to the worth.
        self._cheapest = min(len(piece.cells) // spec.worth(piece) for piece in spec.pieces)
        self._rank = {cell: rank for rank, cell in enumerate(scan)}
        self._number = {piece.name: number for number, piece in enumerate(spec.pieces)}
        self._required = mask_of(self._rank[cell] for cell in spec.cells - spec.optional)
        self._given = spec.given()
        self.start = Position((), 0, (0,) * len(spec.pieces), 0)
        self._misfit = cache(self._find_misfit)
        self._mask = cache(lambda move: sum(1 << self._rank[cell] for cell in move.cells))
        self._starting_at = cache(self._find_starting_at)
        self._code = cache(self._find_code)
        self._area = lru_cache(_KEPT_AREAS)(self._find_area)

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
        number, mask = self._number[move.piece], self._mask(move)
        used = (*state.used[:number], state.used[number] + 1, *state.used[number + 1 :])
        cursor = 0 if len(state.laid) < len(self._given) else (mask & -mask).bit_length()
        return Position((*state.laid, move), state.covered | mask, used, cursor)

    def solved(self, state: Position) -> bool:
        return not self._required & ~state.covered and self._counts_hold(state.used)

    def facts(self, state: Position) -> Collection[Placement]:
        return state.laid

    def moves(self, state: Position) -> Iterator[Placement]:
        if len(state.laid) < len(self._given):
            if not self.objection(state, move := self._given[len(state.laid)]):
                yield move
            return
        pieces, covered, used = self._spec.pieces, state.covered, state.used
        free = ~covered & ((1 << len(self._scan)) - (1 << state.cursor))
        apart, owed = self._spec.apart, 0  # cells that the pieces still have to cover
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
        # Moves that each fit the empty board need only be added up: an overlap makes a carry,
        # which loses a bit. Whatever looks wrong is then played move by move.
        cells = len(self._scan)
        if not self._spec.apart and cells + _COUNTER * len(self._number) <= _MOST_BITS:
            total = sum(map(self._code, moves))
            covered = total & ((1 << cells) - 1)
            if covered.bit_count() == self._area(total >> cells) and not self._required & ~covered:
                return moves
        elif self._fill_the_board(moves):
            return moves
        return super().replay(moves)

    def _fill_the_board(self, moves: Sequence[Placement]) -> bool:
        """The same verdict as playing them gives, in time that grows only with the cells."""
        spec, used = self._spec, Counter(move.piece for move in moves)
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
        """The move's cells, then a counter for each piece and a last one for misfits."""
        if self._misfit(move):
            return 1 << len(self._scan) + _COUNTER * len(self._number)
        return self._mask(move) + (1 << len(self._scan) + _COUNTER * self._number[move.piece])

    def _find_area(self, counters: int) -> int | None:
        """The cells that these counts of pieces cover, if the counts are allowed."""
        pieces = self._spec.pieces
        used = tuple((counters >> _COUNTER * n) % (1 << _COUNTER) for n in range(len(pieces)))
        if counters >> _COUNTER * len(pieces) or not self._counts_hold(used):
            return None
        return sum(count * len(piece.cells) for count, piece in zip(used, pieces, strict=True))

    def _counts_hold(self, used: tuple[int, ...]) -> bool:
        """Whether each piece is used as often as its count allows, and they reach the target."""
        return self._shortfall(used) <= 0 and all(
            piece.low <= count and (piece.high is None or count <= piece.high)
            for piece, count in zip(self._spec.pieces, used, strict=True)
        )

    def _shortfall(self, used: tuple[int, ...]) -> int:
        """The worth that these counts of pieces still lack, if there is a target."""
        return self._target - sum(map(mul, used, self._worths)) if self._target else 0

    def _find_misfit(self, move: Placement) -> str | None:
        """What is wrong with the move even on an empty board."""
        spec, cells = self._spec, sorted(move.cells)
        if move.piece not in self._number:
            return f"there is no piece {move.piece}"
        if not cells or not move.cells <= spec.cells:
            return "it does not lie on the board"
        piece = spec.pieces[self._number[move.piece]]
        if not (paints := self._poses.paints(piece.name, cells)):
            if piece.only is not None:
                return f"{piece.name} has a fixed place"
            return f"these cells are not the shape of {piece.name}, as it may be turned"
        if spec.colours and not any(all(map(spec.may_lie, paint, cells)) for paint in paints):
            return "its colours do not match the board's"
        sides = (side for cell in cells for side in spec.grid.sides(cell))
        if piece.name in spec.rim and spec.cells.issuperset(sides):
            return f"{piece.name} must touch the rim"
        return None

    def _find_starting_at(self, rank: int) -> list[tuple[int, list[tuple[int, Placement]]]]:
        """For each piece, its placements whose first cell in the scan is this one."""
        found = []
        for number, piece in enumerate(self._spec.pieces):
            moves = {move for move in self._through(piece, rank) if not self._misfit(move)}
            masks = sorted((self._mask(move), move) for move in moves)
            if starting := [(mask, move) for mask, move in masks if mask & -mask == 1 << rank]:
                found.append((number, starting))
        return found

    def _through(self, piece: Piece, rank: int) -> Iterator[Placement]:
        """The piece's placements that may start at this cell of the scan."""
        if piece.only is not None:
            yield from (Placement(piece.name, region) for region in piece.only)
            return
        wrap = self._spec.grid.wrap
        for shape in self._poses.of(piece.name):
            for pivot in shape:
                offset = tuple(map(sub, self._scan[rank], pivot))
                if all(self._rank.get(wrap(translate([c], offset)[0]), -1) >= rank for c in shape):
                    yield Placement(piece.name, frozenset(map(wrap, translate(shape, offset))))
