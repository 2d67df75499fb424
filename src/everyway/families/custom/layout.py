"""The picture of a user's model that has no `draw`, which is laid out by its labels."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from functools import cached_property
from typing import Any

from everyway.families.custom.facts import Facts
from everyway.families.facts import as_grid, as_row, cells_for_line, plain_name
from everyway.grids.grid import Cell
from everyway.modelling.rules import Fact

Pair = tuple[Cell, Cell]  # the two ends of an edge


class LabelLayout:
    """The place of each fact of one model in its default picture."""

    def __init__(self, facts: Facts, *, may_spread: bool) -> None:
        """`may_spread` allows it to put the nodes of a route between the cells."""
        self._facts = facts
        self._route = _route(facts)
        #: The cell of each node of the route. It is empty unless all nodes are named as cells.
        self._nodes = as_grid({end: end for ends in self._route.values() for end in ends})
        self._cells = self._cells_by_label()
        #: Whether the route runs round the cells, as in Slitherlink, and not through them.
        self.runs_between = may_spread and bool(self._cells) and self._are_nodes_corners()
        if self.runs_between:
            self._nodes = {node: (2 * r, 2 * c) for node, (r, c) in self._nodes.items()}
            self._cells = {label: (2 * r + 1, 2 * c + 1) for label, (r, c) in self._cells.items()}

    def _cells_by_label(self) -> dict[Hashable, Cell]:
        """Returns the cell of each variable that is not an edge of the route.

        It is empty unless all their labels are `(row, column)`, or all are numbers that fit in a
        row.
        """
        others = [fact for fact in self._facts.examples if fact not in self._route]
        are_of_one_type = len(set(map(self._facts.is_integer, others))) == 1
        if not are_of_one_type or (self._route and not self._nodes):
            return {}
        labels = {label: label for label in map(self._facts.label, others)}
        return as_grid(labels) or ({} if self._route else as_row(labels))

    def _are_nodes_corners(self) -> bool:
        """Returns whether the route follows a grid's lines, with nodes at the cells' corners."""
        corners = {(r + y, c + x) for r, c in self._cells.values() for y in (0, 1) for x in (0, 1)}
        return corners == set(self._nodes.values()) and self._has_short_edges

    @cached_property
    def _has_short_edges(self) -> bool:
        """Whether each edge joins two cells that are next to each other."""
        return all(abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1 for a, b in self._route.values())

    @property
    def has_route_and_cells(self) -> bool:
        return bool(self._nodes and self._cells)

    def edges(self, facts: Iterable[Fact]) -> list[Pair]:
        """Returns the edges among the facts, as pairs of cells."""
        true = (self._route[fact] for fact in facts if self._nodes and fact in self._route)
        return [(self._nodes[a], self._nodes[b]) for a, b in true]

    def is_edge(self, fact: Fact) -> bool:
        return fact in self._route

    def cell(self, fact: Fact) -> Cell | None:
        """Returns the cell on which the fact is drawn, if it has one."""
        return None if fact in self._route else self._cells.get(self._facts.label(fact))

    def tiles(self, facts: Collection[Any]) -> dict[Cell, object]:
        """Returns what to draw on each cell for a solution.

        Facts whose labels are cells form a grid. Each other fact gets a line of text below it. The
        nodes of a route are numbered in the order in which it visits them, unless the cells have
        something else to show, or it is a loop whose lines say it all.
        """
        tiles: dict[Cell, object] = dict.fromkeys(self._nodes.values(), ".")
        tiles |= dict.fromkeys(self._cells.values(), " " if self.runs_between else ".")
        edges = [self._route[fact] for fact in facts if fact in self._route]
        order = nodes_in_order(edges)
        lines = []
        if not self._nodes:
            lines = [f"{number}. {plain_name(node)}" for number, node in enumerate(order, 1)]
        elif not (self._cells or (len(edges) == len(order) and self._has_short_edges)):
            tiles |= {self._nodes[node]: number for number, node in enumerate(order, 1)}
        for fact in facts:
            if (cell := self.cell(fact)) is not None:
                tiles[cell] = fact[1] if self._facts.is_integer(fact) else "#"
            elif not (fact in self._route and (order or self._nodes)):
                lines.append(self._line(fact))
        row = max((row + 1 for row, _ in tiles), default=0)
        column = min((column for _, column in tiles), default=0)
        return tiles | {(row + n, column): line for n, line in enumerate(lines)}

    def _line(self, fact: Any) -> str:
        return f"{fact[0]} = {fact[1]}" if self._facts.is_integer(fact) else str(fact)

    def span(self, cell: Cell) -> frozenset[Cell]:
        """Returns the cells that the tile at this cell takes. A line of text takes several."""
        if self._cells or self._nodes:
            return frozenset([cell])
        return frozenset((cell[0], cell[1] + n) for n in range(self._line_cells))

    @cached_property
    def _line_cells(self) -> int:
        return cells_for_line(map(self._line, self._facts.examples))


def _route(facts: Facts) -> dict[Fact, Any]:
    """Returns the two ends of each edge of the model's cycle or path, by the edge's fact.

    It is empty unless every edge is a shown variable.
    """
    labels, edges = facts.model.labels, facts.model.edges
    route = {labels[literal]: ends for ends, literal in edges if 0 < literal < len(labels)}
    has_every_edge = len(route) == len({literal for _, literal in edges})
    return route if has_every_edge and all(map(facts.is_shown, route)) else {}


def nodes_in_order(edges: Iterable[tuple[Any, Any]]) -> list[Any]:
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
