"""The pictures of a user's model: drawn by the user's functions, or else from its labels."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from everyway.families.custom.facts import Facts
from everyway.families.custom.layout import LabelLayout, Pair, nodes_in_order
from everyway.families.facts import Tints, as_list, drawn_rows
from everyway.families.scenes import Scenes
from everyway.grids.grid import Cell, Grid
from everyway.modelling.rules import Fact, Move, Rules
from everyway.pictures.scene import Kind, Patch, Scene, Setup, Step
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


class Clues(NamedTuple):
    """The facts that a puzzle gives in advance, and a test for those that it could have given."""

    given: Sequence[Fact]
    may_be_given: Callable[[Fact], bool]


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
        clues: Clues,
        remark: Callable[[], str],
    ) -> None:
        self._name = name
        self._drawing = drawing
        self._facts = facts
        self._clues, self._may_be_clue = clues
        self._remark = remark
        self.shows_each_move = drawing.rules is not None

    @cached_property
    def _layout(self) -> LabelLayout:
        # The cells that a user's `edges` gives must stay where they are.
        return LabelLayout(self._facts, may_spread=not self._drawing.edges)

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
            return [Step("", self._patches(self._without_unused_clues(facts)))]
        steps = []
        state, before = rules.start, set(self.board.patches)
        for move in moves:
            state = rules.after(state, move)
            after = self._patches(rules.facts(state))
            steps.append(Step(str(move), tuple(patch for patch in after if patch not in before)))
            before = set(after)
        return steps

    def player_steps(self, steps: list[Step]) -> list[Step]:
        """Divides the one picture of a route into a step for each of its edges, in their order."""
        patches = () if self._drawing.rules else steps[0].patches
        edges = {patch.cells: patch for patch in patches if patch.kind == "edge"}
        route = nodes_in_order(sorted((min(ends), max(ends)) for ends in edges))
        if not route:
            return steps
        # A tile that only numbers its cell appears when the route gets there, and sets the order.
        tiles = {min(patch.cells): patch for patch in patches if patch.kind != "edge"}
        labels = {tiles[cell].label for cell in route if cell in tiles}
        is_numbered = labels == {*map(str, range(1, len(route) + 1))}
        numbered = sorted(route, key=lambda cell: int(tiles[cell].label)) if is_numbered else []
        if numbered and all(frozenset(pair) in edges for pair in pairwise(numbered)):
            route = numbered
        later = {cell: tiles.pop(cell) for cell in numbered if cell != route[0]}
        laid = [*tiles.values(), *(tile._replace(label="", colour=None) for tile in later.values())]
        jumps = []
        for start, end in pairwise([*route, route[0]]):
            if edge := edges.pop(frozenset((start, end)), None):
                laid += [later[end], edge] if end in later else [edge]
                jumps.append(Step("{},{} to {},{}".format(*start, *end), tuple(laid)))
                laid = []
        return steps if edges else jumps  # An edge that is left over belongs to no single route.

    def _without_unused_clues(self, facts: Collection[Fact]) -> Collection[Fact]:
        """Where a route is the answer, leaves out the facts beside it that were not given."""
        if not self._clues or self._drawing.draw or not self._layout.has_route_and_cells:
            return facts
        given, is_edge = set(self._clues), self._layout.is_edge
        if all(self._may_be_clue(fact) for fact in facts):  # No labels were set aside for clues.
            return facts
        return [
            fact for fact in facts if fact in given or is_edge(fact) or not self._may_be_clue(fact)
        ]

    def _patches(
        self, facts: Collection[Fact], drawing: DrawingStyle | None = None
    ) -> tuple[Patch, ...]:
        """Returns the picture of these facts, in the user's way of drawing or in the given one."""
        _, draw, edges, tints, _ = drawing or self._drawing
        tiles: dict[Cell, object]
        given: set[Any] = set()  # The cells of clues are coloured.
        if draw:
            with errors_at(self._name):
                rows = enumerate(drawn_rows(draw, facts))
            tiles = {(y, x): label for y, row in rows for x, label in enumerate(row)}
            pairs = []
        else:
            tiles, pairs = self._layout.tiles(facts), self._layout.edges(facts)
            given = set(map(self._layout.cell, self._clues))
        if edges:
            with errors_at(self._name):
                listed = as_list(edges(frozenset(facts)), "what `edges` gives")
            pairs = list(map(_pair_of_cells, listed))
        tiles = {cell: "." for pair in pairs for cell in pair} | tiles
        kind: Kind = "mark" if not draw and self._layout.runs_between else "tile"
        colours = tints.of_picture(tiles) if self._drawing.draw else dict.fromkeys(given, 0)
        patches = []
        for cell, label in tiles.items():
            if label is not None:
                cells = frozenset([cell]) if draw else self._layout.span(cell)
                patches.append(Patch(kind, cells, str(label), colours.get(cell)))
        return (*patches, *(Patch("edge", frozenset(pair)) for pair in sorted(pairs)))


def _pair_of_cells(edge: Any) -> Pair:
    """Returns one item of what a user's `edges` gave, or refuses it unless it is two cells."""
    with suppress(TypeError, ValueError):
        (a, b), (c, d) = edge
        if all(isinstance(n, int) for n in (a, b, c, d)) and (a, b) != (c, d):
            return (a, b), (c, d)
    raise InputError(f"`edges` must give pairs of two cells, each (row, column), not {brief(edge)}")
