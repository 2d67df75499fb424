"""The sliding family. It joins a puzzle's moves, rules, symmetries and pictures."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import Any

from everyway.families import toml
from everyway.families.puzzle import Solution, shared_property
from everyway.games.puzzle import GamePuzzle
from everyway.games.scenes import CACHED_MOVES, states_after
from everyway.games.sliding import moves as declared
from everyway.games.sliding.arrangements import Arrangements
from everyway.games.sliding.notation import read_move
from everyway.games.sliding.reasons import obstacle, with_advice
from everyway.games.sliding.rules import Arrangement, SlidingRules
from everyway.games.sliding.scenes import SlidingScenes, empty_cell, pieces_in
from everyway.games.sliding.spec import BlockMove, SlidingSpec, mark_of
from everyway.games.system import System
from everyway.grids.grid import Cell, Shape
from everyway.pictures.scene import Patch
from everyway.support.text import json_text
from everyway.symmetry.group import Symmetry


class Sliding(GamePuzzle):
    """A puzzle in which blocks slide about on a board until some of them lie in their goals."""

    family = "sliding"

    def __init__(self, spec: SlidingSpec, *, anywhere: bool = False) -> None:
        """With `anywhere`, its system has every arrangement of the pieces, reachable or not."""
        self.spec = spec
        self._anywhere = anywhere
        self.chain = declared.longest_route(spec)

    @shared_property
    def system(self) -> System:
        return declared.system(self.spec, self._anywhere)

    @shared_property
    def rules(self) -> SlidingRules:
        return SlidingRules(self.spec)

    @cached_property
    def scenes(self) -> SlidingScenes:
        return SlidingScenes(self.spec, self.rules)

    def state_symmetries(self) -> Sequence[Symmetry]:
        return () if self._anywhere else declared.symmetries(self.spec)

    def tokens(self, most_work: int) -> list[set[int]]:
        """Returns, for each piece with a goal and no copy, the facts of where its first cell is."""
        numbers = self.system.numbers
        single = [name for name in self.spec.goal if mark_of(name) == name]
        places = ([(cell, (name, 0)) for cell in self.spec.cells] for name in single)
        return [{numbers[fact] for fact in facts if fact in numbers} for facts in places]

    def obstacle(self) -> str | None:
        reason = obstacle(self.spec._replace(start=self._pieces(self.rules.start)))
        return reason and with_advice(self.spec, reason)

    def why_unsolvable(self, *, has_seen_all_states: bool) -> str:
        return with_advice(
            self.spec, super().why_unsolvable(has_seen_all_states=has_seen_all_states)
        )

    def all_starts(self) -> tuple[GamePuzzle, Arrangements]:
        """Returns the puzzle with room for every arrangement of its pieces, and those."""
        puzzle = Sliding(self.spec, anywhere=True)
        puzzle.name = self.name
        return puzzle, Arrangements(self.spec, puzzle.system)

    def starting_at(self, facts: Collection[Any], optimum: int) -> GamePuzzle:
        """Returns the puzzle with this state as its start, from which it takes so many moves."""
        pieces = pieces_in(self.spec, facts)
        puzzle = Sliding(self.spec._replace(start=dict(sorted(pieces.items(), key=itemgetter(1)))))
        puzzle.name = self.name
        puzzle.expect = {"optimum": optimum}
        return puzzle

    def state_with(self, facts: Collection[Any]) -> Arrangement:
        return tuple(pieces_in(self.spec, facts).values())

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
        end = "," if spec.size[1] == 1 and spec.has_words else ""
        for key, pieces in (("start", spec.start), ("goal", spec.goal)):
            lines.append(f"{key} = {toml.block(row + end for row in spec.picture(pieces))}")
        lines.append(f"metric = {toml.quoted(spec.metric)}")
        lines.append(f"lengthwise = {toml.quoted(spec.lengthwise)}")
        if spec.tiles:
            lines.append("tiles = true")
        if spec.doors:
            doors = (
                f"{toml.key(mark)} = {list(map(list, cells))}" for mark, cells in spec.doors.items()
            )
            lines.append(f"doors = {{ {', '.join(doors)} }}")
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
                "mark": mark_of(name),
                "shut": [cells[cell] for cell in sorted({*spec.cells} - spec.room(name))],
                "doors": [cells[cell] for cell in spec.doors.get(mark_of(name), ())],
            }
            for name, shape in spec.start.items()
        ]
        board = [[*cell, cells[cell], patches[empty_cell(cell)]] for cell in spec.cells]
        game: dict[str, Any] = {
            "scripts": ["sliding"],
            "board": board,
            "pieces": pieces,
            "metric": spec.metric,
        }
        game["mostMoves"] = self.most_moves
        return {"game": game}
