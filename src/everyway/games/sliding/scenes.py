"""The pictures of sliding blocks: the start, the goal, and a board for each move."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from everyway.games.scenes import CACHED_MOVES, GameScenes, states_after
from everyway.games.sliding.spec import EMPTY, WALL, BlockMove, SlidingSpec, mark_of, shifted
from everyway.grids.grid import Cell, Shape
from everyway.grids.square import SQUARE
from everyway.modelling.rules import Rules
from everyway.pictures.scene import Patch, Scene, Setup, Step


class SlidingScenes(GameScenes):
    """The pictures of one sliding puzzle. Copies of a piece have the same colour."""

    def __init__(self, spec: SlidingSpec, rules: Rules) -> None:
        self._spec = spec
        self._rules = rules
        kinds = spec.kinds()
        order = {
            kind: n for n, kind in enumerate(dict.fromkeys(map(kinds.get, [*spec.goal, *kinds])))
        }
        self._colours = {name: order[kind] for name, kind in kinds.items()}
        self._step = lru_cache(CACHED_MOVES)(self._make_step)

    def piece(self, name: str, cells: Shape) -> Patch:
        return Patch("piece", frozenset(cells), mark_of(name), self._colours[name])

    def _scene(self, pieces: Mapping[str, Shape]) -> Scene:
        spec = self._spec
        covered = {cell for cells in pieces.values() for cell in cells}
        empty = [empty_cell(cell) for cell in spec.cells if cell not in covered]
        walls = [Patch("piece", spec.walls, WALL)] if spec.walls else []
        return Scene(SQUARE, (*empty, *walls, *map(self.piece, pieces, pieces.values())))

    def state(self, facts: Collection[Any]) -> tuple[Scene, str]:
        return self._scene(pieces_in(self._spec, facts)), ""

    @cached_property
    def board(self) -> Scene:
        return self._scene(self._spec.start)

    def setup(self, heading: str) -> Setup:
        names = {mark_of(name): name for name in self._spec.start}
        doors = [
            (f"doors for {mark}", self._scene({names[mark]: cells}))
            for mark, cells in self._spec.doors.items()
        ]
        return Setup(heading, self.board, [("goal", self._scene(self._spec.goal)), *doors])

    def steps(self, moves: Sequence[BlockMove], facts: Collection[Any]) -> list[Step]:
        numbers = {name: number for number, name in enumerate(self._spec.start)}
        states = zip(states_after(self._rules, moves), moves, strict=False)
        return [self._step(state[numbers[move.piece]], move) for state, move in states]

    def _make_step(self, cells: Shape, move: BlockMove) -> Step:
        """Draws the move of the piece that lies on these cells before it."""
        target = shifted(cells, move.rows, move.columns)
        vacated = [empty_cell(cell) for cell in cells if cell not in target]
        return Step(str(move), (*vacated, self.piece(move.piece, target)))


def empty_cell(cell: Cell) -> Patch:
    return Patch("cell", frozenset([cell]))


def pieces_in(spec: SlidingSpec, facts: Collection[Any]) -> dict[str, Shape]:
    """Returns the cells of each piece in a state.

    Facts do not tell the copies of a piece apart, so those get their names in reading order.
    """
    first_cells = defaultdict(list)  # by kind: where each copy's first cell lies, the last first
    for cell, value in sorted(facts, key=lambda fact: fact[0], reverse=True):
        if value != EMPTY and value[1] == 0:
            first_cells[value[0]].append(cell)
    pieces = {}
    for name, kind in spec.kinds().items():
        row, column = first_cells[kind].pop()
        cells = spec.start[name]
        pieces[name] = shifted(cells, row - cells[0][0], column - cells[0][1])
    return pieces
