"""Sliding blocks as they are played: a piece moves where nothing is in its way."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from everyway.games.sliding.spec import EMPTY, BlockMove, SlidingSpec, shifted
from everyway.grids.grid import Cell, Shape
from everyway.modelling.rules import Fact, Rules

Arrangement = tuple[Shape, ...]  # a state: the cells of each piece, copies told apart

# The legal moves of this many positions are cached, because solutions share most of their
# positions. The limit bounds the memory.
_CACHED_POSITIONS = 10_000


class SlidingRules(Rules):
    """The rules of a sliding puzzle.

    A fact is a cell with what lies on it: nothing, or a certain part of a piece of a certain kind.
    """

    def __init__(self, spec: SlidingSpec) -> None:
        self.start: Arrangement = tuple(spec.start.values())
        self._spec = spec
        self._cells = frozenset(spec.cells)
        self._numbers = {name: number for number, name in enumerate(spec.start)}
        self._directions = list(map(spec.directions, spec.start))
        self._kinds = list(spec.kinds().values())
        self._rooms = list(map(spec.room, spec.start))
        self._goal = {
            (self._kinds[self._numbers[name]], cells) for name, cells in spec.goal.items()
        }
        self._legal = lru_cache(_CACHED_POSITIONS)(self._find_legal)

    def _find_legal(self, state: Arrangement) -> tuple[BlockMove, ...]:
        empty = self._cells.difference(*state)
        return tuple(
            BlockMove(name, *shift)
            for name, number in self._numbers.items()
            for shift in self._shifts(
                state[number], self._directions[number], empty & self._rooms[number]
            )
        )

    def _shifts(self, cells: Shape, ways: list[Cell], empty: frozenset[Cell]) -> Iterator[Cell]:
        """Yields each offset by which one move can shift the piece."""
        metric = self._spec.metric
        room = empty.union(cells)
        # This queue has each offset with the directions in which the same move may go on from it.
        found: list[tuple[Cell, list[Cell]]] = [((0, 0), ways)]
        seen: set[Cell] = {(0, 0)}
        for (rows, columns), onward in found:
            for way in onward:
                shift = rows + way[0], columns + way[1]
                if shift not in seen and room.issuperset(shifted(cells, *shift)):
                    seen.add(shift)
                    found.append((shift, {"step": [], "straight": [way], "piece": ways}[metric]))
                    yield shift

    def moves(self, state: Arrangement) -> Iterable[BlockMove]:
        return self._legal(state)

    def after(self, state: Arrangement, move: BlockMove) -> Arrangement:
        number = self._numbers[move.piece]
        return (*state[:number], shifted(state[number], *move[1:]), *state[number + 1 :])

    def solved(self, state: Arrangement) -> bool:
        return self._goal.issubset(zip(self._kinds, state, strict=True))

    def facts(self, state: Arrangement) -> list[Fact]:
        facts: list[Fact] = [(cell, EMPTY) for cell in self._cells.difference(*state)]
        for kind, cells in zip(self._kinds, state, strict=True):
            facts += [(cell, (kind, part)) for part, cell in enumerate(cells)]
        return facts

    def objection(self, state: Arrangement, move: BlockMove) -> str | None:
        if move in self._legal(state):
            return None
        if move.piece not in self._numbers:
            return "there is no such piece"
        piece, rows, columns = move
        number = self._numbers[piece]
        target = shifted(state[number], rows, columns)
        ways = self._directions[number]
        if not (rows or columns):
            return "it would stay where it is"
        if (rows and (1, 0) not in ways) or (columns and (0, 1) not in ways):
            return "a bar moves only along its length"
        if not self._cells.issuperset(target):
            return "it would leave the board, or hit a wall"
        if not self._rooms[number].issuperset(target):
            return "the door there is not for this piece"
        for name, other in self._numbers.items():
            if other != number and not set(target).isdisjoint(state[other]):
                return f"{name} is in the way"
        if self._spec.metric == "step" and abs(rows) + abs(columns) > 1:
            return "one move is one cell"
        if self._spec.metric == "straight" and rows and columns:
            return "one move goes in a straight line"
        return "its way is blocked"
