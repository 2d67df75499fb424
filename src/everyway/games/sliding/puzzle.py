"""The sliding family: joins its moves, its rules, its symmetries and its pictures."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from everyway.families import toml
from everyway.families.grammar import without_style
from everyway.families.puzzle import Solution
from everyway.games.puzzle import KEPT_MOVES, GamePuzzle
from everyway.games.sliding import moves as declared
from everyway.games.sliding.reasons import obstacle
from everyway.games.sliding.rules import Position, SlidingRules
from everyway.games.sliding.spec import DIRECTIONS, EMPTY, WALL, Slide, Spec, shifted
from everyway.games.system import System
from everyway.grids.grid import SQUARE, Cell, Shape
from everyway.pictures.scene import Patch, Scene, Step
from everyway.support.errors import InputError, brief
from everyway.symmetry.group import Symmetry

_ARROWS = dict(zip("↑↓←→", DIRECTIONS, strict=True))
_WAYS = {word: way for name, way in DIRECTIONS.items() for word in (name, name[0])}
_WAYS |= {arrow: DIRECTIONS[name] for arrow, name in _ARROWS.items()}
_LEG = re.compile(rf"[\s,]*({'|'.join(sorted(_WAYS, key=len, reverse=True))})\s*(\d{{0,3}})", re.I)


class Sliding(GamePuzzle):
    family = "sliding"

    def __init__(self, spec: Spec) -> None:
        self.spec, self.chain = spec, declared.longest_route(spec)
        kinds = spec.kinds()
        order = {kind: n for n, kind in enumerate(dict.fromkeys([*spec.goal, *kinds.values()]))}
        self._colours = {name: order[kind] for name, kind in kinds.items()}  # copies look alike

    @cached_property
    def system(self) -> System:
        return declared.system(self.spec)

    @cached_property
    def rules(self) -> SlidingRules:
        return SlidingRules(self.spec)

    def state_symmetries(self) -> Sequence[Symmetry]:
        return declared.symmetries(self.spec)

    def tokens(self) -> list[set[int]]:
        numbers, cells = self.system.numbers, self.spec.cells
        corners = ([(cell, (name, 0)) for cell in cells] for name in self.spec.goal)
        return [{numbers[fact] for fact in own if fact in numbers} for own in corners]

    def obstacle(self) -> str | None:
        return obstacle(self.spec._replace(start=self._pieces(self.rules.start)))

    def _pieces(self, state: Position) -> dict[str, Shape]:
        return dict(zip(self.spec.start, state, strict=True))

    def _from_facts(self, facts: Collection[Any]) -> dict[str, Shape]:
        """Facts do not tell copies apart, so those get their names in reading order."""
        corners = defaultdict(list)
        for cell, value in sorted(facts, key=lambda fact: fact[0], reverse=True):
            if value != EMPTY and value[1] == 0:
                corners[value[0]].append(cell)
        pieces = {}
        for name, kind in self.spec.kinds().items():
            (row, column), cells = corners[kind].pop(), self.spec.start[name]
            pieces[name] = shifted(cells, row - cells[0][0], column - cells[0][1])
        return pieces

    def as_start(self, facts: Collection[Any]) -> str:
        return "/".join(self.spec.picture(self._from_facts(facts)))

    def describe(self, solution: Solution) -> dict[str, Any]:
        return {
            "moves": [{"piece": piece, "by": by} for piece, *by in solution.moves],
            "positions": list(map(self._picture, self.states_after(solution.moves))),
        }

    @cached_property
    def _picture(self) -> Callable[[Position], str]:
        return lru_cache(KEPT_MOVES)(lambda state: "/".join(self.spec.picture(self._pieces(state))))

    def to_file(self, format: str) -> str | None:
        spec, lines = self.spec, []
        # In a single column, a word would pass for a row of letters.
        end = "," if spec.size[1] == 1 and any(len(name) > 1 for name in spec.start) else ""
        for key, pieces in (("start", spec.start), ("goal", spec.goal)):
            lines.append(f"{key} = {toml.block(row + end for row in spec.picture(pieces))}")
        lines += [f"metric = {toml.quoted(spec.metric)}"]
        lines += [f"lengthwise = {toml.quoted(spec.lengthwise)}"]
        lines += [] if self.most_moves is None else [f"most_moves = {self.most_moves}"]
        return toml.document(self, lines) if format == "toml" else None

    def move_parser(self) -> Callable[[Any], Slide]:
        return self._parse

    def _parse(self, move: object) -> Slide:
        """A slide from text such as "G down", "G down 2 left" or "G d2 l"."""
        if isinstance(move, Slide):
            return move
        text = without_style(str(move)).strip()
        name, *rest = text.split(maxsplit=1) or [""]
        if not rest:  # as in "Gd"
            name = max(filter(text.startswith, self.spec.start), key=len, default=text[:1])
        legs = text[len(name) :]
        if not legs or _LEG.sub("", legs):
            example = Slide(next(iter(self.spec.start)), 2, -1)
            raise InputError(f"cannot read {brief(text)}; write a piece and its way: '{example}'")
        ways = [(_WAYS[word.lower()], int(cells or 1)) for word, cells in _LEG.findall(legs)]
        rows, columns = (sum(way[axis] * cells for way, cells in ways) for axis in (0, 1))
        return Slide(toml.match_name(name, self.spec.start, "piece"), rows, columns)

    # Pictures

    def _patch(self, name: str, cells: Shape) -> Patch:
        return Patch("piece", frozenset(cells), name, self._colours[name])

    def _scene(self, pieces: Mapping[str, Shape]) -> Scene:
        covered = {cell for cells in pieces.values() for cell in cells}
        empty = [_empty(cell) for cell in self.spec.cells if cell not in covered]
        walls = [Patch("piece", self.spec.walls, WALL)] if self.spec.walls else []
        return Scene(SQUARE, (*empty, *walls, *map(self._patch, pieces, pieces.values())))

    def scene(self, facts: Collection[Any]) -> tuple[Scene, str]:
        return self._scene(self._from_facts(facts)), ""

    def board(self) -> Scene:
        return self._scene(self.spec.start)

    def tray(self) -> list[tuple[str, Scene]]:
        return [("goal", self._scene(self.spec.goal))]

    def steps(self, moves: Sequence[Slide], facts: Collection[Any]) -> list[Step]:
        numbers = {name: number for number, name in enumerate(self.spec.start)}
        states = zip(self.states_after(moves), moves, strict=False)
        return [self._step(state[numbers[move.piece]], move) for state, move in states]

    @cached_property
    def _step(self) -> Callable[[Shape, Slide], Step]:
        def step(cells: Shape, move: Slide) -> Step:
            target = shifted(cells, *move[1:])
            left = [_empty(cell) for cell in cells if cell not in target]
            return Step(str(move), (*left, self._patch(move.piece, target)))

        return lru_cache(KEPT_MOVES)(step)

    def page_data(self, cells: Mapping[Cell, int], patches: Mapping[Patch, int]) -> dict[str, Any]:
        spec = self.spec
        pieces = [
            {
                "patch": patches[self._patch(name, own)],
                "cells": own,
                "ways": spec.directions(name),
                "goal": spec.goal.get(name),
            }
            for name, own in spec.start.items()
        ]
        board = [[*cell, cells[cell], patches[_empty(cell)]] for cell in spec.cells]
        game = {"scripts": ["sliding"], "board": board, "pieces": pieces, "metric": spec.metric}
        return {"game": game}


def _empty(cell: Cell) -> Patch:
    return Patch("cell", frozenset([cell]))
