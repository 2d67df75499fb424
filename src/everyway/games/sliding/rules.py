"""Sliding blocks as they are played: a piece moves where nothing is in its way."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from everyway.games.sliding.spec import EMPTY, Slide, Spec, shifted
from everyway.grids.grid import Cell, Shape
from everyway.modelling.rules import Fact, Rules

Position = tuple[Shape, ...]  # a state: the cells of each piece, copies told apart

_KEPT_POSITIONS = 10_000  # whose legal moves are remembered; solutions share most of theirs
_ONE_MOVE = {"step": "one move is one cell", "straight": "one move goes in a straight line"}


class SlidingRules(Rules):
    """A fact is a cell with what is on it: nothing, or one cell of a piece or of a copy of that."""

    def __init__(self, spec: Spec) -> None:
        self.start: Position = tuple(spec.start.values())
        self._spec, self._cells = spec, frozenset(spec.cells)
        self._numbers = {name: number for number, name in enumerate(spec.start)}
        self._directions = list(map(spec.directions, spec.start))
        self._kinds = list(spec.kinds().values())
        self._legal = lru_cache(_KEPT_POSITIONS)(self._find_legal)

    def _find_legal(self, state: Position) -> tuple[Slide, ...]:
        empty = self._cells.difference(*state)
        return tuple(
            Slide(name, *shift)
            for name, number in self._numbers.items()
            for shift in self._shifts(state[number], self._directions[number], empty)
        )

    def _shifts(self, cells: Shape, ways: list[Cell], empty: frozenset[Cell]) -> Iterator[Cell]:
        """Where one move can take the piece, counted from where it is."""
        metric, room = self._spec.metric, empty.union(cells)
        found: list[tuple[Cell, list[Cell]]] = [((0, 0), ways)]  # each with the ways on from it
        seen: set[Cell] = {(0, 0)}
        for (rows, columns), onward in found:
            for way in onward:
                shift = rows + way[0], columns + way[1]
                if shift not in seen and room.issuperset(shifted(cells, *shift)):
                    seen.add(shift)
                    found.append((shift, {"step": [], "straight": [way], "piece": ways}[metric]))
                    yield shift

    def moves(self, state: Position) -> Iterable[Slide]:
        return self._legal(state)

    def after(self, state: Position, move: Slide) -> Position:
        number = self._numbers[move.piece]
        return (*state[:number], shifted(state[number], *move[1:]), *state[number + 1 :])

    def solved(self, state: Position) -> bool:
        return all(state[self._numbers[name]] == cells for name, cells in self._spec.goal.items())

    def facts(self, state: Position) -> list[Fact]:
        facts: list[Fact] = [(cell, EMPTY) for cell in self._cells.difference(*state)]
        for kind, cells in zip(self._kinds, state, strict=True):
            facts += [(cell, (kind, part)) for part, cell in enumerate(cells)]
        return facts

    def objection(self, state: Position, move: Slide) -> str | None:
        if move in self._legal(state):
            return None
        if move.piece not in self._numbers:
            return "there is no such piece"
        number, (_, rows, columns) = self._numbers[move.piece], move
        target, ways = shifted(state[number], rows, columns), self._directions[number]
        if not (rows or columns):
            return "it would stay where it is"
        if (rows and (1, 0) not in ways) or (columns and (0, 1) not in ways):
            return "a bar moves only along its length"
        if not self._cells.issuperset(target):
            return "it would leave the board, or hit a wall"
        for name, other in self._numbers.items():
            if other != number and not set(target).isdisjoint(state[other]):
                return f"{name} is in the way"
        is_too_far = abs(rows) + abs(columns) > 1 if self._spec.metric == "step" else rows * columns
        return (_ONE_MOVE.get(self._spec.metric) if is_too_far else None) or "its way is blocked"
