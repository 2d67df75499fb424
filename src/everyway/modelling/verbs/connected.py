"""The constraint that the true nodes of a graph form one region.

Its decomposition eliminates the nodes one by one. Two nodes are *linked* if a true edge joins them,
or a path through eliminated nodes. So eliminating a node links each two that were linked to it. A
true node that has no link when it is eliminated is the last of its region, and at most one may be.

The edges determine every helper, and propagation fails as soon as a region is cut off. Taking the
node with the fewest neighbours first keeps the size near the number of nodes times the square of
the graph's width.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import combinations
from typing import Any

from everyway.modelling.arguments import read_edge, read_named_literals
from everyway.modelling.constraints import Assignment, Compound, Gates, Renaming
from everyway.modelling.expressions import Condition, Expression
from everyway.modelling.formula import Formula
from everyway.modelling.terms import FALSE, TRUE
from everyway.support.cancelling import cancellable
from everyway.support.errors import InputError, brief


@dataclass
class Connected(Compound):
    """The rule that the true nodes form one region, or that there are none."""

    nodes: tuple[int, ...]  # a literal for each node
    edges: tuple[tuple[int, int], ...]  # pairs of positions in `nodes`

    noun = "a connected region"

    def holds(self, assignment: Assignment) -> bool:
        true = {node for node, literal in enumerate(self.nodes) if literal in assignment.literals}
        return is_connected(true, [edge for edge in self.edges if true.issuperset(edge)])

    def renamed(self, renaming: Renaming) -> "Connected":
        return Connected(renaming.literals(self.nodes), self.edges)

    def decompose(self, gates: Gates) -> None:
        gates.require(OneRegion(dict(enumerate(self.nodes)), [(a, b, TRUE) for a, b in self.edges]))


@dataclass
class OneRegion(Compound):
    """The rule that true edges between true nodes join all true nodes. No model has one.

    It is what `Connected` and a cycle have in common, for a back end that can take just that.
    """

    nodes: Mapping[int, int]  # the literal of each node
    #: Two nodes and a literal. Unless that is TRUE, other constraints must make it imply both
    #: nodes.
    edges: Sequence[tuple[int, int, int]]

    def holds(self, assignment: Assignment) -> bool:
        return len(self.components(assignment.is_true)) <= 1

    def components(self, is_true: Callable[[int], bool]) -> list[list[int]]:
        """Returns the regions that the true nodes form."""
        true = {node for node, literal in self.nodes.items() if is_true(literal)}
        edges = [(a, b) for a, b, x in self.edges if a in true and b in true and is_true(x)]
        return regions_of(true, edges)

    def renamed(self, renaming: Renaming) -> "OneRegion":
        nodes = {node: renaming.literal(literal) for node, literal in self.nodes.items()}
        return OneRegion(nodes, [(a, b, renaming.literal(x)) for a, b, x in self.edges])

    def decompose(self, gates: Gates) -> None:
        nodes = self.nodes
        links = (
            (a, b, gates.all_of(nodes[a], nodes[b]) if x == TRUE else x) for a, b, x in self.edges
        )
        _require_one_region(gates, nodes, links)


def connected(self: Formula, nodes: Mapping[Any, Condition | bool], edges: Iterable[Any]) -> None:
    """The true nodes form one connected region, or there are none."""
    literals = read_named_literals(self, nodes, "connected", "names")
    if isinstance(edges, Mapping) and any(isinstance(x, Expression) for x in edges.values()):
        raise InputError("the edges of connected are pairs of names, and have no conditions")
    positions = {name: position for position, name in enumerate(literals)}
    pairs = set()
    for edge in cancellable(edges):
        for name in read_edge(edge):
            if name not in positions:
                raise InputError(f"the edge {brief(edge)} leads to an unknown node, {brief(name)}")
        a, b = sorted(positions[name] for name in edge)
        if a != b:
            pairs.add((a, b))
    self.add_compound(Connected(tuple(literals.values()), tuple(sorted(pairs))), len(pairs))


def is_connected(nodes: set[int], edges: Sequence[tuple[int, int]]) -> bool:
    """Returns whether the edges lead from any one of the nodes to all others."""
    return len(regions_of(nodes, edges)) <= 1


def regions_of(nodes: set[int], edges: Sequence[tuple[int, int]]) -> list[list[int]]:
    """Returns the groups of nodes that the edges join."""
    regions = {node: [node] for node in nodes}  # The nodes of one region share their list.
    for a, b in edges:
        small, large = regions[a], regions[b]
        if small is not large:
            if len(small) > len(large):
                small, large = large, small
            large += small
            for node in small:
                regions[node] = large
    return [region for node, region in regions.items() if region[0] == node]


def _require_one_region(
    gates: Gates, nodes: Mapping[int, int], edges: Iterable[tuple[int, int, int]]
) -> None:
    """Adds that the true edges join all true nodes.

    `nodes` maps each node to its literal, and an edge is two nodes and a literal. The caller must
    ensure that the ends of a true edge are true.
    """
    # Two neighbours are linked if any literal in `links[a][b]` is true. `links[b][a]` is that list.
    links: dict[int, dict[int, list[int]]] = {node: {} for node in nodes}

    def link(a: int, b: int, literal: int) -> None:
        if literal != FALSE:
            links[b][a] = links[a].setdefault(b, [])
            links[a][b].append(literal)

    for edge in edges:
        link(*edge)
    # A node that is always true goes last, so that every other must be linked to a later one.
    root = next((node for node, literal in nodes.items() if literal == TRUE), None)
    waiting = [(node == root, len(neighbours), node) for node, neighbours in links.items()]
    heapify(waiting)
    last_of_a_region = []
    while waiting:
        _, degree, node = heappop(waiting)
        if node not in links or degree != len(links[node]):  # The entry is out of date.
            continue
        linked = {other: gates.any_of(*literals) for other, literals in links.pop(node).items()}
        last_of_a_region.append(gates.all_of(nodes[node], *(-x for x in linked.values())))
        for a, b in combinations(linked, 2):
            link(a, b, gates.all_of(linked[a], linked[b]))
        for other in linked:
            del links[other][node]
            heappush(waiting, (other == root, len(links[other]), other))
    gates.count(last_of_a_region, 0, 1)
