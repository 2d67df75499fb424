"""Regions and cycles as clauses, by eliminating the nodes one by one.

When a node goes, each two of its neighbours are linked if both were linked to it. A node that is
then linked to no other was the last of its region, and at most one may be. The edges determine
every helper, and a cut-off region fails as soon as it is closed. Taking the node with the fewest
neighbours first keeps the size near the number of nodes times the square of the graph's width.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from heapq import heapify, heappop, heappush
from itertools import combinations

from everyway.modelling.constraints import FALSE, TRUE, Connected, Cycle
from everyway.modelling.gates import Gates


def encode_connected(gates: Gates, connected: Connected) -> None:
    """Adds clauses that say the same."""
    nodes, edges = connected
    both = ((a, b, gates.all_of(nodes[a], nodes[b])) for a, b in edges)
    _one_region(gates, dict(enumerate(nodes)), both)


def encode_cycle(gates: Gates, cycle: Cycle) -> None:
    """Adds clauses that say the same: the degrees of a cycle, and one region."""
    proper = defaultdict(list)
    for a, b, literal in cycle.edges:
        for node in (a, b) if a != b and literal != FALSE else ():
            proper[node].append(literal)
    for literals in cycle.arcs_by_end():
        gates.count(literals, 1, 1)
    if not cycle.directed:
        gates.clause(*(literal for _, _, literal in cycle.edges))
        for literals in proper.values():
            gates.count(literals, 0, 2)
            for n, literal in enumerate(literals):
                gates.clause(-literal, *literals[:n], *literals[n + 1 :])
    visited = {node: gates.any_of(*literals) for node, literals in proper.items()}
    _one_region(gates, visited, (edge for edge in cycle.edges if edge[0] != edge[1]))


def _one_region(
    gates: Gates, nodes: Mapping[int, int], edges: Iterable[tuple[int, int, int]]
) -> None:
    """Adds that the true edges join all true nodes. A true edge must have true ends."""
    # For each two neighbours, the literals of which any one links them. Both share the list.
    ways: dict[int, dict[int, list[int]]] = {node: {} for node in nodes}

    def link(a: int, b: int, literal: int) -> None:
        if literal != FALSE:
            ways[b][a] = ways[a].setdefault(b, [])
            ways[a][b].append(literal)

    for edge in edges:
        link(*edge)
    # A node that is always true goes last, so that every other must be linked to a later one.
    root = next((node for node, literal in nodes.items() if literal == TRUE), None)
    waiting, lasts = [(node == root, len(own), node) for node, own in ways.items()], []
    heapify(waiting)
    while waiting:
        _, degree, node = heappop(waiting)
        if node not in ways or degree != len(ways[node]):
            continue
        links = {other: gates.any_of(*literals) for other, literals in ways.pop(node).items()}
        lasts.append(gates.all_of(nodes[node], *(-literal for literal in links.values())))
        for a, b in combinations(links, 2):
            link(a, b, gates.all_of(links[a], links[b]))
        for other in links:
            del ways[other][node]
            heappush(waiting, (other == root, len(ways[other]), other))
    gates.count(lasts, 0, 1)
