"""Writes a problem as a ground logic program for clasp.

Each variable is a freely chosen atom of the same number. All further atoms are defined by rules, so
they add no solutions. Rules may refer to each other in a circle, which says "can be reached" with
no counter for the distance.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from operator import neg
from typing import Any

from everyway.backends.clasp.control import Clasp, Weighted
from everyway.modelling.constraints import Compound
from everyway.modelling.linear import MOST_WEIGHT, DigitSum, Linear
from everyway.modelling.lowering import lower
from everyway.modelling.problem import Problem
from everyway.modelling.search_constraints import Leader
from everyway.modelling.terms import FALSE, TRUE, Digits, Domain, bounds
from everyway.modelling.verbs.connected import Connected
from everyway.modelling.verbs.cycle import Cycle
from everyway.support.cancelling import cancellable


class Program:
    """A problem and its lexicographic leader constraints, loaded into the solver `clasp`.

    The atom `ties` is true in the solutions that equal one of their images under those symmetries.
    """

    def __init__(self, written: Problem, leaders: Sequence[Leader]) -> None:
        adders: dict[type, Callable[[Any], None]] = {
            Linear: self._add_linear,
            DigitSum: self._add_linear,
            Connected: self._add_connected,
            Cycle: self._add_cycle,
        }
        problem = lower(written, adders)
        if any(map(_is_too_heavy, problem.compounds)):
            problem = lower(written, adders.keys() - {Linear})
        self.clasp = Clasp()
        self.variables = problem.variables
        atoms = [
            self.clasp.atom(reported=n < written.variables)
            for n in cancellable(range(self.variables))
        ]
        assert atoms == list(range(1, self.variables + 1))
        self.clasp.rule(atoms, [], choice=True)
        self._true = self._defined([])
        self._constants = {TRUE: self._true, FALSE: -self._true}
        self._steps: dict[tuple[int, int, int], list[int]] = {}  # the results of `_at_least`
        for constraint in cancellable(problem.constraints):
            self._add_count(*constraint)
        for compound in cancellable(problem.compounds):
            adders[type(compound)](compound)
        self.ties = self._defined(*([self._add_leader(leader)] for leader in leaders))
        if problem.has_helpers:
            # clasp does not project on an empty list, so there is always one atom.
            self.clasp.project([*problem.shown, self._true])
        self.clasp.finish()

    def _literal(self, literal: int) -> int:
        return self._constants.get(literal, literal)

    def _defined(self, *bodies: Sequence[int]) -> int:
        """Returns a new atom that is true exactly if all literals of some body are."""
        atom = self.clasp.atom()
        for body in bodies:
            self.clasp.rule([atom], body)
        return atom

    def _reaches(self, least: int, body: Weighted) -> int:
        """Returns a new atom that is true exactly if the true literals weigh at least this much."""
        atom = self.clasp.atom()
        self.clasp.weight_rule([atom], least, body)
        return atom

    def _add_count(self, literals: Sequence[int], low: int, high: int) -> None:
        """Adds that from `low` to `high` of the literals are true."""
        if low == 1:
            self.clasp.rule([], [*map(neg, literals)])
        elif low > 1:
            self.clasp.weight_rule([], len(literals) - low + 1, [(-x, 1) for x in literals])
        if high == len(literals) - 1:
            self.clasp.rule([], literals)
        elif high < len(literals):
            self.clasp.weight_rule([], high + 1, [(x, 1) for x in literals])

    def _at_least(self, domain: Domain | Digits) -> list[int]:
        """Returns the literals "the integer is at least v", for each value v but the first."""
        if domain.key not in self._steps:
            steps = [domain.literals[-1]]  # from the greatest value downwards
            for literal in reversed(domain.literals[1:-1]):
                steps.append(self._defined([literal], [steps[-1]]))
            self._steps[domain.key] = steps[::-1]
        return self._steps[domain.key]

    def _add_linear(self, linear: Linear) -> None:
        """Adds the sum in the order encoding, which lets clasp reason on bounds.

        Each literal of `_at_least` weighs as much as the gap between its value and the one before.
        """
        low, high, truth = linear.low, linear.high, self._literal(linear.truth)
        least, most = bounds(linear.terms)
        body = [
            (step if weight > 0 else -step, abs(weight) * (b - a))
            for domain, weight, _ in linear.terms
            for step, (a, b) in zip(self._at_least(domain), pairwise(domain.values), strict=True)
        ]
        # `truth` must be true exactly if all of these are, which put the sum within its range.
        inside = [self._reaches(low - least, body)] if low > least else []
        inside += [-self._reaches(high + 1 - least, body)] if high < most else []
        self.clasp.rule([], [-truth, *inside])
        for literal in inside:
            self.clasp.rule([], [truth, -literal])

    def _add_connected(self, connected: Connected) -> None:
        nodes = dict(enumerate(map(self._literal, connected.nodes)))
        self._add_region(nodes, [(a, b, self._true) for a, b in connected.edges])

    def _add_cycle(self, cycle: Cycle) -> None:
        """Adds that the nodes have the degrees of a cycle, and that they form one region."""
        edges = [(a, b, self._literal(x)) for a, b, x in cycle.edges if a != b and x != FALSE]
        edges_at = {n: list(map(self._literal, xs)) for n, xs in cycle.edges_by_node().items()}
        for literals in cycle.arcs_by_end():
            self._add_count(list(map(self._literal, literals)), 1, 1)
        if not cycle.directed:
            self.clasp.rule([], [-literal for _, _, literal in edges])
            for literals in edges_at.values():
                self._add_count(literals, 0, 2)
                for n, literal in enumerate(literals):  # No edge is the only one at its node.
                    self.clasp.rule([], [literal, *map(neg, literals[:n] + literals[n + 1 :])])
        visited = {
            node: self._true if self._true in literals else self._defined(*([x] for x in literals))
            for node, literals in edges_at.items()
        }
        self._add_region(visited, edges)

    def _add_region(self, nodes: Mapping[int, int], edges: Sequence[tuple[int, int, int]]) -> None:
        """Adds that every true node can be reached from the first true node, along true edges."""
        reached = {node: self.clasp.atom() for node in nodes}
        none_before = self._true  # true if no earlier node is true
        for node in sorted(nodes, key=lambda node: nodes[node] != self._true):
            self.clasp.rule([reached[node]], [nodes[node], none_before])
            self.clasp.rule([], [nodes[node], -reached[node]])
            none_before = self._defined([none_before, -nodes[node]])
        for a, b, literal in edges:
            self.clasp.rule([reached[a]], [reached[b], literal, nodes[a]])
            self.clasp.rule([reached[b]], [reached[a], literal, nodes[b]])

    def _add_leader(self, leader: Leader) -> int:
        """Adds the constraint, and returns an atom that is true if all its pairs are equal."""
        equal = self._true
        for a, b in leader.pairs:
            self.clasp.rule([], [equal, -a, b])
            equal = self._defined([equal, -a], [equal, b])
        return equal


def _is_too_heavy(compound: Compound) -> bool:
    """Returns whether the constraint is a sum whose weights would overflow in clasp."""
    return isinstance(compound, Linear) and compound.spread() >= MOST_WEIGHT
