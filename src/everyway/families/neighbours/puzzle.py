"""The Neighbours family: joins its models, its rules, its symmetries and its decoder."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import Any

from everyway.families import toml
from everyway.families.neighbours import model, notation
from everyway.families.neighbours.rules import NeighboursRules
from everyway.families.neighbours.spec import Drop, Spec
from everyway.families.puzzle import Puzzle, Solution
from everyway.grids.grid import SQUARE, Cell
from everyway.modelling.model import Model
from everyway.pictures.scene import Patch, Scene, Step
from everyway.support.bits import mask_of
from everyway.support.text import json_text
from everyway.symmetry.group import Symmetry

# The same drawn steps recur in many solutions. The limit bounds the memory of their cache.
_CACHED_STEPS = 10_000
# A puzzle is tiny if a search of its rules tries fewer moves than this, which takes less time than
# loading a solver.
_TINY_MOVES_TRIED = 25_000


class Neighbours(Puzzle):
    """A puzzle in which marbles are dropped into coloured holes, and recolour them.

    No marble may go into a hole that has its colour at that time, or next to such a hole.
    """

    family = "neighbours"
    encodings = ("rounds", "steps")
    shows_each_move = True
    facts_give_moves = False

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        colours = dict.fromkeys([*spec.marbles, *spec.holes.values()])
        self._colour = {colour: number for number, colour in enumerate(colours)}

    def is_tiny(self) -> bool:
        rules = self.rules
        drops = len(self.spec.drops())
        # Every subset of some compatible first moves is a state. That rules most boards out.
        opening = rules.start
        for move in rules.moves(rules.start):
            if not rules.objection(opening, move):
                opening = rules.after(opening, move)
        if drops * 2 ** opening.bit_count() > _TINY_MOVES_TRIED:
            return False
        layer = {rules.start}
        previous_size = 1
        tried = 0
        while layer:
            tried += len(layer) * drops
            # The next layer is likely to grow by half as much as this one did.
            expected = len(layer) ** 2 * drops // (2 * previous_size)
            if tried + expected >= _TINY_MOVES_TRIED:
                return False
            previous_size = len(layer)
            layer = {rules.after(state, move) for state in layer for move in rules.moves(state)}
        return True

    def build(self, encoding: str) -> Model:
        return model.rounds(self.spec) if encoding == "rounds" else model.steps(self.spec)

    @cached_property
    def rules(self) -> NeighboursRules:
        return NeighboursRules(self.spec)

    def shown(self) -> dict[Any, int]:
        return {drop: number for number, drop in enumerate(self.spec.drops(), 1)}

    def symmetries(self) -> Sequence[Symmetry]:
        holes = self.spec.holes
        found = []
        for motion in SQUARE.motions[1:]:
            moved = SQUARE.onto_itself(motion, list(holes))
            if moved and all(holes[hole] == holes[image] for hole, image in moved.items()):
                images = {drop: (*moved[drop.hole], drop.colour) for drop in self.spec.drops()}
                found.append(Symmetry(images.__getitem__, motion.mirror))
        return found

    def decode(self, true: Sequence[Any]) -> tuple[Drop, ...]:
        return model.decode(true)

    def obstacle(self) -> str | None:
        if self.spec.moves and not any(self.rules.moves(self.rules.start)):
            return "there is no legal first move: each hole has every marble's colour in or by it"
        return None

    def describe(self, solution: Solution) -> dict[str, Any]:
        moves = solution.moves
        return {"final": self._final(moves), "moves": [drop._asdict() for drop in moves]}

    def _final(self, moves: Sequence[Drop]) -> list[list[str | None]]:
        """The colour in each hole after the moves, by rows."""
        final = [*map(list, self._first_colours)]
        for row, column, colour in moves:
            final[row][column] = colour
        return final

    @cached_property
    def _first_colours(self) -> list[list[str | None]]:
        rows, columns = map(range, self.spec.size)
        return [[self.spec.holes.get((row, column)) for column in columns] for row in rows]

    def json_fields(self, solution: Solution) -> str:
        moves = ", ".join(map(self._json, solution.moves))
        return f'"final": {json_text(self._final(solution.moves))}, "moves": [{moves}]'

    # The same drops recur in solution after solution, so their JSON and pictures are cached.

    @cached_property
    def _json(self) -> Callable[[Drop], str]:
        return cache(lambda drop: json_text(drop._asdict()))

    @cached_property
    def _step(self) -> Callable[[Drop, tuple[int, ...]], Step]:
        return lru_cache(_CACHED_STEPS)(self._make_step)

    def read_moves(self, fields: Mapping[str, Any]) -> tuple[Drop, ...]:
        return tuple(Drop(**move) for move in fields["moves"])

    def board(self) -> Scene:
        return self._board

    @cached_property
    def _board(self) -> Scene:
        holes = self.spec.holes.items()
        patches = [Patch("hole", frozenset([h]), name, self._colour[name]) for h, name in holes]
        return Scene(SQUARE, tuple(patches))

    def steps(self, moves: Sequence[Drop], facts: Collection[Any]) -> list[Step]:
        left = dict(self.spec.marbles)
        steps = []
        for drop in moves:
            left[drop.colour] -= 1
            steps.append(self._step(drop, tuple(left.values())))
        return steps

    def _make_step(self, drop: Drop, left: tuple[int, ...]) -> Step:
        """Draws the drop. `left` has the number of marbles of each colour that remain after it."""
        counts = zip(self.spec.marbles, left, strict=True)
        stock = ", ".join([f"{colour} {count}" for colour, count in counts if count])
        return Step(str(drop), (self._marble(drop.hole, drop.colour),), f"left: {stock or 'none'}")

    def _marble(self, hole: Cell, colour: str) -> Patch:
        return Patch("marble", frozenset([hole]), colour, self._colour[colour])

    def tray(self) -> list[tuple[str, Scene]]:
        return [
            (f"{colour} x{count}", Scene(SQUARE, (self._marble((0, 0), colour),)))
            for colour, count in self.spec.marbles.items()
        ]

    def to_file(self, format: str) -> str | None:
        spec = self.spec
        rows = notation.draw(spec)
        lines = [f"adjacency = {toml.quoted(spec.adjacency)}", f"board = {toml.block(rows)}"]
        lines += ["\n[marbles]", *(f"{toml.key(name)} = {n}" for name, n in spec.marbles.items())]
        return toml.document(self, lines) if format == "toml" else None

    def page_data(self, cells: Mapping[Cell, int], patches: Mapping[Patch, int]) -> dict[str, Any]:
        spec = self.spec
        holes = [
            [cells[hole], colour, [cells[other] for other in spec.adjacent(hole)]]
            for hole, colour in spec.holes.items()
        ]
        marbles = [
            [colour, count, {cells[h]: patches[self._marble(h, colour)] for h in spec.holes}]
            for colour, count in spec.marbles.items()
        ]
        game = {"holes": holes, "marbles": marbles, "adjacency": spec.adjacency}
        return {"game": {"scripts": ["marbles"], **game}}

    def move_parser(self) -> Callable[[Any], Drop]:
        return partial(notation.parse_move, self.spec)

    def precedence(self, moves: Sequence[Drop]) -> list[int]:
        position = {drop.hole: number for number, drop in enumerate(moves)}
        return [mask_of(position[hole] for hole in self.spec.blockers(drop)) for drop in moves]
