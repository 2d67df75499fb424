"""The Neighbours family: joins its models, its rules, its symmetries and its decoder."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

from everyway.families import toml
from everyway.families.neighbours import model, notation
from everyway.families.neighbours.rules import NeighboursRules
from everyway.families.neighbours.scenes import NeighboursScenes
from everyway.families.neighbours.spec import Drop, NeighboursSpec
from everyway.families.puzzle import Find, PlacementPuzzle, Solution
from everyway.grids.grid import Cell
from everyway.grids.square import SQUARE
from everyway.modelling.model import Model
from everyway.pictures.scene import Patch
from everyway.support.bits import mask_of
from everyway.support.text import json_text
from everyway.symmetry.group import Symmetry

# A puzzle is tiny if a search of its rules tries fewer moves than this, which takes less time than
# loading a solver.
_TINY_MOVES_TRIED = 25_000


class Neighbours(PlacementPuzzle):
    """A puzzle in which marbles are dropped into coloured holes, and recolour them.

    No marble may go into a hole that has its colour at that time, or next to such a hole.
    """

    family = "neighbours"
    encodings = ("rounds", "steps")

    def __init__(self, spec: NeighboursSpec) -> None:
        self.spec = spec

    def is_tiny(self) -> bool:
        """Searches the rules breadth first, and gives up once that looks like too many moves."""
        rules = self.rules
        drops = len(self.spec.drops())
        # Play as many of the legal first moves as go together. Each subset of them is a state, and
        # that lower bound on the number of states rejects most boards without a search.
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
            # Estimate the next layer's moves, with half the growth factor that this layer had.
            expected = len(layer) ** 2 * drops // (2 * previous_size)
            if tried + expected >= _TINY_MOVES_TRIED:
                return False
            previous_size = len(layer)
            layer = {rules.after(state, move) for state in layer for move in rules.moves(state)}
        return True

    def _build(self, encoding: str) -> Model:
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

    def moves_to(self, facts: Sequence[Any], find: Find) -> tuple[Drop, ...]:
        return find.image_of(model.decode([*find.labels()]) if find.moves is None else find.moves)

    def obstacle(self) -> str | None:
        if self.spec.moves and not any(self.rules.moves(self.rules.start)):
            return "there is no legal first move: each hole has every marble's colour in or by it"
        return None

    def describe(self, solution: Solution) -> str:
        final = [*map(list, self._first_colours)]
        for row, column, colour in solution.moves:
            final[row][column] = colour
        moves = ", ".join(map(self._move_as_json, solution.moves))
        return f'"final": {json_text(final)}, "moves": [{moves}]'

    @cached_property
    def _move_as_json(self) -> Callable[[Drop], str]:
        """The function that writes a drop as JSON. It is cached, since the same drops recur."""
        return cache(lambda drop: json_text(drop._asdict()))

    @cached_property
    def _first_colours(self) -> list[list[str | None]]:
        rows, columns = map(range, self.spec.size)
        return [[self.spec.holes.get((row, column)) for column in columns] for row in rows]

    def read_moves(self, fields: Mapping[str, Any]) -> tuple[Drop, ...]:
        return tuple(Drop(**move) for move in fields["moves"])

    @cached_property
    def scenes(self) -> NeighboursScenes:
        return NeighboursScenes(self.spec)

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
            [colour, count, {cells[h]: patches[self.scenes.marble(h, colour)] for h in spec.holes}]
            for colour, count in spec.marbles.items()
        ]
        game = {"holes": holes, "marbles": marbles, "adjacency": spec.adjacency}
        return {"game": {"scripts": ["marbles"], **game}}

    def parse_move(self, move: Any) -> Drop:
        return notation.parse_move(self.spec, move)

    def precedence(self, moves: Sequence[Drop]) -> list[int]:
        position = {drop.hole: number for number, drop in enumerate(moves)}
        return [mask_of(position[hole] for hole in self.spec.blockers(drop)) for drop in moves]
