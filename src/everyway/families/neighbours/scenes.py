"""The pictures of Neighbours: its board, its marbles, and a board for each move."""

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache

from everyway.families.neighbours.spec import Drop, NeighboursSpec
from everyway.families.scenes import Scenes
from everyway.grids.grid import Cell
from everyway.grids.square import SQUARE
from everyway.modelling.rules import Fact
from everyway.pictures.scene import Patch, Scene, Setup, Step

# The same drawn steps recur in many solutions. The limit bounds the memory of their cache.
_CACHED_STEPS = 10_000


class NeighboursScenes(Scenes):
    """The pictures of one Neighbours puzzle."""

    shows_each_move = True

    def __init__(self, spec: NeighboursSpec) -> None:
        self._spec = spec
        colours = dict.fromkeys([*spec.marbles, *spec.holes.values()])
        self._colour = {colour: number for number, colour in enumerate(colours)}
        self._step = lru_cache(_CACHED_STEPS)(self._make_step)

    @cached_property
    def board(self) -> Scene:
        holes = self._spec.holes.items()
        patches = [Patch("hole", frozenset([h]), name, self._colour[name]) for h, name in holes]
        return Scene(SQUARE, tuple(patches))

    def setup(self, heading: str) -> Setup:
        tray = [
            (f"{colour} x{count}", Scene(SQUARE, (self.marble((0, 0), colour),)))
            for colour, count in self._spec.marbles.items()
        ]
        return Setup(heading, self.board, tray)

    def steps(self, moves: Sequence[Drop], facts: Collection[Fact]) -> list[Step]:
        left = dict(self._spec.marbles)
        steps = []
        for drop in moves:
            left[drop.colour] -= 1
            steps.append(self._step(drop, tuple(left.values())))
        return steps

    def _make_step(self, drop: Drop, left: tuple[int, ...]) -> Step:
        """Draws the drop. `left` has the number of marbles of each colour that remain after it."""
        counts = zip(self._spec.marbles, left, strict=True)
        stock = ", ".join([f"{colour} {count}" for colour, count in counts if count])
        return Step(str(drop), (self.marble(drop.hole, drop.colour),), f"left: {stock or 'none'}")

    def marble(self, hole: Cell, colour: str) -> Patch:
        return Patch("marble", frozenset([hole]), colour, self._colour[colour])
