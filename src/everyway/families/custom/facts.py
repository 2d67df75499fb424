"""Shows the solutions of a user's model as text, as JSON and as a default picture.

A solution is a set of facts. A true Boolean's fact is its label, and an integer's fact is the pair
`(label, value)`.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from functools import cache, cached_property
from typing import Any

from everyway.families.facts import Spelling, as_grid, as_row, cells_for_line, jsonable, plain_name
from everyway.grids.grid import Cell
from everyway.modelling.model import Model
from everyway.modelling.rules import Fact
from everyway.support.errors import InputError, brief
from everyway.support.text import json_text

Pair = tuple[Cell, Cell]  # the two ends of an edge


class Facts:
    """The facts that one model can have, with the ways to read, write and draw them."""

    def __init__(self, model: Model) -> None:
        self._model = model
        #: The number of each shown variable, by its fact.
        self.shown = {model.labels[variable]: variable for variable in model.shown}
        #: Returns a fact as JSON. It is cached, because the same facts recur in many solutions.
        self.json: Callable[[Fact], str] = cache(lambda fact: json_text(jsonable(fact)))
        self._integer_facts: set[Any] = {
            model.labels[variable]
            for integer in model.integers.values()
            for variable in integer.literals
        }

    def values(self, facts: Iterable[Any]) -> dict[Hashable, int]:
        """Returns the value of each integer among the facts, by its label."""
        return dict(filter(self._integer_facts.__contains__, facts))

    def json_values(self, facts: Iterable[Fact]) -> dict[str, int]:
        """Returns `values` with text as keys. It uses `repr` if `str` would merge two labels."""
        values = self.values(facts)
        by_text = {str(label): value for label, value in values.items()}
        return by_text if len(by_text) == len(values) else {repr(k): v for k, v in values.items()}

    def text(self, fact: Any) -> str:
        """Returns the fact as a user would type it, such as `0,3=5`."""
        if fact in self._integer_facts:
            return f"{plain_name(fact[0])}={fact[1]}"
        return plain_name(fact)

    def parse(self, given: Any) -> Fact:
        """Returns the fact that `given` is, or that it spells with any brackets and separators."""
        return self._spelling.parse(given)

    @cached_property
    def _spelling(self) -> Spelling:
        return Spelling(self.shown, self.text, self._unknown)

    def _unknown(self, given: object) -> InputError:
        example = "".join(f"; one is {self.text(fact)}" for fact in list(self.shown)[:1])
        return InputError(f"{brief(given)} is no shown variable, and no value of one{example}")

    # The picture of a model that has no `draw`

    @cached_property
    def _route(self) -> dict[Fact, Any]:
        """The two ends of each edge of the model's cycle or path, by the edge's fact.

        It is empty unless every edge is a shown variable.
        """
        labels = self._model.labels
        edges = self._model.edges
        route = {labels[literal]: ends for ends, literal in edges if 0 < literal < len(labels)}
        has_every_edge = len(route) == len({literal for _, literal in edges})
        return route if has_every_edge and route.keys() <= self.shown.keys() else {}

    @cached_property
    def _nodes(self) -> dict[Any, Cell]:
        """The cell of each node of the route. It is empty unless all nodes are named as cells."""
        return as_grid({end: end for ends in self._route.values() for end in ends})

    @cached_property
    def _cells(self) -> dict[Fact, Cell]:
        """The cell of each fact that is not an edge of the route.

        It is empty unless all their labels are `(row, column)`, or all are numbers that fit in a
        row.
        """
        others: list[Any] = [fact for fact in self.shown if fact not in self._route]
        are_of_one_type = len({fact in self._integer_facts for fact in others}) == 1
        if not are_of_one_type or (self._route and not self._nodes):
            return {}
        labels = {fact: fact[0] if fact in self._integer_facts else fact for fact in others}
        return as_grid(labels) or ({} if self._route else as_row(labels))

    def edges(self, facts: Iterable[Fact]) -> list[Pair]:
        """Returns the edges among the facts, as pairs of cells."""
        true = (self._route[fact] for fact in facts if self._nodes and fact in self._route)
        return [(self._nodes[a], self._nodes[b]) for a, b in true]

    def tiles(self, facts: Collection[Any]) -> dict[Cell, object]:
        """Returns what to draw on each cell for a solution.

        Facts whose labels are cells form a grid. Each other fact gets a line of text below it. The
        nodes of a path or a cycle are numbered in the order in which it visits them.
        """
        cells = [*self._nodes.values(), *self._cells.values()]
        tiles: dict[Cell, object] = dict.fromkeys(cells, ".")
        order = _nodes_in_order([self._route[fact] for fact in facts if fact in self._route])
        lines = []
        if self._nodes:
            tiles |= {self._nodes[node]: number for number, node in enumerate(order, 1)}
        else:
            lines = [f"{number}. {plain_name(node)}" for number, node in enumerate(order, 1)]
        for fact in facts:
            if fact in self._cells:
                tiles[self._cells[fact]] = fact[1] if fact in self._integer_facts else "#"
            elif not (fact in self._route and (order or self._nodes)):
                lines.append(self._line(fact))
        row = max((row + 1 for row, _ in tiles), default=0)
        column = min((column for _, column in tiles), default=0)
        return tiles | {(row + n, column): line for n, line in enumerate(lines)}

    def _line(self, fact: Any) -> str:
        return f"{fact[0]} = {fact[1]}" if fact in self._integer_facts else str(fact)

    def span(self, cell: Cell) -> frozenset[Cell]:
        """Returns the cells that the tile at this cell takes. A line of text takes several."""
        if self._cells or self._nodes:
            return frozenset([cell])
        return frozenset((cell[0], cell[1] + n) for n in range(self._line_cells))

    @cached_property
    def _line_cells(self) -> int:
        return cells_for_line(map(self._line, self.shown))


def _nodes_in_order(edges: Iterable[tuple[Any, Any]]) -> list[Any]:
    """Returns the nodes along the edges if those form one path or cycle, and otherwise none."""
    neighbours = defaultdict(list)
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    order: dict[Any, None] = {}
    # The walk starts at an end of the path, if there is one, and stops at any fork.
    onward = sorted(neighbours, key=lambda node: len(neighbours[node]))
    while onward and len(neighbours[onward[0]]) <= 2:
        order[onward[0]] = None
        onward = [other for other in neighbours[onward[0]] if other not in order]
    return list(order) if len(order) == len(neighbours) else []
