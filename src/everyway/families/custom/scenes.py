"""The pictures of a user's model: drawn by the user's functions, or else from its labels."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from everyway.families.custom.facts import Facts, Pair
from everyway.families.facts import Tints, as_list, drawn_rows
from everyway.families.scenes import Scenes
from everyway.grids.grid import Cell, Grid
from everyway.modelling.rules import Fact, Move, Rules
from everyway.pictures.scene import Patch, Scene, Setup, Step
from everyway.support.errors import InputError, brief, errors_at

TrueLabels = frozenset[Any]
Draw = Callable[[TrueLabels], Iterable[Iterable[object]]]
Edges = Callable[[TrueLabels], Iterable[Pair]]


class DrawingStyle(NamedTuple):
    """How a user wants solutions to be drawn."""

    grid: Grid
    draw: Draw | None
    edges: Edges | None
    tints: Tints  # the colours of the labels that `draw` has given so far
    rules: Rules | None  # if each move is to be drawn, the rules that give the state after it


class ModelScenes(Scenes):
    """The pictures of a user's model.

    `name` is the puzzle's name, for messages. `remark` returns the text that is shown in place of
    an empty board.
    """

    def __init__(
        self,
        name: str,
        drawing: DrawingStyle,
        facts: Facts,
        clues: Sequence[Fact],
        remark: Callable[[], str],
    ) -> None:
        self._name = name
        self._drawing = drawing
        self._facts = facts
        self._clues = clues
        self._remark = remark
        self.shows_each_move = drawing.rules is not None

    @property
    def board(self) -> Scene:
        rules = self._drawing.rules
        return Scene(self._drawing.grid, self._patches(rules.facts(rules.start)) if rules else ())

    def setup(self, heading: str) -> Setup:
        board = self.position(()) if self._clues else self.board
        return Setup(heading, board, [], self._remark())

    def position(self, moves: Sequence[Fact]) -> Scene:
        facts = list(dict.fromkeys([*self._clues, *moves]))
        with suppress(Exception):  # a user's `draw` need not cope with half a solution
            return Scene(self._drawing.grid, self._patches(facts))
        plain = self._drawing._replace(draw=None, edges=None)
        return Scene(plain.grid, self._patches(facts, plain))

    def steps(self, moves: Sequence[Move], facts: Collection[Fact]) -> list[Step]:
        if not (rules := self._drawing.rules):
            return [Step("", self._patches(facts))]
        steps = []
        state, before = rules.start, set(self.board.patches)
        for move in moves:
            state = rules.after(state, move)
            after = self._patches(rules.facts(state))
            steps.append(Step(str(move), tuple(patch for patch in after if patch not in before)))
            before = set(after)
        return steps

    def _patches(
        self, facts: Collection[Fact], drawing: DrawingStyle | None = None
    ) -> tuple[Patch, ...]:
        """Returns the picture of these facts, in the user's way of drawing or in the given one."""
        _, draw, edges, tints, _ = drawing or self._drawing
        tiles: dict[Cell, object]
        if draw:
            with errors_at(self._name):
                rows = enumerate(drawn_rows(draw, facts))
            tiles = {(y, x): label for y, row in rows for x, label in enumerate(row)}
            pairs = []
        else:
            tiles, pairs = self._facts.tiles(facts), self._facts.edges(facts)
        if edges:
            with errors_at(self._name):
                listed = as_list(edges(frozenset(facts)), "what `edges` gives")
            pairs = list(map(_pair_of_cells, listed))
        tiles = {cell: "." for pair in pairs for cell in pair} | tiles
        patches = []
        for cell, label in tiles.items():
            if label is not None:
                cells = frozenset([cell]) if draw else self._facts.span(cell)
                tint = tints.of(label) if self._drawing.draw else None
                patches.append(Patch("tile", cells, str(label), tint))
        return (*patches, *(Patch("edge", frozenset(pair)) for pair in sorted(pairs)))


def _pair_of_cells(edge: Any) -> Pair:
    """Returns one item of what a user's `edges` gave, or refuses it unless it is two cells."""
    with suppress(TypeError, ValueError):
        (a, b), (c, d) = edge
        if all(isinstance(n, int) for n in (a, b, c, d)) and (a, b) != (c, d):
            return (a, b), (c, d)
    raise InputError(f"`edges` must give pairs of two cells, each (row, column), not {brief(edge)}")
