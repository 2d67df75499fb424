"""The constraint that the true edges of a graph form one cycle. A path is stated as a cycle too."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

from everyway.modelling.arguments import read_edge, read_named_literals
from everyway.modelling.constraints import Assignment, Compound, Gates, Renaming
from everyway.modelling.expressions import Condition
from everyway.modelling.formula import Edge, Formula
from everyway.modelling.terms import FALSE, TRUE, indicator
from everyway.modelling.verbs.connected import OneRegion, is_connected
from everyway.support.errors import InputError, brief

EdgeConditions = Mapping[Any, Condition | bool]  # The keys are pairs of names.


@dataclass
class Cycle(Compound):
    """The rule that the true edges form one simple cycle. An edge is two nodes and a literal.

    With `directed` it is CP-SAT's circuit constraint: a node is left out if its self-loop is true,
    and all nodes may be left out.
    """

    edges: tuple[tuple[int, int, int], ...]
    directed: bool = False

    noun = "a cycle or a path"

    def holds(self, assignment: Assignment) -> bool:
        true = [(a, b) for a, b, literal in self.edges if literal in assignment.literals]
        without_loops = [(a, b) for a, b in true if a != b]
        degrees = Counter(chain.from_iterable(without_loops))
        if self.directed:
            is_regular = sorted(a for a, _ in true) == sorted(b for _, b in true) == self.nodes
        else:
            is_regular = set(degrees.values()) == {2}
        return is_regular and is_connected(set(degrees), without_loops)

    def renamed(self, renaming: Renaming) -> "Cycle":
        return Cycle(tuple((a, b, renaming.literal(x)) for a, b, x in self.edges), self.directed)

    def decompose(self, gates: Gates) -> None:
        """Adds that the nodes have the degrees of a cycle, and that they form one region."""
        for literals in self.arcs_by_end():
            gates.count(literals, 1, 1)
        edges_at = self.edges_by_node()
        if not self.directed:
            gates.clause(*(literal for _, _, literal in self.edges))
            for literals in edges_at.values():
                gates.count(literals, 0, 2)
                for n, literal in enumerate(literals):  # No edge is the only one at its node.
                    gates.clause(-literal, *literals[:n], *literals[n + 1 :])
        visited = {node: gates.any_of(*literals) for node, literals in edges_at.items()}
        edges = [(a, b, x) for a, b, x in self.edges if a != b and x != FALSE]
        gates.require(OneRegion(visited, edges))

    @property
    def nodes(self) -> list[int]:
        return sorted({node for edge in self.edges for node in edge[:2]})

    def edges_by_node(self) -> dict[int, list[int]]:
        """Returns the literals of the edges at each node, leaving out loops and false edges."""
        edges_at = defaultdict(list)
        for a, b, literal in self.edges:
            if a != b and literal != FALSE:
                edges_at[a].append(literal)
                edges_at[b].append(literal)
        return edges_at

    def arcs_by_end(self) -> list[list[int]]:
        """Returns the literals out of and into each node, if the cycle is directed.

        Exactly one literal of each list is true.
        """
        if not self.directed:
            return []
        ends: dict[int, tuple[list[int], list[int]]] = {node: ([], []) for node in self.nodes}
        for a, b, literal in self.edges:
            ends[a][0].append(literal)
            ends[b][1].append(literal)
        return list(chain.from_iterable(ends.values()))


def cycle(self: Formula, edges: EdgeConditions) -> None:
    """The true edges, which have no direction, form exactly one simple cycle."""
    _, numbered = _read_graph(self, edges, "cycle")
    self.add_compound(Cycle(tuple(numbered)), len(numbered))


def path(self: Formula, edges: EdgeConditions, start: Hashable, end: Hashable) -> None:
    """The true edges, which have no direction, form exactly one simple path between the two."""
    nodes, numbered = _read_graph(self, edges, "path")
    for name in (start, end):
        if name not in nodes and (edges or start != end):
            raise InputError(f"the path ends at an unknown node, {brief(name)}: no edge has it")
    if start == end:  # The only such path is the empty one.
        self.add_linear([indicator(literal) for _, _, literal in numbered], 0, 0)
        return
    # A way back from the end to the start, through an extra node, makes a cycle of the path.
    way_back = [(nodes[name], len(nodes), TRUE) for name in (start, end)]
    self.add_compound(Cycle((*way_back, *numbered)), len(numbered))


def _read_graph(
    model: Formula, edges: EdgeConditions, verb: str
) -> tuple[dict[Hashable, int], list[tuple[int, int, int]]]:
    """Returns a number for each name, and each edge once, as two such numbers and a literal.

    It also records the edges in the model, for pictures.
    """
    nodes: dict[Hashable, int] = {}
    literals: dict[tuple[int, int], int] = {}
    for edge, literal in read_named_literals(model, edges, verb, "pairs of names").items():
        ends = read_edge(edge)
        a, b = sorted(nodes.setdefault(name, len(nodes)) for name in ends)
        if a == b:
            raise InputError(f"the edge {brief(edge)} joins a node to itself")
        if literals.setdefault((a, b), literal) != literal:
            raise InputError(
                f"the edge {brief(edge)} is given both ways round with two conditions; "
                f"edges of a {verb} have no direction, so give each once"
            )
        model.edges.append(Edge(ends, literal))
    return nodes, [(a, b, literal) for (a, b), literal in literals.items()]
