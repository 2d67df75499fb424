"""The sliding family. It joins a puzzle's moves, rules, symmetries and pictures."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from everyway.families import toml
from everyway.families.puzzle import Solution, shared_property
from everyway.games.puzzle import GamePuzzle
from everyway.games.scenes import CACHED_MOVES, states_after
from everyway.games.sliding import moves as declared
from everyway.games.sliding.notation import read_move
from everyway.games.sliding.reasons import obstacle
from everyway.games.sliding.rules import Arrangement, SlidingRules
from everyway.games.sliding.scenes import SlidingScenes, empty_cell, pieces_in
from everyway.games.sliding.spec import BlockMove, SlidingSpec
from everyway.games.system import System
from everyway.grids.grid import Cell, Shape
from everyway.pictures.scene import Patch
from everyway.support.text import json_text
from everyway.symmetry.group import Symmetry


class Sliding(GamePuzzle):
    """A puzzle in which blocks slide about on a board until some of them lie in their goals."""

    family = "sliding"

    def __init__(self, spec: SlidingSpec) -> None:
        self.spec = spec
        self.chain = declared.longest_route(spec)

    @shared_property
    def system(self) -> System:
        return declared.system(self.spec)

    @shared_property
    def rules(self) -> SlidingRules:
        return SlidingRules(self.spec)

    @cached_property
    def scenes(self) -> SlidingScenes:
        return SlidingScenes(self.spec, self.rules)

    def state_symmetries(self) -> Sequence[Symmetry]:
        return declared.symmetries(self.spec)

    def tokens(self) -> list[set[int]]:
        """Returns, for each piece that has a goal, the facts that say where its first cell is."""
        numbers = self.system.numbers
        places = ([(cell, (name, 0)) for cell in self.spec.cells] for name in self.spec.goal)
        return [{numbers[fact] for fact in facts if fact in numbers} for facts in places]

    def obstacle(self) -> str | None:
        return obstacle(self.spec._replace(start=self._pieces(self.rules.start)))

    def _pieces(self, state: Arrangement) -> dict[str, Shape]:
        return dict(zip(self.spec.start, state, strict=True))

    def as_start(self, facts: Collection[Any]) -> str:
        return "/".join(self.spec.picture(pieces_in(self.spec, facts)))

    def describe(self, solution: Solution) -> str:
        fields = {
            "moves": [{"piece": piece, "by": by} for piece, *by in solution.moves],
            "positions": list(map(self._picture, states_after(self.rules, solution.moves))),
        }
        return json_text(fields)[1:-1]

    @cached_property
    def _picture(self) -> Callable[[Arrangement], str]:
        """A cached function that draws a state as text on one line."""
        draw = self.spec.picture
        return lru_cache(CACHED_MOVES)(lambda state: "/".join(draw(self._pieces(state))))

    def to_file(self, format: str) -> str | None:
        spec = self.spec
        lines = []
        # In a single column, a comma ends each row, or a word would be read as a row of letters.
        end = "," if spec.size[1] == 1 and any(len(name) > 1 for name in spec.start) else ""
        for key, pieces in (("start", spec.start), ("goal", spec.goal)):
            lines.append(f"{key} = {toml.block(row + end for row in spec.picture(pieces))}")
        lines.append(f"metric = {toml.quoted(spec.metric)}")
        lines.append(f"lengthwise = {toml.quoted(spec.lengthwise)}")
        if self.most_moves is not None:
            lines.append(f"most_moves = {self.most_moves}")
        return toml.document(self, lines) if format == "toml" else None

    def parse_move(self, move: Any) -> BlockMove:
        return move if isinstance(move, BlockMove) else read_move(self.spec, str(move))

    def page_data(self, cells: Mapping[Cell, int], patches: Mapping[Patch, int]) -> dict[str, Any]:
        spec = self.spec
        pieces = [
            {
                "patch": patches[self.scenes.piece(name, shape)],
                "cells": shape,
                "ways": spec.directions(name),
                "goal": spec.goal.get(name),
            }
            for name, shape in spec.start.items()
        ]
        board = [[*cell, cells[cell], patches[empty_cell(cell)]] for cell in spec.cells]
        game = {"scripts": ["sliding"], "board": board, "pieces": pieces, "metric": spec.metric}
        return {"game": game}
