"""Keeps regions and cycles connected by *lazy cuts*, which are clauses that are added as needed.

The clauses that say that a large graph is connected are so many that they slow every step of a
solver. So it first gets none of them. Whenever its answer falls into several components, it is told
for each that some edge or node on its border must be true, or else that it is the only one.

A model with many such answers would need ever more cuts. So once they have taken about as much work
as the full clauses would, those are added after all.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from everyway.modelling.cnf import Encoder
from everyway.modelling.constraints import Gates
from everyway.modelling.terms import FALSE, TRUE
from everyway.modelling.verbs.connected import OneRegion
from everyway.support.cancelling import check_cancelled

# Writing a region's clauses takes about as long as checking this many answers for each square root
# of its nodes, since that root is the width of a grid.
_CHECKS_PER_WIDTH = 5
# Showing that a component cannot be the only one gets this many conflicts. Mostly it needs none.
_CONFLICTS_TO_RULE_OUT = 10
# That takes time for every node, so it is tried for only this many components of an answer.
_MOST_TO_RULE_OUT = 50


class Cutter:
    """A checker of one solver's answers, which adds cuts to that solver."""

    def __init__(self, solver: Any, regions: Sequence[OneRegion], encoder: Encoder) -> None:
        self._solver = solver
        self._regions = list(regions)  # those whose clauses the solver lacks
        self._encoder = encoder
        self._checks = 0

    def cuts_off(self, values: Sequence[int]) -> bool:
        """Returns whether the answer breaks a region, and if so adds clauses that forbid it."""
        if not self._regions:
            return False
        is_true = {*values, TRUE}.__contains__
        self._checks += 1
        is_broken = False
        for region in self._regions[:]:
            components = region.components(is_true)
            is_broken |= len(components) > 1
            if self._checks > _CHECKS_PER_WIDTH * len(region.nodes) ** 0.5:
                self._add_whole(region)
            elif len(components) > 1:
                self._add_cuts(region, components, is_true)
        return is_broken

    def _add_cuts(
        self, region: OneRegion, components: list[list[int]], is_true: Callable[[int], bool]
    ) -> None:
        nodes = region.nodes
        component_of = {node: n for n, component in enumerate(components) for node in component}
        borders = defaultdict(list)  # for each component, false literals that block its ways out
        for a, b, literal in region.edges:
            for inside, outside in ((a, b), (b, a)):
                if inside in component_of and component_of[inside] != component_of.get(outside):
                    borders[component_of[inside]].append(
                        nodes[outside] if is_true(literal) else literal
                    )
        for number, component in enumerate(components):
            cut = [-nodes[component[0]], *borders[number]]
            others = (nodes[node] for node in nodes if component_of.get(node) != number)
            if number >= _MOST_TO_RULE_OUT or not self._is_impossible(
                [-x for x in (*cut, *others)]
            ):
                cut.append(-nodes[components[number - 1][0]])  # It needs a way out only to another.
            self._solver.add_clause([literal for literal in dict.fromkeys(cut) if literal != FALSE])
            check_cancelled()

    def _is_impossible(self, literals: Sequence[int]) -> bool:
        """Whether the solver soon proves that these cannot all be true."""
        if FALSE in literals:
            return True
        self._solver.conf_budget(_CONFLICTS_TO_RULE_OUT)
        return self._solver.solve_limited([x for x in literals if x != TRUE]) is False

    def _add_whole(self, region: OneRegion) -> None:
        gates = Gates(self._encoder.variables)
        gates.require(region)
        self._encoder.variables = gates.variables
        for clause in self._encoder.clauses(gates.constraints):
            self._solver.add_clause(clause)
        self._regions.remove(region)
